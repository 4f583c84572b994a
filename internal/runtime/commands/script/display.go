package script

import (
	"context"
	"math"
	"strconv"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/lang/expr"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/plan"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/result"
)

var displayCommand = runtime.Command{
	Name: "display", Aliases: []string{"di", "dis"},
	Summary:  "Print a value",
	Manual:   "A variable may appear only inside a statistic, as in mean(income). Several expressions are printed one after another. Fractions are rounded to 12 digits.",
	Examples: []string{"display 2^10", "count if urban\ndisplay \"Urban shops: \" r(N)", "display mean(income) / mean(hours)"},
	Declare: func(g *lang.Grammar) runtime.Run {
		nodes := lang.Required(g, lang.Form[[]lang.Node]{Usage: "EXPR …", Offer: lang.OfferExpression, Parse: lang.List((*lang.Parser).Expression)}, "what to print")
		return func(ctx context.Context, c *runtime.Call) error {
			var line strings.Builder
			for _, node := range nodes.Value {
				value, err := evaluate(ctx, c, node)
				if err != nil {
					return err
				}
				line.WriteString(bareText(value))
			}
			c.Notef("%s", line.String())
			return nil
		}
	},
}

func bareText(value result.Value) string {
	const digits = 12
	if value == nil {
		return "null"
	}
	if real, isReal := value.(float64); isReal && real != math.Trunc(real) {
		value, _ = strconv.ParseFloat(strconv.FormatFloat(real, 'g', digits, 64), 64)
	}
	return result.Text(value)
}

// evaluate gives the one value of an expression that does not vary from row to row.
func evaluate(ctx context.Context, c *runtime.Call, node lang.Node) (result.Value, error) {
	var columns expr.Schema
	if c.State.Data != nil {
		columns = c.State.Data.Columns
	}
	value, err := c.ScopeOver(columns).Check(node)
	if err == nil && c.State.Data != nil && value.ReadsRows() {
		data, _ := c.Data()
		err = c.Settle(ctx, data.Relation, &value)
	}
	if err != nil {
		return nil, err
	}
	if value.ReadsRows() {
		return nil, lang.Errorf(lang.TypeMismatch, "%s needs a single value, but this has one for each row", c.Name()).At(node.Where()).
			Hintf("take a statistic such as mean(x); list shows rows, and keep if chooses them")
	}
	if err := c.ReportLosses(ctx, plan.SingleRow(), value); err != nil {
		return nil, err
	}
	rows, err := c.Fetch(ctx, plan.SingleRow().Project(plan.Named{Expr: value}))
	if err != nil {
		return nil, err
	}
	return rows[0][0], nil
}
