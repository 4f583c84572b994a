package datum

import "github.com/tabdat/tabdat-jupyter/runtime/result"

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
