package figure

import (
	"cmp"
	"math"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/zone"
)

// Scale says what the positions along an axis mean.
type Scale int

const (
	// Numbers are plain numbers.
	Numbers Scale = iota
	// Integers are whole numbers, so no tick falls between two of them.
	Integers
	// Dates are seconds since 1970-01-01 UTC, and no tick falls within a day.
	Dates
	// Times are seconds since 1970-01-01 UTC. Their ticks are by the clocks of the axis's zone.
	Times
)

// Temporal reports whether the positions are dates or times.
func (s Scale) Temporal() bool { return s == Dates || s == Times }

// Axis says how an axis of values reads. Values are never transformed before they are drawn.
type Axis struct {
	Scale Scale
	Zone  zone.Zone
	Log   bool
	// From and To, unless nil, are ends beyond which nothing is drawn. Other ends are where the marks reach.
	From, To *float64
	// Zero has the axis reach 0 as well.
	Zero bool
	// Ticks, in rising order, take the place of round values.
	Ticks []Tick
	Rules []Rule
}

// Tick is a place on an axis and what is written there.
type Tick struct {
	At   float64
	Text string
}

// InOrder sorts ticks, and keeps the first at each place.
func InOrder(ticks []Tick) []Tick {
	slices.SortStableFunc(ticks, func(a, b Tick) int { return cmp.Compare(a.At, b.At) })
	return slices.CompactFunc(ticks, func(a, b Tick) bool { return a.At == b.At })
}

// Rule is a line across the plot at a place on an axis.
type Rule struct {
	At float64
	Style
}

// Finite reports whether a value has a place on a plain axis.
func Finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// Holds reports whether a value has a place on the axis, if that ran on without end.
func (a Axis) Holds(v float64) bool { return Finite(v) && (v > 0 || !a.Log) }

// Shows reports whether a value has a place between the axis's ends.
func (a Axis) Shows(v float64) bool {
	return a.Holds(v) && (a.From == nil || v >= *a.From) && (a.To == nil || v <= *a.To)
}

// Cuts reports whether some finite values are not shown.
func (a Axis) Cuts() bool { return a.Log || a.From != nil || a.To != nil }
