package tables

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var tablesCommand = command.Command{
	Name: "tables", Purpose: command.Reads, Tables: true, Reach: command.Looks,
	Summary:  "List the named tables",
	Manual:   "drop table NAME forgets one.",
	Examples: []string{"store everything\ntables"},
	Declare: func(*syntax.Grammar) command.Run {
		return func(_ context.Context, c *command.Call) error {
			listing := &result.Table{Columns: []result.Column{
				{Name: "Table", Key: true}, {Name: "Rows", Format: result.Count}, {Name: "Variables", Format: result.Count}, {Name: "Source"},
			}}
			for _, name := range state.Tables.Names(c.State) {
				table, _ := state.Tables.Get(c.State, name)
				listing.Rows = append(listing.Rows, []result.Value{name, table.Rows, int64(len(table.Columns)), table.Source})
			}
			c.Out.Show(listing)
			return nil
		}
	},
}
