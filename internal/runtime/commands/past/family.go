// Package past holds the commands that go back to earlier data, or say how the present ones came about.
package past

import "github.com/tabdat/tabdat-jupyter/internal/runtime"

// Family lists the commands.
var Family = runtime.Family{
	Title:    "Going back",
	Commands: []runtime.Command{undoCommand, preserveCommand, restoreCommand, historyCommand},
}
