package inspect

import (
	"context"
	"fmt"

	"github.com/tabdat/tabdat-jupyter/internal/datum"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var misstableCommand = command.Command{
	Name: "misstable", Aliases: []string{"misstable summarize", "misstable sum"}, Tables: true, Reach: command.Looks,
	Summary:  "Show where values are missing",
	Manual:   "Lists the variables that have missing values, or all those that are named, and counts the rows that have none.",
	Examples: []string{"misstable", "misstable income hours"},
	Declare: func(g *syntax.Grammar) command.Run {
		choice := command.ChooseOptional(g, "the variables; all by default")
		return func(ctx context.Context, c *command.Call) error {
			relation, err := choice.Of(ctx, c)
			if err != nil {
				return err
			}
			var present, statistics []*expr.Expr
			for _, value := range relation.Columns.Refs() {
				present, statistics = append(present, value.Present()), append(statistics, expr.Statistic(expr.Count, value))
			}
			counts, err := c.Query.Counts(ctx, relation, append(statistics, expr.RowCount(), expr.CountWhere(expr.All(present...)))...)
			if err != nil {
				return err
			}
			rows, complete := counts[len(counts)-2], counts[len(counts)-1]
			table := &result.Table{
				Columns: []result.Column{
					{Name: "Variable", Key: true}, {Name: "Missing", Format: result.Count},
					{Name: "Nonmissing", Format: result.Count}, {Name: "Percent missing", Format: result.Percent},
				},
				Notes: []string{fmt.Sprintf("Complete rows: %s of %s.", wording.Grouped(complete), wording.Grouped(rows))},
			}
			for i, column := range relation.Columns {
				if missing := rows - counts[i]; missing > 0 || choice.Variables.Given {
					table.Rows = append(table.Rows, []result.Value{column.Name, missing, counts[i], datum.PercentOf(missing, rows)})
				}
			}
			c.Out.Show(table)
			return nil
		}
	},
}
