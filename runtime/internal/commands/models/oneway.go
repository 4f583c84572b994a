package models

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var onewayCommand = command.Command{
	Name: "oneway", By: true, Tables: true, Reach: command.Reports,
	Summary: "Test that several groups have the same mean, by analysis of variance",
	Manual: "F assumes that the groups have one variance, and Bartlett's chi2 tests that. It takes fweights and aweights. " +
		"Without the prefix by, it saves r(N), r(F), r(df_m), r(df_r), r(p), the sums of squares r(mss) and r(rss), " +
		"and r(chi2bart), r(df_bart) and r(p_bart).",
	Examples: []string{"oneway income region", "oneway income region [aweight=hours], tabulate"},
	Declare: func(g *syntax.Grammar) command.Run {
		y := syntax.Required(g, syntax.Variable.As("Y"), "the variable whose means are compared")
		group := syntax.Required(g, syntax.Variable.As("GROUP"), "the variable whose values are the groups")
		rows, weight := g.Rows(), g.Weights()
		tabulate := g.Flag("tabulate|tab|t", "first show each group's count, mean and standard deviation")
		g.Check(func() error {
			if weight.Given && weight.Kind == syntax.SamplingWeight {
				return lang.Errorf(lang.SyntaxError, "oneway takes no pweight, under which its F does not hold").At(weight.Span).
					Hintf("for a test that does, write regress %s i.%s [pweight=%s]", lang.QuoteName(y.Value.Text), lang.QuoteName(group.Value.Text), lang.QuoteName(weight.Value.Text))
			}
			return nil
		})
		return func(ctx context.Context, c *command.Call) error {
			s, err := newSelection(ctx, c, rows)
			if err != nil {
				return err
			}
			o := oneway{y: s.measured(y.Value), by: s.grouping(s.column(group.Value), group.Span), tabulate: *tabulate}
			if o.tabulate {
				s.factor(s.variables[o.by.Variable].Column, "", group.Span)
			}
			if weight.Given {
				o.weight = s.weight(weight.Value, weightKinds[weight.Kind])
			}
			return s.testEach(ctx, func(s *selection) error { return o.test(ctx, s) })
		}
	},
}

type oneway struct {
	y        stats.Term
	by       stats.Grouping
	weight   *stats.Weight
	tabulate bool
}

func (o oneway) test(ctx context.Context, s *selection) error {
	if s.findLevels(ctx); s.err != nil {
		return s.err
	}
	if v := s.variables[o.by.Variable]; o.tabulate && len(v.names) > MaxTerms {
		return lang.Errorf(lang.LimitExceeded, "the option tabulate shows at most %s, and %s has more", wording.Plural(MaxTerms, "group"), lang.QuoteName(v.Name)).
			At(v.span).Hintf("without it, oneway takes any number")
	}
	groups, err := overRows(s, func(rows stats.Rows) ([]stats.Group, error) {
		return stats.SummarizeGroups(ctx, rows, o.y, o.by, o.weight)
	})
	if err != nil {
		return err
	}
	anova := stats.NewANOVA(groups)
	test, err := anova.Test()
	if err != nil {
		return err
	}
	if o.tabulate {
		s.call.Out.Show(o.summary(s.variables[o.by.Variable].names, groups))
	}
	s.call.Out.Show(o.squares(anova, s.leftOutNotes()))
	bartlett, leftOut := stats.Bartlett(groups)
	var f figures
	f.count("Observations", "N", int(math.Round(anova.Total.DF+1)))
	f.real("F", "F", test.Statistic)
	f.p("Prob > F", "p", test.P)
	f.real("Bartlett chi2", "chi2bart", bartlett.Statistic)
	f.count("Bartlett df", "df_bart", bartlett.DF1)
	f.p("Prob > chi2", "p_bart", bartlett.P)
	f.count("", "df_m", test.DF1)
	f.count("", "df_r", int(test.DF2))
	f.real("", "mss", anova.Between.Sum)
	f.real("", "rss", anova.Within.Sum)
	notes := []string{"F tests that the means are equal, and Bartlett's chi2 that the variances are."}
	if leftOut > 0 {
		notes = append(notes, fmt.Sprintf("Bartlett's test leaves out %s with only one value.", wording.Plural(leftOut, "group")))
	}
	s.showTest(f, notes...)
	return nil
}

func (o oneway) summary(names []string, groups []stats.Group) *result.Table {
	table := &result.Table{Title: "Summary of " + o.y.Name, Columns: append(
		[]result.Column{{Name: "Group", Key: true}, {Name: "Count", Format: result.Count}}, statisticColumns("Mean", "Std Dev")...)}
	add := func(name string, g stats.Group) {
		table.Rows = append(table.Rows, slices.Insert(numberRow(name, g.Mean(), g.StdDev()), 1, result.Value(int64(g.Observations))))
	}
	for i, g := range groups {
		add(o.by.Name+"="+names[i], g)
	}
	add("combined", stats.Together(groups))
	return table
}

func (o oneway) squares(anova stats.ANOVA, notes []string) *result.Table {
	table := &result.Table{Title: fmt.Sprintf("Analysis of variance of %s, by %s", o.y.Name, o.by.Name), Notes: notes, Columns: []result.Column{
		{Name: "Source", Key: true}, {Name: "Sum of squares", Format: result.Statistic}, {Name: "df", Format: result.Count}, {Name: "Mean square", Format: result.Statistic},
	}}
	add := func(name string, squares stats.Variation) {
		table.Rows = append(table.Rows, []result.Value{name, squares.Sum, int64(squares.DF), squares.Mean()})
	}
	add("Between", anova.Between)
	add("Within", anova.Within)
	add("Total", anova.Total)
	return table
}
