package inspect

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/tabular"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var countCommand = command.Command{
	Name: "count", By: true, Tables: true, Reach: command.Reports,
	Summary:  "Count rows",
	Manual:   "Saves the count as r(N). Under by, there is a row for each group that has any rows to count, and r(N) is their total.",
	Examples: []string{"count if age >= 40", "by region: count"},
	Declare: func(g *syntax.Grammar) command.Run {
		rows, noLabel := g.Rows(), command.NoLabel(g)
		return func(ctx context.Context, c *command.Call) error {
			groups, err := c.Check.By()
			if err != nil {
				return err
			}
			relation, err := c.Check.Selection(ctx, rows)
			if err != nil {
				return err
			}
			total, err := c.Query.Count(ctx, relation)
			if err != nil {
				return err
			}
			state.Saved.Set(c.State, "r", map[string]result.Value{"N": total})
			table := &result.Table{
				Columns: append(tabular.KeyColumns(groups), result.Column{Name: groups.UnusedName("Count"), Format: result.Count}),
				Rows:    [][]result.Value{{total}},
			}
			if len(groups) > 0 {
				var groupCount int64
				if table.Rows, groupCount, err = c.Query.FetchFirst(ctx, relation.Group(groups, plan.Named{Expr: expr.RowCount()})); err != nil {
					return err
				}
				tabular.NoteCutRows(table, groupCount-int64(len(table.Rows)), "group")
			}
			if !*noLabel {
				tabular.ApplyLabels(groups, table.Rows)
			}
			c.Out.Show(table)
			return nil
		}
	},
}
