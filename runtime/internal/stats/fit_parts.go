package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// newPlainFit is for estimates whose covariance is found in their own units, and is yet to be set.
func newPlainFit(terms []Term, coefficients []float64, rows int) *Fit {
	return &Fit{
		Terms: terms, Coefficients: coefficients, Omitted: make([]bool, len(terms)),
		Equations: []Equation{{To: len(terms)}}, Predictions: []Prediction{{Formula: indexOf(0)}},
		Rows: rows, Level: UsualLevel, DF: math.Inf(1), LogLikelihood: math.NaN(), Parameters: len(terms),
		Overall: newTest(math.NaN(), 0, math.Inf(1)), basis: mat.DenseCopyOf(scaledIdentity(len(terms), 1)),
	}
}

// withoutErrors says why the estimates have no standard errors.
func (f *Fit) withoutErrors(reason string) *Fit {
	_, width := f.basis.Dims()
	f.Errorless, f.inner = reason, scaledIdentity(width, math.NaN())
	return f
}

// addTerm adds an estimate whose row of the basis is yet to be filled in, and gives that row.
func (f *Fit) addTerm(term Term, value float64) []float64 {
	f.Terms, f.Coefficients, f.Omitted = append(f.Terms, term), append(f.Coefficients, value), append(f.Omitted, false)
	f.basis = f.basis.Grow(1, 0).(*mat.Dense)
	return f.basis.RawRowView(len(f.Terms) - 1)
}

// addParameter adds an estimate with a column of the basis to itself, the last. It gives its row.
func (f *Fit) addParameter(term Term, value float64) []float64 {
	f.basis = f.basis.Grow(0, 1).(*mat.Dense)
	row := f.addTerm(term, value)
	row[len(row)-1] = 1
	f.Parameters++
	return row
}

// addDerived adds an ancillary parameter that is a formula of the others.
func (f *Fit) addDerived(name string, formula *Formula) {
	value, gradient := f.differentiate(formula)
	_, width := f.basis.Dims()
	row := make([]float64, width)
	for j, slope := range gradient {
		floats.AddScaled(row, slope, f.basis.RawRowView(j))
	}
	term := f.ancillaryTerm(name, Unbounded)
	term.derived = true
	copy(f.addTerm(term, value), row)
}

// testedTerm is an ancillaryTerm whose being zero is a question.
func (f *Fit) testedTerm(name string) Term {
	term := f.ancillaryTerm(name, Unbounded)
	term.Tested = true
	return term
}

// addEquation adds another fit's terms as an auxiliary equation, and its basis after this one's.
func (f *Fit) addEquation(name string, other *Fit) {
	first := len(f.Terms)
	_, offset := f.basis.Dims()
	_, width := other.basis.Dims()
	f.basis = f.basis.Grow(0, width).(*mat.Dense)
	for j, term := range other.Terms {
		copy(f.addTerm(term.in(name), other.Coefficients[j])[offset:], other.basis.RawRowView(j))
		f.Omitted[first+j] = other.Omitted[j]
	}
	for j, free := range other.freedoms {
		before := make([]float64, first)
		f.freedoms[first+j] = freedom{slices.Concat(before, free.direction), slices.Concat(before, free.slack)}
	}
	f.Equations, f.Parameters = append(f.Equations, Equation{name, first, len(f.Terms), true}), f.Parameters+other.Parameters
}

// removeLast takes the last term out of a fit's only equation, and gives its coefficient and its row of the basis.
func (f *Fit) removeLast() (value float64, row []float64) {
	last := len(f.Terms) - 1
	_, width := f.basis.Dims()
	value, row = f.Coefficients[last], slices.Clone(f.basis.RawRowView(last))
	f.Terms, f.Coefficients, f.Omitted, f.Equations = f.Terms[:last], f.Coefficients[:last], f.Omitted[:last], []Equation{{To: last}}
	f.basis = mat.DenseCopyOf(f.basis.Slice(0, last, 0, width))
	for j, free := range f.freedoms {
		f.freedoms[j] = freedom{free.direction[:last], free.slack[:last]}
	}
	return value, row
}

// withCovarianceOf gives a Predictor the covariance of the fit whose terms are its first. Its others are constants.
func (f *Fit) withCovarianceOf(fit *Fit) *Fit {
	predictor := *f
	predictor.basis, predictor.inner, predictor.DF = mat.DenseCopyOf(fit.basis).Grow(len(f.Terms)-len(fit.Terms), 0).(*mat.Dense), fit.inner, fit.DF
	return &predictor
}
