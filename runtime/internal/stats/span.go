package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// span is the QR factorization of those of some short columns that are not collinear.
type span struct {
	// kept lists the columns that are in it.
	kept []int
	// dependent says of each of the others what it is made of.
	dependent map[int]dependence
	// lower is R′, so that each column of R lies together in memory.
	lower blas64.Triangular
	// reflectors[j] is the unit vector of the jth Householder reflection, from position j on.
	reflectors [][]float64
	// inverted is R⁻¹, once it has been asked for.
	inverted *mat.Dense
}

// newSpan takes the candidates in order, and leaves out each that the earlier ones explain to
// within rounding error. That error counts the earlier columns' too, each by its coefficient:
// so a small difference of two large columns is omitted, and a high power of x is not.
//
// gonum's QR omits nothing, and its pivoted Geqp3 chooses by size, so it would omit another term
// than the last (TestPivotedQROmitsAnotherTermThanTheLast).
func newSpan(columns [][]float64, noise []float64, candidates []int) *span {
	most := len(candidates)
	s := &span{dependent: map[int]dependence{}, lower: blas64.Triangular{Uplo: blas.Lower, Diag: blas.NonUnit, Stride: most, Data: make([]float64, most*most)}}
	for _, candidate := range candidates {
		inside, outside := s.split(columns[candidate])
		bound, weights := noise[candidate], s.solve(inside)
		for i, coefficient := range weights {
			bound += math.Abs(coefficient) * noise[s.kept[i]]
		}
		distance := length(outside)
		if distance <= bound {
			s.dependent[candidate] = dependence{weights, bound}
			continue
		}
		diagonal := -math.Copysign(distance, outside[0])
		outside[0] -= diagonal
		floats.Scale(1/length(outside), outside)
		s.kept = append(s.kept, candidate)
		s.lower.N++
		copy(s.column(len(inside)), append(inside, diagonal))
		s.reflectors = append(s.reflectors, outside)
	}
	return s
}

// first gives the span of the first kept column alone.
func (s *span) first() *span {
	lower := s.lower
	lower.N = 1
	return &span{kept: s.kept[:1], lower: lower, reflectors: s.reflectors[:1]}
}

func (s *span) rank() int { return len(s.kept) }

// split gives Q′v in two parts: the coordinates of v's projection on the span, and of its residual.
func (s *span) split(v []float64) (inside, outside []float64) {
	v = slices.Clone(v)
	for j, u := range s.reflectors {
		floats.AddScaled(v[j:], -2*floats.Dot(u, v[j:]), u)
	}
	return slices.Clip(v[:s.rank()]), v[s.rank():]
}

// column gives column j of R, down to the diagonal.
func (s *span) column(j int) []float64 { return s.lower.Data[j*s.lower.Stride:][:j+1] }

// diagonal gives Rⱼⱼ.
func (s *span) diagonal(j int) float64 { return s.column(j)[j] }

// solve gives R⁻¹v: the coefficients of the kept columns for a point in the span's coordinates.
func (s *span) solve(v []float64) []float64 { return s.solveRows(blas.NoTrans, 1, slices.Clone(v)) }

// coordinates gives R·b, which solve undoes.
func (s *span) coordinates(coefficients []float64) []float64 {
	v := make([]float64, s.rank())
	for j, coefficient := range coefficients {
		floats.AddScaled(v[:j+1], coefficient, s.column(j))
	}
	return v
}

// solveTransposed gives R′⁻¹v.
func (s *span) solveTransposed(v []float64) []float64 {
	return s.solveRows(blas.Trans, 1, slices.Clone(v))
}

// solveRows overwrites each row v of a matrix with v·R′⁻¹ or, transposed, with v·R⁻¹.
func (s *span) solveRows(transpose blas.Transpose, rows int, cells []float64) []float64 {
	if k := s.rank(); k > 0 {
		blas64.Trsm(blas.Right, transpose, 1, s.lower, blas64.General{Rows: rows, Cols: k, Stride: k, Data: cells})
	}
	return cells
}

// inverse gives R⁻¹, whose product with its transpose is (X′X)⁻¹. Callers share it, and must not alter it.
func (s *span) inverse() *mat.Dense {
	if s.inverted == nil {
		k := s.rank()
		transposed := mat.DenseCopyOf(scaledIdentity(k, 1))
		s.solveRows(blas.NoTrans, k, transposed.RawMatrix().Data)
		s.inverted = mat.DenseCopyOf(transposed.T())
	}
	return s.inverted
}

// orthonormalize turns a block of the kept columns X into XR⁻¹, in place. Over the whole sample
// those columns are orthonormal, so their cross products lose no digits however X is conditioned.
// For 11 columns it takes 4.5 µs, and Trsm, which needs them gathered, 5.4 (BenchmarkBlock).
func (s *span) orthonormalize(x [][]float64) {
	for j, column := range x {
		for i, earlier := range x[:j] {
			floats.AddScaled(column, -s.column(j)[i], earlier)
		}
		floats.Scale(1/s.diagonal(j), column)
	}
}

// inflation gives ‖x‖²·(X′X)⁻¹ⱼⱼ for each kept column, with ‖x‖ taken after the first
// `centre` columns are projected out. With the constant as that column, it is the VIF.
func (s *span) inflation(centre int) []float64 {
	inverse := s.inverse()
	factors := make([]float64, s.rank())
	for j := centre; j < s.rank(); j++ {
		factors[j] = squared(length(s.column(j)[centre:]) * length(inverse.RawRowView(j)))
	}
	return factors
}

// spanOfAll leaves out the columns that the earlier ones explain to within a share of their length.
func spanOfAll(columns [][]float64, share float64) *span {
	noise := make([]float64, len(columns))
	for j, column := range columns {
		noise[j] = share * length(column)
	}
	return newSpan(columns, noise, interval(0, len(columns)))
}
