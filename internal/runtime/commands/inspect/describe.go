package inspect

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/lang/expr"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/result"
)

var describeCommand = runtime.Command{
	Name: "describe", Aliases: []string{"d", "des", "desc"}, Tables: true,
	Summary:  "List the variables, with their types and labels",
	Manual:   "Reads no data, so it is instant in every mode.",
	Examples: []string{"describe", "describe age-hours"},
	Declare: func(g *lang.Grammar) runtime.Run {
		variables := lang.Optional(g, lang.Variables, "the variables to describe; all by default")
		return func(_ context.Context, c *runtime.Call) error {
			data, err := c.Data()
			if err != nil {
				return err
			}
			columns, err := data.Columns.ResolveOrAll(variables.Value)
			if err != nil {
				return err
			}
			table := &result.Table{Title: runtime.Shape(data.Relation), Columns: []result.Column{{Name: "Variable", Key: true}, {Name: "Type"}}}
			for _, column := range columns {
				table.Rows = append(table.Rows, []result.Value{column.Name, string(column.Type)})
			}
			addLabels(table, columns)
			c.Show(table)
			return nil
		}
	},
}

// addLabels adds variable labels and value labels to a table with a row for each variable, if there are any.
func addLabels(table *result.Table, columns expr.Schema) {
	add := func(header string, text func(expr.Column) string) {
		if slices.ContainsFunc(columns, func(column expr.Column) bool { return text(column) != "" }) {
			table.Columns = append(table.Columns, result.Column{Name: header})
			for i, column := range columns {
				table.Rows[i] = append(table.Rows[i], text(column))
			}
		}
	}
	add("Label", func(column expr.Column) string { return column.Label })
	add("Value labels", func(column expr.Column) string {
		if column.Values == nil {
			return ""
		}
		var pairs []string
		for _, code := range slices.Sorted(maps.Keys(column.Values.Texts)) {
			pairs = append(pairs, fmt.Sprintf("%d %s", code, column.Values.Texts[code]))
		}
		return column.Values.Name + ": " + runtime.Listed(pairs)
	})
}
