package models

import (
	"context"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var stregCommand = command.Command{
	Name: "streg", By: true, Survey: true, Tables: true,
	Summary: "Fit a Weibull or an exponential model of survival times",
	Manual: "The hazard is p * t^(p-1) * exp(xb), and the exponential has p = 1. With failure(), the first variable is the time; without it, stset gives both, and all the variables are terms. " +
		"The table has hazard ratios. With time, the coefficients are effects on the logarithm of the time, and so are _b[x] and xb. predict gives the median time." + asForRegress,
	Examples: []string{"streg age hours, failure(urban) dist(weibull)", exampleSurvival + "streg hours, dist(exponential) time\npredict expected, mean"},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := declareTerms(g, nil).withNoConstant(g)
		failed := syntax.Option(g, "failure|f", syntax.Variable, "1 or true where the row fails at its time, which is then the first variable")
		distribution := syntax.RequiredOption(g, "distribution|dist|d", distributionForm, "the distribution of the times")
		coefficients, accelerated := g.Flag("nohr", "show coefficients, and not hazard ratios"), g.Flag("time", "show the effects on the logarithm of the time")
		timeRatios := g.Flag("tratio|tr", "show the exponentials of those")
		var time syntax.Text
		g.Check(func() (err error) {
			if failed.Given {
				time, err = cutTime(typed.terms, failed.Span)
			}
			return err
		})
		return func(ctx context.Context, c *command.Call) error {
			family := stats.Weibull{Exponential: distribution.Value == "exponential", Accelerated: *accelerated || *timeRatios}
			own := *typed
			own.readOutcome = func(e *estimation) (outcome stats.Term) {
				if failed.Given {
					outcome, family.Failure = e.timeAndFailure(time, failed.Value)
				} else {
					outcome, family.Failure = e.survival()
				}
				return outcome
			}
			e, err := own.begin(ctx, c)
			if err != nil {
				return err
			}
			return e.fitEach(ctx, func(e *estimation) error {
				m, err := e.estimate(ctx, strings.ToUpper(distribution.Value[:1])+distribution.Value[1:]+" regression", stats.Likelihood{Spec: e.specify(ctx), Family: family})
				if err != nil {
					return err
				}
				switch {
				case *timeRatios:
					m.ratio = "Time Ratio"
				case *accelerated:
					m.notes = append(m.notes, "The coefficients are effects on the logarithm of "+m.outcome().Name+".")
				case !*coefficients:
					m.ratio = hazardRatio
				}
				failures := m.Details.(stats.Failures)
				m.sums = outcomeSums{}
				m.counts.count("Failures", "N_fail", failures.Count)
				m.counts.real("Time at risk", "risk", failures.TimeAtRisk)
				e.publish(m)
				return nil
			})
		}
	},
}

var distributionForm = syntax.ChoiceOr(map[string]string{"w": "weibull", "weib": "weibull", "e": "exponential", "exp": "exponential"}, "weibull", "exponential")

// cutTime takes the first of some terms, which must be one variable.
func cutTime(terms *syntax.Arg[[]interaction], option lang.Span) (syntax.Text, error) {
	if terms.Given {
		if runs := terms.Value[0].runs; len(runs) == 1 && len(runs[0]) == 1 && len(runs[0][0]) == 1 && !runs[0][0][0].IsRange() {
			terms.Value = terms.Value[1:]
			return runs[0][0][0].Name, nil
		}
	}
	return syntax.Text{}, lang.Errorf(lang.SyntaxError, "with failure(), the first variable is the time").At(option).Hintf("write streg TIME TERMS, failure(VAR) dist(weibull)")
}

// timeAndFailure is survival for variables that are typed, and not declared.
func (s *selection) timeAndFailure(time, failure syntax.Text) (_, _ stats.Term) {
	outcome := s.measured(time)
	s.variables[outcome.Parts[0].Variable].require(func(value float64) error {
		if value > 0 {
			return nil
		}
		return lang.Errorf(lang.ExecutionError, "a time must be positive, but %s is %g in a row", lang.QuoteName(time.Text), value).At(time.Span).
			Hintf("leave such rows out with if %s > 0", lang.QuoteName(time.Text))
	})
	failed := s.measured(failure)
	s.variables[failed.Parts[0].Variable].require(func(value float64) error {
		if value == 0 || value == 1 {
			return nil
		}
		return lang.Errorf(lang.ExecutionError, "%s must be 0 or 1, or true or false, but it is %g in a row", lang.QuoteName(failure.Text), value).At(failure.Span).
			Hintf("say which values are failures, as in stset %s, failure(%s == %g), and then write streg TERMS without failure()", lang.QuoteName(time.Text), lang.QuoteName(failure.Text), value)
	})
	return outcome, failed
}
