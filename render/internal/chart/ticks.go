package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/internal/zone"
	"github.com/tabdat/tabdat-jupyter/render/internal/display"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

const (
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
	year   = 365.25 * day
)

type tick struct {
	value float64
	text  string
}

// ticksBetween gives round positions from low to high, at least gap apart.
func ticksBetween(low, high, gap float64, scale figure.Scale) []tick {
	if scale.Temporal() {
		return timeTicks(low, high, gap, scale)
	}
	if scale == figure.Integers {
		gap = max(gap, 1)
	}
	step := roundStep(gap)
	largest := max(math.Abs(low), math.Abs(high))
	decimals := max(0, -int(math.Floor(math.Log10(step)+1e-9)))
	var ticks []tick
	for _, value := range multiples(low, high, step) {
		var text string
		switch {
		case value == 0 && (largest >= 1e15 || largest < 1e-4):
			text = "0"
		case largest >= 1e15 || largest < 1e-4:
			text = strconv.FormatFloat(value, 'g', 2+int(math.Log10(largest/step)), 64)
		case largest >= 1e4: // Below that, years are read better without a separator.
			text = display.Digits{Format: result.Count}.Exact(strconv.FormatFloat(value, 'f', decimals, 64))
		default:
			text = strconv.FormatFloat(value, 'f', decimals, 64)
		}
		ticks = append(ticks, tick{value, text})
	}
	return ticks
}

// logTicks gives powers of ten, with 2 and 5 times those if there is room. Its bounds and its gap are logarithms.
func logTicks(low, high, gap float64, scale figure.Scale) (ticks []tick) {
	if high-low < 1 {
		top := min(math.Pow(10, high), math.MaxFloat64)
		return ticksBetween(math.Pow(10, low), top, top*(1-math.Pow(10, -gap)), scale)
	}
	digits := []int{1}
	if gap <= math.Log10(2) {
		digits = []int{1, 2, 5}
	} else if gap <= math.Log10(3) {
		digits = []int{1, 3}
	}
	for _, power := range multiples(low-1, high, roundStep(max(gap, 1))) {
		for _, digit := range digits {
			text := fmt.Sprintf("%de%d", digit, int(power))
			value, err := strconv.ParseFloat(text, 64)
			if place := math.Log10(value); err != nil || place < low-1e-9 || place > high+1e-9 {
				continue
			}
			if low >= -5 && high < 10 {
				text = display.Digits{Format: result.Count}.Exact(strconv.FormatFloat(value, 'f', -1, 64))
			}
			ticks = append(ticks, tick{value, text})
		}
	}
	return ticks
}

// roundStep gives the least of 1, 2 and 5 times a power of ten that is not below gap.
func roundStep(gap float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(gap)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= gap {
			return factor * power
		}
	}
	return 10 * power
}

func multiples(low, high, step float64) []float64 {
	const slack = 1e-9
	var values []float64
	for k := math.Ceil(low/step - slack); k <= high/step+slack && k+1 > k; k++ {
		values = append(values, k*step+0) // Adding zero turns -0 into 0.
	}
	return values
}

// zonedTicks gives the instants at which a zone's clocks show round times. Around a change, those are not evenly spaced.
func zonedTicks(low, high, gap float64, z zone.Zone) (ticks []tick) {
	offset := func(seconds float64, reading zone.Reading) float64 {
		return float64(z.Offset(int64(math.Floor(seconds)), reading))
	}
	first, last := offset(low, zone.Instant), offset(high, zone.Instant)
	var shown []tick
	for _, clock := range timeTicks(low+min(first, last), high+max(first, last), gap, figure.Times) {
		for _, reading := range []zone.Reading{zone.Clock, zone.ClockAfterChange} {
			if at := clock.value - offset(clock.value, reading); low <= at && at <= high && at+offset(at, zone.Instant) == clock.value {
				shown = append(shown, tick{at, clock.text})
			}
		}
	}
	slices.SortStableFunc(shown, func(a, b tick) int { return cmp.Compare(a.value, b.value) })
	// February is this much of the usual month.
	const closest = 0.9
	for _, next := range shown {
		if ticks == nil || next.value-ticks[len(ticks)-1].value >= closest*gap {
			ticks = append(ticks, next)
		}
	}
	return ticks
}

func timeTicks(low, high, gap float64, scale figure.Scale) []tick {
	if scale == figure.Dates {
		gap = max(gap, day)
	}
	utc := func(seconds float64) time.Time { return time.Unix(int64(seconds), 0).UTC() }
	var ticks []tick
	for _, step := range []float64{1, 5, 15, 30, minute, 5 * minute, 15 * minute, 30 * minute,
		hour, 3 * hour, 6 * hour, 12 * hour, day, 2 * day, 4 * day, 7 * day, 14 * day} {
		if step < gap {
			continue
		}
		layout := time.DateOnly
		if step < minute {
			layout = time.DateTime
		} else if step < day {
			layout = "2006-01-02 15:04"
		}
		const firstMonday = 4 * day
		for _, value := range multiples(low-firstMonday, high-firstMonday, step) {
			ticks = append(ticks, tick{value + firstMonday, utc(value + firstMonday).Format(layout)})
		}
		return ticks
	}
	months, layout := 12*roundStep(max(gap/year, 1)), "2006"
	for _, step := range []float64{6, 3, 2, 1} {
		if step*year/12 >= gap {
			months, layout = step, "Jan 2006"
		}
	}
	monthOf := func(seconds float64) float64 { return float64(12*utc(seconds).Year() + int(utc(seconds).Month()) - 1) }
	for _, month := range multiples(monthOf(low), monthOf(high), months) {
		if start := time.Date(0, time.Month(month+1), 1, 0, 0, 0, 0, time.UTC); float64(start.Unix()) >= low {
			ticks = append(ticks, tick{float64(start.Unix()), start.Format(layout)})
		}
	}
	return ticks
}
