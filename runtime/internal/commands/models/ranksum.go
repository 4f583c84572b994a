package models

import (
	"context"
	"fmt"
	"math"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var ranksumCommand = command.Command{
	Name: "ranksum", By: true, Tables: true, Reach: command.Reports,
	Summary: "Compare two groups by their ranks: the test of Wilcoxon, Mann and Whitney",
	Manual: "z is the first group's sum of ranks less its expectation, over its standard deviation. Tied values share their mean rank, and " +
		"the variance allows for them. The p-value is the normal approximation, with no continuity correction. Without the prefix by, it saves " +
		"r(N), r(N_1), r(N_2), r(z), r(p), r(sum_obs), r(sum_exp), r(Var_a) and r(porder).",
	Examples: []string{"ranksum income, by(urban)", "ranksum hours if age > 10, by(urban) porder"},
	Declare: func(g *syntax.Grammar) command.Run {
		y := syntax.Required(g, syntax.Variable.As("Y"), "the variable that is ranked")
		rows := g.Rows()
		by := syntax.RequiredOption(g, "by", syntax.Variable.As("GROUP"), "compare the two groups of this variable")
		porder := g.Flag("porder", "add the chance that a value of the first group is above one of the second; a tie counts half")
		return func(ctx context.Context, c *command.Call) error {
			s, err := newSelection(ctx, c, rows)
			if err != nil {
				return err
			}
			measured, position := s.measured(y.Value), s.factor(s.column(by.Value), "", by.Span)
			return s.testEach(ctx, func(s *selection) error {
				members, err := s.twoGroups(ctx, position, by.Value)
				if err != nil {
					return err
				}
				return s.compareRanks(ctx, measured, members, *porder)
			})
		}
	},
}

func (s *selection) compareRanks(ctx context.Context, y stats.Term, members []stats.Term, porder bool) error {
	// The column itself is ranked, since long whole numbers that differ can be the same DOUBLE.
	ranked := s.variables[y.Parts[0].Variable].Ref().Number().Only(s.complete())
	rank := stats.Term{Name: y.Name, Parts: []stats.Part{{Variable: len(s.variables)}}}
	s.variables = append(s.variables, &variable{value: expr.MeanRank(ranked, nil)})
	// y is there only to be refused if it holds NaN, which would rank highest.
	moments, err := stats.Summarize(ctx, s.stream(), []stats.Term{rank, rank, y}, []stats.Term{members[0], members[1], {}})
	if err != nil {
		return err
	}
	first, second, all := moments[0], moments[1], moments[0].Merge(moments[1])
	test, err := stats.NewRankSum(first, second)
	if err != nil {
		return err
	}
	// A sum of ranks is a multiple of a half.
	sum := func(m stats.Moments) float64 { return math.Round(2*m.Count*m.Mean()) / 2 }
	expected := func(m stats.Moments) float64 { return m.Count * (all.Count + 1) / 2 }
	table := &result.Table{Title: "Wilcoxon rank-sum test of " + y.Name, Notes: s.leftOutNotes(), Columns: append(
		[]result.Column{{Name: "Group", Key: true}, {Name: "Count", Format: result.Count}}, statisticColumns("Rank sum", "Expected")...)}
	names := append(namesOf(members), "combined")
	for i, m := range []stats.Moments{first, second, all} {
		table.Rows = append(table.Rows, []result.Value{names[i], int64(m.Count), sum(m), expected(m)})
	}
	s.call.Out.Show(table)
	var f figures
	f.real("Variance without ties", "Var_u", test.Untied)
	f.real("Variance", "Var_a", test.Variance)
	f.real("z", "z", test.Z)
	f.p("Prob > |z|", "p", test.P)
	if porder {
		f.real("P(first > second)", "porder", test.Higher)
	} else {
		f.real("", "porder", test.Higher)
	}
	f.count("", "N", int(all.Count))
	f.count("", "N_1", int(first.Count))
	f.count("", "N_2", int(second.Count))
	f.real("", "sum_obs", sum(first))
	f.real("", "sum_exp", expected(first))
	s.showTest(f, fmt.Sprintf("Tested: %s has the same distribution for %s and %s.", y.Name, members[0].Name, members[1].Name))
	return nil
}
