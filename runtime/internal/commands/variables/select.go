package variables

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var selectCommand = command.Command{
	Name:     "select",
	Summary:  "Keep variables, in the order given",
	Manual:   "The same as keep with variables.",
	Examples: []string{"select region name income"},
	Declare: func(g *syntax.Grammar) command.Run {
		variables := syntax.Required(g, syntax.Variables, "the variables to keep")
		return func(ctx context.Context, c *command.Call) error { return selectVariables(ctx, c, variables.Value) }
	},
}

func selectVariables(ctx context.Context, c *command.Call, list syntax.VarList) error {
	data, err := c.Data.Active()
	if err != nil {
		return err
	}
	kept, err := data.Columns.Resolve(list)
	if err != nil {
		return err
	}
	c.Out.Notef("Kept %s and dropped %s.", wording.Plural(len(kept), "variable"), wording.Grouped(len(data.Columns)-len(kept)))
	return c.Data.Set(ctx, data.Select(kept))
}
