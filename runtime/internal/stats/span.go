package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// span is the QR factorization of those of some short columns that are not collinear.
type span struct {
	// kept lists the columns that are in it.
	kept []int
	// r[j] is column j of R, down to the diagonal.
	r [][]float64
	// reflectors[j] is the unit vector of the jth Householder reflection, from position j on.
	reflectors [][]float64
}

// newSpan takes the candidates in order, and leaves out each that the earlier ones explain to
// within rounding error. That error counts the earlier columns' too, each by its coefficient:
// so a small difference of two large columns is omitted, and a high power of x is not.
func newSpan(columns [][]float64, noise []float64, candidates []int) *span {
	s := &span{}
	for _, candidate := range candidates {
		inside, outside := s.split(columns[candidate])
		bound := noise[candidate]
		for i, coefficient := range s.solve(inside) {
			bound += math.Abs(coefficient) * noise[s.kept[i]]
		}
		distance := length(outside)
		if distance <= bound {
			continue
		}
		diagonal := -math.Copysign(distance, outside[0])
		outside[0] -= diagonal
		floats.Scale(1/length(outside), outside)
		s.kept = append(s.kept, candidate)
		s.r = append(s.r, append(inside, diagonal))
		s.reflectors = append(s.reflectors, outside)
	}
	return s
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

// solve gives R⁻¹v: the coefficients of the kept columns for a point in the span's coordinates.
func (s *span) solve(v []float64) []float64 {
	x := slices.Clone(v)
	for j := len(x) - 1; j >= 0; j-- {
		x[j] /= s.r[j][j]
		floats.AddScaled(x[:j], -x[j], s.r[j][:j])
	}
	return x
}

// solveTransposed gives R′⁻¹v.
func (s *span) solveTransposed(v []float64) []float64 {
	x := slices.Clone(v)
	for j := range x {
		x[j] = (x[j] - floats.Dot(s.r[j][:j], x[:j])) / s.r[j][j]
	}
	return x
}

// inverse gives R⁻¹, whose product with its transpose is (X′X)⁻¹.
func (s *span) inverse() *mat.Dense {
	inverse := mat.NewDense(s.rank(), s.rank(), nil)
	for j := range s.kept {
		unit := make([]float64, j+1)
		unit[j] = 1
		for i, value := range s.solve(unit) {
			inverse.Set(i, j, value)
		}
	}
	return inverse
}

// orthonormalize turns a block of the kept columns X into XR⁻¹, in place. Over the whole sample
// those columns are orthonormal, so their cross products lose no digits however X is conditioned.
func (s *span) orthonormalize(x [][]float64) {
	for j, column := range x {
		for i, earlier := range x[:j] {
			floats.AddScaled(column, -s.r[j][i], earlier)
		}
		floats.Scale(1/s.r[j][j], column)
	}
}

// inflation gives ‖x‖²·(X′X)⁻¹ⱼⱼ for each kept column, with ‖x‖ taken after the first
// `centre` columns are projected out. With the constant as that column, it is the VIF.
func (s *span) inflation(centre int) []float64 {
	inverse := s.inverse()
	factors := make([]float64, s.rank())
	for j := centre; j < s.rank(); j++ {
		factors[j] = squared(length(s.r[j][centre:]) * length(inverse.RawRowView(j)))
	}
	return factors
}
