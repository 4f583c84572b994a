// Package variables holds the commands that choose, name and compute variables.
package variables

import (
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
)

// Family lists the commands.
var Family = runtime.Family{
	Title: "Making and changing variables",
	Commands: []runtime.Command{
		generateCommand, replaceCommand, keepCommand, dropCommand, selectCommand, renameCommand, orderCommand,
		recodeCommand, destringCommand, constructCommand, transformCommand, acrossCommand,
	},
	Foreign: map[string]string{
		"egen":     "generate takes statistics, as in by g: generate m = mean(x)",
		"xtile":    "write generate q = ceil(4 * rank(x) / count(x)) for quartiles",
		"tostring": "write generate s = string(x)", "clonevar": "write generate new = old",
		"split":    `write transform (first rest = split(s, " "))`,
		"mvdecode": "write recode x (-99 = null), replace", "mvencode": "write recode x (missing = 0), replace",
	},
}
