package models

import (
	"context"
	"fmt"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var ttestCommand = command.Command{
	Name: "ttest", By: true, Tables: true, Reach: command.Reports,
	Summary: "Test a mean, or the difference between two",
	Manual: "x == 5 tests one mean. x == y is the paired test, on the rows that have both. With by(), which must have two values, " +
		"the difference is the first group's mean less the second's. Without the prefix by, it saves r(t), r(df_t), r(p), and the one-sided r(p_l) and r(p_u).",
	Examples: []string{"ttest hours == 40", "ttest hours == age", "ttest income, by(urban) unequal"},
	Declare: func(g *syntax.Grammar) command.Run {
		x := syntax.Required(g, syntax.Variable, "the variable whose mean is tested")
		against := syntax.Optional(g, syntax.Form[comparand]{Usage: "== NUMBER|VAR", Offer: syntax.OfferVariables, Parse: parseComparand}, "what it is compared with")
		rows := g.Rows()
		by := syntax.Option(g, "by", syntax.Variable, "compare the two groups of this variable")
		unequal := g.Flag("unequal|une", "do not assume that the groups have the same variance")
		g.Check(func() error {
			if against.Given == by.Given || *unequal && !by.Given {
				return lang.Errorf(lang.SyntaxError, "ttest takes one of x == 5, x == y and x, by(g); unequal goes with the last").At(x.Span)
			}
			return nil
		})
		return func(ctx context.Context, c *command.Call) error {
			s, err := newSelection(ctx, c, rows)
			if err != nil {
				return err
			}
			measured := s.measured(x.Value)
			test := func(s *selection) error { return s.testMean(ctx, "One-sample t test", against.Value.value, measured) }
			if by.Given {
				position := s.factor(s.column(by.Value), "", by.Value.Span)
				test = func(s *selection) error { return s.compareGroups(ctx, measured, position, by.Value, *unequal) }
			} else if against.Value.variable.Text != "" {
				other := s.measured(against.Value.variable)
				test = func(s *selection) error { return s.comparePairs(ctx, measured, other) }
			}
			return s.testEach(ctx, test)
		}
	},
}

// testEach is eachGroup for a test, which ends with showTest.
func (s *selection) testEach(ctx context.Context, test func(*selection) error) error {
	grouped, err := s.eachGroup(ctx, func(s *selection) error { return s.explain(test(s)) })
	if grouped {
		// No one group's results are the results, and those of an earlier summary would mislead.
		state.Saved.Delete(s.call.State, "r")
	}
	return err
}

func (s *selection) showTest(f figures, notes ...string) {
	if s.inGroup {
		s.call.Out.Show(f.row(notes...))
	} else {
		f.show(s.call, "", notes...)
	}
}

// comparand is a variable or else a value.
type comparand struct {
	variable syntax.Text
	value    float64
}

func parseComparand(p *syntax.Parser) comparand {
	if !p.Accept("=") {
		p.Expect("==")
	}
	if p.Peek().Kind == lang.Number || p.Sees("-") {
		return comparand{value: p.Float()}
	}
	return comparand{variable: syntax.Variable.Parse(p)}
}

func (s *selection) comparePairs(ctx context.Context, x, y stats.Term) error {
	first, second := s.variables[x.Parts[0].Variable], s.variables[y.Parts[0].Variable]
	difference := stats.Term{Name: x.Name + " - " + y.Name, Parts: []stats.Part{{Variable: len(s.variables)}}}
	s.variables = append(s.variables, &variable{value: raw(expr.Subtract, first.value, second.value)})
	return s.testMean(ctx, "Paired t test", 0, x, y, difference)
}

// testMean describes some terms, and tests the mean of the last.
func (s *selection) testMean(ctx context.Context, title string, value float64, terms ...stats.Term) error {
	if s.err != nil {
		return s.err
	}
	moments, err := s.summarize(ctx, terms, make([]stats.Term, len(terms)))
	if err != nil {
		return err
	}
	last := len(terms) - 1
	test, err := stats.OneSample(moments[last], value)
	if err == nil {
		s.showTTest(meansTable(title, "Variable", namesOf(terms), moments), test, fmt.Sprintf("the mean of %s is %s", terms[last].Name, result.Text(value)))
	}
	return err
}

// twoGroups gives the indicators of the factor at that position, which must have two levels.
func (s *selection) twoGroups(ctx context.Context, position int, by syntax.Text) ([]stats.Term, error) {
	if s.findLevels(ctx); s.err != nil {
		return nil, s.err
	}
	groups := s.variables[position].names
	if len(groups) != 2 {
		count := wording.Grouped(len(groups))
		if len(groups) > MaxTerms {
			count = "over " + wording.Grouped(MaxTerms)
		}
		return nil, lang.Errorf(lang.ExecutionError, "%s compares two groups, but %s has %s in these rows", s.call.Name, lang.QuoteName(by.Text), count).
			At(by.Span).Hintf("choose two with if, or compare more with oneway Y %s", lang.QuoteName(by.Text))
	}
	return []stats.Term{s.term(stats.Part{Variable: position, Indicator: true}), s.term(stats.Part{Variable: position, Indicator: true, Level: 1})}, nil
}

func (s *selection) compareGroups(ctx context.Context, x stats.Term, position int, by syntax.Text, unequal bool) error {
	members, err := s.twoGroups(ctx, position, by)
	if err != nil {
		return err
	}
	moments, err := s.summarize(ctx, []stats.Term{x, x}, members)
	if err != nil {
		return err
	}
	test, err := stats.TwoSample(moments[0], moments[1], unequal)
	if err != nil {
		return err
	}
	variances := "equal"
	if unequal {
		variances = "unequal"
	}
	title := fmt.Sprintf("Two-sample t test of %s, with %s variances", x.Name, variances)
	table := meansTable(title, "Group", append(namesOf(members), "combined"), append(moments, moments[0].Merge(moments[1])))
	table.Rows = append(table.Rows, []result.Value{"difference", nil, test.Value, test.StdErr, nil, test.Lower, test.Upper})
	s.showTTest(table, test, fmt.Sprintf("the difference, %s less %s, is 0", members[0].Name, members[1].Name))
	return nil
}

func meansTable(title, heading string, names []string, moments []stats.Moments) *result.Table {
	table := &result.Table{Title: title, Columns: slices.Concat(
		[]result.Column{{Name: heading, Key: true}, {Name: "Count", Format: result.Count}}, statisticColumns("Mean", "Std Err", "Std Dev"), intervalColumns(stats.UsualLevel))}
	for i, m := range moments {
		mean := m.Estimate()
		row := numberRow(names[i], mean.Value, mean.StdErr, m.StdDev(), mean.Lower, mean.Upper)
		table.Rows = append(table.Rows, slices.Insert(row, 1, result.Value(int64(m.Count))))
	}
	return table
}

func (s *selection) showTTest(means *result.Table, test stats.TTest, hypothesis string) {
	means.Notes = s.leftOutNotes()
	s.call.Out.Show(means)
	var f figures
	f.real("t", "t", test.Statistic)
	f.put("Degrees of freedom", "df_t", test.DF, result.Count)
	f.p("Pr(|T| > |t|)", "p", test.P)
	f.p("Pr(T < t)", "p_l", test.Below)
	f.p("Pr(T > t)", "p_u", test.Above)
	f.real("", "estimate", test.Value)
	f.real("", "se", test.StdErr)
	s.showTest(f, "Tested: "+hypothesis+".")
}
