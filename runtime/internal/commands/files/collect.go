package files

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var collectCommand = command.Command{
	Name: "collect", Purpose: command.Unknown,
	Summary: "Bring lazy data here, and make them eager",
	Manual: "It is the only command that takes a large table from a cluster, so make the data as small as you can first, with keep, sample or collapse. " +
		"Every command then works on them, and they need neither their source nor the server. undo goes back to the lazy data.",
	Examples: []string{"use shops.parquet, lazy\nkeep if urban\ncollect"},
	Declare: func(*syntax.Grammar) command.Run {
		return func(ctx context.Context, c *command.Call) error {
			data, err := c.Data.Active()
			if err != nil {
				return err
			} else if !data.Lazy {
				c.Out.Notef("The data are here already: %s.", wording.Shape(data.Relation))
				return nil
			}
			if err = c.Data.Collect(ctx); err == nil {
				c.Out.Notef("Collected %s.", wording.Shape(c.State.Data.Relation))
			}
			return err
		}
	},
}
