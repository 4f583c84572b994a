package scripting

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var runCommand = command.Command{
	Name: "run", Purpose: command.Unknown, Script: command.RunsScript,
	Summary: "Run a script",
	Manual: "The script's syntax is checked first; then it runs up to its first error, which names the file and the line. " +
		"A script that another runs is looked for beside that one, and then in the working folder. A script cannot run itself, however indirectly.",
	Examples: []string{"run prepare.td"},
	Declare: func(g *syntax.Grammar) command.Run {
		name := syntax.Required(g, syntax.Path, "the script")
		return func(_ context.Context, c *command.Call) error {
			if c.Files.Confined() {
				return lang.Errorf(lang.FileError, "a package's script runs no other")
			}
			path := name.Value.Text
			if beside := filepath.Join(filepath.Dir(c.Script.File), path); !filepath.IsAbs(path) && exists(beside) {
				path = beside
			} else if expanded, err := c.Files.Path(path); err == nil && strings.HasPrefix(path, "~") {
				path = expanded
			}
			// Opening a pipe waits for a writer, and no interrupt could end that.
			if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
				return lang.Errorf(lang.FileError, "cannot read the script %s: it is not a plain file", path)
			}
			text, err := lang.ReadScript(path)
			if err != nil {
				return err
			}
			c.Script.Include = &command.Include{File: path, Text: text}
			return nil
		}
	},
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
