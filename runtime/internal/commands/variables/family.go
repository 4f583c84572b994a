// Package variables holds the commands that choose, name and compute variables.
package variables

import (
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
)

// Family lists the commands.
var Family = command.Family{
	Title: "Making and changing variables",
	Commands: []command.Command{
		generateCommand, replaceCommand, keepCommand, dropCommand, selectCommand, renameCommand, orderCommand,
		recodeCommand, destringCommand, constructCommand, transformCommand, acrossCommand,
	},
	Foreign: map[string]string{
		"egen":     "generate takes statistics, as in by g: generate m = mean(x); they use every row, whatever if says",
		"xtile":    "for quartiles, write generate q = 1 + real(x > quantile(x, 0.25)) + real(x > quantile(x, 0.5)) + real(x > quantile(x, 0.75))",
		"tostring": "write generate s = string(x)", "clonevar": "write transform (new = old), which keeps the labels",
		"split":    `write generate s2 = word(s, 2) for a word, or transform (first rest = split(s, ",")), whose last variable takes the remainder`,
		"mvdecode": "write recode x (-99 = null), replace", "mvencode": "write recode x (missing = 0), replace",
	},
}
