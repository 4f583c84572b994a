package labels

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/lang/expr"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
)

var variableCommand = runtime.Command{
	Name: "label variable", Aliases: []string{"label var", "lab var", "la var"},
	Summary:  "Describe a variable in words",
	Manual:   "describe and codebook show the label, and Parquet, Feather and .dta files keep it. Without a text, the label is removed.",
	Examples: []string{`label variable income "Income in 2024, euros"`},
	Declare: func(g *lang.Grammar) runtime.Run {
		name, text := lang.Required(g, lang.Variable, "the variable"), lang.Optional(g, lang.Phrase, "its label")
		return func(ctx context.Context, c *runtime.Call) error {
			data, err := c.Data()
			if err != nil {
				return err
			}
			target, err := data.Columns.Find(name.Value)
			if err != nil {
				return err
			}
			if text.Value.Text == "" {
				c.Notef("Removed the label of %s.", lang.QuoteName(target.Name))
			} else {
				c.Notef("Labelled %s.", lang.QuoteName(target.Name))
			}
			return relabel(ctx, c, func(column *expr.Column) {
				if column.Name == target.Name {
					column.Label = text.Value.Text
				}
			})
		}
	},
}
