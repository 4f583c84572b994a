package rows

import (
	"context"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/plan"
)

var sortCommand = runtime.Command{
	Name: "sort", Aliases: []string{"gsort"},
	Summary:  "Order the rows",
	Manual:   "A minus before a variable puts its largest values first. Missing values come last either way, and rows that tie keep their order.",
	Examples: []string{"sort region -income"},
	Declare: func(g *lang.Grammar) runtime.Run {
		typed := lang.Required(g, lang.Form[[]sortItem]{Usage: "[-]VAR …", Offer: lang.OfferVariables, Parse: lang.List(parseSortItem)}, "the variables to sort by")
		g.Flag("stable", "accepted, since every sort is")
		return func(ctx context.Context, c *runtime.Call) error {
			data, err := c.Data()
			if err != nil {
				return err
			}
			var keys []plan.SortKey
			var names []string
			for _, item := range typed.Value {
				columns, err := data.Columns.Resolve(lang.VarList{item.variables})
				if err != nil {
					return err
				}
				for _, column := range columns {
					keys = append(keys, plan.SortKey{Expr: column.Ref(), Descending: item.descending})
					names = append(names, column.Name+map[bool]string{true: " (descending)"}[item.descending])
				}
			}
			c.Notef("Sorted by %s.", runtime.Listed(names))
			return c.SetData(ctx, data.Sort(keys...))
		}
	},
}

type sortItem struct {
	variables  lang.VarItem
	descending bool
}

// parseSortItem takes a-d for a range, and a -d for two keys.
func parseSortItem(p *lang.Parser) (item sortItem) {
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
