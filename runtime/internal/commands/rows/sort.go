package rows

import (
	"context"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var sortCommand = command.Command{
	Name: "sort", Aliases: []string{"gsort"},
	Summary:  "Order the rows",
	Manual:   "A minus before a variable puts its largest values first. Missing values come last either way, and rows that tie keep their order.",
	Examples: []string{"sort region -income"},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := syntax.Required(g, syntax.Form[[]sortItem]{Usage: "[-]VAR …", Offer: syntax.OfferVariables, Parse: syntax.List(parseSortItem)}, "the variables to sort by")
		g.Flag("stable", "accepted, since every sort is")
		return func(ctx context.Context, c *command.Call) error {
			data, err := c.Data.Active()
			if err != nil {
				return err
			}
			var keys []plan.SortKey
			var names []string
			for _, item := range typed.Value {
				columns, err := data.Columns.Resolve(syntax.VarList{item.variables})
				if err != nil {
					return err
				}
				for _, column := range columns {
					keys = append(keys, plan.SortKey{Expr: column.Ref(), Descending: item.descending})
					name := column.Name
					if item.descending {
						name += " (descending)"
					}
					names = append(names, name)
				}
			}
			c.Out.Notef("Sorted by %s.", wording.Listed(names))
			return c.Data.Set(ctx, data.Sort(keys...))
		}
	},
}

type sortItem struct {
	variables  syntax.VarItem
	descending bool
}

// parseSortItem takes a-d for a range, and a -d for two keys.
func parseSortItem(p *syntax.Parser) (item sortItem) {
	if sign := p.Peek(); p.Accept("-") {
		if item.descending = true; p.Offset() != sign.Span.End {
			p.Fail(lang.Errorf(lang.SyntaxError, "a minus must touch its variable").At(sign.Span).Hintf("write -x to sort downwards, or a-d for a range"))
		}
	} else {
		p.Accept("+")
	}
	ahead := p.Ahead()
	if name := ahead.VarItem().Name; ahead.Offset() == name.Span.End && strings.HasPrefix(ahead.Remaining(), "-") {
		item.variables = p.VarRange()
	} else {
		item.variables = p.VarItem()
	}
	return item
}
