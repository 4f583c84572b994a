package rows

import (
	"context"
	"math"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var sampleCommand = command.Command{
	Name: "sample", By: true,
	Summary: "Keep a random share of the rows",
	Manual: "Draws without replacement, within each group under by, and leaves the rows in their order. The same seed draws the same rows. " +
		"Rows that if or in leaves out are all kept.",
	Examples: []string{"seed 7\nsample 50", "by region: sample 2, count"},
	Declare: func(g *syntax.Grammar) command.Run {
		size, rows := syntax.Required(g, syntax.AnyNumber.As("PERCENT"), "the percentage of rows to keep"), g.Rows()
		count := g.Flag("count", "keep that number of rows, not that percentage")
		telling := command.DeclareTelling(g)
		g.Check(func() error {
			switch n := size.Value; {
			case *count && (n < 0 || n != math.Trunc(n)):
				return lang.Errorf(lang.SyntaxError, "a count of rows is a whole number from 0").At(size.Span)
			case !*count && (n < 0 || n > 100):
				return lang.Errorf(lang.SyntaxError, "a percentage is from 0 to 100").At(size.Span).Hintf("for a number of rows, add the option count")
			}
			return nil
		})
		return func(ctx context.Context, c *command.Call) error {
			scope, err := c.Check.Scope()
			if err != nil {
				return err
			}
			return thin(ctx, c, rows, telling.OfFilter(state.Saying("Not drawn in the random sample")), scope.Groups.Partition, func(peers []*expr.Expr) *expr.Expr {
				wanted := expr.Real(size.Value)
				if !*count {
					hundredfold := expr.Arithmetic(expr.Multiply, wanted, expr.Windowed(expr.Count, expr.Bool(true), expr.Over{Partition: peers}))
					wanted = expr.Apply(expr.Round, expr.Double, expr.Arithmetic(expr.Divide, hundredfold, expr.Real(100)))
				}
				return expr.Relate(expr.LessOrEqual, expr.RowID(expr.Over{Partition: peers, Order: []*expr.Expr{scope.Uniform()}}), wanted)
			})
		}
	},
}
