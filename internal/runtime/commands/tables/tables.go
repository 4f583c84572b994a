package tables

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/result"
)

var tablesCommand = runtime.Command{
	Name: "tables", Tables: true,
	Summary:  "List the named tables",
	Manual:   "drop table NAME forgets one.",
	Examples: []string{"store everything\ntables"},
	Declare: func(*lang.Grammar) runtime.Run {
		return func(_ context.Context, c *runtime.Call) error {
			listing := &result.Table{Columns: []result.Column{
				{Name: "Table", Key: true}, {Name: "Rows", Format: result.Count}, {Name: "Variables", Format: result.Count}, {Name: "Source"},
			}}
			for _, name := range runtime.Tables.Names(c.State) {
				table, _ := runtime.Tables.Peek(c.State, name)
				listing.Rows = append(listing.Rows, []result.Value{name, table.Rows, int64(len(table.Columns)), table.Source})
			}
			c.Show(listing)
			return nil
		}
	},
}
