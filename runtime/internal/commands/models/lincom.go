package models

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var lincomCommand = command.Command{
	Name: "lincom", Tables: true, Reach: command.Reports,
	Summary: "Estimate a linear combination of the last model's coefficients",
	Manual: "Terms are named as for test. The combination is of coefficients, even if the model showed ratios. " +
		"Saves r(estimate), r(se), r(p), r(lb) and r(ub). For one coefficient, an expression can have _b[x] and _se[x].",
	Examples: []string{"regress income age hours\nlincom intercept + 30 * age + 40 * hours", "regress income urban##c.age\nlincom age + urban#age\ndisplay r(estimate)"},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := syntax.Required(g, syntax.Form[combination]{Usage: "COMBINATION", Offer: syntax.OfferVariables, Parse: func(p *syntax.Parser) combination {
			sum := parseSum(p, 0)
			if next := p.Peek(); next.Is("=") {
				p.Fail(lang.Errorf(lang.SyntaxError, "lincom takes no equation").At(next.Span).Hintf("put a level's name in backticks, as in `region=north`"))
			}
			return sum
		}}, "a sum of coefficients, each times a number")
		return func(_ context.Context, c *command.Call) error {
			m, err := lastModel(c)
			if err != nil {
				return err
			}
			combined, err := m.index().resolve(typed.Value, typed.Span)
			if err != nil {
				return err
			}
			estimate, statistic := m.AtLevel(stats.UsualLevel).Combine(combined), letter(m.DF)
			var f figures
			f.real("Estimate", "estimate", estimate.Value)
			f.real("Std Err", "se", estimate.StdErr)
			f.real(statistic, statistic, estimate.Statistic)
			f.p("P>|"+statistic+"|", "p", estimate.P)
			f.real("Lower 95%", "lb", estimate.Lower)
			f.real("Upper 95%", "ub", estimate.Upper)
			f.show(c, m.spell(combined))
			return nil
		}
	},
}
