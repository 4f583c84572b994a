package models

import (
	"cmp"
	"context"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var bayesLinearCommand = command.Command{
	Name: "bayes linear", By: true, Tables: true,
	Summary: "Fit a Bayesian ridge regression, whose penalty the data choose",
	Manual: "The slopes share one normal prior with mean 0, in their own units, so the terms should be on like scales. Its precision and that of the errors are those " +
		"that make the data likeliest. The table has the posterior means and standard deviations at those, with normal intervals. Nothing is drawn at random.",
	Examples: []string{"bayes linear income age hours"},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := declareBayesian(g).needsTerms(g)
		rounds := syntax.Option(g, "n_iter", syntax.Whole(1, 10_000_000), "the most rounds of the search; 300 by default")
		tolerance := syntax.Option(g, "tol", positiveForm, "the total change in the slopes at which it ends; 0.001 by default")
		return func(ctx context.Context, c *command.Call) error {
			e, err := typed.begin(ctx, c)
			if err != nil {
				return err
			}
			e.remedies = map[stats.Cause]string{stats.NoConvergence: "give a larger n_iter() or tol()"}
			return e.fitEach(ctx, func(e *estimation) error {
				m, err := e.estimate(ctx, "Bayesian ridge regression", stats.BayesianRidge{Spec: e.specify(ctx), Rounds: int(rounds.Or(300)), Tolerance: tolerance.Or(1e-3)})
				if err != nil {
					return err
				}
				found := m.Details.(stats.Precisions)
				m.notes = append(m.notes, "The slopes share one normal prior, in their own units.")
				m.figures.real("Precision of the errors", "alpha", found.OfErrors)
				m.figures.real("Precision of the slopes", "lambda", found.OfSlopes)
				m.figures.real("R-squared", "r2", found.R2)
				m.figures.count("Rounds", "ic", found.Rounds)
				e.publish(m)
				return nil
			})
		}
	},
}

// declareBayesian declares a model whose uncertainty is that of its posterior distribution.
func declareBayesian(g *syntax.Grammar) *modelSyntax {
	const problem = "a posterior distribution follows from the likelihood, and has no sandwich"
	typed := declareBareModel(g, "the outcome").withNoConstant(g)
	typed.weight, typed.level = g.Weights(), syntax.Option(g, "level|clevel", levelForm, "the level of the credible intervals; 95 by default")
	g.Refuse("robust|r|cluster|cl|vce", problem, "leave this option out")
	g.Check(func() error {
		if typed.weight.Given && typed.weight.Kind == syntax.SamplingWeight {
			return lang.Errorf(lang.SyntaxError, "%s, which sampling weights need", problem).At(typed.weight.Span)
		}
		return nil
	})
	return typed
}

// headPosterior renames the columns of a table of coefficients.
func (m *model) headPosterior(table *result.Table) {
	table.Columns[1].Name, table.Columns[2].Name = cmp.Or(m.ratio, "Mean"), "SD"
	if m.Posterior != nil {
		copy(table.Columns[3:], statisticColumns("MCSE", "Median"))
	}
}
