package models

import (
	"context"
	"fmt"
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
	Summary: "Fit a linear model by two-stage least squares or GMM",
	Manual: `Write the endogenous terms and their instruments among the terms, as in (d1 d2 = z1 z2), or in endog() and iv(). The other terms are exogenous, and serve as their own instruments. There must be at least as many instruments as endogenous terms. estat firststage shows how strong they are, and estat overid tests that they agree.

As in Stata, tests are z and chi-squared, with no small-sample correction. With small, the divisors, the factors and the t and F tests are those of regress. So they are with absorb(), whose effects count among the coefficients.

gmm takes a second step, which weighs the instruments by the first one's residuals, or by their totals in the clusters. Its standard errors are always robust.`,
	Examples: []string{
		"ivregress 2sls income urban (hours = age), robust", "ivregress 2sls income urban, endog(hours) iv(age) small", "ivregress 2sls income (hours = age), absorb(region)",
		"ivregress gmm income (hours = age urban)",
	},
	Declare: func(g *syntax.Grammar) command.Run {
		method := syntax.Required(g, methodForm, "the estimator: two-stage least squares, or the generalized method of moments")
		typed := declareInstrumented(g)
		absorb, small := typed.declareAbsorb(g), g.Flag("small", "the degrees of freedom and the t and F tests of regress")
		g.Check(func() error {
			if method.Value == "gmm" && (absorb.Given || *small || g.Surveyed) {
				return lang.Errorf(lang.SyntaxError, "absorb(), small and svy go with 2sls, and not with gmm").At(method.Span)
			}
			return nil
		})
		return func(ctx context.Context, c *command.Call) error {
			e, err := typed.begin(ctx, c)
			if err != nil {
				return err
			}
			stages := typed.add(e)
			if ways := e.absorb(absorb); method.Value == "2sls" {
				return stages.fit(ctx, e, "Two-stage least squares regression", func(m stats.TwoStage) stats.Model {
					m.Absorb, m.Small = ways, *small
					return m
				})
			}
			e.spec.Robust = true
			return stages.fit(ctx, e, "Two-step GMM regression", func(m stats.TwoStage) stats.Model { return stats.TwoStepGMM{TwoStage: m, By: m.Clusters} })
		}
	},
}

var cfregressCommand = command.Command{
	Name: "cfregress", By: true, Tables: true,
	Summary: "Fit a linear model with a control function",
	Manual: "Least squares with each endogenous term's first-stage residual added, as the row cf:TERM, whose test is that of endogeneity. " +
		"The other rows are those of ivregress 2sls. All standard errors allow for the first stage. predict leaves the residuals out.",
	Examples: []string{"cfregress income urban, endog(hours) iv(age) robust"},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := declareInstrumented(g)
		return func(ctx context.Context, c *command.Call) error {
			e, err := typed.begin(ctx, c)
			if err != nil {
				return err
			}
			return typed.add(e).fit(ctx, e, "Control-function regression", func(m stats.TwoStage) stats.Model { return stats.ControlFunction{TwoStage: m} })
		}
	},
}

// instrumented is the endogenous terms of a model in the making, and their instruments.
type instrumented struct{ endogenous, instruments []product }

func (s instrumentedSyntax) add(e *estimation) instrumented {
	added := instrumented{e.explanatory(s.endogenous), e.explanatory(s.instruments)}
	for _, p := range added.endogenous {
		if slices.ContainsFunc(slices.Concat(e.predictors, added.instruments), p.sameAs) {
			e.fail(lang.Errorf(lang.ExecutionError, "%s is endogenous, so it cannot also be exogenous or an instrument", e.nameOf(p)).At(s.endogenous.Span))
		}
	}
	return added
}

func (i instrumented) fit(ctx context.Context, e *estimation, title string, estimator func(stats.TwoStage) stats.Model) error {
	return e.fitEach(ctx, func(e *estimation) error {
		spec := e.specify(ctx)
		m, err := e.estimate(ctx, title, estimator(stats.TwoStage{Spec: spec, Endogenous: e.terms(i.endogenous, e.predictors...), Instruments: e.terms(i.instruments, e.predictors...)}))
		if err != nil {
			return err
		}
		for _, stage := range m.FirstStage {
			if f := stage.Excluded.Statistic; f < weakInstruments {
				m.warnings = append(m.warnings, fmt.Sprintf("The instruments for %s are weak: the first-stage F is %.2f.", stage.Name, f))
			}
		}
		e.publish(m)
		return nil
	})
}

func (s sample) nameOf(p product) string {
	names := make([]string, len(p))
	for i, position := range p {
		names[i] = s.variables[position].Name
	}
	return strings.Join(names, "#")
}
