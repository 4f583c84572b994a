package charts

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// plot is one variable, or one range, drawn in one way. It gives a layer for each panel and group.
type plot struct {
	mark figure.Mark
	// trace makes the layers, once all the chart's plots are measured.
	trace tracer
	// x, ys and controls hold the variables that a row must have. There are two ys for a range, and none for a density; a function has no x either.
	x, ys, controls expr.Schema
	// rows are those that the plot's own condition chooses, which is nil if it has none. It was typed as conditionText.
	rows          command.Weighted
	condition     *expr.Expr
	conditionText string
	// name stands for the plot in the legend.
	name     string
	span     lang.Span
	style    figure.Style
	sideways bool

	// kept are the rows that have all that the plot needs, and cells what is known of them in each panel and group.
	kept  plan.Relation
	cells []measured
	// chosen counts the rows, kept or not.
	chosen int64
	traces []trace
}

type tracer func(context.Context, *overlay, *plot) error

// trace is a layer, and the panel and the group that it is of. A function is of no group.
type trace struct {
	panel, group int
	figure.Layer
}

const noGroup = -1

// measured is what a first scan finds of a plot's rows in one panel and group.
type measured struct {
	panel, group int
	rows         int64
	// x and y are the extents of all the rows, across that of those that the horizontal axis shows, and seen those of the rows that both axes show.
	x, y, across extent
	seen         [2]extent
	// means are those of x, the first y and the controls.
	means []float64
}

func (p *plot) variables() expr.Schema { return slices.Concat(p.ys, p.x, p.controls) }

// complete is the condition that a row has all the plot's variables.
func (p *plot) complete() *expr.Expr {
	var conditions []*expr.Expr
	for _, column := range p.variables() {
		conditions = append(conditions, usable(column))
	}
	return expr.All(conditions...)
}

// places gives x and the first y, or x twice for a density.
func (p *plot) places() (x, y *expr.Expr) {
	return placeOf(p.x[0]), placeOf(slices.Concat(p.ys, p.x)[0])
}

// measure takes the first scan, unless another plot has taken the same.
func (p *plot) measure(ctx context.Context, o *overlay, earlier []*plot) (err error) {
	if at := slices.IndexFunc(earlier, func(other *plot) bool {
		return other.rows.Node == p.rows.Node && other.rows.Weight == p.rows.Weight && slices.Equal(other.variables().Fields(), p.variables().Fields())
	}); at >= 0 {
		p.kept, p.cells, p.chosen = earlier[at].kept, earlier[at].cells, earlier[at].chosen
		return nil
	}
	x, y := p.places()
	statistics := slices.Concat([]*expr.Expr{expr.RowCount()}, extentStatistics(x), extentStatistics(y))
	if across, up := shown(o.figure.X, x), shown(o.figure.Y, y); across != nil || up != nil {
		both := expr.All(across, up)
		statistics = slices.Concat(statistics, extentStatistics(x.Only(across)), extentStatistics(x.Only(both)), extentStatistics(y.Only(both)))
	}
	means := len(statistics)
	statistics = append(statistics, meanOf(x, p.rows.Weight), meanOf(y, p.rows.Weight))
	for _, control := range p.controls {
		statistics = append(statistics, meanOf(placeOf(control), p.rows.Weight))
	}
	p.kept = p.rows.Where(expr.All(o.known(o.keys()...), p.complete()))
	cells, err := o.cells(ctx, p.kept, o.split(), nil, statistics...)
	if err != nil {
		return err
	}
	for _, c := range cells {
		m := measured{panel: c.at[0], group: c.at[1], x: extentOf(c.values[1:]), y: extentOf(c.values[3:]), means: numbers(c.values[means:])}
		if m.across, m.seen = m.x, [2]extent{m.x, m.y}; means > 5 {
			m.across, m.seen = extentOf(c.values[5:]), [2]extent{extentOf(c.values[7:]), extentOf(c.values[9:])}
		}
		if m.rows, _ = c.values[0].(int64); m.rows > 0 {
			p.cells = append(p.cells, m)
		}
	}
	p.chosen, err = o.Query.Count(ctx, p.rows.Relation)
	o.noteLeftOut(p.chosen-p.count(), p.conditionText, o.keys(), p.variables()...)
	return err
}

// count gives the number of rows that are kept.
func (p *plot) count() (rows int64) {
	for _, m := range p.cells {
		rows += m.rows
	}
	return rows
}

// reach joins the cells' extents.
func (p *plot) reach(of func(measured) extent) extent {
	whole := nowhere()
	for _, m := range p.cells {
		whole = whole.with(of(m))
	}
	return whole
}

// cellAt gives the position among the cells of that panel and group, or -1.
func (p *plot) cellAt(at []int) int {
	return slices.IndexFunc(p.cells, func(m measured) bool { return m.panel == at[0] && m.group == at[1] })
}

// ofCell gives each row a number that belongs to its cell, which is given by its position.
func (p *plot) ofCell(o *overlay, value func(cell int) float64) *expr.Expr {
	return choose(o.split(), func(at []int) float64 {
		if cell := p.cellAt(at); cell >= 0 && figure.Finite(value(cell)) {
			return value(cell)
		}
		return 0
	})
}

// layerPerCell starts a layer for each cell.
func (p *plot) layerPerCell() {
	for _, m := range p.cells {
		p.traces = append(p.traces, trace{m.panel, m.group, figure.Layer{Mark: p.mark}})
	}
}

// extend adds a point to a layer: its x, its y and, of a range, its other end.
func (t *trace) extend(values ...result.Value) {
	if t.X, t.Y = append(t.X, number(values[0])), append(t.Y, number(values[1])); t.Mark.Ranges() {
		t.High = append(t.High, number(values[2]))
	}
}
