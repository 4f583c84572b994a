package state

import "github.com/tabdat/tabdat-jupyter/runtime/internal/expr"

// Survival declares right-censored times. Without a Failure every row fails.
type Survival struct {
	Time, Failure expr.Field
}

// Survey declares a design of one stage. Any part may be absent; without a Unit each row is one.
type Survey struct {
	Unit, Weight, Strata expr.Field
	// Correction holds each stratum's population of units or, if at most 1, its sampling fraction.
	Correction expr.Field
}

// Declared gives the variable that a declaration names, unless it names none there.
func (d *Dataset) Declared(field expr.Field) (column expr.Column, named bool) {
	if found := d.columnsOf(field); found != nil {
		return found[0], true
	}
	return column, false
}
