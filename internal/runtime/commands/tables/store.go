package tables

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
)

var storeCommand = runtime.Command{
	Name:     "store",
	Summary:  "Keep the data as a named table",
	Manual:   "A named table never changes, whatever is done to the data afterwards; storing under its name again replaces it. use NAME makes it the active data.",
	Examples: []string{"store everything\nkeep if urban\nuse everything"},
	Declare: func(g *lang.Grammar) runtime.Run {
		name := lang.Required(g, lang.NewName, "the table's name")
		return func(ctx context.Context, c *runtime.Call) error {
			data, err := c.Data()
			if err != nil {
				return err
			}
			_, err = c.NameTable(ctx, name.Value, *data)
			return err
		}
	},
}
