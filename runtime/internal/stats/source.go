package stats

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Source scans the estimation sample: the same rows in the same order, each time that it is
// called. A chunk has one slice for each variable, and need last only until yield returns.
// A categorical variable comes as the codes 0, 1, 2 and so on.
type Source func(ctx context.Context, yield func(chunk [][]float64) error) error

// Model is an estimator with its terms and options.
type Model interface {
	Fit(ctx context.Context, data Source) (*Fit, error)
}

// Spec is what every Model is told.
type Spec struct {
	Outcome Term
	// Terms are the predictors. Of several that are collinear, the last is omitted.
	Terms []Term
	// NoConstant leaves out the intercept.
	NoConstant bool
	// Offset is for the estimators that have a link.
	Offset *Offset
	Weight *Weight
	// Robust asks for variances that allow for heteroskedasticity.
	Robust bool
	// Clusters asks for variances that also allow for correlation within the groups of one variable, or of either of two.
	Clusters []Grouping
	// Design, when set, decides the variances, and the tests are t and F on its degrees of freedom.
	Design *Design
	// estimatesOnly lets an estimator skip a costly variance, as in a bootstrap's replicate.
	estimatesOnly bool
}

// Intercept is the name of the constant term.
const Intercept = "intercept"

// Term is a column of the design matrix: the product of its parts, which is 1 when it has none.
type Term struct {
	Name  string
	Parts []Part
	// Single says that a part was stored in single precision, so collinearity holds to fewer digits.
	Single bool
	// Equation is empty in the main one. Otherwise Name starts with it and a colon.
	Equation string
	// Ancillary marks a parameter of a Fit that is in no equation. It has no test against zero unless it is Tested.
	Ancillary, Tested bool
	// Named marks a parameter that stands among the slopes, though it multiplies no column.
	Named bool
	// derived marks a function of the other parameters.
	derived bool
	Scale   Scale
}

// IsIntercept reports whether the term is an equation's constant.
func (t Term) IsIntercept() bool { return len(t.Parts) == 0 && !t.Ancillary && !t.Named }

// Bare gives the name without the equation's.
func (t Term) Bare() string {
	if t.Equation == "" {
		return t.Name
	}
	return t.Name[len(t.Equation)+1:]
}

// in gives the term as part of an equation.
func (t Term) in(equation string) Term {
	if equation != "" {
		t.Name, t.Equation = equation+":"+t.Name, equation
	}
	return t
}

// Part is a variable of the Source or, if Indicator is set, whether that variable equals Level.
type Part struct {
	Variable  int
	Indicator bool
	Level     int
}

// Grouping is a categorical variable of the Source.
type Grouping struct {
	Name     string
	Variable int
}

// NamesOf gives the name of each grouping.
func NamesOf(groupings []Grouping) (names []string) {
	for _, grouping := range groupings {
		names = append(names, grouping.Name)
	}
	return names
}

// regressors lists the terms after the constant, which goes first so that it is never omitted.
func (s Spec) regressors() []Term {
	if s.NoConstant {
		return slices.Clone(s.Terms)
	}
	return append([]Term{{Name: Intercept}}, s.Terms...)
}

func (s Spec) constants() int {
	if s.NoConstant {
		return 0
	}
	return 1
}

// variableTerm gives the term that is one variable of the Source.
func variableTerm(name string, variable int) Term {
	return Term{Name: name, Parts: []Part{{Variable: variable}}}
}

// evaluate writes the term's value in each row to out.
func (t Term) evaluate(out []float64, variables [][]float64) {
	parts := t.Parts
	if len(parts) > 0 && !parts[0].Indicator {
		copy(out, variables[parts[0].Variable])
		parts = parts[1:]
	} else {
		fill(out, 1)
	}
	for _, part := range parts {
		if !part.Indicator {
			floats.Mul(out, variables[part.Variable])
			continue
		}
		for i, code := range variables[part.Variable] {
			if code != float64(part.Level) {
				out[i] = 0
			}
		}
	}
}

func fill(values []float64, value float64) {
	for i := range values {
		values[i] = value
	}
}

func newColumns(count, rows int) [][]float64 {
	columns := make([][]float64, count)
	// The padding keeps columns of a power-of-two length from sharing cache sets.
	stride := rows + 8
	cells := make([]float64, count*stride)
	for j := range columns {
		columns[j] = cells[j*stride:][:rows:rows]
	}
	return columns
}

// pick gives the items at those positions.
func pick[T any](items []T, positions []int) []T {
	picked := make([]T, len(positions))
	for i, position := range positions {
		picked[i] = items[position]
	}
	return picked
}

// interval lists from, from+1, ..., to−1.
func interval(from, to int) []int {
	positions := make([]int, 0, max(to-from, 0))
	for i := from; i < to; i++ {
		positions = append(positions, i)
	}
	return positions
}
