package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Fit is a fitted model. It never changes once it is returned.
type Fit struct {
	// Terms are each equation's constant, unless it has none, and its predictors. Ancillary parameters come last.
	Terms     []Term
	Equations []Equation
	// Coefficients has one value for each term, which is 0 where Omitted is true.
	Coefficients []float64
	Omitted      []bool
	// Offset, when set, is part of the first equation.
	Offset *Offset
	// Predictions has one for each level of a categorical outcome, and otherwise one.
	Predictions []Prediction
	// Alternatives are what else can be predicted of a row.
	Alternatives []Prediction
	// Predictor, when set, makes the predictions, from terms that are not this fit's to show.
	Predictor *Fit
	// Errorless, when set, says why no estimate has a standard error.
	Errorless string
	// Bayesian says that the estimates are means of a posterior distribution, and have no tests. Posterior is set if that was drawn from.
	Bayesian  bool
	Posterior *Posterior
	// Rows is N, which under frequency weights is their total.
	Rows int
	// ClusterCounts has the clusters of each variable. Clusters is the least of them, or 0 unless the variances are clustered.
	ClusterCounts []int
	Clusters      int
	// Repaired says that two-way clusters gave a covariance matrix with negative eigenvalues, which were set to 0.
	Repaired bool
	// Level is that of the intervals, in percent.
	Level float64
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
	Replicates *Replicates
	Survey     *SurveySummary
	// Details is what only one estimator has.
	Details any

	// The covariance of the coefficients is basis·inner·basis′. Multiplied out, it would lose
	// twice the digits to an ill-conditioned design.
	basis *mat.Dense
	inner *mat.SymDense
	// freedoms has one for each omitted term, by its position, where the estimator knows it.
	freedoms map[int]freedom
}

// Equation is the Terms from one position up to another, whose linear prediction is one argument of a model's predictions.
type Equation struct {
	Name     string
	From, To int
	// auxiliary keeps its slopes out of the overall test.
	auxiliary bool
}

// newFit places the coefficients of a span's columns among all the terms.
func newFit(terms []Term, s *span, coefficients []float64, rows int) *Fit {
	f := &Fit{
		Terms: terms, Coefficients: make([]float64, len(terms)), Omitted: make([]bool, len(terms)),
		Equations: []Equation{{To: len(terms)}}, Predictions: []Prediction{{Formula: indexOf(0)}},
		Rows: rows, Level: UsualLevel, DF: math.Inf(1), LogLikelihood: math.NaN(), Parameters: s.rank(),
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
	f.noteFreedoms(s, 0, len(terms), 0)
	return f
}

// ancillaryTerm gives way to a predictor of the same name, and is then written as in Stata, with a slash.
func (f *Fit) ancillaryTerm(name string, scale Scale) Term {
	if slices.ContainsFunc(f.Terms, func(t Term) bool { return t.Name == name }) {
		name = "/" + name
	}
	return Term{Name: name, Ancillary: true, Scale: scale}
}

// addBoundary adds a positive parameter whose estimate is 0, where it has no standard error.
func (f *Fit) addBoundary(name string) {
	f.addTerm(f.ancillaryTerm(name, Positive), 0)
	f.Parameters++
}

// AtLevel gives the fit with intervals at that level, in percent.
func (f *Fit) AtLevel(level float64) *Fit {
	other := *f
	other.Level = level
	return &other
}

// Coefficient gives the estimate for one term.
func (f *Fit) Coefficient(term int) Estimate {
	t, e, nan := f.Terms[term], f.Combine(f.Zero(term)), math.NaN()
	if t.Scale == Positive && e.Value == 0 {
		return Estimate{0, nan, nan, nan, nan, nan}
	}
	if f.Posterior != nil {
		return e
	}
	if t.Ancillary && !t.Tested {
		e.Statistic, e.P = nan, nan
	}
	return e.on(t.Scale)
}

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
	if f.Posterior != nil {
		return f.Posterior.summarize(f.Level, func(draw []float64) float64 { return c.Constant + floats.Dot(c.Weights, draw) })
	}
	return f.estimate(f.value(c), c.Weights)
}

// estimate is the delta method, for a function of the coefficients with that value and gradient.
func (f *Fit) estimate(value float64, gradient []float64) Estimate {
	return f.estimateOn(f.DF, value, gradient)
}

func (f *Fit) estimateOn(df, value float64, gradient []float64) Estimate {
	e := newEstimateAt(f.Level, value, f.stdErr(gradient), df)
	if f.Bayesian {
		e.Statistic, e.P = math.NaN(), math.NaN()
	}
	return e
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

// slopes lists the terms that were estimated, but for constants, auxiliary equations and ancillary parameters.
func (f *Fit) slopes() []int {
	var slopes []int
	for j, term := range f.Terms {
		auxiliary := slices.ContainsFunc(f.Equations, func(e Equation) bool { return e.auxiliary && e.From <= j && j < e.To })
		if len(term.Parts) > 0 && !f.Omitted[j] && !auxiliary {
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
