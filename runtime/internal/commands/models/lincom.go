package models

import (
	"cmp"
	"context"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var lincomRatios = []ratios{oddsRatios, rateRatios, {"hr", hazardRatio}, riskRatios, {"eform", "Ratio"}}

var lincomCommand = command.Command{
	Name: "lincom", Tables: true, Reach: command.Reports,
	Summary: "Estimate a linear combination of the last model's coefficients",
	Manual: "Terms are named as for test. The combination is of coefficients, even if the model showed ratios; or and its kin show its exponential, with the test and the interval of the combination itself. " +
		"Saves r(estimate), r(se), r(p), r(lb) and r(ub). For one coefficient, an expression can have _b[x] and _se[x].",
	Examples: []string{
		"regress income age hours\nlincom intercept + 30 * age + 40 * hours", "regress income urban##c.age\nlincom age + urban#age\ndisplay r(estimate)",
		"logit urban age\nlincom 10 * age, or level(90)",
	},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := syntax.Required(g, syntax.Form[combination]{Usage: "COMBINATION", Offer: syntax.OfferVariables, Parse: func(p *syntax.Parser) combination {
			sum := parseSum(p, 0)
			if next := p.Peek(); next.Is("=") {
				p.Fail(lang.Errorf(lang.SyntaxError, "lincom takes no equation").At(next.Span).Hintf("put a level's name in backticks, as in `region=north`"))
			}
			return sum
		}}, "a sum of coefficients, each times a number")
		level, chosen := declareLevel(g), make([]*bool, len(lincomRatios))
		for i, r := range lincomRatios {
			chosen[i] = g.Flag(r.option, "show the exponential, the "+strings.ToLower(r.heading))
		}
		heading := ""
		g.Check(func() error {
			for i, r := range lincomRatios {
				if *chosen[i] && heading != "" {
					return lang.Errorf(lang.SyntaxError, "give only one of or, irr, hr, rrr and eform").At(typed.Span)
				} else if *chosen[i] {
					heading = r.heading
				}
			}
			return nil
		})
		return func(_ context.Context, c *command.Call) error {
			m, err := lastModel(c)
			if err != nil {
				return err
			}
			combined, err := m.index().resolve(typed.Value, typed.Span)
			if err != nil {
				return err
			}
			estimate, statistic := m.AtLevel(level.Or(stats.UsualLevel)).Combine(combined), letter(m.DF)
			if heading != "" {
				estimate = estimate.Exp()
			}
			var f figures
			f.real(cmp.Or(heading, "Estimate"), "estimate", estimate.Value)
			f.real("Std Err", "se", estimate.StdErr)
			f.real(statistic, statistic, estimate.Statistic)
			f.p("P>|"+statistic+"|", "p", estimate.P)
			f.real("Lower "+percent(level.Or(stats.UsualLevel)), "lb", estimate.Lower)
			f.real("Upper "+percent(level.Or(stats.UsualLevel)), "ub", estimate.Upper)
			f.show(c, m.spell(combined))
			return nil
		}
	},
}
