package models

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var regressCommand = command.Command{
	Name: "regress", Aliases: []string{"reg"}, By: true, Survey: true, Tables: true,
	Summary: "Fit a linear model by least squares",
	Manual: `i.x makes an indicator for each value of x but the first, which is the base; ib3.x makes 3 the base, and ibn.x keeps every level. a#b is a product, and a##b stands for a b a#b. A boolean counts as 0 or 1. After xtset, tsset or panel, the outcome and the terms may have L., F., D. and S., as in D.y L(1/2).(x z); these see the rows that if leaves out, too.

Rows with a missing value are left out, and e(sample) is true in the others. Of terms that are collinear, the last is omitted. The fit's statistics are saved as e(N), e(r2), e(rmse) and so on, and _b[x] and _se[x] are a term's coefficient and its standard error.

Under by, each group has its own fit. One that fails is reported, and the others go on. into() keeps the results; e(), _b and predict then refuse, as there is no one model.`,
	Examples: []string{"regress income age hours, robust", "regress income i.urban##c.age if hours > 20", "regress income age, absorb(region) wls(hours)",
		"by urban: regress income age, into(fits)"},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := declareModel(g, "the outcome").withNoConstant(g)
		weight := syntax.Option(g, "wls", syntax.Variable, "weights that are inversely proportional to the rows' variances, as aweight's are")
		variance := syntax.Option(g, "gls", syntax.Variable, "a positive variable that is proportional to the rows' variances; the same as wls() of its inverse")
		absorb := typed.declareAbsorb(g)
		g.Check(func() error {
			if variance.Given && (weight.Given || typed.weight.Given) {
				return lang.Errorf(lang.SyntaxError, "gls() gives the weights, so it goes with no others").At(variance.Span)
			}
			if weight.Given && typed.weight.Given {
				return lang.Errorf(lang.SyntaxError, "give wls() or a weight in square brackets, not both").At(weight.Span)
			}
			return nil
		})
		return func(ctx context.Context, c *command.Call) error {
			e, err := typed.begin(ctx, c)
			if err != nil {
				return err
			}
			linear := stats.Linear{Absorb: e.absorb(absorb)}
			if weight.Given {
				e.spec.Weight = e.weight(weight.Value, stats.Analytic)
			} else if variance.Given {
				e.spec.Weight = e.inverseWeight(variance.Value)
			}
			return e.fitEach(ctx, func(e *estimation) error {
				linear.Spec = e.specify(ctx)
				return e.fit(ctx, "Linear regression", linear)
			})
		}
	},
}
