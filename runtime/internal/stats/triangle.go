package stats

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// triangle is R in the QR factorization of all the rows added so far. Its columns have the
// lengths and angles of the data's columns, so any regression among those can be run on these.
type triangle struct {
	// columns[j] is as long as there are columns, and zero below position j.
	columns [][]float64
	rows    int
	weight  float64
}

func newTriangle(width int) *triangle { return &triangle{columns: newColumns(width, width)} }

// negligible is a sum of squares so near underflow that its root has lost digits.
const negligible = 1e-290

// absorb reduces R stacked on the block to a new R, by one Householder reflection for each
// column (Golub and Van Loan, Matrix Computations, 5.2 and 6.5). It overwrites the block.
// For 11 columns it takes 12 µs, where gonum's Geqrf takes 40 and its Gelqf 15 (BenchmarkBlock).
func (t *triangle) absorb(block [][]float64) {
	for j, x := range block {
		squares := floats.Dot(x, x)
		if squares < negligible {
			continue
		}
		old := t.columns[j][j]
		diagonal := -math.Copysign(math.Sqrt(old*old+squares), old)
		head := old - diagonal
		tau := -head / diagonal
		t.columns[j][j] = diagonal
		for l := j + 1; l < len(block); l++ {
			w := tau * (t.columns[l][j] + floats.Dot(x, block[l])/head)
			t.columns[l][j] -= w
			floats.AddScaled(block[l], -w/head, x)
		}
	}
}

func (t *triangle) add(b *block) {
	t.absorb(b.columns)
	t.rows += b.rows
	t.weight += b.weight
}

func (t *triangle) merge(other *triangle) {
	t.absorb(other.columns)
	t.rows += other.rows
	t.weight += other.weight
}

// check names the first term that is not finite. It spoils those after it, but none before.
func (t *triangle) check(terms []Term) error {
	for j, column := range t.columns {
		if !finite(floats.Dot(column, column)) {
			return notFinite(terms[j])
		}
	}
	return nil
}

// factorize makes the one pass that least squares needs.
func factorize(ctx context.Context, f frame) (*triangle, error) {
	if f.reduces() {
		return factorizeReduced(ctx, f, request{})
	}
	parts, err := fold(ctx, f, allLanes, func() *triangle { return newTriangle(len(f.terms)) }, (*triangle).add)
	if err != nil {
		return nil, err
	}
	for _, part := range parts[1:] {
		parts[0].merge(part)
	}
	return parts[0], parts[0].check(f.terms)
}

// noise gives, for each column, the length of the error that rounding may have left in it.
func (t *triangle) noise(terms []Term) []float64 {
	noise := make([]float64, len(terms))
	for j, term := range terms {
		noise[j] = term.precision() * length(t.columns[j])
	}
	return noise
}

// precision is the relative error below which a term cannot be told from a combination of others.
// For doubles it leaves room for the rounding that billions of rows gather.
func (t Term) precision() float64 {
	if t.Single {
		return 0x1p-24
	}
	return 1e-12
}

func length(v []float64) float64 { return floats.Norm(v, 2) }

func squared(x float64) float64 { return x * x }

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
