package models

import (
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// maxAbsorbed bounds absorb(), whose work grows with the pairs of its variables.
const maxAbsorbed = 8

// declareAbsorb comes after withNoConstant.
func (s *modelSyntax) declareAbsorb(g *syntax.Grammar) *syntax.Arg[[]interaction] {
	absorb := syntax.Option(g, "absorb|a", termsForm.As("VARS"), "a fixed effect for each value of each of these, not shown; a#b has one for each pair of values")
	g.Check(func() error {
		if absorb.Given && *s.noConstant {
			return lang.Errorf(lang.SyntaxError, "noconstant cannot go with absorb(), whose effects add up to a constant").At(absorb.Span)
		}
		return nil
	})
	return absorb
}

// absorb adds the variables whose effects are to be taken out.
func (s *selection) absorb(typed *syntax.Arg[[]interaction]) []stats.Grouping {
	ways := s.groupings(typed.Value)
	if len(ways) > maxAbsorbed {
		s.fail(lang.Errorf(lang.LimitExceeded, "absorb() takes at most %d variables", maxAbsorbed).At(typed.Span))
	}
	return ways
}

// groupings adds variables, and interactions of them, as categories. The cells of a##b are those of a#b.
func (s *selection) groupings(typed []interaction) (all []stats.Grouping) {
	for _, one := range typed {
		var choices [][]int
		for _, items := range slices.Concat(one.runs...) {
			choices = append(choices, s.categoricals(items))
		}
		crossings, within := combinations(choices)
		if !within {
			s.fail(lang.Errorf(lang.LimitExceeded, "this stands for too many groupings").At(one.span))
		}
		for _, positions := range crossings {
			if next := s.cellsOf(positions); !slices.ContainsFunc(all, func(g stats.Grouping) bool { return g.Variable == next.Variable }) {
				all = append(all, next)
			}
		}
	}
	return all
}

// categoricals adds the variables of a list, before which i. changes nothing.
func (s *selection) categoricals(items syntax.VarList) (positions []int) {
	for _, item := range items {
		if s.rows.Columns.Index(item.Name.Text) < 0 {
			prefix := operator.FindString(item.Name.Text)
			if prefix == "c." {
				s.fail(lang.Errorf(lang.SyntaxError, "%s is a slope, and only categories can stand here", item.Name.Text).At(item.Name.Span).
					Hintf("for a slope in each group, write i.GROUP#%s among the terms", item.Name.Text))
			}
			item.Name.Text, item.Through.Text = item.Name.Text[len(prefix):], strings.TrimPrefix(item.Through.Text, prefix)
		}
		for _, column := range s.columns(syntax.VarList{item}) {
			positions = append(positions, s.grouping(column, item.Name.Span).Variable)
		}
	}
	return positions
}
