package inspect

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/lang/expr"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/plan"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/result"
)

var countCommand = runtime.Command{
	Name: "count", By: true, Tables: true,
	Summary:  "Count rows",
	Manual:   "Saves the count as r(N). Under by, there is a row for each group that has any rows to count, and r(N) is their total.",
	Examples: []string{"count if age >= 40", "by region: count"},
	Declare: func(g *lang.Grammar) runtime.Run {
		rows, noLabel := g.Rows(), runtime.NoLabel(g)
		return func(ctx context.Context, c *runtime.Call) error {
			groups, err := c.By()
			if err != nil {
				return err
			}
			relation, err := c.Selection(ctx, rows)
			if err != nil {
				return err
			}
			total, err := c.Count(ctx, relation)
			if err != nil {
				return err
			}
			runtime.Saved.Set(c, "r", map[string]result.Value{"N": total})
			table := &result.Table{
				Columns: append(runtime.KeyColumns(groups), result.Column{Name: groups.UnusedName("Count"), Format: result.Count}),
				Rows:    [][]result.Value{{total}},
			}
			if len(groups) > 0 {
				var groupCount int64
				if table.Rows, groupCount, err = c.FetchFirst(ctx, relation.Group(groups, plan.Named{Expr: expr.RowCount()})); err != nil {
					return err
				}
				runtime.NoteCutRows(table, groupCount-int64(len(table.Rows)), "group")
			}
			if !*noLabel {
				runtime.ApplyLabels(groups, table.Rows)
			}
			c.Show(table)
			return nil
		}
	},
}
