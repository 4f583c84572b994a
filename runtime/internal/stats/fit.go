package stats

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Fit is a fitted model. It never changes once it is returned.
type Fit struct {
	// Terms are the constant, unless there is none, and then the predictors.
	Terms []Term
	// Coefficients has one value for each term, which is 0 where Omitted is true.
	Coefficients []float64
	Omitted      []bool
	Link         Link
	Rows         int
	// Clusters is 0 unless the variances are clustered.
	Clusters int
	// DF is the degrees of freedom of t and F tests. It is infinite where tests are z and chi-squared.
	DF float64
	// Overall tests that all coefficients but the constant are zero.
	Overall Test
	// LogLikelihood is NaN for an estimator that has none. Parameters is the count that AIC and BIC use.
	LogLikelihood float64
	Parameters    int

	// Each of these is set by the estimators that have it.
	Squares    *Squares
	Absorbed   *Absorbed
	Panel      *PanelSummary
	FirstStage []FirstStage
	Likelihood *LikelihoodSummary

	// The covariance of the coefficients is basis·inner·basis′. Multiplied out, it would lose
	// twice the digits to an ill-conditioned design.
	basis *mat.Dense
	inner *mat.SymDense
}

// Estimate is a number with its standard error, its test against zero and its 95% interval.
type Estimate struct {
	Value, StdErr, Statistic, P, Lower, Upper float64
}

func newEstimate(value, stdErr, df float64) Estimate {
	statistic := math.NaN()
	if stdErr > 0 {
		statistic = value / stdErr
	}
	margin := critical(df) * stdErr
	return Estimate{value, stdErr, statistic, twoTails(statistic, df), value - margin, value + margin}
}

// Exp gives an odds or incidence-rate ratio. Its standard error is by the delta method;
// its test and interval are those of the coefficient.
func (e Estimate) Exp() Estimate {
	ratio := math.Exp(e.Value)
	return Estimate{ratio, ratio * e.StdErr, e.Statistic, e.P, math.Exp(e.Lower), math.Exp(e.Upper)}
}

// newFit places the coefficients of a span's columns among all the terms.
func newFit(terms []Term, s *span, coefficients []float64, rows int) *Fit {
	f := &Fit{
		Terms: terms, Coefficients: make([]float64, len(terms)), Omitted: make([]bool, len(terms)),
		Rows: rows, DF: math.Inf(1), LogLikelihood: math.NaN(), Parameters: s.rank(),
		basis: mat.NewDense(len(terms), s.rank(), nil),
	}
	for j := range f.Omitted {
		f.Omitted[j] = true
	}
	inverse := s.inverse()
	for i, j := range s.kept {
		f.Coefficients[j], f.Omitted[j] = coefficients[i], false
		f.basis.SetRow(j, inverse.RawRowView(i))
	}
	return f
}

// Coefficient gives the estimate for one term.
func (f *Fit) Coefficient(term int) Estimate { return f.Combine(f.Zero(term)) }

// Combination is Σ Weights[j]·coefficient[j] + Constant, with one weight for each term.
type Combination struct {
	Weights  []float64
	Constant float64
}

// Zero gives the combination that is one term's coefficient, as for testing that it is zero.
func (f *Fit) Zero(term int) Combination {
	weights := make([]float64, len(f.Terms))
	weights[term] = 1
	return Combination{Weights: weights}
}

// Combine estimates a linear combination c′b, whose variance is c′Vc.
func (f *Fit) Combine(c Combination) Estimate {
	return newEstimate(f.value(c), f.stdErr(c.Weights), f.DF)
}

func (f *Fit) value(c Combination) float64 {
	return c.Constant + floats.Dot(c.Weights, f.Coefficients)
}

func (f *Fit) stdErr(weights []float64) float64 {
	direction := f.direction(weights)
	return math.Sqrt(max(mat.Inner(direction, f.inner, direction), 0))
}

// direction restates weights on the terms as weights on the columns of the basis.
func (f *Fit) direction(weights []float64) *mat.VecDense {
	// Most weights are zero, which a product of matrices skips and MulVec does not.
	var row mat.Dense
	row.Mul(mat.NewDense(1, len(weights), weights), f.basis)
	return mat.NewVecDense(f.inner.SymmetricDim(), row.RawRowView(0))
}

// InformationCriteria gives −2 ln L + 2k (Akaike 1974) and −2 ln L + k ln N (Schwarz 1978).
func (f *Fit) InformationCriteria() (aic, bic float64) {
	k := float64(f.Parameters)
	return -2*f.LogLikelihood + 2*k, -2*f.LogLikelihood + k*math.Log(float64(f.Rows))
}

// slopes lists the terms that were estimated, but for the constant.
func (f *Fit) slopes() []int {
	var slopes []int
	for j, term := range f.Terms {
		if len(term.Parts) > 0 && !f.Omitted[j] {
			slopes = append(slopes, j)
		}
	}
	return slopes
}

func scaledIdentity(n int, scale float64) *mat.SymDense {
	identity := mat.NewSymDense(n, nil)
	for i := range n {
		identity.SetSym(i, i, scale)
	}
	return identity
}
