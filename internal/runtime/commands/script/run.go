package script

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
)

var runCommand = runtime.Command{
	Name: "run", Script: runtime.RunsScript,
	Summary: "Run a script",
	Manual: "The script's syntax is checked first; then it runs up to its first error, which names the file and the line. " +
		"A script that another runs is looked for beside that one, and then in the working folder. A script cannot run itself, however indirectly.",
	Examples: []string{"run prepare.td"},
	Declare: func(g *lang.Grammar) runtime.Run {
		name := lang.Required(g, lang.Path, "the script")
		return func(_ context.Context, c *runtime.Call) error {
			path := name.Value.Text
			if beside := filepath.Join(filepath.Dir(c.File()), path); !filepath.IsAbs(path) && exists(beside) {
				path = beside
			} else if expanded, err := runtime.ExpandPath(path); err == nil && strings.HasPrefix(path, "~") {
				path = expanded
			}
			// Opening a pipe waits for a writer, and no interrupt could end that.
			if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
				return lang.Errorf(lang.FileError, "cannot read the script %s: it is not a plain file", path)
			}
			text, err := ReadScript(path)
			if err != nil {
				return err
			}
			c.Include(path, text)
			return nil
		}
	},
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// ReadScript gives the text of a script, which is UTF-8 unless a byte-order mark says otherwise.
func ReadScript(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", lang.Errorf(lang.FileError, "cannot read the script %s: %w", path, errors.Unwrap(err))
	}
	defer func() { _ = file.Close() }()
	// One byte more than the limit, so that the parser sees that it was passed.
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(encoding.UTF8Validator)), lang.MaxScriptBytes+1))
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		return "", lang.Errorf(lang.FileError, "the script %s is not UTF-8 text", path).Hintf("save it as UTF-8")
	} else if err != nil {
		return "", lang.Errorf(lang.FileError, "cannot read the script %s: %w", path, err)
	}
	return string(text), nil
}
