package models

import (
	"context"
	"fmt"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

const hazardRatio = "Hazard Ratio"

var stcoxCommand = command.Command{
	Name: "stcox", By: true, Survey: true, Tables: true,
	Summary: "Fit Cox's proportional hazards model",
	Manual: "Declare the times first, with stset. Each term multiplies a baseline hazard that may have any shape, so there is no intercept. " +
		"The table has hazard ratios, and _b[x] is the logarithm of one." + asForRegress + "\n\n" +
		"A term that is constant among those at risk together, as within strata(), is omitted. " +
		"If a term foretells who fails first, as a level with no failures does, there is no estimate, and the error names that term.",
	Examples: []string{exampleSurvival + "stcox hours income", exampleSurvival + "stcox hours, efron strata(region) nohr"},
	Declare: func(g *syntax.Grammar) command.Run {
		var failure stats.Term
		typed := declareTerms(g, func(e *estimation) (time stats.Term) {
			time, failure = e.survival()
			return time
		}).withOffset(g, false)
		coefficients := g.Flag("nohr", "show coefficients, and not hazard ratios")
		efron := g.Flag("efron|efr", "Efron's method for tied failures, which is the more exact")
		breslow := g.Flag("breslow|bre", "Breslow's method for tied failures, which is the default")
		strata := syntax.Option(g, "strata|st", syntax.Variables, "a baseline hazard for each group of these variables")
		g.Refuse("exactm|exactp", "ties go by Breslow's method or by Efron's", "efron is the nearer to the exact methods")
		g.Refuse("tvc|texp", "terms cannot vary with time here", "for a variable whose hazards are not proportional, use strata()")
		g.Refuse("shared|sh", "stcox has no frailties", "cluster() allows for correlation within groups, and strata() for their own hazards")
		g.Check(func() error {
			switch {
			case !typed.terms.Given:
				return lang.Errorf(lang.SyntaxError, "stcox needs at least one term").Hintf("for survival without predictors, write sts list")
			case *efron && *breslow:
				return lang.Errorf(lang.SyntaxError, "give efron or breslow, not both")
			}
			return nil
		})
		return func(ctx context.Context, c *command.Call) error {
			e, err := typed.begin(ctx, c)
			if err != nil {
				return err
			}
			cox := stats.Cox{Failure: failure, Efron: *efron}
			for _, column := range e.columns(strata.Value) {
				cox.Strata = append(cox.Strata, e.grouping(column, strata.Span))
			}
			return e.fitEach(ctx, func(e *estimation) error {
				cox.Spec = e.specify(ctx)
				m, err := e.estimate(ctx, "Cox regression", cox)
				if err != nil {
					return err
				}
				if !*coefficients {
					m.ratio = hazardRatio
				}
				m.describeCox(cox)
				e.publish(m)
				return nil
			})
		}
	},
}

func (m *model) describeCox(cox stats.Cox) {
	summary, _ := m.Details.(stats.CoxSummary)
	m.counts.count("Subjects", "N_sub", m.Rows)
	m.counts.count("Failures", "N_fail", summary.Failures)
	m.counts.real("Time at risk", "risk", summary.TimeAtRisk)
	if summary.Tied && cox.Efron {
		m.notes = append(m.notes, "Ties: Efron's method.")
	} else if summary.Tied {
		m.notes = append(m.notes, "Ties: Breslow's method.")
	}
	if names := stats.NamesOf(cox.Strata); names != nil {
		m.notes = append(m.notes, fmt.Sprintf("Strata: %s (%s).", wording.Listed(names), wording.Plural(summary.Strata, "group")))
	}
}
