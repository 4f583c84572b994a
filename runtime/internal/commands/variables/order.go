package variables

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var orderCommand = command.Command{
	Name:     "order",
	Summary:  "Move variables",
	Manual:   "Moves the variables, in the order given, to the front or to the place that an option names.",
	Examples: []string{"order region name", "order id, last", "order opened, after(name)"},
	Declare: func(g *syntax.Grammar) command.Run {
		list, place := syntax.Required(g, syntax.Variables, "the variables to move"), command.DeclarePlace(g)
		first, last := g.Flag("first", "move them to the front, as by default"), g.Flag("last", "move them to the end")
		g.Check(func() error {
			if *first && *last || (*first || *last) && place.Given() {
				return lang.Errorf(lang.SyntaxError, "give only one of first, last, before() and after()")
			}
			return nil
		})
		return func(ctx context.Context, c *command.Call) error {
			data, err := c.Data.Active()
			if err != nil {
				return err
			}
			moved, err := data.Columns.Resolve(list.Value)
			if err != nil {
				return err
			}
			rest, at := data.Columns.Without(moved), 0
			if *last || place.Given() {
				if at, err = place.Among(rest, moved); err != nil {
					return err
				}
			}
			c.Out.Notef("Moved %s.", wording.Listed(moved.Names()))
			return c.Data.Set(ctx, data.Select(slices.Insert(rest, at, moved...)))
		}
	},
}
