// Package rows holds the commands that order, thin out and check the rows.
package rows

import (
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
)

// Family lists the commands.
var Family = command.Family{
	Title:    "Ordering and checking rows",
	Purpose:  command.Writes,
	Commands: []command.Command{sortCommand, duplicatesReportCommand, duplicatesListCommand, duplicatesTagCommand, duplicatesDropCommand, isidCommand, assertCommand, sampleCommand},
}
