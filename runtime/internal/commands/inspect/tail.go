package inspect

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var tailCommand = command.Command{
	Name: "tail", Tables: true, Reach: command.Looks,
	Summary:  "Show the last rows",
	Manual:   "The rows appear in the order of the data.",
	Examples: []string{"tail 3"},
	Declare: func(g *syntax.Grammar) command.Run {
		n, rows, noLabel := syntax.Optional(g, rowCount, "the number of rows; 5 by default"), g.Rows(), command.NoLabel(g)
		return func(ctx context.Context, c *command.Call) error {
			relation, err := c.Check.Selection(ctx, rows)
			if err != nil {
				return err
			}
			if relation.Rows, err = c.Query.Count(ctx, relation); err != nil {
				return err
			}
			wanted := n.Or(previewRows)
			return showPreview(ctx, c, relation.Slice(max(0, relation.Rows-wanted), wanted), !*noLabel)
		}
	},
}
