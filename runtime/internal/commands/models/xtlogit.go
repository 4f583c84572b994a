package models

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

const exampleYears = exampleRows + "generate firm = ceil(_n / 6)\ngenerate year = 2018 + mod(_n, 6)\nxtset firm year\n"

const oneWeightEach = "give each id one weight, such as that of its first row"

var xtlogitCommand = command.Command{
	Name: "xtlogit", By: true, Tables: true,
	Summary: "Fit a logit to a panel, with fixed effects",
	Manual: "Maximizes the exact likelihood of each id's outcomes given their total, so there is no intercept. Ids whose outcome never changes leave the sample, " +
		"and a term that never changes within an id is omitted. A weight must be constant within the id. The rows are held in memory.\n\n" +
		"predict gives each id the effect at which its probabilities add up to its outcomes; pu0 takes the effect as 0.",
	Examples: []string{exampleYears + "generate hired = skill + rnormal() > mod(firm, 3) - 1\nxtlogit hired skill, fe or robust"},
	Declare: func(g *syntax.Grammar) command.Run {
		fixed := g.Flag("fe", "fixed effects, which must be asked for")
		typed := declareModel(g, "the outcome: 0 or 1, or false or true").needsTerms(g).forPanels()
		asRatios := g.Flag(oddsRatios.option, "show each coefficient's exponential, the odds ratio")
		g.Refuse("re|pa", "xtlogit has only fixed effects", "write fe; or, for the average over the ids, logit with cluster()")
		g.Check(func() error {
			if !*fixed {
				return lang.Errorf(lang.SyntaxError, "xtlogit needs the option fe, since it has only fixed effects").At(typed.outcome.Span)
			}
			return nil
		})
		return func(ctx context.Context, c *command.Call) error {
			e, err := typed.begin(ctx, c)
			if err != nil {
				return err
			}
			unit := e.unit()
			e.remedies = map[stats.Cause]string{
				stats.TooMuchWork:    "with so many rows each, logit with i." + lang.QuoteName(unit.Name) + " gives nearly the same",
				stats.UnequalWeights: oneWeightEach,
			}
			return e.fitEach(ctx, func(e *estimation) error {
				m, err := e.estimate(ctx, "Fixed-effects logistic regression", stats.ConditionalLogit{Spec: e.specify(ctx), Unit: unit})
				if err != nil {
					return err
				}
				if *asRatios {
					m.ratio = oddsRatios.heading
				}
				m.leaveOutUnits(unit, m.Details.(stats.UnitSummary), "where "+m.outcome().Name+" never changes")
				e.publish(m)
				return nil
			})
		}
	},
}
