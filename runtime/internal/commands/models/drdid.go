package models

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

const exampleTreatment = exampleYears + "generate late = real(year > 2020)\nby firm: generate size = max(skill) - 1\ngenerate aided = real(size + mod(firm, 3) > 1.2)\ngenerate sales = (size + aided) * late + rnormal()\n"

var drdidCommand = command.Command{
	Name: "drdid", By: true, Tables: true,
	Summary: "Estimate a difference in differences on a panel, among ids that are alike",
	Manual: "Sant'Anna and Zhao's estimators of the average effect on the treated. Each id gives its mean outcome after less that before, and the terms of its earliest row. " +
		"or predicts the treated ids' changes by a regression among the others; ipw weighs the others by their odds of treatment, from a logit; aipw does both, and is right if either is. " +
		"The standard error allows for those fits and for unequal variances. The rows are held in memory.",
	Examples: []string{exampleTreatment + "drdid sales size, treat(aided) post(late)\nestat drdid"},
	Declare: func(g *syntax.Grammar) command.Run {
		treat := syntax.RequiredOption(g, "treat", syntax.Variable, "1 or true in all rows of the treated ids")
		post := syntax.RequiredOption(g, "post", syntax.Variable, "1 or true from the time of treatment on")
		method := syntax.Option(g, "method", syntax.Choice("or", "ipw", "aipw"), "the estimator; aipw by default")
		draws := syntax.Option(g, "bootstrap", syntax.Whole(2, maxReplications), "the same as vce(bootstrap) with so many reps()")
		var typed *modelSyntax
		g.Check(func() error {
			if v := typed.variance; draws.Given && v.vce.Given {
				return lang.Errorf(lang.SyntaxError, "give bootstrap() or vce(), not both").At(draws.Span)
			} else if draws.Given {
				inner := &resamplingSyntax{reps: draws, seed: &syntax.Arg[int64]{}, cluster: &syntax.Arg[[]crossed]{}}
				*v.robust, *v.vce = false, syntax.Arg[vceOption]{Value: vceOption{bootstrap: inner}, Given: true, Span: draws.Span}
			}
			return nil
		})
		typed = declareModel(g, "the outcome").forPanels()
		return func(ctx context.Context, c *command.Call) error {
			e, err := typed.begin(ctx, c)
			if err != nil {
				return err
			}
			treated, after := e.dummy(treat.Value), e.dummy(post.Value)
			if slices.ContainsFunc(slices.Concat(e.predictors...), func(position int) bool { return position == treated || position == after }) {
				e.fail(lang.Errorf(lang.ExecutionError, "the variables of treat() and post() cannot also be in a term").At(typed.terms.Span))
			}
			estimator := stats.DoublyRobust{
				Unit: e.unit(), Period: e.period(), Treated: e.term(stats.Part{Variable: treated}), After: e.term(stats.Part{Variable: after}),
				Regress: method.Value != "ipw", Reweight: method.Value != "or",
			}
			e.remedies = map[stats.Cause]string{stats.UnequalWeights: oneWeightEach}
			return e.fitEach(ctx, func(e *estimation) error {
				estimator.Spec = e.specify(ctx)
				m, err := e.estimate(ctx, "Difference in differences", estimator)
				if err != nil {
					return err
				}
				summary := m.Details.(stats.TreatmentSummary)
				m.leaveOutUnits(estimator.Unit, summary.UnitSummary, "that are only before or only after")
				m.notes, m.twist = append(m.notes, "Method: "+methodOf(estimator)+"."), beforeAndAfter{after}
				if estimator.Reweight && summary.Greatest > 1-poorOverlap {
					m.warnings = append(m.warnings, overlapWarning)
				}
				e.publish(m)
				return nil
			})
		}
	},
}

func methodOf(m stats.DoublyRobust) string {
	switch {
	case !m.Reweight:
		return "outcome regression"
	case !m.Regress:
		return "inverse probability weighting"
	}
	return "doubly robust"
}

// beforeAndAfter is the twist of a model that predicts an id's mean outcome after less that before. It has the position of the variable that tells those apart.
type beforeAndAfter struct{ after int }

func (beforeAndAfter) altersIndex() bool { return true }

// mean takes the terms of the id's earliest row that has them all.
func (beforeAndAfter) mean(_ context.Context, p *prediction, xb *expr.Expr) *expr.Expr {
	panel := p.panel()
	if panel == nil {
		return xb
	}
	id := expr.Over{Partition: panel.Partition}
	earliest := p.computed(expr.Windowed(expr.Min, panel.Order[0].Only(xb.Present()), id))
	return p.computed(expr.Windowed(expr.Min, xb.Only(expr.Relate(expr.Equal, panel.Order[0], earliest)), id)).Only(panel.Partition[0].Present())
}

func (b beforeAndAfter) outcome(p *prediction, y *expr.Expr) *expr.Expr {
	id := expr.Over{Partition: p.panel().Partition}
	meanWhere := func(after float64) *expr.Expr {
		return expr.Windowed(expr.Mean, y.Only(expr.Relate(expr.Equal, p.present(b.after), expr.Real(after))), id)
	}
	return p.computed(expr.Arithmetic(expr.Subtract, meanWhere(1), meanWhere(0)))
}

// refuseMargins is never asked, since such a model's predictions have no variance.
func (beforeAndAfter) refuseMargins(*marginsQuery) error { return nil }
