package display

import (
	"math"
	"strconv"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/datum"
	"github.com/tabdat/tabdat-jupyter/internal/numeral"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// InPrint gives a cell of a paper's table as its text, and any other value as it is.
func InPrint(value result.Value) result.Value {
	switch v := value.(type) {
	case result.Tally:
		return numeral.Grouped(result.Text(v))
	case result.Share:
		return numeral.Grouped(result.Text(v.Count)) + " (" + toPlaces(v.Percent, 1) + ")"
	case result.MeanSD:
		decimals := decimalsFor(v.OverallSD)
		return toPlaces(v.Mean, decimals) + " (" + toPlaces(v.SD, decimals) + ")"
	case datum.Quartiles:
		decimals := decimalsBelow(100, v.Spread)
		if v.Whole {
			decimals = 0
		}
		return v.Written(func(number result.Value) string { return toPlaces(number, decimals) })
	case datum.Weighted:
		sum := Digits{Format: result.Count}.Exact(toPlaces(v.Sum, decimalsBelow(10, v.Mean)))
		if v.Percent == nil {
			return sum
		}
		return sum + " (" + toPlaces(v.Percent, 1) + ")"
	case result.Estimate:
		return besideStdErr(v.Value, v) + strings.Repeat("*", v.Stars)
	case result.StdErr:
		return "(" + besideStdErr(v.Of.StdErr, v.Of) + ")"
	case result.FitStatistic:
		return toPlaces(float64(v), 3)
	}
	return value
}

func toPlaces(value result.Value, decimals int) string {
	if number, present := result.Float(value); present {
		return strconv.FormatFloat(number, 'f', decimals, 64)
	}
	return "."
}

// decimalsFor gives a standard deviation at least one decimal and two significant digits.
func decimalsFor(sd float64) int {
	if sd <= 0 {
		return 1
	}
	return max(1, 1-int(math.Floor(math.Log10(sd))))
}

// decimalsBelow is decimalsFor, but gives none from a bound on.
func decimalsBelow(bound, scale float64) int {
	if scale >= bound {
		return 0
	}
	return decimalsFor(scale)
}

// besideStdErr writes an estimate or its standard error, both of which get the same decimal place.
func besideStdErr(number float64, e result.Estimate) string {
	const usual, most = 3, 8
	if e.Decimals != nil {
		return toPlaces(number, *e.Decimals)
	}
	decimals := usual
	if e.StdErr > 0 && e.StdErr < 1e-3 {
		decimals = decimalsFor(e.StdErr)
	}
	if decimals > most || max(math.Abs(e.Value), e.StdErr) >= 1e12 {
		return strconv.FormatFloat(number, 'e', usual, 64)
	}
	return toPlaces(number, decimals)
}
