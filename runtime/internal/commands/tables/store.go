package tables

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var storeCommand = command.Command{
	Name:     "store",
	Summary:  "Keep the data as a named table",
	Manual:   "A named table never changes, whatever is done to the data afterwards; storing under its name again replaces it. use NAME makes it the active data.",
	Examples: []string{"store everything\nkeep if urban\nuse everything"},
	Declare: func(g *syntax.Grammar) command.Run {
		name := syntax.Required(g, syntax.NewName, "the table's name")
		return func(ctx context.Context, c *command.Call) error {
			data, err := c.Data.Active()
			if err != nil {
				return err
			}
			_, err = c.Data.NameTable(ctx, name.Value, *data)
			return err
		}
	},
}
