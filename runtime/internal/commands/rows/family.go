// Package rows holds the commands that order, thin out and check the rows.
package rows

import (
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
)

// Family lists the commands.
var Family = command.Family{
	Title:    "Ordering and checking rows",
	Commands: []command.Command{sortCommand, duplicatesReportCommand, duplicatesDropCommand, isidCommand, assertCommand, sampleCommand},
	Foreign: map[string]string{
		"duplicates list": "write by VARS: list if count() > 1",
		"duplicates tag":  "write by VARS: generate copies = count() - 1",
	},
}
