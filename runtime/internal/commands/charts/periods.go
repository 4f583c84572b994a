package charts

import (
	"math"
	"slices"
	"time"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
)

// skipsOf looks for regular periods in the steps between the neighbouring places of some lines, and gives a test of whether
// a step passes over one. Places are periods if they are the declared time of the data, or else if at least half of the steps are the
// shortest and the rest its multiples. Whole numbers that are no years may be doses or ages, so of those three quarters must be there.
func skipsOf(stretches []stretch, along reading, declared bool) func(extent) bool {
	var steps []extent
	for i := 1; i < len(stretches); i++ {
		if stretches[i].cell == stretches[i-1].cell {
			steps = append(steps, extent{stretches[i-1].across.high, stretches[i].across.low})
		}
	}
	for _, numbering := range numberings(steps, along) {
		length := func(step extent) float64 { return numbering(step.high) - numbering(step.low) }
		lengths := make([]float64, len(steps))
		for i, step := range steps {
			lengths[i] = length(step)
		}
		period, single, spanned := slices.Min(lengths), 0.0, 0.0
		if period <= 0 || slices.ContainsFunc(lengths, func(length float64) bool { return math.Mod(length, period) != 0 }) {
			continue
		}
		for _, length := range lengths {
			if spanned += length / period; length == period {
				single++
			}
		}
		taken := float64(len(steps))
		for _, s := range stretches {
			taken, spanned = taken+s.places-1, spanned+length(s.across)/period
		}
		if declared || single >= float64(len(steps))/2 && (along.scale.Temporal() || all(steps, isYear) || taken >= spanned*3/4) {
			return func(step extent) bool { return length(step) > period }
		}
	}
	return func(extent) bool { return false }
}

func all(steps []extent, holds func(float64) bool) bool {
	return !slices.ContainsFunc(steps, func(step extent) bool { return !holds(step.low) || !holds(step.high) })
}

func isYear(place float64) bool { return 1500 <= place && place <= 2200 }

// numberings gives the ways in which places may count periods, in whole numbers.
func numberings(steps []extent, along reading) (ways []func(place float64) float64) {
	switch {
	case steps == nil:
		return nil
	case !along.scale.Temporal() && all(steps, func(place float64) bool { return place == math.Trunc(place) }):
		return append(ways, math.Trunc)
	case !along.scale.Temporal():
		return nil
	}
	clock := func(place float64) float64 { return place + along.offset(place) }
	// Days are counted from a Monday, so that weekends are no gap among working days.
	weeks := func(place float64) (whole, days float64) {
		days = math.Floor(place/secondsInDay) + 3
		return math.Floor(days / 7), days - 7*math.Floor(days/7)
	}
	if along.scale == figure.Dates && all(steps, func(place float64) bool { _, day := weeks(place); return day < 5 }) {
		ways = append(ways, func(place float64) float64 { whole, days := weeks(place); return 5*whole + days })
	}
	milliseconds := func(place float64) float64 { return math.Round(1000 * place) }
	return append(ways, milliseconds, func(place float64) float64 { return milliseconds(clock(place)) },
		func(place float64) float64 { return monthOf(clock(place)) })
}

// monthOf numbers the month of some seconds since 1970.
func monthOf(seconds float64) float64 {
	t := time.Unix(int64(math.Floor(seconds)), 0).UTC()
	return float64(12*t.Year() + int(t.Month()) - 1)
}
