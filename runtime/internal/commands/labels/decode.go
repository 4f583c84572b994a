package labels

import (
	"context"
	"maps"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var decodeCommand = command.Command{
	Name: "decode", Across: true,
	Summary:  "Turn labelled codes into text",
	Manual:   "Each code becomes its label. A value without a label becomes its digits, as tables display it, so that none is lost.",
	Examples: []string{"encode region, generate(area)\ndecode area, generate(area_name)"},
	Declare: func(g *syntax.Grammar) command.Run {
		conversion := declareConversion(g, "a variable with value labels")
		return func(ctx context.Context, c *command.Call) error {
			source, name, err := conversion.resolve(c)
			if err != nil {
				return err
			}
			if source.Values == nil {
				return lang.Errorf(lang.TypeMismatch, "%s has no value labels", lang.QuoteName(source.Name)).
					At(conversion.source.Span).Hintf("label values gives it some, and string() writes any value as text")
			}
			labels := dictionary{codes: slices.Sorted(maps.Keys(source.Values.Texts))}
			for _, code := range labels.codes {
				labels.texts = append(labels.texts, source.Values.Texts[code])
			}
			relation, label := labels.lookUp(c.State.Data.Relation, source)
			c.Out.Notef("Decoded %s.", conversion)
			text := expr.Apply(expr.Coalesce, expr.Varchar, label, expr.Apply(expr.ToText, expr.Varchar, source.Ref()))
			return keep(ctx, c, relation, plan.Named{Name: name, Expr: text}, source.Label, nil)
		}
	},
}
