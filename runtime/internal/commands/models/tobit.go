package models

import (
	"context"
	"math"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var tobitCommand = command.Command{
	Name: "tobit", By: true, Survey: true, Tables: true,
	Summary: "Fit a linear model of an outcome that is censored",
	Manual: "Fits a normal regression by maximum likelihood, where an outcome at or beyond a limit is only known to be so. The coefficients are effects on the outcome before censoring; " +
		"margins, dydx(*) predict(ystar) gives those on the outcome as it is seen. Tests are t, on N less the slopes.",
	Examples: []string{"tobit income age, ll(30000)", "tobit income age, ll(30000) ul(60000)\nmargins, dydx(age) predict(ystar)"},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := declareModel(g, "the outcome").withNoConstant(g).withOffset(g, false)
		lower, upper := syntax.Option(g, "ll", syntax.AnyNumber, "the lower limit"), syntax.Option(g, "ul", syntax.AnyNumber, "the upper limit")
		g.Check(func() error {
			switch {
			case !lower.Given && !upper.Given:
				return lang.Errorf(lang.SyntaxError, "tobit needs a limit").At(typed.outcome.Span).Hintf("write ll(0) for an outcome that is censored at 0 from below, or ul() for one from above")
			case lower.Given && upper.Given && lower.Value >= upper.Value:
				return lang.Errorf(lang.SyntaxError, "the lower limit must be below the upper").At(upper.Span)
			}
			return nil
		})
		return func(ctx context.Context, c *command.Call) error {
			e, err := typed.begin(ctx, c)
			if err != nil {
				return err
			}
			limits := stats.Censored{Lower: lower.Or(math.Inf(-1)), Upper: upper.Or(math.Inf(1))}
			if e.spec.Outcome.Single {
				// A FLOAT that shows 0.1 is at the limit 0.1, though it is stored a little above.
				limits = stats.Censored{Lower: float64(float32(limits.Lower)), Upper: float64(float32(limits.Upper))}
			}
			return e.fitEach(ctx, func(e *estimation) error {
				m, err := e.estimate(ctx, "Tobit regression", stats.Likelihood{Spec: e.specify(ctx), Family: limits})
				if err == nil {
					m.describeCensoring()
					e.publish(m)
				}
				return err
			})
		}
	},
}

func (m *model) describeCensoring() {
	counts := m.Details.(stats.Censoring)
	m.counts.count("Uncensored", "N_unc", counts.Uncensored)
	m.counts.count("Left-censored", "N_lc", counts.Left)
	m.counts.count("Right-censored", "N_rc", counts.Right)
	if counts.Left+counts.Right == 0 {
		m.warnings = append(m.warnings, m.outcome().Name+" never reaches a limit, so no row is censored and this is a linear regression.")
	}
}
