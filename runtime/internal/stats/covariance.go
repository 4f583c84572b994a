package stats

import "gonum.org/v1/gonum/mat"

// Covariances gives the lower triangle of the coefficients' covariance matrix, row by row. It is for showing:
// calculations lose fewer digits with Combine or CovarianceRoot.
func (f *Fit) Covariances() [][]float64 {
	var product mat.Dense
	product.Product(f.basis, f.inner, f.basis.T())
	rows := make([][]float64, len(f.Terms))
	for i := range rows {
		rows[i] = product.RawRowView(i)[:i+1]
	}
	return rows
}
