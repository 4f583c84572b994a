// Package tables holds the commands that work with several tables: naming them, querying them and putting them together.
package tables

import (
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
)

// activeName stands for the active data wherever a table can be named.
const activeName = "active"

const unlikeStata = "A missing key matches nothing, and a variable that both tables have is kept twice"

// Family lists the commands.
var Family = command.Family{
	Title:    "Several tables",
	Commands: []command.Command{storeCommand, tablesCommand, joinCommand, appendCommand, combineCommand, insertCommand, sqlCommand},
	Foreign: map[string]string{
		"merge":    `write join "FILE" on KEYS, how=outer validate(m:1), or with 1:1 or 1:m; how=left is keep(master match). ` + unlikeStata,
		"joinby":   "write join TABLE on KEYS, validate(m:m). " + unlikeStata,
		"frame":    "store NAME keeps a table, and use NAME goes back to it",
		"tempfile": "store NAME keeps a table, and use NAME goes back to it",
	},
}
