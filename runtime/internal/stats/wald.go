package stats

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Test is an F test or, when DF2 is infinite, a chi-squared test.
type Test struct {
	Statistic float64
	DF1       int
	DF2       float64
	P         float64
}

// IsF reports whether the statistic is F rather than chi-squared.
func (t Test) IsF() bool { return !math.IsInf(t.DF2, 1) }

// newTest takes the statistic in its chi-squared form.
func newTest(chi2 float64, df1 int, df2 float64) Test {
	if df1 == 0 || !finite(chi2) {
		return Test{math.NaN(), df1, df2, math.NaN()}
	}
	if math.IsInf(df2, 1) {
		return Test{chi2, df1, df2, chi2Tail(chi2, float64(df1))}
	}
	f := chi2 / float64(df1)
	return Test{f, df1, df2, fTail(f, float64(df1), df2)}
}

// Wald tests that every combination is zero: W = (Rb − r)′(RVR′)⁻¹(Rb − r) on q degrees of
// freedom, or F = W/q where the model has finite degrees of freedom (Wald 1943).
// A constraint that follows from the others does not count.
func (f *Fit) Wald(constraints []Combination) (Test, error) {
	if f.Errorless != "" {
		return Test{}, problem(NotTestable, "there is nothing to test with: %s", f.Errorless)
	} else if f.Bayesian {
		return Test{}, problem(NotTestable, "a posterior distribution has no p-values; lincom and nlcom give credible intervals")
	}
	independent, err := f.independent(constraints)
	if err != nil {
		return Test{}, err
	}
	test := f.wald(independent)
	switch {
	case !math.IsNaN(test.Statistic):
		return test, nil
	case f.Survey != nil && test.DF2 < 1:
		return test, problem(NotTestable, "%d constraints are too many to test at once, since the design's degrees of freedom are %g", test.DF1, f.DF)
	case f.Clusters > 0 && test.DF1 >= f.Clusters:
		return test, problem(NotTestable, "%d clusters are too few to test %d constraints at once", f.Clusters, test.DF1)
	}
	return test, problem(NotTestable, "the constraints cannot be tested, because their covariance matrix is singular")
}

func (f *Fit) independent(constraints []Combination) ([]Combination, error) {
	columns, noise := make([][]float64, len(constraints)), make([]float64, len(constraints))
	for i, c := range constraints {
		columns[i] = make([]float64, len(c.Weights))
		for j, weight := range c.Weights {
			if !f.Omitted[j] {
				columns[i][j] = weight
			}
		}
		noise[i] = 1e-14 * length(columns[i])
	}
	s := newSpan(columns, noise, interval(0, len(columns)))
	if s.rank() == 0 {
		return nil, problem(NotTestable, "the test constrains no estimated coefficient")
	}
	constants := make([]float64, s.rank())
	for j, kept := range s.kept {
		constants[j] = constraints[kept].Constant
	}
	for i, c := range constraints {
		inside, _ := s.split(columns[i])
		implied, size := floats.Dot(s.solve(inside), constants), math.Abs(c.Constant)+floats.Norm(constants, 1)
		if math.Abs(implied-c.Constant) > 1e-9*size {
			return nil, problem(NotTestable, "the constraints contradict one another")
		}
	}
	return pick(constraints, s.kept), nil
}

// wald tests constraints that are independent. Under a survey design with d degrees of freedom,
// F = W/q·(d − q + 1)/d on q and d − q + 1 (Korn and Graubard 1990).
func (f *Fit) wald(constraints []Combination) Test {
	q := len(constraints)
	if f.Survey == nil || q == 0 {
		return newTest(f.waldStatistic(constraints), q, f.DF)
	}
	left := f.DF - float64(q) + 1
	if left < 1 {
		return newTest(math.NaN(), q, left)
	}
	return newTest(f.waldStatistic(constraints)*left/f.DF, q, left)
}

// waldStatistic gives W, or NaN. It first restates the constraints as an orthonormal set
// in the basis, so that only the data, and not the scales of the terms, can make RVR′ singular.
func (f *Fit) waldStatistic(constraints []Combination) float64 {
	q := len(constraints)
	if q == 0 || f.Clusters > 0 && q >= f.Clusters {
		return math.NaN()
	}
	directions, gaps := make([][]float64, q), make([]float64, q)
	for i, c := range constraints {
		directions[i], gaps[i] = f.direction(c.Weights).RawVector().Data, f.value(c)
	}
	s := newSpan(directions, make([]float64, q), interval(0, q))
	if s.rank() < q {
		return math.NaN()
	}
	s.orthonormalize(directions)
	rows := mat.NewDense(q, len(directions[0]), nil)
	for i, direction := range directions {
		rows.SetRow(i, direction)
	}
	values, vectors := eigen(sandwich(rows, f.inner))
	if len(values) == 0 || values[0] <= 1e-13*values[q-1] {
		return math.NaN()
	}
	gaps = s.solveTransposed(gaps)
	chi2 := 0.0
	for i, value := range values {
		chi2 += squared(floats.Dot(vectors[i], gaps)) / value
	}
	return chi2
}

// allZero tests that the coefficients of those estimated terms are all zero.
func (f *Fit) allZero(terms []int) Test {
	constraints := make([]Combination, len(terms))
	for i, term := range terms {
		constraints[i] = f.Zero(term)
	}
	return f.wald(constraints)
}

// sandwich gives bread·meat·bread′.
func sandwich(bread, meat mat.Matrix) *mat.SymDense {
	var half, whole mat.Dense
	half.Mul(bread, meat)
	whole.Mul(&half, bread.T())
	n, _ := whole.Dims()
	return mat.NewSymDense(n, whole.RawMatrix().Data)
}

// eigen gives the eigenvalues in ascending order with their vectors, or none if it cannot.
func eigen(m *mat.SymDense) (values []float64, vectors [][]float64) {
	var decomposition mat.EigenSym
	if !finite(mat.Sum(m)) || !decomposition.Factorize(m, true) {
		return nil, nil
	}
	var columns mat.Dense
	decomposition.VectorsTo(&columns)
	values = decomposition.Values(nil)
	for j := range values {
		vectors = append(vectors, mat.Col(nil, j, &columns))
	}
	return values, vectors
}
