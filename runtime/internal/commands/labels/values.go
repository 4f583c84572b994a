package labels

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var valuesCommand = command.Command{
	Name: "label values", Aliases: []string{"label value", "label val", "lab val", "la val"},
	Summary: "Give variables a set of value labels",
	Manual: "Tables and charts then display the labels, unless they are given nolabel; order, conditions and arithmetic use the codes. " +
		"A dot in place of the set removes the labels.",
	Examples: []string{"generate town = real(urban)\nlabel define yesno 0 No 1 Yes\nlabel values town yesno\ntabulate town\nlabel values town ."},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := syntax.Required(g, syntax.Form[attachment]{Usage: "VARS SET|.", Offer: syntax.OfferVariables, Parse: parseAttachment},
			"numeric variables, and the set that label define or a file named")
		return func(ctx context.Context, c *command.Call) error {
			data, err := c.Data.Active()
			if err != nil {
				return err
			}
			targets, err := data.Columns.Resolve(typed.Value.variables)
			if err != nil {
				return err
			}
			var set *expr.ValueLabels
			if typed.Value.set.Text == "" {
				c.Out.Notef("Removed the value labels of %s.", wording.Listed(targets.Names()))
			} else {
				set, err = requireSet(c, typed.Value.set)
				c.Out.Notef("Labelled the values of %s.", wording.Listed(targets.Names()))
			}
			if err != nil {
				return err
			}
			if other := targets.Where(func(column expr.Column) bool { return column.Type.Domain() != expr.Numeric }); set != nil && len(other) > 0 {
				return lang.Errorf(lang.TypeMismatch, "value labels are for numbers, but %s is %s", lang.QuoteName(other[0].Name), other[0].Type.Domain()).
					At(typed.Value.variables.Where()).Hintf("encode turns text into labelled codes, and real() a boolean into 0 and 1")
			}
			return relabel(ctx, c, func(column *expr.Column) {
				if targets.Index(column.Name) >= 0 {
					column.Values = set
				}
			})
		}
	},
}

// attachment has no set when the labels are to be removed.
type attachment struct {
	variables syntax.VarList
	set       syntax.Text
}

func parseAttachment(p *syntax.Parser) attachment {
	list := p.VarList()
	if p.Accept(".") || len(list) < 2 {
		return attachment{variables: list}
	}
	last := list[len(list)-1]
	if last.Pattern || last.Through.Text != "" {
		p.Expected("the name of a set of labels")
	}
	return attachment{list[:len(list)-1], last.Name}
}
