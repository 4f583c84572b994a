package stats

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/mathext"
)

// These tests and benchmarks set each routine of our own beside the nearest that gonum has.

// The sums are exact but for rounding, and so check gonum's digamma.
func TestGammaFunctionsAgreeWithTheirSums(t *testing.T) {
	for _, m := range []float64{1e-3, 0.3, 1, 6.99, 7, 7.01, 19.5, 150, 1000} {
		near(t, "trigamma", trigamma(m), mathext.Zeta(2, m), 1e-14)
		var want risingSum
		for y := range 3000 {
			step := float64(y) / m
			want = risingSum{want.value + math.Log1p(step), want.first + step/(1+step), want.second + step/squared(1+step)}
		}
		got, at := risingSumByGamma(m)(3000), fmt.Sprint(" at ", m)
		near(t, "value"+at, got.value, want.value, 1e-12)
		near(t, "first derivative"+at, got.first, want.first, 1e-12)
		near(t, "second derivative"+at, got.second, want.second, 1e-10)
	}
}

func TestPivotedQROmitsAnotherTermThanTheLast(t *testing.T) {
	columns := [][]float64{{1, 1, 1, 1}, {1, 2, 3, 4}, {11, 21, 31, 41}}
	if kept := newSpan(columns, []float64{1e-12, 1e-12, 1e-12}, interval(0, 3)).kept; !slices.Equal(kept, []int{0, 1}) {
		t.Errorf("kept columns %v", kept)
	}
	pivots, work := []int{-1, -1, -1}, make([]float64, 100)
	lapack64.Geqp3(mat.DenseCopyOf(mat.NewDense(3, 4, slices.Concat(columns...)).T()).RawMatrix(), pivots, make([]float64, 3), work, len(work))
	if pivots[2] == 2 {
		t.Errorf("Geqp3 also omits the last: %v", pivots)
	}
}

func TestCompensatedSumKeepsWhatDotLoses(t *testing.T) {
	x, y := []float64{1 + 0x1p-30, 1e-20, -1}, []float64{1 - 0x1p-30, 1, 1}
	var sum compensatedSum
	for i := range x {
		sum.addProduct(x[i], y[i])
	}
	near(t, "compensated sum", sum.high+sum.low, 1e-20-0x1p-60, 1e-15)
	t.Logf("the sum is %g, and floats.Dot gives %g", sum.high+sum.low, floats.Dot(x, y))
}

func BenchmarkTrigamma(b *testing.B) {
	for name, function := range map[string]func(float64) float64{
		"ours": trigamma, "gonum": func(x float64) float64 { return mathext.Zeta(2, x) },
	} {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				function(0.7 + float64(i%30))
			}
		})
	}
}

// BenchmarkBlock times the work that a pass does on each block. A block's columns are picked from
// here and there, so gonum's times include gathering them into one matrix, with a row for each.
func BenchmarkBlock(b *testing.B) {
	for _, k := range []int{11, 100} {
		d, _ := simulate(blockRows, k)
		source, columns := d.columns[:k], newColumns(k, blockRows)
		refill := func() {
			for j := range columns {
				copy(columns[j], source[j])
			}
		}
		packed := mat.NewDense(k, blockRows, nil)
		pack := func(columns [][]float64) *mat.Dense {
			for j, column := range columns {
				packed.SetRow(j, column)
			}
			return packed
		}
		s, r, products := newSpan(source, make([]float64, k), interval(0, k)), newTriangle(k), mat.NewSymDense(k, nil)
		weights, out := source[0][:k], make([]float64, blockRows)
		stacked, tau, work := mat.NewDense(k, k+blockRows, nil), make([]float64, k), make([]float64, 64*k)
		stack := func() *mat.Dense {
			for j, column := range columns {
				copy(stacked.RawRowView(j), r.columns[j])
				copy(stacked.RawRowView(j)[k:], column)
			}
			return stacked
		}
		for _, c := range []struct {
			name string
			run  func()
		}{
			{"absorb/ours", func() { refill(); r.absorb(columns) }},
			{"absorb/gonum-qr", func() { refill(); lapack64.Geqrf(mat.DenseCopyOf(stack().T()).RawMatrix(), tau, work, len(work)) }},
			// LQ of the transpose is the same factorization.
			{"absorb/gonum-lq", func() { refill(); lapack64.Gelqf(stack().RawMatrix(), tau, work, len(work)) }},
			{"orthonormalize/ours", func() { refill(); s.orthonormalize(columns) }},
			{"orthonormalize/gonum", func() {
				refill()
				blas64.Trsm(blas.Left, blas.NoTrans, 1, s.lower, pack(columns).RawMatrix())
				for j, column := range columns {
					copy(column, packed.RawRowView(j))
				}
			}},
			{"combine/ours", func() { combine(out, source, weights) }},
			{"combine/gonum", func() { mat.NewVecDense(blockRows, out).MulVec(pack(source).T(), mat.NewVecDense(k, weights)) }},
			{"products/ours", func() {
				for j, column := range source {
					addProducts(products, j, column, source)
				}
			}},
			{"products/gonum", func() { products.SymRankK(products, 1, pack(source)) }},
		} {
			b.Run(fmt.Sprint(k, "/", c.name), func(b *testing.B) {
				for b.Loop() {
					c.run()
				}
			})
		}
	}
}
