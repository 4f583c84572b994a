// Package scripting holds the commands that steer a script or a session, and help.
package scripting

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
)

const keepsText = "write let name = text, and use it as $name; that computes nothing, so keep a result with generate m = r(mean)"

// Family lists the commands.
var Family = command.Family{
	Title: "Scripts and settings",
	Commands: slices.Concat(
		[]command.Command{helpCommand, displayCommand, letCommand, ifCommand, foreachCommand, forvaluesCommand, runCommand, exitCommand, seedCommand},
		settingCommands,
	),
	Foreign: map[string]string{
		"local": keepsText, "global": keepsText, "scalar": keepsText,
		"do": "write run FILE", "while": "loops are foreach and forvalues",
		"set more": "output never pauses, so leave this line out", "print": "write display",
		"capture": "a command that fails changes nothing, and a cell can be run again as it is",
		"noisily": "leave the command outside quietly", "cd": "paths start from the notebook's folder, or the one in which tabdat was started",
		"clear": "use replaces the data, so there is nothing to clear", "log": "a notebook keeps its output, so there is no log to open",
	},
}
