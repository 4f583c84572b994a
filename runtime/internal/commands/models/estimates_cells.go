package models

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/datum"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// cellSyntax says how an estimate is written, and what stands beneath it.
type cellSyntax struct {
	decimals              *syntax.Arg[int64]
	stars                 *syntax.Arg[[]float64]
	noStars, se, ci, t, p *bool
	level                 *syntax.Arg[float64]
}

func declareCells(g *syntax.Grammar) cellSyntax {
	s := cellSyntax{
		decimals: syntax.Option(g, "decimals|b", syntax.Whole(0, 12), "decimal places; by default each row has those that suit its scale"),
		stars:    syntax.Option(g, "stars|star", starsForm, "the p-values that earn one star, two and so on, or none; 0.05 0.01 0.001 by default"),
		noStars:  g.Flag("nostars|nostar", "the same as stars(none)"),
		se:       g.Flag("se", "standard errors, which are the default; write it to have them as well as ci, t or p"),
		ci:       g.Flag("ci", "confidence intervals in place of standard errors"),
		t:        g.Flag("t|z", "t or z statistics in their place"),
		p:        g.Flag("p", "p-values in their place"),
		level:    syntax.Option(g, "level", levelForm, "intervals at this level; by default that of the models, or 95 if theirs differ"),
	}
	g.Check(func() error {
		if *s.noStars && s.stars.Value != nil {
			return lang.Errorf(lang.SyntaxError, "give stars() or nostars, not both").At(s.stars.Span)
		}
		return nil
	})
	return s
}

// starsForm also reads esttab's "* 0.1 ** 0.05".
var starsForm = syntax.Form[[]float64]{Usage: "LEVELS|none", Parse: func(p *syntax.Parser) []float64 {
	const most = 4
	if p.Accept("none") {
		return nil
	}
	start, marks := p.Offset(), map[float64]int{}
	levels := syntax.List(func(p *syntax.Parser) float64 {
		count := len(p.Remaining()) - len(strings.TrimLeft(p.Remaining(), "*"))
		p.Skip(count)
		level := p.Float()
		marks[level] = count
		return level
	})(p)
	if len(levels) > most || slices.Min(levels) <= 0 || slices.Max(levels) >= 1 {
		p.Failf(p.From(start), "expected up to %d p-values between 0 and 1, or none", most)
	}
	slices.Sort(levels)
	slices.Reverse(levels)
	levels = slices.Compact(levels)
	for i, level := range levels {
		if marks[level] != 0 && marks[level] != i+1 {
			p.Failf(p.From(start), "the largest p-value earns one star, the next two, and so on")
		}
	}
	return levels
}}

// starLevels gives the p-values that earn stars, the largest first.
func (s cellSyntax) starLevels() []float64 {
	if *s.noStars {
		return nil
	}
	return s.stars.Or([]float64{0.05, 0.01, 0.001})
}

func (s cellSyntax) showsIntervals() bool { return *s.ci || s.level.Given }
func (s cellSyntax) showsErrors() bool    { return *s.se || !s.showsIntervals() && !*s.t && !*s.p }

func (s cellSyntax) levelFor(all comparison) float64 {
	level := all.models[0].fitted.Level
	if slices.ContainsFunc(all.models, func(entry named) bool { return entry.fitted.Level != level }) {
		level = stats.UsualLevel
	}
	return s.level.Or(level)
}

func (s cellSyntax) body(all comparison, level float64) (rows [][]result.Value) {
	for _, l := range all.lines {
		block := make([][]result.Value, len(s.cells(stats.Estimate{})))
		for r := range block {
			block[r] = slices.Repeat([]result.Value{""}, 1+len(all.models))
		}
		block[0][0] = datum.Reword(l.name, l.caption)
		for i, j := range l.terms {
			m := *all.models[i].fitted
			if m.Omitted[j] {
				block[0][1+i] = "omitted"
				continue
			}
			m.Fit = m.AtLevel(level)
			for r, cell := range s.cells(m.reported(j)) {
				block[r][1+i] = cell
			}
		}
		rows = append(rows, block...)
	}
	return rows
}

// cells gives an estimate and all that stands beneath it. What it does not have, as a cut has no test, is blank.
func (s cellSyntax) cells(e stats.Estimate) []result.Value {
	estimate := result.Estimate{Value: e.Value, StdErr: e.StdErr}
	if s.decimals.Given {
		estimate.Decimals = new(int(s.decimals.Value))
	}
	for _, level := range s.starLevels() {
		if e.P < level {
			estimate.Stars++
		}
	}
	cells := []result.Value{estimate}
	add := func(wanted bool, number float64, cell result.Value) {
		if math.IsNaN(number) {
			cell = ""
		}
		if wanted {
			cells = append(cells, cell)
		}
	}
	add(s.showsErrors(), e.StdErr, result.StdErr{Of: estimate})
	add(s.showsIntervals(), e.Lower, datum.Interval{Lower: e.Lower, Upper: e.Upper, Of: estimate})
	add(*s.t, e.Statistic, datum.Test{Value: e.Statistic})
	add(*s.p, e.P, datum.Test{Value: e.P, IsP: true})
	return cells
}

// note says what stands beneath the estimates.
func (s cellSyntax) note(all comparison, level float64) string {
	var inParentheses, letters, sentences []string
	for _, entry := range all.models {
		letters = appendNew(letters, letter(entry.fitted.DF))
	}
	if s.showsErrors() {
		inParentheses = append(inParentheses, "Standard errors")
	}
	if *s.t {
		inParentheses = append(inParentheses, strings.Join(letters, " or ")+" statistics")
	}
	if *s.p {
		inParentheses = append(inParentheses, "p-values")
	}
	if s.showsIntervals() {
		sentences = append(sentences, percent(level)+" confidence intervals are in brackets.")
	}
	if last := len(inParentheses) - 1; last == 0 {
		sentences = append(sentences, inParentheses[0]+" are in parentheses.")
	} else if last > 0 {
		sentences = append(sentences, strings.Join(inParentheses[:last], ", ")+" and "+inParentheses[last]+" are in parentheses, in that order.")
	}
	return strings.Join(sentences, " ")
}

func (s cellSyntax) legend() []string {
	var legend []string
	for i, level := range s.starLevels() {
		legend = append(legend, fmt.Sprintf("%s p < %g", strings.Repeat("*", i+1), level))
	}
	if legend == nil {
		return nil
	}
	return []string{strings.Join(legend, ", ")}
}
