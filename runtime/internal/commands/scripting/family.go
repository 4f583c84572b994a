// Package scripting holds the commands that steer a script or a session, and help.
package scripting

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
)

const (
	keepsText       = "write let name = text, and use it as $name; that computes nothing, so keep a result with scalar m = r(mean)"
	returnsByScalar = "scalars outlast the program that sets them, so scalar NAME = EXPR returns a value"
)

// Family lists the commands.
var Family = command.Family{
	Title:   "Scripts and settings",
	Purpose: command.Controls,
	Commands: slices.Concat(
		[]command.Command{
			helpCommand, displayCommand, letCommand, scalarCommand, scalarListCommand, scalarDropCommand, levelsofCommand,
			ifCommand, foreachCommand, forvaluesCommand, whileCommand, continueCommand, breakCommand, captureCommand, noisilyCommand, confirmCommand,
			programCommand, argsCommand, programListCommand, programDropCommand, runCommand, exitCommand, seedCommand,
		},
		settingCommands,
	),
	Foreign: map[string]string{
		"local": keepsText, "global": keepsText, "return": returnsByScalar,
		"do": "write run FILE", "syntax": "args names a program's arguments", "version": "later releases run a script as this one does, so leave this line out",
		"tempvar":  "name the variable yourself, and drop it afterwards",
		"set more": "output never pauses, so leave this line out", "print": "write display",
		"cd":  "paths start from the notebook's folder, or the one in which tabdat was started",
		"log": "a notebook keeps its output, so there is no log to open",
	},
}
