package inspect

import (
	"context"
	"fmt"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/lang/expr"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/result"
)

var misstableCommand = runtime.Command{
	Name: "misstable", Aliases: []string{"misstable summarize", "misstable sum"}, Tables: true,
	Summary:  "Show where values are missing",
	Manual:   "Lists the variables that have missing values, or all those that are named, and counts the rows that have none.",
	Examples: []string{"misstable", "misstable income hours"},
	Declare: func(g *lang.Grammar) runtime.Run {
		choice := runtime.ChooseOptional(g, "the variables; all by default")
		return func(ctx context.Context, c *runtime.Call) error {
			relation, err := choice.Of(ctx, c)
			if err != nil {
				return err
			}
			var present, statistics []*expr.Expr
			for _, value := range relation.Columns.Refs() {
				present, statistics = append(present, value.Present()), append(statistics, expr.Statistic(expr.Count, value))
			}
			counts, err := c.Counts(ctx, relation, append(statistics, expr.RowCount(), expr.CountWhere(expr.All(present...)))...)
			if err != nil {
				return err
			}
			rows, complete := counts[len(counts)-2], counts[len(counts)-1]
			table := &result.Table{
				Columns: []result.Column{
					{Name: "Variable", Key: true}, {Name: "Missing", Format: result.Count},
					{Name: "Nonmissing", Format: result.Count}, {Name: "Percent missing", Format: result.Percent},
				},
				Notes: []string{fmt.Sprintf("Complete rows: %s of %s.", runtime.Grouped(complete), runtime.Grouped(rows))},
			}
			for i, column := range relation.Columns {
				if missing := rows - counts[i]; missing > 0 || choice.Variables.Given {
					table.Rows = append(table.Rows, []result.Value{column.Name, missing, counts[i], result.PercentOf(missing, rows)})
				}
			}
			c.Show(table)
			return nil
		}
	},
}
