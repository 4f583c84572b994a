// Package files holds the commands that read and write data files.
package files

import (
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
)

// Family lists the commands.
var Family = runtime.Family{
	Title:    "Files",
	Commands: []runtime.Command{useCommand, saveCommand},
	Foreign: map[string]string{
		"import": "use FILE reads every format, by its extension", "insheet": "write use FILE.csv",
		"outsheet": "write export FILE.csv", "sysuse": "write use FILE", "webuse": "write use URL",
	},
}
