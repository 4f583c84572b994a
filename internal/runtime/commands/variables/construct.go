package variables

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/lang/expr"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
)

var constructCommand = runtime.Command{
	Name: "construct", By: true,
	Summary:  "Build the variables afresh from the present ones",
	Manual:   "Leaves only the variables that it names or computes, in that order. Every expression sees the variables as they were.",
	Examples: []string{"construct name (hourly = income / hours) region", `construct id (first rest = split(name, " "))`},
	Declare: func(g *lang.Grammar) runtime.Run {
		items := lang.Required(g, itemsForm, "variables to keep, and variables to compute")
		return func(ctx context.Context, c *runtime.Call) error {
			relation, mentions, err := computeItems(ctx, c, items.Value)
			if err != nil {
				return err
			}
			var columns expr.Schema
			computed := map[string]bool{}
			for _, mention := range mentions {
				// As in any variable list, "id *" names id once.
				if wasComputed, taken := computed[mention.Name]; !taken {
					columns, computed[mention.Name] = append(columns, mention.Column), mention.computed
				} else if wasComputed || mention.computed {
					return mention.twice()
				}
			}
			c.Notef("Constructed %s.", runtime.Listed(columns.Names()))
			return c.SetData(ctx, relation.Select(columns))
		}
	},
}
