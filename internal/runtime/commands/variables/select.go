package variables

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
)

var selectCommand = runtime.Command{
	Name:     "select",
	Summary:  "Keep variables, in the order given",
	Manual:   "The same as keep with variables.",
	Examples: []string{"select region name income"},
	Declare: func(g *lang.Grammar) runtime.Run {
		variables := lang.Required(g, lang.Variables, "the variables to keep")
		return func(ctx context.Context, c *runtime.Call) error { return selectVariables(ctx, c, variables.Value) }
	},
}

func selectVariables(ctx context.Context, c *runtime.Call, list lang.VarList) error {
	data, err := c.Data()
	if err != nil {
		return err
	}
	kept, err := data.Columns.Resolve(list)
	if err != nil {
		return err
	}
	c.Notef("Kept %s and dropped %s.", runtime.Plural(len(kept), "variable"), runtime.Grouped(len(data.Columns)-len(kept)))
	return c.SetData(ctx, data.Select(kept))
}
