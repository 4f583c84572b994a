package stats

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Cross products square the condition number. These are shares of a column's length that the earlier columns leave unexplained.
const (
	// soundShare is the least at which they cost no more than four digits.
	soundShare = 1e-2
	// lostShare is where what is left may be all the rounding of a long sum.
	lostShare = 1e-5
	// spentShare is so little of the column as it first was that no error in it matters.
	spentShare = 1e-10
)

// maxCholeskyPasses is far beyond what a polynomial of the tenth degree takes.
const maxCholeskyPasses = 10

// factorizeReduced finds the triangle as the Cholesky factor of the cross products. A column that the earlier ones nearly explain is
// then replaced by its residual and the pass is repeated, which gives the accuracy of Householder's method (Yamamoto,
// Nakatsukasa, Yanagisawa and Fukaya 2015, CholeskyQR2). Ordinary data take one pass, which also answers the request.
func factorizeReduced(ctx context.Context, f frame, q request) (*triangle, error) {
	x, weight := f.formulas(), f.weight.formula()
	// Column j is totalled less taken[j][i] times each earlier column i.
	taken, z := newColumns(len(x), len(x)), make([]*Formula, len(x))
	var rows, totalWeight float64
	q.sum(&rows, Constant(1))
	q.sum(&totalWeight, weight)
	for range maxCholeskyPasses {
		for j := range z {
			z[j] = x[j].minus(combination(x[:j], taken[j]))
		}
		products := q.products(weight, z)
		if err := q.run(ctx, f.reducer); err != nil {
			return nil, err
		} else if !(rows > 0) {
			return nil, noRows()
		}
		for j, term := range f.terms {
			if !finite(products.At(j, j)) {
				return nil, notFinite(term)
			}
		}
		t := &triangle{columns: choleskyColumns(products), rows: int(rows), weight: totalWeight}
		for j, column := range t.columns {
			for i, earlier := range t.columns[:j] {
				floats.AddScaled(column, taken[j][i], earlier)
			}
		}
		if q = (request{}); !t.takeMore(taken, products, f.terms) {
			return t, nil
		}
	}
	return nil, ErrNeedsRows
}

// choleskyColumns gives the R whose R′R is some cross products. A column that is lost in their rounding has a row of zeros.
func choleskyColumns(products *mat.SymDense) [][]float64 {
	columns := newColumns(products.SymmetricDim(), products.SymmetricDim())
	for j, column := range columns {
		for i, earlier := range columns[:j] {
			if earlier[i] > 0 {
				column[i] = (products.At(i, j) - floats.Dot(earlier[:i], column[:i])) / earlier[i]
			}
		}
		if left := products.At(j, j) - floats.Dot(column[:j], column[:j]); left > squared(lostShare)*products.At(j, j) {
			column[j] = math.Sqrt(left)
		}
	}
	return columns
}

// takeMore regresses each column that is not yet sound on the earlier ones, and reports whether there was any. Columns that
// are lost or collinear explain no others, since their coefficients would be as large as they are meaningless.
func (t *triangle) takeMore(taken [][]float64, products *mat.SymDense, terms []Term) (more bool) {
	noise := t.noise(terms)
	for j, column := range t.columns {
		if size := math.Sqrt(products.At(j, j)); column[j] >= soundShare*size || size <= spentShare*length(column) {
			continue
		}
		earlier := newSpan(t.columns, noise, slices.DeleteFunc(interval(0, j), func(i int) bool { return t.columns[i][i] == 0 }))
		inside, _ := earlier.split(column)
		clear(taken[j])
		for i, coefficient := range earlier.solve(inside) {
			taken[j][earlier.kept[i]] = coefficient
		}
		more = true
	}
	return more
}

// statedColumns stands for the product of some formulas, as a row, and a matrix. Only the formulas are
// totalled, and the matrix is applied here, which keeps a pass short and its indicators sparse.
type statedColumns struct {
	formulas []*Formula
	matrix   *mat.Dense
}

// orthonormal is orthonormalize for formulas, of which it takes the kept ones. It alters only those that are not sound as they are.
func (s *span) orthonormal(columns []*Formula) statedColumns {
	x, z, k := pick(columns, s.kept), pick(columns, s.kept), s.rank()
	// The formulas are the orthonormal columns times this.
	own := mat.NewTriDense(k, mat.Upper, nil)
	for j := range z {
		if column := s.column(j); math.Abs(column[j]) >= soundShare*length(column) {
			for i, value := range column {
				own.SetTri(i, j, value)
			}
			continue
		}
		z[j] = combination(x[:j+1], mat.Col(nil, j, s.inverse()))
		own.SetTri(j, j, 1)
	}
	// The only error is a warning of poor conditioning, which comes from the columns' scales.
	_ = own.InverseTri(own)
	return statedColumns{z, mat.DenseCopyOf(own)}
}

func (c statedColumns) times(by *Formula) statedColumns {
	return statedColumns{timesEach(c.formulas, by), c.matrix}
}
