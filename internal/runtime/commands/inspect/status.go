package inspect

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/plan"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/result"
)

var statusCommand = runtime.Command{
	Name: "status", Tables: true,
	Summary:  "Show how the data are held",
	Manual:   "Runs no query, so the rows of lazy data are unknown. The reason tells why lazy data became eager: an eager operation, or a fallback from Polars.",
	Examples: []string{"status"},
	Declare: func(*lang.Grammar) runtime.Run {
		return func(_ context.Context, c *runtime.Call) error {
			c.Show(status(c.State))
			return nil
		}
	},
}

func status(state runtime.State) *result.Table {
	var data runtime.Dataset
	var mode, engine, materialization, rows, columns string
	backend := "duckdb"
	if state.Data != nil {
		data = *state.Data
		mode, materialization, rows, columns = "eager", "materialized", fmt.Sprint(data.Rows), fmt.Sprint(len(data.Columns))
	}
	if data.Mode != runtime.Eager {
		if data.Mode == runtime.PolarsLazy {
			backend = "polars"
		}
		mode, engine, materialization = "lazy", backend, "deferred"
	}
	if data.Rows == plan.UnknownRows {
		rows = "unknown"
	}
	table := &result.Table{Columns: []result.Column{{Name: "Property", Key: true}, {Name: "Value"}}}
	for _, row := range [][2]string{
		{"Backend", backend}, {"Source", data.Source}, {"Active table", data.Table}, {"Last operation", state.LastOperation},
		{"Execution mode", mode}, {"Lazy engine", engine}, {"Materialization", materialization},
		{"Last materialization reason", data.Reason}, {"Rows", rows}, {"Columns", columns},
	} {
		table.Rows = append(table.Rows, []result.Value{row[0], cmp.Or(row[1], "none")})
	}
	return table
}
