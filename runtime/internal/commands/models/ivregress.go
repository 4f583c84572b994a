package models

import (
	"context"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// weakInstruments is Staiger and Stock's (1997) rule of thumb for the first-stage F.
const weakInstruments = 10

var ivregressCommand = command.Command{
	Name: "ivregress", By: true, Survey: true, Tables: true,
	Summary: "Fit a linear model by two-stage least squares",
	Manual: `Write the endogenous terms and their instruments among the terms, as in (d1 d2 = z1 z2), or in endog() and iv(). The other terms are exogenous, and serve as their own instruments. There must be at least as many instruments as endogenous terms. estat firststage shows how strong they are.

As in Stata, tests are z and chi-squared, with no small-sample correction. With small, the divisors, the factors and the t and F tests are those of regress. So they are with absorb(), whose effects count among the coefficients.`,
	Examples: []string{"ivregress 2sls income urban (hours = age), robust", "ivregress 2sls income urban, endog(hours) iv(age) small", "ivregress 2sls income (hours = age), absorb(region)"},
	Declare: func(g *syntax.Grammar) command.Run {
		syntax.Required(g, methodForm, "the estimator: two-stage least squares")
		typed, endogenous, instruments := declareInstrumented(g)
		absorb, small := typed.withNoConstant(g).declareAbsorb(g), g.Flag("small", "the degrees of freedom and the t and F tests of regress")
		return func(ctx context.Context, c *command.Call) error {
			e, err := typed.begin(ctx, c)
			if err != nil {
				return err
			}
			inside, outside, ways := e.explanatory(endogenous), e.explanatory(instruments), e.absorb(absorb)
			for _, p := range inside {
				if slices.ContainsFunc(slices.Concat(e.predictors, outside), p.sameAs) {
					e.fail(lang.Errorf(lang.ExecutionError, "%s is endogenous, so it cannot also be exogenous or an instrument", e.nameOf(p)).At(endogenous.Span))
				}
			}
			return e.fitEach(ctx, func(e *estimation) error {
				spec := e.specify(ctx)
				m, err := e.estimate(ctx, "Two-stage least squares regression", stats.TwoStage{
					Spec: spec, Endogenous: e.terms(inside, e.predictors...), Instruments: e.terms(outside, e.predictors...), Absorb: ways, Small: *small,
				})
				if err != nil {
					return err
				}
				e.publish(m)
				for _, stage := range m.FirstStage {
					if f := stage.Excluded.Statistic; f < weakInstruments {
						c.Out.Warnf("The instruments for %s are weak: the first-stage F is %.2f.", stage.Name, f)
					}
				}
				return nil
			})
		}
	},
}

func (s sample) nameOf(p product) string {
	names := make([]string, len(p))
	for i, position := range p {
		names[i] = s.variables[position].Name
	}
	return strings.Join(names, "#")
}
