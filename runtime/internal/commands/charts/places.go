package charts

import (
	"context"
	"math"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/internal/zone"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

const secondsInDay = 24 * 60 * 60

// onAxis are the domains whose values have a place on an axis.
var onAxis = []expr.Domain{expr.Numeric, expr.Logical, expr.Temporal}

// placeOf gives a variable's place on an axis, as result.Scale defines it.
func placeOf(column expr.Column) *expr.Expr {
	switch scaleOf(column) {
	case figure.Dates:
		return placeOfDay(column.Ref())
	case figure.Times:
		return expr.Apply(expr.Epoch, expr.Double, column.Ref().CastTo(column.Type.InMicroseconds()))
	}
	return column.Ref().Number().CastTo(expr.Double)
}

func placeOfDay(day *expr.Expr) *expr.Expr {
	return apply(expr.Multiply, expr.Daily.Number(day).CastTo(expr.Double), secondsInDay)
}

// usable is the condition that a variable is neither missing nor NaN nor infinite.
func usable(column expr.Column) *expr.Expr {
	switch {
	case column.Type.Floating():
		// Both hold for finite numbers alone, since NaN is above all others. An engine tests them as it reads.
		above := expr.Apply(expr.Greater, expr.Boolean, column.Ref(), expr.Constant(column.Held(), math.Inf(-1)))
		return expr.All(above, expr.Apply(expr.Less, expr.Boolean, column.Ref(), expr.Constant(column.Held(), math.Inf(1))))
	case column.Type == expr.Date:
		return expr.Apply(expr.Year, expr.Integer, column.Ref()).Present()
	case column.Type.Domain() == expr.Temporal:
		return placeOf(column).Present()
	}
	return column.Ref().Present()
}

func scaleOf(column expr.Column) figure.Scale {
	switch t := column.Type; {
	case t == expr.Date:
		return figure.Dates
	case t.Domain() == expr.Temporal:
		return figure.Times
	case t.Integral() || t == expr.Boolean:
		return figure.Integers
	}
	return figure.Numbers
}

// axis says how a variable's places read. Only times with a zone have another than UTC.
type axis struct {
	scale figure.Scale
	zone  zone.Zone
}

func (d *drawing) axisOf(column expr.Column) axis {
	if column.Type.Zoned() {
		return axis{figure.Times, d.State.Settings.Zone}
	}
	return axis{scale: scaleOf(column)}
}

// axisTitle is titleOf, with the zone that the ticks are in.
func (d *drawing) axisTitle(column expr.Column) string {
	if z := d.axisOf(column).zone; z != zone.UTC {
		return d.titleOf(column) + " (" + z.String() + ")"
	}
	return d.titleOf(column)
}

// offset gives the seconds by which the axis's clocks are ahead of a place.
func (a axis) offset(place float64) float64 {
	return float64(a.zone.Offset(int64(math.Floor(place)), zone.Instant))
}

// valueAt turns a place back into a value for a table.
func (a axis) valueAt(place float64) result.Value {
	switch scale := a.scale; {
	case a.zone != zone.UTC:
		return result.Timestamp{Micros: int64(math.Round(place * 1e6)), Zoned: true, Offset: int(a.offset(place))}
	case scale == figure.Dates && math.Mod(place, secondsInDay) == 0:
		return result.Date(place / secondsInDay)
	case scale == figure.Dates || scale == figure.Times:
		return result.Timestamp{Micros: int64(math.Round(place * 1e6))}
	}
	return place
}

// extent is the range of the places on an axis.
type extent struct{ low, high float64 }

func nowhere() extent { return extent{math.Inf(1), math.Inf(-1)} }

func (e extent) with(other extent) extent {
	return extent{min(e.low, other.low), max(e.high, other.high)}
}

// extentStatistics gives the two statistics that extentOf reads.
func extentStatistics(place *expr.Expr) []*expr.Expr {
	return []*expr.Expr{expr.Statistic(expr.Min, place), expr.Statistic(expr.Max, place)}
}

// extentOf joins the groups' extents, whose statistics start at an index.
func extentOf(groups *categories, at int) extent {
	whole := nowhere()
	for _, group := range groups.shown {
		whole = whole.with(extent{number(group.statistics[at]), number(group.statistics[at+1])})
	}
	return whole
}

func (e extent) describe(name string, along axis) string {
	return name + " from " + along.brief(e.low) + " to " + along.brief(e.high)
}

// survey lists the groups of by() among the rows that have all the measured variables, and notes
// how many do not. It gives those rows too.
func (d *drawing) survey(ctx context.Context, measured expr.Schema, statistics ...*expr.Expr) (kept plan.Relation, groups *categories, err error) {
	conditions := []*expr.Expr{d.known(d.by...)}
	for _, column := range measured {
		conditions = append(conditions, usable(column))
	}
	kept = d.rows.Where(expr.All(conditions...))
	if groups, err = d.groups(ctx, kept, statistics...); err != nil {
		return kept, nil, err
	}
	return kept, groups, d.countLeftOut(ctx, kept, groups, d.by, measured...)
}

// surveyExtent is survey for one variable's extentStatistics, and further ones. It tries the plain
// count and extremes first, which an earlier summary may have left known. If the extremes are finite, so is every value.
func (d *drawing) surveyExtent(ctx context.Context, column expr.Column, further ...*expr.Expr) (plan.Relation, *categories, error) {
	if x := column.Ref(); d.by == nil && (column.Type == expr.Double || column.Type.Integral()) {
		totals, err := d.Query.Totals(ctx, d.rows, slices.Concat([]*expr.Expr{expr.RowCount(), expr.Statistic(expr.Count, x)}, extentStatistics(x), further)...)
		if err != nil {
			return d.rows, nil, err
		}
		if rows, _ := totals[1].(int64); rows > 0 && number(totals[2]) > math.Inf(-1) && number(totals[3]) < math.Inf(1) {
			d.noteLeftOut(int64(number(totals[0]))-rows, nil, column)
			return d.rows.Where(x.Present()), &categories{rows: rows, shown: []category{{rows: rows, statistics: totals[2:]}}}, nil
		}
	}
	return d.survey(ctx, expr.Schema{column}, append(extentStatistics(placeOf(column)), further...)...)
}
