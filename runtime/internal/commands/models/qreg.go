package models

import (
	"context"
	"fmt"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var qregCommand = command.Command{
	Name: "qreg", By: true, Tables: true,
	Summary: "Fit a linear model of the median, or of another quantile",
	Manual: "Finds the exact minimum of the absolute residuals, weighted by their side. The standard errors take the errors' density to be the same in all rows; " +
		"robust lets it vary. An outcome with many ties has no density, and then needs vce(bootstrap). The rows are held in memory.",
	Examples: []string{"qreg income age", "qreg income age, quantile(0.75) robust"},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := declareModel(g, "the outcome").withNoConstant(g)
		share := syntax.Option(g, "quantile|q", numberIn("Q", "a share between 0 and 1, or a percentage below 100", func(q float64) bool { return q > 0 && q < 100 && q != 1 }),
			"the quantile, as in 0.25 or 25; the median by default")
		return func(ctx context.Context, c *command.Call) error {
			e, err := typed.begin(ctx, c)
			if err != nil {
				return err
			}
			q, title := share.Or(0.5), "Median regression"
			if q > 1 {
				q /= 100
			}
			if q != 0.5 {
				title = fmt.Sprintf("Quantile regression, at %g,", q)
			}
			e.spec.Robust = e.spec.Robust || e.spec.Weight != nil && e.spec.Weight.Kind == stats.Analytic
			return e.fitEach(ctx, func(e *estimation) error {
				m, err := e.estimate(ctx, title, stats.QuantileRegression{Spec: e.specify(ctx), Share: q})
				if err == nil {
					m.describeQuantile(q)
					e.publish(m)
				}
				return err
			})
		}
	},
}

func (m *model) describeQuantile(share float64) {
	summary := m.Details.(stats.QuantileSummary)
	m.figures.real("Quantile", "q", share)
	m.figures.real("Sum of deviations", "sum_adev", summary.Loss)
	m.figures.real("Raw sum of deviations", "sum_rdev", summary.RawLoss)
	m.figures.real("Pseudo R-squared", "r2_p", 1-summary.Loss/summary.RawLoss)
	if summary.Ambiguous {
		m.notes = append(m.notes, "Other coefficients near these fit just as well.")
	}
	if summary.Loss == 0 {
		m.warnings = append(m.warnings, "The terms fit "+m.outcome().Name+" exactly, so there is nothing to test.")
	} else if m.Errorless != "" {
		m.warnings = append(m.warnings, "There are no standard errors: "+m.Errorless+". Those of vce(bootstrap) need no density.")
	}
}
