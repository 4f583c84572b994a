package display

import (
	"math"
	"strconv"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/datum"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// InPrint gives a cell of a paper's table as its text, and any other value as it is.
func InPrint(value result.Value) result.Value {
	switch v := value.(type) {
	case result.Tally:
		return toPlaces(int64(v), 0)
	case result.Share, datum.Weighted:
		return rounded(v, 1)
	case result.MeanSD:
		return rounded(v, decimalsBelow(100, v.OverallSD))
	case datum.Quartiles:
		if v.Whole {
			return rounded(v, 0)
		}
		return rounded(v, decimalsBelow(100, v.Spread))
	case datum.Rounded:
		return rounded(v.Cell, v.Decimals)
	case result.Estimate:
		return inRowOf(v, v.Value) + strings.Repeat("*", v.Stars)
	case result.StdErr:
		return "(" + inRowOf(v.Of, v.Of.StdErr) + ")"
	case datum.Interval:
		return "[" + inRowOf(v.Of, v.Lower) + ", " + inRowOf(v.Of, v.Upper) + "]"
	case datum.Test:
		if v.IsP {
			return "(" + DigitsFor(result.PValue, nil).Float(v.Value) + ")"
		}
		return "(" + toPlaces(v.Value, 2) + ")"
	case result.FitStatistic:
		return toPlaces(float64(v), 3)
	}
	return value
}

func rounded(cell result.Value, decimals int) string {
	write := func(number result.Value) string { return toPlaces(number, decimals) }
	switch v := cell.(type) {
	case result.Share:
		return toPlaces(v.Count, 0) + " (" + write(v.Percent) + ")"
	case result.MeanSD:
		return write(v.Mean) + " (" + write(v.SD) + ")"
	case datum.Quartiles:
		return v.Written(write)
	case datum.Weighted:
		sum := toPlaces(v.Sum, decimalsBelow(10, v.Mean))
		if v.Percent == nil {
			return sum
		}
		return sum + " (" + write(v.Percent) + ")"
	}
	return write(cell)
}

// toPlaces groups the thousands, and gives no sign to a number that rounds to zero.
func toPlaces(value result.Value, decimals int) string {
	const unreadable = 1e21
	number, present := result.Float(value)
	text := strconv.FormatFloat(number, 'f', decimals, 64)
	switch whole, isWhole := value.(int64); {
	case !present:
		return "."
	case !(math.Abs(number) < unreadable):
		return withExponent(number)
	case isWhole:
		text = strconv.FormatInt(whole, 10)
	case strings.Trim(text, "-0.") == "":
		text = strings.TrimPrefix(text, "-")
	}
	return Digits{result.Count, decimals}.Exact(text)
}

func withExponent(number float64) string { return strconv.FormatFloat(number, 'e', 3, 64) }

// decimalsBelow gives a spread at least one decimal and two significant digits, but no decimal from a bound on.
func decimalsBelow(bound, spread float64) int {
	switch {
	case spread >= bound:
		return 0
	case spread > 0:
		return max(1, datum.DecimalsFor(spread, 2))
	}
	return 1
}

// inRowOf writes an estimate, its standard error or an end of its interval, all of which get the same decimal place.
func inRowOf(e result.Estimate, number float64) string {
	if e.Decimals != nil {
		return toPlaces(number, *e.Decimals)
	}
	if decimals, fits := datum.RowDecimals([]result.Estimate{e}); fits {
		return toPlaces(number, decimals)
	}
	return withExponent(number)
}
