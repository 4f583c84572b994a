package inspect

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

const previewRows = 5

var rowCount = syntax.Whole(0, 1<<53)

var headCommand = command.Command{
	Name: "head", Tables: true, Reach: command.Looks,
	Summary:  "Show the first rows",
	Manual:   "Reads only as far as it must.",
	Examples: []string{"head", "head 3 if urban"},
	Declare: func(g *syntax.Grammar) command.Run {
		n, rows, noLabel := syntax.Optional(g, rowCount, "the number of rows; 5 by default"), g.Rows(), command.NoLabel(g)
		return func(ctx context.Context, c *command.Call) error {
			relation, err := c.Check.Selection(ctx, rows)
			if err != nil {
				return err
			}
			return showPreview(ctx, c, relation.Slice(0, n.Or(previewRows)), !*noLabel)
		}
	},
}
