package charts

import (
	"context"
	"maps"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

// overlay is a chart of plots on two axes of values.
type overlay struct {
	*drawing
	plots  []*plot
	series *categories
}

func (o *overlay) split() []*categories { return []*categories{o.panels, o.series} }

// overlay draws some plots over one another.
func (d *drawing) overlay(ctx context.Context, kind string, plots ...*plot) (*overlay, error) {
	o := &overlay{drawing: d, plots: plots}
	d.figure.Kind = kind
	if err := o.setAxes(ctx); err != nil {
		return nil, err
	}
	var drawn []*expr.Expr
	ofData := slices.DeleteFunc(slices.Clone(plots), func(p *plot) bool { return p.x == nil })
	for _, p := range ofData {
		drawn = append(drawn, expr.All(p.condition, p.complete()))
	}
	rows := d.rows.Where(expr.All(d.known(d.keys()...), expr.Any(drawn...)))
	err := d.divide(ctx, rows)
	if err == nil {
		o.series, err = d.groups(ctx, rows)
	}
	for i := 0; i < len(ofData) && err == nil; i++ {
		err = ofData[i].measure(ctx, o, ofData[:i])
	}
	for i := 0; i < len(plots) && err == nil; i++ {
		err = plots[i].trace(ctx, o, plots[i])
	}
	if err != nil {
		return nil, err
	}
	return o, o.arrange()
}

// setAxes gives each axis the scale and the title of the variables on it.
func (o *overlay) setAxes(ctx context.Context) error {
	var titles [2][]string
	var first [2]*expr.Column
	for _, p := range o.plots {
		sides := [2]expr.Schema{p.x, p.ys}
		if p.sideways {
			sides = [2]expr.Schema{p.ys, p.x}
		}
		for i, along := range []*figure.Axis{&o.figure.X, &o.figure.Y} {
			if sides[i] == nil {
				sides[i] = expr.Schema{{Name: "a density or a function", Type: expr.Double}}
			} else if len(sides[i]) == 1 {
				titles[i] = append(titles[i], o.axisTitle(sides[i][0]))
			}
			for _, column := range sides[i] {
				if first[i] == nil {
					first[i], *along = &column, o.axisOf(column)
				} else if !joinAxes(along, o.axisOf(column), first[i].Type.Zoned() == column.Type.Zoned()) {
					return lang.Errorf(lang.TypeMismatch, "%s and %s cannot share an axis: they are %s and %s", first[i].Name, column.Name, first[i].Type, column.Type).At(p.span)
				}
			}
		}
	}
	for i, title := range []*string{&o.chart.XTitle, &o.chart.YTitle} {
		if titles[i] = distinct(titles[i]); len(titles[i]) == 1 || i == 0 {
			*title = named(titles[i]...)
		}
	}
	return o.options.SetAxes(ctx, o.Call, &o.figure)
}

// joinAxes makes an axis fit for another's values too, if it can.
func joinAxes(along *figure.Axis, other figure.Axis, zonedAlike bool) bool {
	switch {
	case along.Scale.Temporal() != other.Scale.Temporal() || !zonedAlike:
		return false
	case along.Scale.Temporal():
		along.Scale = max(along.Scale, other.Scale)
	case along.Scale != other.Scale:
		along.Scale = figure.Numbers
	}
	return true
}

// tones gives each plot its place in the palette. Plots that plainly belong together share one: a range and what is drawn
// from the same rows, and, where the chart compares groups of rows, the points and the line of one variable.
func (o *overlay) tones() []int {
	compares := o.by != nil || slices.ContainsFunc(o.plots, func(p *plot) bool { return p.conditionText != o.plots[0].conditionText })
	form := func(p *plot) [2]bool { return [2]bool{p.mark.Ranges(), p.mark == figure.Points} }
	var tones []int
	var sharers [][]*plot
	for _, p := range o.plots {
		tone := slices.IndexFunc(sharers, func(others []*plot) bool {
			return !slices.ContainsFunc(others, func(other *plot) bool {
				related := p.mark.Ranges() || other.mark.Ranges() || compares && slices.Equal(p.ys.Fields(), other.ys.Fields())
				return !related || p.x == nil || other.x == nil || p.conditionText != other.conditionText || form(p) == form(other)
			})
		})
		if tone < 0 {
			tone, sharers = len(sharers), append(sharers, nil)
		}
		tones, sharers[tone] = append(tones, tone), append(sharers[tone], p)
	}
	return tones
}

// arrange puts the layers in their panels, and names their series. Under by() there is one for each tone and group, and else one for each plot.
func (o *overlay) arrange() error {
	tones, seriesOf := o.tones(), map[[2]int]int{}
	for i, p := range o.plots {
		for _, t := range p.traces {
			seriesOf[[2]int{tones[i], t.group}] = 0
		}
	}
	if len(seriesOf) > mostSeries {
		return lang.Errorf(lang.LimitExceeded, "a chart can tell at most %d lines apart", mostSeries).At(o.plots[len(o.plots)-1].span).Hintf("draw fewer variables or groups")
	}
	var names []string
	for _, key := range slices.SortedFunc(maps.Keys(seriesOf), func(a, b [2]int) int { return slices.Compare(a[:], b[:]) }) {
		name := o.plots[slices.Index(tones, key[0])].name
		if key[1] != noGroup && slices.Max(tones) == 0 {
			name = o.series.shown[key[1]].label
		} else if key[1] != noGroup {
			name, o.chart.LegendTitle = named(name, o.series.shown[key[1]].label), ""
		}
		seriesOf[key], names = len(names), append(names, name)
	}
	panels := make([]figure.Layers, len(o.figure.Panels))
	for i, p := range o.plots {
		for _, t := range p.traces {
			t.Style, t.Depth, t.Series, t.Tone = p.style, i, i, tones[i]
			if o.by != nil {
				t.Series = seriesOf[[2]int{tones[i], t.group}]
				t.Tone = t.Series
			}
			panels[t.panel] = append(panels[t.panel], t.Layer)
		}
	}
	for i, layers := range panels {
		o.figure.Panels[i].Marks = layers
	}
	if o.by == nil {
		names = namesOf(o.plots)
	}
	o.figure.Name(names...)
	return nil
}

// namesOf names plots for the legend, which a single one does not need.
func namesOf(plots []*plot) []string {
	names := make([]string, len(plots))
	for i := 0; i < len(plots) && len(plots) > 1; i++ {
		names[i] = plots[i].name
	}
	return names
}

// labelled starts a table's row with the labels of a layer's panel and group.
func (o *overlay) labelled(t trace, cells ...any) []any {
	if t.group == noGroup {
		return o.panels.labelled(t.panel, append(make([]any, len(o.by)), cells...)...)
	}
	return o.panels.labelled(t.panel, o.series.labelled(t.group, cells...)...)
}

// of names a cell in a note.
func (o *overlay) of(what string, panel, group int) string {
	if which := named(o.panels.shown[panel].label, o.series.shown[group].label); which != "" {
		return what + " for " + which
	}
	return what
}
