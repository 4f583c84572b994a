// Package variables holds the commands that choose, name and compute variables.
package variables

import (
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
)

// Family lists the commands.
var Family = command.Family{
	Title:   "Making and changing variables",
	Purpose: command.Writes,
	Commands: []command.Command{
		generateCommand, egenCommand, replaceCommand, keepCommand, dropCommand, selectCommand, renameCommand, orderCommand,
		recodeCommand, xtileCommand, destringCommand, constructCommand, transformCommand, acrossCommand,
	},
	Foreign: map[string]string{
		"tostring": "write generate s = string(x)", "clonevar": "write transform (new = old), which keeps the labels",
		"split":    `write generate s2 = word(s, 2) for a word, or transform (first rest = split(s, ",")), whose last variable takes the remainder`,
		"mvdecode": "write recode x (-99 = .)", "mvencode": "write recode x (missing = 0)",
	},
}
