package charts

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// joining traces lines and bands through the means at each x, in its order.
type joining struct {
	noGaps bool
	// marksFew marks the points of a line that has few.
	marksFew bool
}

// stretch is a run of a line's points within which no gap can be seen: one point, or a strip's few. It is empty where all values are missing.
type stretch struct {
	cell   int
	across extent
	// places counts the distinct places that it stands for.
	places float64
	points [][]result.Value
}

func (j joining) trace(ctx context.Context, o *overlay, p *plot) (err error) {
	if p.layerPerCell(); p.cells == nil {
		return nil
	}
	rows := p.kept
	if !j.noGaps && p.chosen > p.count() {
		rows = p.rows.Where(expr.All(o.known(o.keys()...), usable(p.x[0])))
	}
	placed, x := rows.Compute(plan.Named{Expr: placeOf(p.x[0])})
	var statistics []*expr.Expr
	for _, y := range p.ys {
		value := placeOf(y)
		if rows.Node != p.kept.Node {
			value = value.Only(p.complete())
		}
		statistics = append(statistics, meanOf(value, p.rows.Weight))
	}
	keys := slices.Concat(o.keys(), x)
	means := placed.Aggregate(keys, plan.Unnamed(statistics...)...)
	var stretches []stretch
	places, points := p.chosen, int64(0)
	if places > mostPoints {
		if stretches, places, points, err = p.outline(ctx, o, means); err != nil {
			return err
		}
	}
	if places <= mostPoints {
		if stretches, points, err = p.fetchMeans(ctx, o, means.SortDistinct(plan.Ascending(keys...)...)); err != nil {
			return err
		}
	}
	if points < p.count() {
		o.notef("Where rows share a value of %s, the line goes through their mean.", p.x[0].Name)
		if o.figure.Y.Scale == figure.Integers {
			o.figure.Y.Scale = figure.Numbers
		}
	}
	if places > mostPoints {
		o.notef("There are too many points to draw, so each narrow strip shows its first, lowest, highest and last.")
	}
	j.join(p, o, stretches)
	return nil
}

// join puts an absent point wherever a line breaks.
func (j joining) join(p *plot, o *overlay, stretches []stretch) {
	time, declared := o.State.Data.PanelTime()
	skips := skipsOf(stretches, readingOf(o.axisOf(p.x[0])), declared && time.Field == p.x[0].Field)
	for i, s := range stretches {
		t := &p.traces[s.cell]
		if before := stretches[max(i-1, 0)]; !j.noGaps && t.X != nil && s.points != nil && (before.points == nil || skips(extent{before.across.high, s.across.low})) {
			t.extend(math.NaN(), nil, nil)
		}
		for _, point := range s.points {
			t.extend(point...)
		}
	}
	const fewest = 36
	for i := range p.traces {
		if j.marksFew && len(p.traces[i].X)*min(len(o.figure.Panels), 3) <= fewest {
			p.traces[i].Mark = figure.Connected
		}
	}
}

// fetchMeans gives a stretch for each place, and counts those that have a point.
func (p *plot) fetchMeans(ctx context.Context, o *overlay, means plan.Relation) (stretches []stretch, points int64, err error) {
	rows, err := o.Query.Fetch(ctx, means)
	for _, c := range located(o.split(), rows) {
		s := stretch{cell: p.cellAt(c.at), across: extent{number(c.values[0]), number(c.values[0])}, places: 1}
		if c.values[1] != nil {
			s.points, points = [][]result.Value{c.values}, points+1
		}
		if s.cell >= 0 {
			stretches = append(stretches, s)
		}
	}
	return stretches, points, err
}

// outline gives a stretch for each strip of the horizontal axis. At a strip to a pixel, a line's four points or a band's two
// draw what all would. It counts all the places, and those that have a point.
func (p *plot) outline(ctx context.Context, o *overlay, means plan.Relation) (stretches []stretch, places, points int64, err error) {
	const stripCount = 600
	columns := means.Columns[len(o.keys()):]
	x, y := columns[0].Ref(), columns[1].Ref()
	has := x.Only(y.Present())
	// where gives a value from the point at which another is least, and from that at which it is greatest.
	where := func(value, other *expr.Expr) []*expr.Expr {
		return []*expr.Expr{expr.ValueAtLeast(value, other), expr.ValueAtLeast(value, expr.Apply(expr.Negate, expr.Double, other))}
	}
	statistics := slices.Concat([]*expr.Expr{expr.RowCount(), expr.Statistic(expr.Count, y)}, extentStatistics(x), extentStatistics(has))
	if p.mark.Ranges() {
		statistics = slices.Concat(statistics, extentStatistics(y), extentStatistics(columns[2].Ref()))
	} else {
		statistics = slices.Concat(statistics, where(x, y), where(y, has), extentStatistics(y))
	}
	covered := p.reach(func(m measured) extent { return m.across })
	if covered.empty() {
		covered = p.reach(func(m measured) extent { return m.x })
	}
	cells, err := o.cells(ctx, means, o.split(), []*expr.Expr{strips(o.figure.X, covered, stripCount, x)}, statistics...)
	for _, c := range cells {
		v := numbers(c.values[1:])
		s := stretch{cell: p.cellAt(c.at), across: extent{v[2], v[3]}, places: v[0]}
		if places, points = places+int64(v[0]), points+int64(v[1]); v[1] > 0 && p.mark.Ranges() {
			low, high := min(v[6], v[8]), max(v[7], v[9])
			s.points = [][]result.Value{{v[4], low, high}, {v[5], low, high}}
		} else if v[1] > 0 {
			s.points = [][]result.Value{{v[4], v[8]}, {v[5], v[9]}, {v[6], v[10]}, {v[7], v[11]}}
		}
		slices.SortStableFunc(s.points, func(a, b []result.Value) int { return cmp.Compare(number(a[0]), number(b[0])) })
		if s.points = slices.CompactFunc(s.points, func(a, b []result.Value) bool { return a[0] == b[0] }); s.cell >= 0 {
			stretches = append(stretches, s)
		}
	}
	return stretches, places, points, err
}
