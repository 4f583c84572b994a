package charts

import (
	"math"
	"strconv"
	"time"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// bins part an extent evenly. Each holds its lower edge, and the last its upper edge too.
type bins struct {
	extent
	count int
}

// evenBins parts an extent into that many bins. One too narrow for that is widened about its middle.
func evenBins(e extent, count int, scale figure.Scale) bins {
	if least := max(e.precision()*float64(count)*64, 1e-290); e.high-e.low < least {
		half := max(least, 0.5)
		if scale == figure.Dates {
			half = secondsInDay / 2
		}
		e = extent{max(e.low-half, -math.MaxFloat64), min(e.high+half, math.MaxFloat64)}
	}
	return bins{e, count}
}

// roundBins covers an extent with about that many bins, whose edges are round numbers.
// Whole numbers and dates get bins that each hold equally many of them.
func roundBins(e extent, about int, scale figure.Scale) bins {
	unit := map[figure.Scale]float64{figure.Integers: 1, figure.Dates: secondsInDay}[scale]
	rough := (e.high/2 - e.low/2) / float64(about) * 2
	width := roundWidth(rough, scale)
	if e.high-e.low <= 20*unit {
		width = unit
	}
	width = max(width, unit)
	first, last := math.Floor(e.low/width+1e-9), math.Ceil(e.high/width-1e-9)
	if unit > 0 {
		last = math.Floor(e.high/width) + 1
	}
	round := bins{extent{tidy(first*width, width), tidy(last*width, width)}, int(last - first)}
	switch {
	case !(width > 1000*e.precision()) || width < 1e-290 || math.IsInf(round.high-round.low, 0):
		count := about
		if e.low == e.high {
			count = 1
		}
		return evenBins(e, count, scale)
	case width == 1 && scale == figure.Integers:
		round.low, round.high = round.low-0.5, round.high-0.5
	}
	return round
}

// roundBins gives bins whose edges are round on the axis's clocks, as those stand at the start.
func (a reading) roundBins(e extent, about int) bins {
	offset := a.offset(e.low)
	b := roundBins(extent{e.low + offset, e.high + offset}, about, a.scale)
	return bins{extent{b.low - offset, b.high - offset}, b.count}
}

// clocks gives what the axis's clocks show at the ends of an extent.
func (a reading) clocks(e extent) extent {
	return extent{e.low + a.offset(e.low), e.high + a.offset(e.high)}
}

// instants gives the places at which the axis's clocks show some whole seconds.
func (a reading) instants(clocks []float64) []float64 {
	places := make([]float64, len(clocks))
	for i, clock := range clocks {
		places[i] = float64(a.zone.InstantAt(int64(clock)))
	}
	return places
}

// calendarBins covers an extent of dates with about that many bins of whole months or years.
// It gives bins of the months' numbers, each row's index among them, and their edges on the axis.
func calendarBins(day *expr.Expr, e extent, about int) (b bins, index *expr.Expr, edges []float64) {
	rough := (monthOf(e.high) - monthOf(e.low) + 1) / float64(about)
	width := nearest(rough, 1, 3, 6, 12)
	if rough > 12 {
		width = 12 * roundWidth(rough/12, figure.Numbers)
	}
	first, last := math.Floor(monthOf(e.low)/width), math.Floor(monthOf(e.high)/width)+1
	b = bins{extent{first * width, last * width}, int(last - first)}
	for _, month := range b.edges() {
		edges = append(edges, float64(time.Date(0, time.Month(month+1), 1, 0, 0, 0, 0, time.UTC).Unix()))
	}
	part := func(op expr.Op) *expr.Expr {
		return expr.Apply(op, expr.Integer, day).CastTo(expr.Double)
	}
	months := apply(expr.Subtract, expr.Apply(expr.Add, expr.Double, apply(expr.Multiply, part(expr.Year), 12), part(expr.Month)), 1)
	return b, b.index(months), edges
}

// roundWidth gives the round number, or length of time, that is nearest to a rough one.
func roundWidth(rough float64, scale figure.Scale) float64 {
	if rough <= 0 {
		return 0
	}
	power := math.Pow(10, math.Floor(math.Log10(rough)))
	choices := []float64{power, 2 * power, 5 * power, 10 * power}
	if scale.Temporal() {
		if days := rough / secondsInDay; days >= 1 {
			return secondsInDay * roundWidth(days, figure.Numbers)
		} else if rough >= 10 {
			choices = []float64{10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 10800, 21600, 43200, secondsInDay}
		}
	}
	return nearest(rough, choices...)
}

func nearest(rough float64, choices ...float64) float64 {
	best := choices[0]
	for _, choice := range choices {
		if math.Abs(math.Log(choice/rough)) < math.Abs(math.Log(best/rough)) {
			best = choice
		}
	}
	return best
}

// precision is the gap between neighbouring floats at the extent's far end.
func (e extent) precision() float64 { return max(math.Abs(e.low), math.Abs(e.high)) * 0x1p-52 }

// tidy removes the rounding error from an edge, so that 3 * 0.1 reads 0.3.
func tidy(edge, width float64) float64 {
	if math.Abs(edge) < width*1e-12 {
		return 0
	}
	if tidied, err := strconv.ParseFloat(strconv.FormatFloat(edge, 'g', 14, 64), 64); err == nil && math.Abs(tidied-edge) < max(width*1e-9, math.Abs(edge)*0x1p-50) {
		return tidied
	}
	return edge
}

// halfWidth is half of a bin's width, which is finite for any extent.
func (b bins) halfWidth() float64 { return (b.high/2 - b.low/2) / float64(b.count) }

func (b bins) edges() []float64 {
	edges := make([]float64, b.count+1)
	for i := range edges {
		edges[i] = tidy(2*(b.low/2+float64(i)*b.halfWidth()), b.halfWidth())
	}
	edges[0], edges[b.count] = b.low, b.high
	return edges
}

// index numbers a place's bin from 0. The upper end gets count, which at puts right, since
// that is cheaper than a comparison in each row.
func (b bins) index(place *expr.Expr) *expr.Expr {
	low, perUnit := b.low, 0.5/b.halfWidth()
	// A value that only rounding has put below an edge, as 0.3 is below 3 * 0.1, belongs above it.
	slack := 4 * b.precision() * perUnit
	if math.IsInf(b.high-b.low, 0) {
		place, low, perUnit = apply(expr.Multiply, place, 0.5), low/2, perUnit*2
	}
	return expr.Apply(expr.Floor, expr.Double, apply(expr.Add, apply(expr.Multiply, apply(expr.Subtract, place, low), perUnit), slack))
}

// apply is arithmetic without the language's guards, for places that are known to be finite.
func apply(op expr.Op, left *expr.Expr, right float64) *expr.Expr {
	return expr.Apply(op, expr.Double, left, expr.Real(right))
}

// at gives the bin of a value of index.
func (b bins) at(index result.Value) int { return min(max(int(number(index)), 0), b.count-1) }

// strips numbers the strips, each about a pixel wide, into which the part of an extent that an axis shows is parted.
// All that lies before that part is one more, and so is all after it.
func strips(along figure.Axis, covered extent, count int, place *expr.Expr) *expr.Expr {
	covered = endsOf(along).or(covered)
	covered.high = max(covered.low, covered.high)
	if along.Log {
		// Where the least value above 0 is not known, the strips reach this far down.
		const widestRatio = 1e12
		covered.high = max(covered.high, math.SmallestNonzeroFloat64*widestRatio)
		if covered.low <= 0 {
			covered.low = covered.high / widestRatio
		}
	}
	index := evenBins(covered.scaled(along), count, binning(along).scale).index(scaled(along, place))
	if !along.Cuts() {
		return index
	}
	return expr.OneOf(expr.Least, expr.OneOf(expr.Greatest, index, expr.Real(-1)), expr.Real(float64(count+1)))
}
