package models

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/charts"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Beyond these, a reader could not tell the marks apart.
const (
	maxPlottedTerms  = 60
	maxPlottedModels = 8
)

var coefplotCommand = command.Command{
	Name: "coefplot", Into: true, Reach: command.Looks,
	Summary: "Draw coefficients with their 95% intervals",
	Manual:  "The intercept is left out unless keep() names it. Models that showed ratios are drawn as ratios, against a line at 1.",
	Examples: []string{
		"regress income age i.region\ncoefplot, keep(i.region)",
		"regress income age\nestimates store simple\nregress income age hours\nestimates store full\ncoefplot simple full",
	},
	Declare: func(g *syntax.Grammar) command.Run {
		syntax, options := declareComparison(g, "stored models; the last model by default"), charts.DeclareOptions(g)
		return func(ctx context.Context, c *command.Call) error {
			all, err := syntax.compare(c, nil)
			if err != nil {
				return err
			}
			all.lines = slices.DeleteFunc(all.lines, func(l line) bool { return l.intercept && !syntax.keep.Given || !all.estimates(l) })
			if err := all.checkPlottable(); err != nil {
				return err
			}
			var outcomes []string
			for _, entry := range all.models {
				if outcome := syntax.outcomeCaption(entry.fitted); !slices.Contains(outcomes, outcome) {
					outcomes = append(outcomes, outcome)
				}
			}
			c.Out.StoreInstead(all.asData())
			return options.Show(ctx, c, all.chart(strings.Join(outcomes, ", ")), all.models[0].fitted.outcome().Name)
		}
	},
}

// estimates reports whether some model has an estimate for the line.
func (all comparison) estimates(l line) bool {
	for i, j := range l.terms {
		if !all.models[i].fitted.Omitted[j] {
			return true
		}
	}
	return false
}

func (all comparison) checkPlottable() error {
	switch ratios := all.models[0].fitted.ratio != ""; {
	case len(all.lines) == 0:
		return lang.Errorf(lang.ExecutionError, "there is no coefficient to draw")
	case len(all.lines) > maxPlottedTerms:
		return lang.Errorf(lang.LimitExceeded, "coefplot draws at most %d terms, and these are %d", maxPlottedTerms, len(all.lines)).Hintf("choose some with keep() or drop()")
	case len(all.models) > maxPlottedModels:
		return lang.Errorf(lang.LimitExceeded, "coefplot draws at most %d models", maxPlottedModels)
	case slices.ContainsFunc(all.models, func(entry named) bool { return entry.fitted.ratio != "" != ratios }):
		return lang.Errorf(lang.ExecutionError, "ratios and coefficients cannot share an axis").Hintf("fit all of the models with or and irr, or none")
	case slices.ContainsFunc(all.models, func(entry named) bool { return entry.fitted.Level != all.models[0].fitted.Level }):
		return lang.Errorf(lang.ExecutionError, "the models' intervals are at different levels").Hintf("fit all of them with the same level()")
	}
	return nil
}

func (all comparison) chart(outcomes string) *result.Chart {
	level := all.models[0].fitted.Level
	heading, marks := "Coefficient", figure.Intervals{Series: make([]figure.IntervalSeries, len(all.models))}
	if first := all.models[0].fitted.ratio; first != "" {
		heading, marks.Reference = first, 1
		if slices.ContainsFunc(all.models, func(entry named) bool { return entry.fitted.ratio != first }) {
			heading = "Ratio"
		}
	}
	numbers := termTable("", slices.Concat([]result.Column{{Name: "Model", Key: true}}, statisticColumns(heading), intervalColumns(level))...)
	var facts []string
	for _, l := range all.lines {
		marks.Terms = append(marks.Terms, l.caption)
		for i, entry := range all.models {
			var interval *figure.Interval
			if j, has := l.terms[i]; has && !entry.fitted.Omitted[j] {
				e := entry.fitted.reported(j)
				interval = &figure.Interval{Point: e.Value, Low: e.Lower, High: e.Upper}
				numbers.Rows = append(numbers.Rows, slices.Insert(numberRow(entry.name, e.Value, e.Lower, e.Upper), 0, result.Value(l.caption)))
				facts = append(facts, fmt.Sprintf("%s in %s: %.3g (%.3g to %.3g)", l.caption, entry.name, e.Value, e.Lower, e.Upper))
			}
			if marks.Series[i].Intervals = append(marks.Series[i].Intervals, interval); len(all.models) > 1 {
				marks.Series[i].Name = entry.name
			}
		}
	}
	title := cmp.Or(map[int]string{1: all.models[0].fitted.title}[len(all.models)], "Models of "+outcomes)
	return &result.Chart{
		Title: title, XTitle: heading + ", with its " + percent(level) + " interval", Marks: marks, Numbers: numbers,
		Alt: fmt.Sprintf("Coefficient plot: %s. %s.", title, wording.Listed(facts)),
	}
}
