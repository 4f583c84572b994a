package stats

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// CovarianceRoot gives the rows of a lower triangle L for which LL′ is the covariance of some coefficients.
// The standard error of x′b is then ‖x′L‖, which unlike √(x′Vx) loses no more digits than x′b itself does.
func (f *Fit) CovarianceRoot(terms []int) [][]float64 {
	// The inner matrix may be singular, and its ancillary parameters have scales of their own.
	width := f.inner.SymmetricDim()
	scales, correlations := make([]float64, width), mat.NewSymDense(width, nil)
	for i := range scales {
		scales[i] = math.Sqrt(max(f.inner.At(i, i), 0))
		for j := range i + 1 {
			if scales[i] > 0 && scales[j] > 0 {
				correlations.SetSym(i, j, f.inner.At(i, j)/scales[i]/scales[j])
			}
		}
	}
	// The spare rows give QR as many as there are terms.
	root, basis := mat.NewDense(max(width, len(terms)), width, nil), mat.NewDense(len(terms), width, nil)
	values, vectors := eigen(correlations)
	for c, vector := range vectors {
		for i, entry := range vector {
			root.Set(c, i, math.Sqrt(max(values[c], 0))*entry*scales[i])
		}
	}
	for i, term := range terms {
		basis.SetRow(i, f.basis.RawRowView(term))
	}
	var product, upper mat.Dense
	var factors mat.QR
	product.Mul(root, basis.T())
	factors.Factorize(&product)
	factors.RTo(&upper)
	rows := make([][]float64, len(terms))
	for i := range rows {
		rows[i] = mat.Col(nil, i, &upper)[:len(terms)]
	}
	return rows
}
