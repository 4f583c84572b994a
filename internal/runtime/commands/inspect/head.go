package inspect

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
)

const previewRows = 5

var rowCount = lang.Whole(0, 1<<53)

var headCommand = runtime.Command{
	Name: "head", Tables: true,
	Summary:  "Show the first rows",
	Manual:   "Reads only as far as it must.",
	Examples: []string{"head", "head 3 if urban"},
	Declare: func(g *lang.Grammar) runtime.Run {
		n, rows, noLabel := lang.Optional(g, rowCount, "the number of rows; 5 by default"), g.Rows(), runtime.NoLabel(g)
		return func(ctx context.Context, c *runtime.Call) error {
			relation, err := c.Selection(ctx, rows)
			if err != nil {
				return err
			}
			return showPreview(ctx, c, relation.Slice(0, n.Or(previewRows)), !*noLabel)
		}
	},
}
