package models

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/charts"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// maxPlottedTerms is as many as a reader could tell apart.
const maxPlottedTerms = 60

// plottedIntervals are estimates on their way to a chart. They stand on an axis of numbers if all their places are those, and else on one of categories.
type plottedIntervals struct {
	// title and legendTitle name what the places and the series stand for.
	title, legendTitle string
	ordered            bool
	// level is that of the intervals.
	level float64
	// The names are in the order in which they were first met.
	panels, series, terms []string
	entries               []plottedInterval
}

type plottedInterval struct {
	panel, series, term int
	number              float64
	figure.Interval
}

func positionIn(names *[]string, name string) int {
	*names = appendNew(*names, name)
	return slices.Index(*names, name)
}

func (p *plottedIntervals) add(panel, series string, at coordinate, interval figure.Interval) {
	p.entries = append(p.entries, plottedInterval{positionIn(&p.panels, panel), positionIn(&p.series, series), positionIn(&p.terms, at.label), at.number, interval})
}

// intervalMarks say how estimates are drawn.
type intervalMarks struct {
	points                     figure.Mark
	band, noRanges, horizontal bool
}

// intervalLook is the options that choose those.
type intervalLook struct {
	usual          string
	points, ranges *syntax.Arg[string]
	noRanges       *bool
}

func declareIntervalLook(g *syntax.Grammar, usual string) intervalLook {
	return intervalLook{
		usual:    usual,
		points:   syntax.Option(g, "recast", syntax.Choice("scatter", "connected", "line"), "how the estimates are drawn; "+usual+" by default"),
		ranges:   syntax.Option(g, "recastci", syntax.Choice("rcap", "rarea"), "along an axis of numbers, draw the intervals as capped strokes, as by default, or as a band"),
		noRanges: g.Flag("noci", "leave the intervals out"),
	}
}

func (l intervalLook) marks(horizontal bool) intervalMarks {
	points := map[string]figure.Mark{"scatter": figure.Points, "connected": figure.Connected, "line": figure.Line}[l.points.Or(l.usual)]
	return intervalMarks{points, l.ranges.Value == "rarea", *l.noRanges, horizontal}
}

// draw fills in a figure's panels and axes. The chart's YTitle comes as the name of the estimates.
func (p *plottedIntervals) draw(ctx context.Context, c *command.Call, options charts.FigureOptions, chart *result.Chart, f *figure.Figure, marks intervalMarks) error {
	for i := 0; marks.noRanges && i < len(p.entries); i++ {
		p.entries[i].Low, p.entries[i].High = math.NaN(), math.NaN()
	}
	if chart.XTitle, chart.LegendTitle = p.title, p.legendTitle; !marks.noRanges {
		chart.YTitle += ", with its " + percent(p.level) + " interval"
	}
	f.Name(p.series...)
	for _, title := range p.panels {
		f.Panels = append(f.Panels, figure.Panel{Title: title})
	}
	if !marks.horizontal && !slices.ContainsFunc(p.entries, func(e plottedInterval) bool { return math.IsNaN(e.number) }) {
		p.layers(f, marks)
		return options.SetAxes(ctx, c, f)
	}
	if len(p.terms) > maxPlottedTerms {
		return lang.Errorf(lang.LimitExceeded, "%s draws at most %d terms, and these are %d", c.Name, maxPlottedTerms, len(p.terms)).
			Hintf("choose some with keep() or drop() in coefplot, or ask margins for fewer")
	}
	for panel := range f.Panels {
		intervals := figure.Intervals{Terms: p.terms, Vertical: !marks.horizontal, Connected: marks.points != figure.Points}
		for range p.series {
			intervals.Series = append(intervals.Series, make([]*figure.Interval, len(p.terms)))
		}
		for _, e := range p.entries {
			if e.panel == panel {
				intervals.Series[e.series][e.term] = &e.Interval
			}
		}
		f.Panels[panel].Marks = intervals
	}
	if marks.horizontal {
		chart.XTitle, chart.YTitle = chart.YTitle, chart.XTitle
	}
	return options.SetValueAxis(ctx, c, f, marks.horizontal)
}

// layers gives each series its ranges, its estimates and its bases, which are hollow.
func (p *plottedIntervals) layers(f *figure.Figure, marks intervalMarks) {
	if !slices.ContainsFunc(p.entries, func(e plottedInterval) bool { return e.number != math.Trunc(e.number) }) {
		f.X.Scale = figure.Integers
	}
	entries := slices.SortedStableFunc(slices.Values(p.entries), func(a, b plottedInterval) int { return cmp.Compare(a.number, b.number) })
	for panel := range f.Panels {
		var behind, before figure.Layers
		for series := range p.series {
			points := figure.Layer{Mark: marks.points, Series: series, Tone: series, Depth: 1}
			if !marks.band {
				// Neighbouring strokes would hide one another, but must stay nearer their own place than the next.
				points.Lane = (float64(series) - float64(len(p.series)-1)/2) * min(0.6, 20/float64(len(p.series)*len(p.terms)))
			}
			ranges, bases := points, points
			ranges.Mark, ranges.Depth, bases.Mark, bases.Depth, bases.Hollow = figure.Caps, 0, figure.Points, 2, true
			if marks.band {
				ranges.Mark = figure.Band
			}
			for _, e := range entries {
				if e.panel != panel || e.series != series {
					continue
				}
				if e.Base {
					bases.X, bases.Y = append(bases.X, e.number), append(bases.Y, e.Point)
				}
				// A band narrows to nothing at a base.
				if e.Base && marks.band {
					ranges.X, ranges.Y, ranges.High = append(ranges.X, e.number), append(ranges.Y, e.Point), append(ranges.High, e.Point)
				} else if !e.Base {
					ranges.X, ranges.Y, ranges.High = append(ranges.X, e.number), append(ranges.Y, e.Low), append(ranges.High, e.High)
				}
				if !e.Base || marks.points != figure.Points {
					points.X, points.Y = append(points.X, e.number), append(points.Y, e.Point)
				}
			}
			if before = append(before, points, bases); !marks.noRanges {
				behind = append(behind, ranges)
			}
		}
		f.Panels[panel].Marks = slices.DeleteFunc(append(behind, before...), func(layer figure.Layer) bool { return layer.X == nil })
	}
}
