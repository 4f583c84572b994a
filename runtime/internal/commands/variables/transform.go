package variables

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var transformCommand = command.Command{
	Name: "transform", By: true,
	Summary: "Change and add several variables at once",
	Manual: "An existing variable is replaced in its place, and may change its domain. A new one goes right after the last existing variable " +
		"named before it, or else at the end. Every expression sees the variables as they were, so two can be swapped.",
	Examples: []string{
		"transform (income = income / 1000) (hourly = income / hours)", "transform opened (y m d = dateparts(opened)), drop(opened)",
		"by region: transform (income = income - mean(income))",
	},
	Declare: func(g *syntax.Grammar) command.Run {
		items := syntax.Required(g, itemsForm, "variables to compute, and variables after which the new ones go")
		drop := syntax.Option(g, "drop", syntax.Variables, "drop these afterwards")
		return func(ctx context.Context, c *command.Call) error {
			data, err := c.Data.Active()
			if err != nil {
				return err
			}
			dropped, err := data.Columns.Resolve(drop.Value)
			if err != nil {
				return err
			}
			relation, mentions, err := computeItems(ctx, c, items.Value)
			if err != nil {
				return err
			}
			columns, changed, err := arrange(data.Columns, dropped, mentions)
			if err != nil {
				return err
			}
			if changed != nil {
				c.Out.Notef("Computed %s.", wording.Listed(changed))
			}
			if dropped != nil {
				c.Out.Notef("Dropped %s.", wording.Listed(dropped.Names()))
			}
			return c.Data.Set(ctx, relation.Select(columns))
		}
	},
}

// arrange places the computed columns among the old ones, and lists their names.
func arrange(old, dropped expr.Schema, mentions []mention) (columns expr.Schema, names []string, err error) {
	// No variable's name is empty, so that anchor stands for the end.
	anchor, following, computed := "", map[string]expr.Schema{}, map[string]expr.Column{}
	for _, mention := range mentions {
		if _, twice := computed[mention.Name]; twice && mention.computed {
			return nil, nil, mention.twice()
		}
		if mention.computed && dropped.Index(mention.Name) >= 0 {
			return nil, nil, lang.Errorf(lang.ExecutionError, "%s is both computed and dropped", lang.QuoteName(mention.Name)).At(mention.span)
		}
		if mention.computed {
			computed[mention.Name], names = mention.Column, append(names, mention.Name)
		}
		if old.Index(mention.Name) >= 0 {
			anchor = mention.Name
		} else {
			following[anchor] = append(following[anchor], mention.Column)
		}
	}
	for _, column := range old {
		if replacement, replaced := computed[column.Name]; replaced {
			column = replacement
		}
		columns = append(append(columns, column), following[column.Name]...)
	}
	return append(columns, following[""]...).Without(dropped), names, nil
}
