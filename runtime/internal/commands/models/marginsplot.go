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
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/tabular"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var marginsplotCommand = command.Command{
	Name: "marginsplot", Purpose: command.Plots, Into: true, Reach: command.Looks, ReadsResults: true,
	Summary: "Draw the last margins with their intervals",
	Manual: "It follows margins, before another command replaces r(). The horizontal axis is the first variable of at() that varies, or else the first factor or group, " +
		"or else the outcome's categories, _outcome, or the effects, _deriv. Whatever else varies gets colours. Effects are drawn against a line at 0.",
	Examples: []string{
		"regress income c.age##i.urban\nmargins urban, at(age=(10(10)60))\nmarginsplot\nmarginsplot, recastci(rarea) facet(urban)",
		"regress income age hours\nmargins, dydx(*)\nmarginsplot, horizontal",
	},
	Declare: func(g *syntax.Grammar) command.Run {
		along := syntax.Option(g, "xdimension|xdim|x", syntax.Variable, "the variable on the horizontal axis")
		facet := charts.DeclareFacets(g)
		look, horizontal := declareIntervalLook(g, "connected"), g.Flag("horizontal", "list the values down the side")
		options := charts.DeclareFigure(g)
		return func(ctx context.Context, c *command.Call) error {
			saved, _ := state.Saved.Get(c.State, "r")
			p, found := saved[command.Unlisted].(*plottable)
			if !found {
				return lang.Errorf(lang.ExecutionError, "there are no margins to draw").Hintf("run margins just before marginsplot")
			}
			drawn, err := p.arrange(along, facet)
			if err != nil {
				return err
			}
			chart := &result.Chart{Title: p.title, YTitle: p.heading, Numbers: p.table(c)}
			f := figure.Figure{Kind: "Margins plot", Columns: facet.Value.Columns}
			if p.effects {
				f.Y.Rules = []figure.Rule{{}}
			}
			marks := look.marks(*horizontal)
			if !drawn.ordered && !look.points.Given {
				marks.points = figure.Points
			}
			if err := drawn.draw(ctx, c, options, chart, &f, marks); err != nil {
				return err
			}
			return options.ShowFigure(ctx, c, chart, f, p.outcome)
		}
	},
}

func (p *plottable) table(c *command.Call) *result.Table {
	table := termTable("", slices.Concat(statisticColumns(p.heading), intervalColumns(p.level))...)
	for _, point := range p.points {
		table.Rows = append(table.Rows, numberRow(point.name, point.Value, point.Lower, point.Upper))
	}
	c.Out.StoreInstead(table)
	return tabular.Cut(table, c.State.Settings.MaxRows)
}

func (p *plottable) varies(d dimension) bool {
	return slices.ContainsFunc(p.points, func(point marginPoint) bool {
		return point.coordinates[d.name].label != p.points[0].coordinates[d.name].label
	})
}

// take removes a dimension that was named from some, and gives it.
func (p *plottable) take(from *[]dimension, name syntax.Text) (dimension, error) {
	at := slices.IndexFunc(p.dimensions, func(d dimension) bool { return d.name == name.Text })
	if at < 0 || slices.ContainsFunc(p.points, func(point marginPoint) bool { return point.coordinates[name.Text].label == "" }) {
		return dimension{}, lang.Errorf(lang.ExecutionError, "%s is not among what sets all these margins apart", name.Text).At(name.Span).
			Hintf("name it in margins, as a factor or in at() or over()")
	}
	*from = slices.DeleteFunc(*from, func(d dimension) bool { return d.name == name.Text })
	return p.dimensions[at], nil
}

// arrange gives each margin its panel, its series and its place along the axis.
func (p *plottable) arrange(along *syntax.Arg[syntax.Text], facet *syntax.Arg[charts.Facets]) (drawn plottedIntervals, err error) {
	colours := slices.DeleteFunc(slices.Clone(p.dimensions), func(d dimension) bool { return !p.varies(d) })
	drawn.level = p.level
	var panels dimension
	var across []dimension
	if facet.Given {
		if panels, err = p.take(&colours, facet.Value.Variable); err != nil {
			return drawn, err
		}
	}
	if along.Given {
		chosen, err := p.take(&colours, along.Value)
		if across = []dimension{chosen}; err != nil {
			return drawn, err
		}
	} else if len(colours) == 0 {
		across = slices.DeleteFunc(slices.Clone(p.dimensions), func(d dimension) bool { return p.points[0].coordinates[d.name].label == "" || d == panels })
	} else if first, err := p.take(&colours, syntax.Text{Text: colours[0].name}); err == nil {
		across = []dimension{first}
	} else {
		// The margins of one factor stand beside those of another.
		across, colours = colours, nil
	}
	if len(across) == 1 {
		drawn.title, drawn.ordered = across[0].title, across[0].ordered
	}
	if len(colours) == 1 {
		drawn.legendTitle = colours[0].title
	}
	for _, point := range p.points {
		at, panel := coordinate{label: cmp.Or(point.label(across), "overall"), number: math.NaN()}, ""
		if len(across) == 1 {
			at.number = point.coordinates[across[0].name].number
		}
		if in := point.coordinates[panels.name]; facet.Given {
			panel = charts.PanelTitle(panels.title, in.value, in.label)
		}
		drawn.add(panel, point.label(colours), at, figure.Interval{Point: point.Value, Low: point.Lower, High: point.Upper})
	}
	if len(drawn.series) > mostCurves || len(drawn.panels) > charts.MostPanels {
		return drawn, lang.Errorf(lang.LimitExceeded, "these margins make %s in %s, and a chart has at most %d in %d", wording.Plural(len(drawn.series), "line"),
			wording.Plural(len(drawn.panels), "panel"), mostCurves, charts.MostPanels).Hintf("choose another xdimension(), add facet(), or ask margins for fewer values")
	}
	return drawn, nil
}

// label names the point's coordinates in some dimensions, each after its variable if there are several.
func (point marginPoint) label(dimensions []dimension) string {
	var labels []string
	for _, d := range dimensions {
		if in := point.coordinates[d.name]; len(dimensions) > 1 && in.label != "" {
			labels = append(labels, charts.PanelTitle(d.title, in.value, in.label))
		} else {
			labels = append(labels, in.label)
		}
	}
	return joined(", ", labels...)
}
