package labels

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var dropCommand = command.Command{
	Name: "label drop", Aliases: []string{"lab drop", "la drop"},
	Summary:  "Remove sets of value labels",
	Manual:   "Variables that used a set keep their codes. _all stands for every set.",
	Examples: []string{"encode region, generate(area)\nlabel drop area"},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := syntax.Required(g, setNamesForm, "the sets to remove")
		return func(ctx context.Context, c *command.Call) error {
			var names []string
			for _, name := range typed.Value {
				if name.Text == "_all" && !name.Quoted {
					names = setNames(c)
					break
				}
				if _, err := requireSet(c, name); err != nil {
					return err
				}
				names = append(names, name.Text)
			}
			for _, name := range names {
				state.LabelSets.Delete(c.State, name)
				if err := replaceSet(ctx, c, name, nil); err != nil {
					return err
				}
			}
			c.Out.Notef("Dropped %s of value labels.", wording.Plural(len(names), "set"))
			return nil
		}
	},
}
