package inspect

import (
	"context"
	"fmt"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

const browsePreviewRows = 10

var browseCommand = command.Command{
	Name: "browse", Aliases: []string{"br", "bro", "brow"}, Reach: command.Looks,
	Summary: "Scroll through the data in a grid",
	Manual: "In JupyterLab and Notebook the grid fetches only what is in view, so the data may have any size. " +
		"Click a variable's name to sort by it, and type a condition to filter the rows; neither changes the data. " +
		"The grid keeps showing the data as they were at this command. Anywhere else, and in exports, the first rows stand in for it.",
	Examples: []string{"browse", "browse name income if urban"},
	Declare: func(g *syntax.Grammar) command.Run {
		choice, noLabel := command.ChooseOptional(g, "the variables to show; all by default"), command.NoLabel(g)
		return func(ctx context.Context, c *command.Call) error {
			view, err := command.OpenView(ctx, c, choice, !*noLabel)
			if err != nil {
				return err
			}
			chosen := view.Chosen()
			if chosen.Rows, err = c.Query.Count(ctx, chosen); err != nil {
				return err
			}
			table, err := c.Query.Preview(ctx, chosen.Slice(0, browsePreviewRows), !*noLabel)
			if err != nil {
				return err
			}
			if table.View = view.ID; chosen.Rows > browsePreviewRows {
				table.Truncated = true
				table.Notes = append(table.Notes, fmt.Sprintf("A preview of %s.", wording.Shape(chosen)))
			}
			c.Out.Show(table)
			return nil
		}
	},
}
