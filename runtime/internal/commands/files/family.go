// Package files holds the commands that read and write data files.
package files

import (
	"errors"
	"io/fs"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// Family lists the commands.
var Family = command.Family{
	Title:    "Files",
	Purpose:  command.Writes,
	Commands: []command.Command{useCommand, saveCommand, exportCommand, collectCommand},
	Foreign: map[string]string{
		"import": "use FILE reads every format, by its extension", "insheet": "write use FILE.csv",
		"outsheet": "write export FILE.csv", "sysuse": "write use FILE", "webuse": "write use URL",
	},
}

// cannot words the failure to read or write a file. An error that is already in the user's terms is kept.
func cannot(verb string, name syntax.Text, err error) error {
	if _, worded := errors.AsType[*lang.Error](err); worded || err == nil {
		return err
	}
	if failure, fromSystem := errors.AsType[*fs.PathError](err); fromSystem {
		err = failure.Err
	}
	worded := lang.Errorf(lang.FileError, "cannot %s %s: %w", verb, name.Text, err).At(name.Span)
	if fault, inFormat := errors.AsType[*formats.Error](err); inFormat {
		if worded.Hint = fault.Hint; fault.Limit {
			worded.Kind = lang.LimitExceeded
		}
	}
	return worded
}
