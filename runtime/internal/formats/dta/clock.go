package dta

import (
	"math"
	"strings"
	"time"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

// clock is the letter of a date format: d for %td, c for %tc and so on. Other variables have 0.
type clock byte

func clockOf(format string) clock {
	format = strings.TrimPrefix(strings.TrimPrefix(format, "%"), "-")
	switch {
	case strings.HasPrefix(format, "d"):
		return 'd'
	case len(format) > 1 && format[0] == 't' && strings.ContainsRune("cCdwmqhyb", rune(format[1])):
		return clock(format[1])
	}
	return 0
}

// since1970 gives microseconds for %tc, and otherwise the days to the period's first day.
// It fails on what is not a date of the years 1 to 9999, or would have to be rounded.
func (c clock) since1970(x float64) (n int64, ok bool) {
	const firstDay, lastDay = -719162, 2932896
	if c == 'c' {
		whole, fraction := math.Modf(x)
		n = int64(whole)*1000 + int64(math.Round(fraction*1000)) - epochDays*formats.MicrosPerDay
		return n, math.Abs(x) < 1e15 && n >= firstDay*formats.MicrosPerDay && n < (lastDay+1)*formats.MicrosPerDay
	}
	if x != math.Trunc(x) || math.Abs(x) > 1e7 {
		return 0, false
	}
	year, month, day := 1960, 1, 1
	switch steps := int(x); c {
	case 'd':
		n = int64(steps) - epochDays
		return n, n >= firstDay && n <= lastDay
	case 'w': // Stata's year has 52 weeks, and its first starts on 1 January.
		years := int(math.Floor(x / 52))
		year, day = year+years, day+7*(steps-52*years)
	case 'm':
		month += steps
	case 'q':
		month += 3 * steps
	case 'h':
		month += 6 * steps
	case 'y':
		year = steps
	default:
		return 0, false
	}
	n = time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Unix() / (24 * 60 * 60)
	return n, n >= firstDay && n <= lastDay
}
