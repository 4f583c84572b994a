package labels

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var variableCommand = command.Command{
	Name: "label variable", Aliases: []string{"label var", "lab var", "la var"},
	Summary:  "Describe a variable in words",
	Manual:   "describe and codebook show the label, and Parquet, Feather and .dta files keep it. Without a text, the label is removed.",
	Examples: []string{`label variable income "Income in 2024, euros"`},
	Declare: func(g *syntax.Grammar) command.Run {
		name, text := syntax.Required(g, syntax.Variable, "the variable"), syntax.Optional(g, syntax.Phrase, "its label")
		return func(ctx context.Context, c *command.Call) error {
			data, err := c.Data.Active()
			if err != nil {
				return err
			}
			target, err := data.Columns.Find(name.Value)
			if err != nil {
				return err
			}
			if text.Value.Text == "" {
				c.Out.Notef("Removed the label of %s.", lang.QuoteName(target.Name))
			} else {
				c.Out.Notef("Labelled %s.", lang.QuoteName(target.Name))
			}
			return relabel(ctx, c, func(column *expr.Column) {
				if column.Name == target.Name {
					column.Label = text.Value.Text
				}
			})
		}
	},
}
