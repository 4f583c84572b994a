package making

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/charts"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/models"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var clearCommand = command.Command{
	Name:    "clear",
	Summary: "Remove the data",
	Manual: "Leaves no rows, no variables and no value labels, so that set obs, input or append can start afresh. use needs no clear before it. undo brings back the data.\n\n" +
		"clear all also forgets the named tables, scalars, programs, models, charts, r() and e(), which undo does not bring back. Macros, settings, the seed and preserved data stay.",
	Examples: []string{"clear\nset obs 3\ngenerate x = runiform()", "clear all"},
	Declare: func(g *syntax.Grammar) command.Run {
		all := syntax.Optional(g, syntax.Choice("all"), "also forget all that was stored or computed")
		return func(ctx context.Context, c *command.Call) error {
			if state.LabelSets.Empty(c.State); all.Given {
				state.Tables.Empty(c.State)
				state.Saved.Empty(c.State)
				state.Scalars.Empty(c.State)
				state.Programs.Empty(c.State)
				charts.Named.Empty(c.State)
				models.Forget(c.State)
				c.Out.Notef("Cleared the data, and all that was stored or computed.")
			} else {
				c.Out.Notef("Cleared the data.")
			}
			c.State.NoteCleared()
			return c.Data.Clear(ctx)
		}
	},
}
