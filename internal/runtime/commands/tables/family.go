// Package tables holds the commands that work with several tables: naming them, querying them and putting them together.
package tables

import (
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
)

// activeName stands for the active data wherever a table can be named.
const activeName = "active"

// Family lists the commands.
var Family = runtime.Family{
	Title:    "Several tables",
	Commands: []runtime.Command{storeCommand, tablesCommand, joinCommand, appendCommand, combineCommand, insertCommand, sqlCommand},
	Foreign: map[string]string{
		"merge":  `write join "FILE" on KEYS, how=left validate(m:1)`,
		"joinby": "write join TABLE on KEYS", "frame": "store NAME keeps a table, and use NAME goes back to it",
		"tempfile": "store NAME keeps a table, and use NAME goes back to it",
	},
}
