package scripting

import (
	"context"
	"math"
	"strconv"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var displayCommand = command.Command{
	Name: "display", Purpose: command.Reads, Aliases: []string{"di", "dis"}, Reach: command.Looks,
	Summary: "Print a value",
	Manual: "A variable may appear only inside a statistic, as in mean(income). Several expressions are printed one after another. Fractions are rounded to 12 digits, unless a format such as %9.2f stands before them.\n\n" +
		"As in Stata, _n or _newline starts a new line. Its styles, such as \"as text\", are accepted and change nothing.",
	Examples: []string{"display 2^10", "count if urban\ndisplay \"Urban shops: \" r(N)", "display %9.2f mean(income) / mean(hours)"},
	Declare: func(g *syntax.Grammar) command.Run {
		items := syntax.Required(g, syntax.Form[[]displayed]{Usage: "EXPR …", Offer: syntax.OfferExpression, Parse: syntax.List(parseDisplayed)}, "what to print")
		return func(ctx context.Context, c *command.Call) error {
			var line strings.Builder
			for _, item := range items.Value {
				text, err := item.text(ctx, c)
				if err != nil {
					return err
				}
				line.WriteString(text)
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
