package inspect

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/plan"
)

var listCommand = runtime.Command{
	Name: "list", Aliases: []string{"l", "li"}, By: true, Tables: true,
	Summary:  "Show chosen variables and rows",
	Manual:   "Shows at most max_rows rows (see set). Under by, the rows are listed group by group.",
	Examples: []string{"list name age if age > 40", "list in 1/3", "by region: list name income in 1"},
	Declare: func(g *lang.Grammar) runtime.Run {
		choice, noLabel := runtime.ChooseOptional(g, "the variables to show; all by default"), runtime.NoLabel(g)
		return func(ctx context.Context, c *runtime.Call) error {
			groups, err := c.By()
			if err != nil {
				return err
			}
			relation, err := choice.Of(ctx, c)
			if err != nil {
				return err
			}
			if len(groups) > 0 {
				relation = relation.Sort(plan.Ascending(groups...)...).Select(slices.Concat(groups, relation.Columns.Without(groups)))
			}
			return showPreview(ctx, c, relation, !*noLabel)
		}
	},
}
