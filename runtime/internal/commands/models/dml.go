package models

import (
	"context"
	"fmt"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var dmlCommand = command.Command{
	Name: "dml", By: true, Tables: true,
	Summary: "Estimate one treatment's effect among many terms, by double machine learning",
	Manual: "In each fold, lassos on the other folds predict Y and the treatment from the terms, and the effect is the slope of what they leave. " +
		"Without alpha(), each lasso chooses its penalty as cvlasso does. Row i, from 0, is in fold i mod K; with clusters, those are dealt out whole. " +
		"The standard error always allows for unequal variances.",
	Examples: []string{exampleRows + "generate trained = real(skill + rnormal() > 0)\ngenerate wage = skill + trained + rnormal()\ndml linear wage c.skill##c.skill, treat(trained) seed(1)\nestat dml"},
	Declare: func(g *syntax.Grammar) command.Run {
		declareLinear(g)
		treat := syntax.RequiredOption(g, "treat", syntax.Variable, "1 or true in the treated rows")
		count, size := syntax.Option(g, "folds", syntax.Whole(2, maxFolds), "the folds; 5 by default"), declareSize(g, "the penalty of all the lassos")
		typed := declareModel(g, "the outcome").needsTerms(g).withNoConstant(g)
		typed.variance.ownsSeed = true
		g.Describe("seed", "shuffle the rows before they are dealt into folds; it also seeds vce(bootstrap)")
		g.Check(func() error {
			if clusters := typed.variance.clusters(); len(clusters) > 1 {
				return lang.Errorf(lang.SyntaxError, "dml clusters by one variable, since its folds must keep the clusters whole").At(clusters[1][0].Span)
			}
			return nil
		})
		return func(ctx context.Context, c *command.Call) error {
			e, err := typed.begin(ctx, c)
			if err != nil {
				return err
			}
			treated := e.dummy(treat.Value)
			if slices.ContainsFunc(slices.Concat(e.predictors...), func(position int) bool { return e.variables[position].Field == e.variables[treated].Field }) {
				e.fail(lang.Errorf(lang.ExecutionError, "%s is the treatment, so it cannot also be in a term", lang.QuoteName(treat.Value.Text)).At(typed.terms.Span))
			}
			estimator := stats.PartiallingOut{Treatment: e.term(stats.Part{Variable: treated}), Folds: foldsOf(c, int(count.Or(5)), typed.variance.seed), Size: size.Value}
			estimator.Folds.By, e.spec.Robust = e.spec.Clusters, true
			return e.fitEach(ctx, func(e *estimation) error {
				estimator.Spec = e.specify(ctx)
				m, err := e.estimate(ctx, "Double machine learning", estimator)
				if err != nil {
					return err
				}
				penalty := "each with the penalty that cross-validation chose"
				if size.Given {
					penalty = fmt.Sprintf("with a penalty of %g", size.Value)
				}
				m.notes = append(m.notes, fmt.Sprintf("Lassos took out %s, %s. %s", wording.Plural(len(estimator.Terms), "term"), penalty, penaltyNote(1, false)), foldsNote(estimator.Folds))
				e.bases = nil
				e.publish(m)
				return nil
			})
		}
	},
}
