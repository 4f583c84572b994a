package chart

import (
	"math"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/internal/zone"
)

// axis maps values, or the numbers of categories, to pixels.
type axis struct {
	title string

	// An axis of categories gives each a slot of at least minSlot pixels.
	categories []string
	minSlot    float64

	// An axis of values covers low to high, with spare pixels beyond each end. On a logarithmic one those are logarithms.
	figure.Axis
	covered             bool
	low, high           float64
	spareLow, spareHigh float64
	// amounts is true when the marks stand on zero.
	amounts bool

	// from and to are the pixels of the low and the high end in the panel that is being drawn.
	from, to float64
}

// endPadding keeps marks at the ends of the data off the edge of the plot.
const endPadding = 12

func valueAxis(title string, asked figure.Axis) *axis {
	return &axis{title: title, Axis: asked, spareLow: endPadding, spareHigh: endPadding}
}

func (a *axis) scaled(v float64) float64 {
	if a.Log {
		return math.Log10(max(v, 0))
	}
	return v
}

// cover widens the axis to hold those among values that have a place on it.
func (a *axis) cover(values ...float64) {
	for _, v := range values {
		if a.Holds(v) {
			a.reach(a.scaled(v))
		}
	}
}

func (a *axis) reach(scaled float64) {
	if !a.covered {
		a.covered, a.low, a.high = true, scaled, scaled
	}
	a.low, a.high = min(a.low, scaled), max(a.high, scaled)
}

// coverZero makes it an axis of amounts. A logarithmic one has no zero, and starts far enough below the least for that to show.
func (a *axis) coverZero() {
	if a.amounts = true; a.covered && a.Log {
		a.reach(math.Floor(a.low - 0.1))
	} else if a.covered {
		if a.cover(0); a.low == a.high {
			a.high = 1
		}
	}
}

// settle gives the axis its ends, once it has covered the marks. Other charts may share it.
func (a *axis) settle(shared *axis) {
	if !a.covered {
		return
	}
	if a.Zero {
		a.cover(0)
	}
	for _, rule := range a.Rules {
		a.cover(rule.At)
	}
	for _, t := range a.Ticks {
		a.cover(t.At)
	}
	a.join(shared)
	if a.From != nil {
		a.cover(*a.From)
		a.low = a.scaled(*a.From)
	}
	if a.To != nil {
		a.cover(*a.To)
		a.high = a.scaled(*a.To)
	}
	if a.amounts && (a.low >= 0 || a.Log) {
		a.spareLow = 0
	}
	a.widen()
}

func (a *axis) empty() bool { return !a.covered && len(a.categories) == 0 }

// widen gives room to an axis whose values are all the same, or too close to tell apart.
func (a *axis) widen() {
	size := max(math.Abs(a.low), math.Abs(a.high))
	reach := max(size*1e-13, 1e-300)
	switch {
	case a.Scale == figure.Times && a.high-a.low < 1:
		reach = 1
	case a.high-a.low > reach:
		return
	case a.Log:
		reach = 0.5
	case a.Scale == figure.Dates:
		reach = day
	case a.Scale == figure.Integers || size == 0:
		reach = max(reach, 1)
	case a.low == a.high:
		reach = max(reach, size/10)
	}
	a.low, a.high = max(a.low-reach, -math.MaxFloat64), min(a.high+reach, math.MaxFloat64)
}

// share says how far v lies from low to high. Halving keeps the widest range finite.
func share(v, low, high float64) float64 { return (v/2 - low/2) / (high/2 - low/2) }

// at gives the pixel of a value. One far beyond the axis's ends is brought near enough to compute with.
func (a *axis) at(v float64) float64 {
	const farthest = 1e6
	direction := math.Copysign(1, a.to-a.from)
	from, to := a.from+direction*a.spareLow, a.to-direction*a.spareHigh
	return from + min(max(share(a.scaled(v), a.low, a.high), -farthest), farthest)*(to-from)
}

// ticks gives round values at least gap pixels apart on an axis of that length, unless it was given its ticks.
func (a *axis) ticks(length, gap float64) []tick {
	if !a.covered {
		return nil
	}
	var ticks []tick
	perPixel := (a.high/2 - a.low/2) / (max(length-a.spareLow-a.spareHigh, 1) / 2)
	low, high := max(a.low-a.spareLow*perPixel, -math.MaxFloat64), min(a.high+a.spareHigh*perPixel, math.MaxFloat64)
	switch {
	case a.Ticks != nil:
		for _, t := range a.Ticks {
			ticks = append(ticks, tick{t.At, t.Text})
		}
	case a.Log:
		ticks = logTicks(low, high, gap*perPixel, a.Scale)
	case a.Zone != zone.UTC:
		ticks = zonedTicks(low, high, gap*perPixel, a.Zone)
	default:
		ticks = ticksBetween(low, high, min(gap*perPixel, 1e308), a.Scale)
	}
	return slices.DeleteFunc(ticks, func(t tick) bool { return !a.Shows(t.value) })
}

// apart thins ticks evenly until they are that many pixels from one another.
func (a *axis) apart(ticks []tick, pixels float64) []tick {
	for stride := 1; ; stride++ {
		var kept []tick
		crowded := false
		for i := 0; i < len(ticks); i += stride {
			crowded = crowded || i > 0 && math.Abs(a.at(ticks[i].value)-a.at(ticks[i-stride].value)) < pixels
			kept = append(kept, ticks[i])
		}
		if !crowded {
			return kept
		}
	}
}

// slot is the room of one category, in pixels.
func (a *axis) slot() float64 { return math.Abs(a.to-a.from) / float64(len(a.categories)) }

// middle gives the pixel of a category. The first is at the left or the top.
func (a *axis) middle(category int) float64 {
	return min(a.from, a.to) + (float64(category)+0.5)*a.slot()
}

// slotFilled is the share of a slot that its marks take.
const slotFilled = 0.78

// lane gives the middle and the thickness of one of several marks that share a slot.
func (a *axis) lane(category, lane, lanes int, thickest float64) (middle, thickness float64) {
	thickness = min(a.slot()*slotFilled/float64(lanes), thickest)
	return a.middle(category) + (float64(lane)-float64(lanes-1)/2)*thickness, thickness
}
