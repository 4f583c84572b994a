package display

import (
	"math"
	"regexp"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/datum"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// A paper's table is fitted to its readers. Programs get its cells with the names and the digits that they were promised.

// ForReaders gives a table's rows and then its totals, with their names in words, and one decimal place for the estimates
// of each row and what stands beneath them. It copies only the rows that it changes.
func ForReaders(table *result.Table) [][]result.Value {
	rows := slices.Concat(table.Rows, table.Totals)
	var decimals *int
	for r, row := range rows {
		var estimates []result.Estimate
		for _, value := range row {
			if e, isEstimate := value.(result.Estimate); isEstimate {
				estimates, decimals = append(estimates, e), nil
			}
		}
		if places, fits := datum.RowDecimals(estimates); fits && estimates != nil {
			decimals = &places
		}
		copied := false
		for c, value := range row {
			fitted, changed := withDecimals(value, func(result.Estimate) *int { return decimals })
			if name, isName := value.(datum.Reworded); isName {
				fitted, changed = name.Words, true
			}
			if changed && !copied {
				rows[r], copied = slices.Clone(row), true
			}
			if changed {
				rows[r][c] = fitted
			}
		}
	}
	return rows
}

var thousandsMark = regexp.MustCompile(`,(\d)`)

// ForPrograms is InPrint for JSON and CSV. Only counts are grouped, a mean has at least one decimal, and an estimate three.
func ForPrograms(value result.Value) result.Value {
	switch v := value.(type) {
	case datum.Reworded:
		return v.Name
	case result.MeanSD:
		value = datum.Rounded{Cell: v, Decimals: decimalsBelow(math.Inf(1), v.OverallSD)}
	case result.Estimate, result.StdErr, datum.Interval:
		value, _ = withDecimals(v, threeOrMore)
	case datum.Quartiles, datum.Rounded:
	default:
		return InPrint(value)
	}
	return thousandsMark.ReplaceAllString(result.Text(InPrint(value)), "$1")
}

// threeOrMore gives a small standard error two significant digits, and nil for what needs an exponent.
func threeOrMore(e result.Estimate) *int {
	const usual, most = 3, 8
	decimals := usual
	if e.StdErr > 0 && e.StdErr < 1e-3 {
		decimals = datum.DecimalsFor(e.StdErr, 2)
	}
	if decimals > most || max(math.Abs(e.Value), e.StdErr) >= 1e12 {
		return nil
	}
	return &decimals
}

// withDecimals chooses the places of an estimate's cell, unless the user has. It reports whether the value is such a cell.
func withDecimals(value result.Value, choose func(result.Estimate) *int) (_ result.Value, ofEstimate bool) {
	settled := func(e result.Estimate) result.Estimate {
		if e.Decimals == nil {
			e.Decimals = choose(e)
		}
		return e
	}
	switch v := value.(type) {
	case result.Estimate:
		return settled(v), true
	case result.StdErr:
		return result.StdErr{Of: settled(v.Of)}, true
	case datum.Interval:
		v.Of = settled(v.Of)
		return v, true
	}
	return value, false
}
