package stats

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"
)

// denseLevels is the most levels, outside the largest way, for which a dense matrix is factorized.
const denseLevels = 2000

// rank counts the independent columns among a constant and the indicators of those ways.
//
// Two ways lose one effect for each connected set of levels (Abowd, Creecy and Kramarz 2002).
// More can lose others, as age, period and cohort do; where they are too large to factorize,
// each way is only compared with each earlier one, which may give too high a count.
func (e *effectEquations) rank(ctx context.Context, ways []int) (rank int, exact bool, err error) {
	if len(ways) == 0 {
		return 1, true, nil
	}
	ways = slices.Clone(ways)
	slices.SortStableFunc(ways, func(a, b int) int { return e.sums[b].groups() - e.sums[a].groups() })
	others := 0
	for _, way := range ways[1:] {
		others += len(e.sums[way].weights)
	}
	if len(ways) > 2 && others <= denseLevels {
		rank, err = e.reduce(ways).denseRank(ctx)
		return rank, true, err
	}
	for i, way := range ways {
		redundant := 0
		for _, sets := range e.sets {
			if a, b := sets.ways[0], sets.ways[1]; a == way && slices.Contains(ways[:i], b) || b == way && slices.Contains(ways[:i], a) {
				redundant = max(redundant, len(sets.weights))
			}
		}
		rank += e.sums[way].groups() - redundant
	}
	return rank, len(ways) <= 2, nil
}

// denseRank adds to the largest way's levels the rank of the Schur complement, which it finds by a
// pivoted Cholesky factorization.
func (r *reduction) denseRank(ctx context.Context) (int, error) {
	all, err := r.strip(ctx, 0)
	if err != nil {
		return 0, err
	}
	cells, size := all.cells, r.size
	// Entries are scaled by their levels' weights, so that one tolerance suits levels of any size.
	scales := make([]float64, size)
	for _, o := range r.others {
		for level, weight := range o.weights {
			if weight > 0 {
				scales[o.offset+level] = 1 / math.Sqrt(weight)
			}
		}
	}
	for i, diagonal := range r.diagonal() {
		cells[i*size+i] = diagonal
		for j := i; j < size; j++ {
			cells[i*size+j] *= scales[i] * scales[j]
		}
	}
	return positives(r.weights) + pivotedRank(mat.NewSymDense(size, cells).RawSymmetric()), nil
}

func pivotedRank(m blas64.Symmetric) int {
	const tolerance = 1e-9
	for i := range m.N {
		// LAPACK takes its first pivot without comparing it with the tolerance.
		if m.Data[i*m.Stride+i] > tolerance {
			_, rank, _ := lapack64.Pstrf(m, make([]int, m.N), tolerance, make([]float64, 2*m.N))
			return rank
		}
	}
	return 0
}
