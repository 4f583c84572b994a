package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Comparison is Hausman's test, with the coefficients that it compares.
type Comparison struct {
	Terms []Difference
	Test  Test
	// Rescaled says that both variances were put on the efficient fit's estimate of σ².
	Rescaled bool
}

// Difference is one term of a Comparison. StdErr is that of Consistent − Efficient.
type Difference struct {
	Name                          string
	Consistent, Efficient, StdErr float64
}

// Hausman tests two least-squares fits with conventional variances for a systematic difference:
// H = (b − B)′(V_b − V_B)⁻(b − B) over the slopes that both estimate, on as many degrees of freedom
// as V_b − V_B has rank (Hausman 1978). With each fit's own σ² that matrix need not be positive
// definite; if it is not, both take the efficient fit's, as under Stata's sigmamore option.
func Hausman(consistent, efficient *Fit) (Comparison, error) {
	var c Comparison
	var first, second []int
	for _, i := range consistent.slopes() {
		name := consistent.Terms[i].Name
		j := slices.IndexFunc(efficient.Terms, func(t Term) bool { return t.Name == name })
		if j >= 0 && !efficient.Omitted[j] {
			first, second = append(first, i), append(second, j)
			c.Terms = append(c.Terms, Difference{Name: name, Consistent: consistent.Coefficients[i], Efficient: efficient.Coefficients[j]})
		}
	}
	if len(first) == 0 {
		return c, problem(NotTestable, "the two fits have no estimated term in common")
	}
	// In units of the consistent standard errors, one tolerance suits all terms.
	scales, gaps := make([]float64, len(first)), make([]float64, len(first))
	for i, term := range c.Terms {
		scales[i] = consistent.Coefficient(first[i]).StdErr
		gaps[i] = (term.Consistent - term.Efficient) / scales[i]
	}
	const tolerance = 1e-9
	var difference mat.SymDense
	compare := func(factor float64) ([]float64, [][]float64) {
		difference.AddSym(consistent.covariance(first, scales, factor), efficient.covariance(second, scales, -1))
		return eigen(&difference)
	}
	values, vectors := compare(1)
	if len(values) > 0 && values[0] <= tolerance {
		c.Rescaled = true
		values, vectors = compare(squared(efficient.Squares.RootMSE / consistent.Squares.RootMSE))
	}
	if len(values) == 0 || values[0] < -tolerance || values[len(values)-1] <= tolerance {
		return c, problem(NotTestable, "the Hausman test does not apply: the efficient fit is not the more precise of the two")
	}
	chi2, rank := 0.0, 0
	for i, value := range values {
		c.Terms[i].StdErr = scales[i] * math.Sqrt(max(difference.At(i, i), 0))
		if value > tolerance {
			chi2 += squared(floats.Dot(vectors[i], gaps)) / value
			rank++
		}
	}
	c.Test = newTest(chi2, rank, math.Inf(1))
	return c, nil
}

// covariance gives factor times that of some coefficients, each divided by its scale.
func (f *Fit) covariance(terms []int, scales []float64, factor float64) *mat.SymDense {
	rows := mat.NewDense(len(terms), f.inner.SymmetricDim(), nil)
	for i, term := range terms {
		floats.ScaleTo(rows.RawRowView(i), 1/scales[i], f.basis.RawRowView(term))
	}
	covariance := sandwich(rows, f.inner)
	covariance.ScaleSym(factor, covariance)
	return covariance
}
