package datum

import (
	"math"

	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Quartiles is a cell of a paper's table, like result.MeanSD: a median between its quartiles, as in 41.0 [33.5, 52.0].
// Each is a number or nil.
type Quartiles struct {
	Lower, Median, Upper result.Value
	// Spread is that of all the groups together. It sets the decimal place, so that the cells of a line agree.
	Spread float64
	// Whole says that no cell of the line has a fraction.
	Whole bool
}

// Written gives the cell with each number as write has it.
func (q Quartiles) Written(write func(result.Value) string) string {
	return write(q.Median) + " [" + write(q.Lower) + ", " + write(q.Upper) + "]"
}

// String keeps every digit, and is what result.Text gives.
func (q Quartiles) String() string { return q.Written(result.Text) }

// Weighted is a cell like result.Tally or result.Share whose count is a sum of weights, as in 301.4 (25.0).
type Weighted struct {
	Sum float64
	// Mean is that of the weights. It sets the decimal place, so that one row does not read as none.
	Mean float64
	// Percent is nil for a sum alone.
	Percent result.Value
}

// String keeps every digit, and is what result.Text gives.
func (w Weighted) String() string {
	if w.Percent == nil {
		return result.Text(w.Sum)
	}
	return result.Text(w.Sum) + " (" + result.Text(w.Percent) + ")"
}

// Rounded is a cell of a paper's table whose decimal places are settled. Those of a count's cell are its percentage's.
type Rounded struct {
	// Cell is a float64, Quartiles, Weighted, result.MeanSD or result.Share.
	Cell     result.Value
	Decimals int
}

// String keeps every digit, and is what result.Text gives.
func (r Rounded) String() string { return result.Text(r.Cell) }

// Interval stands beneath an estimate and has its decimal place, as in [0.173, 0.851].
type Interval struct {
	Lower, Upper float64
	Of           result.Estimate
}

// String keeps every digit, and is what result.Text gives.
func (i Interval) String() string {
	return "[" + result.Text(i.Lower) + ", " + result.Text(i.Upper) + "]"
}

// Test stands beneath an estimate, and is its t statistic, as in (2.72), or its p-value, as in (0.007).
type Test struct {
	Value float64
	IsP   bool
}

// String keeps every digit, and is what result.Text gives.
func (t Test) String() string { return "(" + result.Text(t.Value) + ")" }

// Reworded is the name of a row that readers get in other words than programs do, which find the row by it.
type Reworded struct{ Name, Words string }

// String is what result.Text gives.
func (r Reworded) String() string { return r.Name }

// Reword gives a row's name as a cell, which is plain text if its words are the same.
func Reword(name, words string) result.Value {
	if name == words {
		return name
	}
	return Reworded{name, words}
}

// mostDecimals is the most that a reader can count. A row that needs more is written with exponents.
const mostDecimals = 8

// DecimalsFor gives a number so many significant digits. It is negative for one that has more before its point.
func DecimalsFor(number float64, significant int) int {
	return significant - 1 - int(math.Floor(math.Log10(math.Abs(number))))
}

// RowDecimals gives the places for a row of estimates: three, or fewer where that still gives the largest number four
// significant digits and the smallest three, but always enough to give the smallest standard error two.
// An estimate with no error stands for its own. The row does not fit if it needs exponents.
func RowDecimals(row []result.Estimate) (decimals int, fits bool) {
	const usual, roundingError, largest = 3, 1e-10, 1e12
	decimals, needed := usual, 0
	for _, e := range row {
		size, finest := math.Abs(e.Value), math.Abs(e.Value)
		if e.StdErr > roundingError*size {
			size, finest = max(size, e.StdErr), e.StdErr
		}
		if !(size < largest) {
			return 0, false
		}
		if size > 0 {
			decimals = min(decimals, DecimalsFor(size, 4))
			needed = max(needed, DecimalsFor(finest, 2), min(usual, DecimalsFor(size, 3)))
		}
	}
	return max(decimals, needed), needed <= mostDecimals
}
