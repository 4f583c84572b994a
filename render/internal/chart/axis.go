package chart

import (
	"math"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/internal/zone"
)

// axis maps values, or the numbers of categories, to pixels.
type axis struct {
	title string

	// An axis of categories gives each a slot of at least minSlot pixels.
	categories []string
	minSlot    float64

	// An axis of values covers low to high, with spare pixels beyond each end.
	covered             bool
	scale               figure.Scale
	zone                zone.Zone
	low, high           float64
	spareLow, spareHigh float64

	// from and to are the pixels of the low and the high end, once it is laid out.
	from, to float64
}

// endPadding keeps marks at the ends of the data off the edge of the plot.
const endPadding = 12

func valueAxis(title string, scale figure.Scale) *axis {
	return &axis{title: title, scale: scale, spareLow: endPadding, spareHigh: endPadding}
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// cover widens the axis to hold the finite ones among values.
func (a *axis) cover(values ...float64) {
	for _, v := range values {
		if !finite(v) {
			continue
		}
		if !a.covered {
			a.covered, a.low, a.high = true, v, v
		}
		a.low, a.high = min(a.low, v), max(a.high, v)
	}
}

// coverZero makes it an axis of amounts, which stand on zero.
func (a *axis) coverZero() {
	if !a.covered {
		return
	}
	a.cover(0)
	if a.low == a.high {
		a.high = 1
	}
	if a.low == 0 {
		a.spareLow = 0
	}
}

func (a *axis) empty() bool { return !a.covered && len(a.categories) == 0 }

// widen gives room to an axis whose values are all the same, or too close to tell apart.
func (a *axis) widen() {
	size := max(math.Abs(a.low), math.Abs(a.high))
	reach := max(size*1e-13, 1e-300)
	switch {
	case a.scale == figure.Times && a.high-a.low < 1:
		reach = 1
	case a.high-a.low > reach:
		return
	case a.scale == figure.Dates:
		reach = day
	case a.scale == figure.Integers || size == 0:
		reach = max(reach, 1)
	case a.low == a.high:
		reach = max(reach, size/10)
	}
	a.low, a.high = max(a.low-reach, -math.MaxFloat64), min(a.high+reach, math.MaxFloat64)
}

// share says how far v lies from low to high. Halving keeps the widest range finite.
func share(v, low, high float64) float64 { return (v/2 - low/2) / (high/2 - low/2) }

// at gives the pixel of a value.
func (a *axis) at(v float64) float64 {
	direction := math.Copysign(1, a.to-a.from)
	from, to := a.from+direction*a.spareLow, a.to-direction*a.spareHigh
	return from + share(v, a.low, a.high)*(to-from)
}

// ticks gives round values at least gap pixels apart on an axis of that length.
func (a *axis) ticks(length, gap float64) []tick {
	if !a.covered {
		return nil
	}
	perPixel := (a.high/2 - a.low/2) / (max(length-a.spareLow-a.spareHigh, 1) / 2)
	low, high := max(a.low-a.spareLow*perPixel, -math.MaxFloat64), min(a.high+a.spareHigh*perPixel, math.MaxFloat64)
	if a.zone != zone.UTC {
		return zonedTicks(low, high, gap*perPixel, a.zone)
	}
	return ticksBetween(low, high, min(gap*perPixel, 1e308), a.scale)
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
