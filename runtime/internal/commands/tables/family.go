// Package tables holds the commands that work with several tables: naming them, querying them and putting them together.
package tables

import (
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
)

// activeName stands for the active data wherever a table can be named.
const activeName = "active"

// Family lists the commands.
var Family = command.Family{
	Title:    "Several tables",
	Purpose:  command.Writes,
	Commands: []command.Command{storeCommand, tablesCommand, joinCommand, mergeCommand, appendCommand, combineCommand, insertCommand, sqlCommand},
	Foreign: map[string]string{
		"joinby":   "write join TABLE on KEYS, validate(m:m). A missing key matches nothing, and a variable that both tables have is kept twice",
		"frame":    "store NAME keeps a table, and use NAME goes back to it",
		"tempfile": "store NAME keeps a table, and use NAME goes back to it",
	},
}
