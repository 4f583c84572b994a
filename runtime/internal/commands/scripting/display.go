package scripting

import (
	"context"
	"math"
	"strconv"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var displayCommand = command.Command{
	Name: "display", Aliases: []string{"di", "dis"}, Reach: command.Looks,
	Summary:  "Print a value",
	Manual:   "A variable may appear only inside a statistic, as in mean(income). Several expressions are printed one after another. Fractions are rounded to 12 digits.",
	Examples: []string{"display 2^10", "count if urban\ndisplay \"Urban shops: \" r(N)", "display mean(income) / mean(hours)"},
	Declare: func(g *syntax.Grammar) command.Run {
		nodes := syntax.Required(g, syntax.Form[[]syntax.Node]{Usage: "EXPR …", Offer: syntax.OfferExpression, Parse: syntax.List((*syntax.Parser).Expression)}, "what to print")
		return func(ctx context.Context, c *command.Call) error {
			var line strings.Builder
			for _, node := range nodes.Value {
				value, err := evaluate(ctx, c, node)
				if err != nil {
					return err
				}
				line.WriteString(bareText(value))
			}
			c.Out.Notef("%s", line.String())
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
func evaluate(ctx context.Context, c *command.Call, node syntax.Node) (result.Value, error) {
	var columns expr.Schema
	if c.State.Data != nil {
		columns = c.State.Data.Columns
	}
	value, err := c.Check.ScopeOver(columns).Check(node)
	if err == nil && c.State.Data != nil && value.ReadsRows() {
		data, _ := c.Data.Active()
		err = c.Check.Settle(ctx, data.Relation, &value)
	}
	if err != nil {
		return nil, err
	}
	if value.ReadsRows() {
		return nil, lang.Errorf(lang.TypeMismatch, "%s needs a single value, but this has one for each row", c.Name).At(node.Where()).
			Hintf("take a statistic such as mean(x); list shows rows, and keep if chooses them")
	}
	if err := c.Check.ReportLosses(ctx, plan.SingleRow(), value); err != nil {
		return nil, err
	}
	rows, err := c.Query.Fetch(ctx, plan.SingleRow().Project(plan.Named{Expr: value}))
	if err != nil {
		return nil, err
	}
	return rows[0][0], nil
}
