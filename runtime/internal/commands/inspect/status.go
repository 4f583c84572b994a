package inspect

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tabdat/tabdat-jupyter/internal/zone"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var statusCommand = command.Command{
	Name: "status", Tables: true, Reach: command.Looks,
	Summary:  "Show how the data are held",
	Manual:   "Runs no query, so the rows of lazy data are unknown. The reason tells why lazy data became eager: an eager operation, collect, or a fallback from Polars or Spark. A time zone other than UTC has a row too, and so has each declaration, such as a panel.",
	Examples: []string{"status"},
	Declare: func(*syntax.Grammar) command.Run {
		return func(_ context.Context, c *command.Call) error {
			if c.Out.Stores() && c.State.Data != nil {
				// history must then make the data that the stored table tells of.
				c.State.ReadData()
			}
			c.Out.Show(status(c.State.State, c.Engines.Set))
			return nil
		}
	},
}

func status(now state.State, engines *engine.Set) *result.Table {
	var data state.Dataset
	var mode, lazyEngine, materialization, rows, columns string
	backend := engine.Keyword(engines.Home())
	if now.Data != nil {
		data = *now.Data
		mode, materialization, rows, columns = "eager", "materialized", fmt.Sprint(data.Rows), fmt.Sprint(len(data.Columns))
	}
	if data.Lazy {
		backend = engine.Keyword(engines.Of(data.Relation))
		mode, lazyEngine, materialization = "lazy", backend, "deferred"
	}
	if data.Rows == plan.UnknownRows {
		rows = "unknown"
	}
	table := &result.Table{Columns: []result.Column{{Name: "Property", Key: true}, {Name: "Value"}}}
	for _, row := range [][2]string{
		{"Backend", backend}, {"Source", data.Source}, {"Active table", data.Table}, {"Last operation", now.LastOperation},
		{"Execution mode", mode}, {"Lazy engine", lazyEngine}, {"Materialization", materialization},
		{"Last materialization reason", data.Reason}, {"Rows", rows}, {"Columns", columns},
	} {
		table.Rows = append(table.Rows, []result.Value{row[0], cmp.Or(row[1], "none")})
	}
	if z := now.Settings.Zone; z != zone.UTC {
		table.Rows = append(table.Rows, []result.Value{"Time zone", z.String()})
	}
	for _, one := range data.All() {
		title, command, _ := one.Words()
		table.Rows = append(table.Rows, []result.Value{"Declared by " + command, title})
	}
	return table
}
