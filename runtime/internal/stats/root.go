package stats

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// CovarianceRoot gives the rows of a lower triangle L for which LL′ is the covariance of some coefficients.
// The standard error of x′b is then ‖x′L‖, which unlike √(x′Vx) loses no more digits than x′b itself does.
func (f *Fit) CovarianceRoot(terms []int) [][]float64 {
	// The inner matrix may be singular, and its ancillary parameters have scales of their own.
	scales, correlations := standardize(f.inner)
	width := len(scales)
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

// standardize splits a covariance matrix into standard deviations and correlations, which are 0 where there is no variance.
func standardize(covariance *mat.SymDense) (stdDevs []float64, correlations *mat.SymDense) {
	size := covariance.SymmetricDim()
	stdDevs, correlations = make([]float64, size), mat.NewSymDense(size, nil)
	for i := range stdDevs {
		stdDevs[i] = math.Sqrt(max(covariance.At(i, i), 0))
		for j := range i + 1 {
			if stdDevs[i] > 0 && stdDevs[j] > 0 {
				correlations.SetSym(i, j, covariance.At(i, j)/stdDevs[i]/stdDevs[j])
			}
		}
	}
	return stdDevs, correlations
}
