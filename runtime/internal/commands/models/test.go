package models

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var testCommand = command.Command{
	Name: "test", Tables: true, Reach: command.Reports,
	Summary: "Test hypotheses about the last model's coefficients",
	Manual: "A list of terms tests that all of them are zero, and i.x stands for every indicator of x. Several equations go in brackets. " +
		"One level is named in backticks, as the model's table shows it. After mlogit, a term alone stands for its coefficient in every equation, north:age for one, and [north] for all the slopes of an equation.\n\n" +
		"This is Wald's test, with the model's own variances and degrees of freedom. It saves r(F) or r(chi2), r(df) and r(p).",
	Examples: []string{
		"regress income age hours\ntest age = 2 * hours",
		"regress income age i.region\ntest i.region\ntest (`region=north` = `region=south`) (age = 1000)",
	},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := syntax.Required(g, syntax.Form[[]hypothesis]{Usage: "TERMS|EQUATION|(EQUATION) …", Offer: syntax.OfferVariables, Parse: parseHypotheses},
			"terms that are zero, or linear equations in the coefficients")
		return func(_ context.Context, c *command.Call) error {
			m, err := lastModel(c)
			if err != nil {
				return err
			}
			constraints, err := m.index().constraints(typed.Value)
			if err != nil {
				return err
			}
			test, err := m.Wald(constraints)
			if err != nil {
				return explain(err)
			}
			spelled := make([]string, len(constraints))
			for i, constraint := range constraints {
				spelled[i] = m.spell(constraint) + " = 0"
			}
			var f figures
			f.test("", "Constraints", "df", test)
			f.show(c, "Wald test", "Tested: "+wording.Listed(spelled)+".")
			return nil
		}
	},
}

// hypothesis says that its sides are equal or, if it has only one, that it is zero.
type hypothesis struct {
	sides []combination
	span  lang.Span
}

func parseHypotheses(p *syntax.Parser) (all []hypothesis) {
	var bare *hypothesis
	for len(all) == 0 || !p.AtBoundary() || equationPrefix.MatchString(p.Remaining()) {
		if listed := parseSpread(p); listed != nil {
			for _, item := range listed {
				all = append(all, hypothesis{[]combination{{addends: []addend{{1, item.Name}}}}, item.Name.Span})
			}
			continue
		}
		ahead := p.Ahead()
		bracketed := ahead.Accept("(") && len(parseHypothesis(ahead).sides) > 1 && p.Accept("(")
		next := parseHypothesis(p)
		if all = append(all, next); bracketed {
			p.Expect(")")
		} else if len(next.sides) > 1 {
			bare = &next
		}
	}
	if bare != nil && len(all) > 1 {
		p.Fail(lang.Errorf(lang.SyntaxError, "an equation among others needs brackets").At(bare.span).Hintf("write test (a = b) (c = 0), and 2*b for a multiple"))
	}
	return all
}

func parseHypothesis(p *syntax.Parser) (h hypothesis) {
	start := p.Offset()
	for len(h.sides) == 0 || p.Accept("=") || p.Accept("==") {
		h.sides = append(h.sides, parseSum(p, 0))
	}
	h.span = p.From(start)
	return h
}

func (x termIndex) constraints(hypotheses []hypothesis) (all []stats.Combination, err error) {
	for _, h := range hypotheses {
		first, others := h.sides[0], h.sides[1:]
		if len(others) == 0 {
			others = []combination{{}}
			if estimated := x.estimatedOf(first); estimated != nil {
				all, others = append(all, estimated...), nil
			}
		}
		for i := 0; i < len(others) && len(all) <= MaxTerms; i++ {
			constraint, err := x.resolve(combination{}.plus(first).plus(others[i].times(-1)), h.span)
			if err != nil {
				return nil, err
			}
			all = append(all, constraint)
		}
		if len(all) > MaxTerms {
			return nil, lang.Errorf(lang.LimitExceeded, "a test may have at most %s", wording.Plural(MaxTerms, "constraint"))
		}
	}
	return all, nil
}

// estimatedOf gives a constraint for each estimated term that a lone name stands for.
func (x termIndex) estimatedOf(c combination) (zeros []stats.Combination) {
	if len(c.addends) != 1 || c.constant != 0 || c.addends[0].weight != 1 {
		return nil
	}
	for _, term := range slices.DeleteFunc(slices.Clone(x.all(c.addends[0].term.Text)), func(term int) bool { return x.Omitted[term] }) {
		zeros = append(zeros, x.Zero(term))
	}
	return zeros
}
