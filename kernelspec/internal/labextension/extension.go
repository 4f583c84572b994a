// Package labextension is the extension for JupyterLab and Notebook. See src/plugins.ts for what it adds.
package labextension

import (
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"fmt"
)

// Name is that of the extension and of its folder.
const Name = "jupyterlab-tabdat"

// bundle is built from src by make extension, and is committed so that
// building TabDat needs no Node.
//
//go:embed bundle.js
var bundle string

// Vocabulary is the words that the editor highlights. It is written beside the bundle at
// install, so a new command needs no new bundle.
type Vocabulary struct {
	// Commands holds every spelling of every command, in lower case.
	Commands []string `json:"commands"`
	// Prefixes are the commands that another command follows, after a colon.
	Prefixes []string `json:"prefixes"`
	// Options holds the names of all commands' options.
	Options   []string `json:"options"`
	Functions []string `json:"functions"`
}

// Files lays out a prebuilt extension, as JupyterLab 4 and Notebook 7 load them.
func Files(vocabulary Vocabulary) (map[string][]byte, error) {
	words, err := json.Marshal(vocabulary)
	if err != nil {
		return nil, err
	}
	script := fmt.Appendf(nil, "{\nconst VOCABULARY = %s;\n%s}\n", words, bundle)
	// Browsers are told to cache extensions for ever, so new content needs a new name.
	sum := sha256.Sum256(script)
	entry := fmt.Sprintf("static/remoteEntry.%x.js", sum[:8])
	manifest := fmt.Appendf(nil, `{
  "name": %q,
  "version": "1.0.0",
  "description": "Highlighting, stale cells and the data grid for TabDat",
  "jupyterlab": {"extension": true, "_build": {"load": %q, "extension": "./extension"}}
}
`, Name, entry)
	origin := []byte(`{"packageManager": "tabdat", "packageName": "` + Name + `", "uninstallInstructions": "Run tabdat uninstall."}` + "\n")
	return map[string][]byte{"package.json": manifest, "install.json": origin, entry: script}, nil
}
