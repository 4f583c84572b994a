package variables

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var constructCommand = command.Command{
	Name: "construct", By: true,
	Summary:  "Build the variables afresh from the present ones",
	Manual:   "Leaves only the variables that it names or computes, in that order. Every expression sees the variables as they were.",
	Examples: []string{"construct name (hourly = income / hours) region", `construct id (first rest = split(name, " "))`},
	Declare: func(g *syntax.Grammar) command.Run {
		items := syntax.Required(g, itemsForm, "variables to keep, and variables to compute")
		return func(ctx context.Context, c *command.Call) error {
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
			c.Out.Notef("Constructed %s.", wording.Listed(columns.Names()))
			return c.Data.Set(ctx, relation.Select(columns))
		}
	},
}
