package charts

import (
	"cmp"
	"math"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/internal/zone"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

const secondsInDay = 24 * 60 * 60

// onAxis are the domains whose values have a place on an axis.
var onAxis = []expr.Domain{expr.Numeric, expr.Logical, expr.Temporal}

// placeOf gives a variable's place on an axis, as figure.Scale defines it.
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

// reading says how places on an axis read. Only times with a zone have another than UTC.
type reading struct {
	scale figure.Scale
	zone  zone.Zone
}

func readingOf(along figure.Axis) reading { return reading{along.Scale, along.Zone} }

func (d *drawing) axisOf(column expr.Column) figure.Axis {
	if column.Type.Zoned() {
		return figure.Axis{Scale: figure.Times, Zone: d.State.Settings.Zone}
	}
	return figure.Axis{Scale: scaleOf(column)}
}

// axisTitle is titleOf, with the zone that the ticks are in.
func (d *drawing) axisTitle(column expr.Column) string {
	if z := d.axisOf(column).Zone; z != zone.UTC {
		return d.titleOf(column) + " (" + z.String() + ")"
	}
	return d.titleOf(column)
}

// offset gives the seconds by which the axis's clocks are ahead of a place.
func (a reading) offset(place float64) float64 {
	return float64(a.zone.Offset(int64(math.Floor(place)), zone.Instant))
}

// valueAt turns a place back into a value for a table.
func (a reading) valueAt(place float64) result.Value {
	switch scale := a.scale; {
	case a.zone != zone.UTC:
		return result.Timestamp{Micros: int64(math.Round(place * 1e6)), Zoned: true, Offset: int(a.offset(place))}
	case scale == figure.Dates && math.Mod(place, secondsInDay) == 0:
		return result.Date(place / secondsInDay)
	case scale.Temporal():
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

// extentOf reads extentStatistics. It is nowhere if no place was left.
func extentOf(statistics []result.Value) extent {
	if statistics[0] == nil {
		return nowhere()
	}
	return extent{number(statistics[0]), number(statistics[1])}
}

func (e extent) empty() bool { return e.low > e.high }

// shown is the condition that an axis shows a place. It is nil if the axis shows all.
func shown(along figure.Axis, place *expr.Expr) *expr.Expr {
	var conditions []*expr.Expr
	if along.Log {
		conditions = append(conditions, expr.Relate(expr.Greater, place, expr.Real(0)))
	}
	if along.From != nil {
		conditions = append(conditions, expr.Relate(expr.GreaterOrEqual, place, expr.Real(*along.From)))
	}
	if along.To != nil {
		conditions = append(conditions, expr.Relate(expr.LessOrEqual, place, expr.Real(*along.To)))
	}
	return expr.All(conditions...)
}

// scaled gives a place as an axis spaces it evenly, so that bins of that are equally wide in the picture.
func scaled(along figure.Axis, place *expr.Expr) *expr.Expr {
	if along.Log {
		return expr.Apply(expr.Log10, expr.Double, place.Only(shown(figure.Axis{Log: true}, place)))
	}
	return place
}

func (e extent) scaled(along figure.Axis) extent {
	if along.Log {
		return extent{math.Log10(e.low), math.Log10(e.high)}
	}
	return e
}

// unscaled turns scaled places back, in the same slice.
func unscaled(along figure.Axis, places []float64) []float64 {
	for i := 0; along.Log && i < len(places); i++ {
		places[i] = min(math.Pow(10, places[i]), math.MaxFloat64)
	}
	return places
}

// binning is the reading by which bins of scaled places are made round.
func binning(along figure.Axis) reading {
	if along.Log {
		return reading{}
	}
	return readingOf(along)
}

// spaced gives so many places that part an extent evenly in the picture.
func (e extent) spaced(along figure.Axis, count int) []float64 {
	places := unscaled(along, bins{e.scaled(along), count - 1}.edges())
	places[0], places[count-1] = e.low, e.high
	return places
}

// or takes the ends that are left open from another extent.
func (e extent) or(other extent) extent {
	if math.IsNaN(e.low) {
		e.low = other.low
	}
	if math.IsNaN(e.high) {
		e.high = other.high
	}
	return e
}

// endsOf gives those that an axis was given, and NaN for the others.
func endsOf(along figure.Axis) extent {
	open := new(math.NaN())
	return extent{*cmp.Or(along.From, open), *cmp.Or(along.To, open)}
}
