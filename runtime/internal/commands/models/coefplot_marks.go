package models

import (
	"math"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/datum"
	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// coefficientPlot is a comparison whose lines are those that are drawn.
type coefficientPlot struct {
	comparison
	// omitted is true when omitted terms are drawn as bases.
	omitted bool
}

// chart gives the titles, the table's headings and the line of no effect.
func (p coefficientPlot) chart(typed comparisonSyntax) (*result.Chart, figure.Figure) {
	first := p.models[0].fitted
	heading, f := "Coefficient", figure.Figure{Kind: "Coefficient plot", Y: figure.Axis{Rules: make([]figure.Rule, 1)}}
	if first.ratio != "" {
		heading, f.Y.Rules[0].At = first.ratio, 1
		if slices.ContainsFunc(p.models, func(entry named) bool { return entry.fitted.ratio != first.ratio }) {
			heading = "Ratio"
		}
	}
	chart := &result.Chart{Title: first.title, YTitle: heading}
	chart.Numbers = termTable("", slices.Concat([]result.Column{{Name: "Model", Key: true}}, statisticColumns(heading), intervalColumns(first.Level))...)
	if len(p.models) > 1 {
		var outcomes []string
		for _, entry := range p.models {
			outcomes = appendNew(outcomes, typed.outcomeCaption(entry.fitted))
		}
		chart.Title = "Models of " + strings.Join(outcomes, ", ")
	}
	return chart, f
}

// alongOneFactor reports whether the lines are levels of one factor of numbers, and no model has two at one level or two sets of them.
func (p coefficientPlot) alongOneFactor() bool {
	families, taken := map[int]family{}, map[[2]float64]bool{}
	for _, l := range p.lines {
		level, isNumber := result.Float(l.level)
		if !isNumber || l.factor != p.lines[0].factor {
			return false
		}
		for i := range l.terms {
			if known, met := families[i]; met && known != l.family || taken[[2]float64{float64(i), level}] {
				return false
			}
			families[i], taken[[2]float64{float64(i), level}] = l.family, true
		}
	}
	return true
}

// arrange lists the estimates and the bases, and adds them to the chart's table. Its result has a title only if they stand along one factor.
func (p coefficientPlot) arrange(chart *result.Chart, f *figure.Figure, vertical bool) plottedIntervals {
	drawn := plottedIntervals{level: p.models[0].fitted.Level, panels: []string{""}, series: make([]string, len(p.models))}
	if vertical && p.alongOneFactor() {
		drawn.title = p.lines[0].factorLabel
	}
	var bases []string
	for term, l := range p.lines {
		drawn.terms = append(drawn.terms, l.caption)
		at := math.NaN()
		if drawn.title != "" {
			at, _ = result.Float(l.level)
			f.X.Ticks = append(f.X.Ticks, figure.Tick{At: at, Text: l.levelLabel})
		}
		for i, entry := range p.models {
			if len(p.models) > 1 {
				drawn.series[i] = entry.name
			}
			interval := figure.Interval{Point: f.Y.Rules[0].At, Low: math.NaN(), High: math.NaN(), Base: true}
			if j, has := l.terms[i]; has && !entry.fitted.Omitted[j] {
				e := entry.fitted.reported(j)
				interval = figure.Interval{Point: e.Value, Low: e.Lower, High: e.Upper}
			} else if l.base[i] || has && p.omitted {
				bases = append(bases, joined(" in ", l.levelLabel, drawn.series[i]))
			} else {
				continue
			}
			drawn.entries = append(drawn.entries, plottedInterval{series: i, term: term, number: at, Interval: interval})
			chart.Numbers.Rows = append(chart.Numbers.Rows, slices.Insert(numberRow(entry.name, interval.Point, interval.Low, interval.High), 0, datum.Reword(l.name, l.caption)))
		}
	}
	if len(bases) == 1 {
		chart.Notes = []string{"The hollow point is the base, " + bases[0] + "."}
	} else if bases != nil {
		chart.Notes = []string{"The hollow points are the bases: " + wording.Listed(bases) + "."}
	}
	// Levels are ticks only where they have labels.
	if f.X.Ticks = figure.InOrder(f.X.Ticks); !slices.ContainsFunc(f.X.Ticks, func(t figure.Tick) bool { return t.Text != result.Text(t.At) }) {
		f.X.Ticks = nil
	}
	return drawn
}
