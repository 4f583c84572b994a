package inspect

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
)

var tailCommand = runtime.Command{
	Name: "tail", Tables: true,
	Summary:  "Show the last rows",
	Manual:   "The rows appear in the order of the data.",
	Examples: []string{"tail 3"},
	Declare: func(g *lang.Grammar) runtime.Run {
		n, rows, noLabel := lang.Optional(g, rowCount, "the number of rows; 5 by default"), g.Rows(), runtime.NoLabel(g)
		return func(ctx context.Context, c *runtime.Call) error {
			relation, err := c.Selection(ctx, rows)
			if err != nil {
				return err
			}
			if relation.Rows, err = c.Count(ctx, relation); err != nil {
				return err
			}
			wanted := n.Or(previewRows)
			return showPreview(ctx, c, relation.Slice(max(0, relation.Rows-wanted), wanted), !*noLabel)
		}
	},
}
