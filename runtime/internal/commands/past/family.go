// Package past holds the commands that go back to earlier data, or say how the present ones came about.
package past

import (
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
)

// Family lists the commands.
var Family = command.Family{
	Title:    "Going back",
	Purpose:  command.Writes,
	Commands: []command.Command{undoCommand, preserveCommand, restoreCommand, historyCommand, flowCommand, flowTableCommand},
}
