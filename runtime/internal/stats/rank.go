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
		rank, err = e.denseRank(ctx, ways[0], ways[1:], others)
		return rank, true, err
	}
	for i, way := range ways {
		redundant := 0
		for _, x := range e.crossTables {
			if x.first == way && slices.Contains(ways[:i], x.second) || x.second == way && slices.Contains(ways[:i], x.first) {
				redundant = max(redundant, e.components(x))
			}
		}
		rank += e.sums[way].groups() - redundant
	}
	return rank, len(ways) <= 2, nil
}

// components counts the connected sets of levels of two ways, by union and find.
func (e *effectEquations) components(x *crossTable) int {
	offset := len(e.sums[x.first].weights)
	parents := interval(0, offset+len(e.sums[x.second].weights))
	root := func(i int) int {
		for parents[i] != i {
			parents[i] = parents[parents[i]]
			i = parents[i]
		}
		return i
	}
	count := e.sums[x.first].groups() + e.sums[x.second].groups()
	for _, cell := range x.cells {
		if a, b := root(int(cell.first)), root(offset+int(cell.second)); a != b {
			parents[a] = b
			count--
		}
	}
	return count
}

// denseRank eliminates the largest way from D′WD, whose block is diagonal, and finds the rank
// of the Schur complement by a pivoted Cholesky factorization.
func (e *effectEquations) denseRank(ctx context.Context, largest int, others []int, size int) (int, error) {
	offsets := map[int]int{}
	var weights []float64
	for _, way := range others {
		offsets[way] = len(weights)
		weights = append(weights, e.sums[way].weights...)
	}
	// Entries are scaled to a unit diagonal, so that one tolerance suits levels of any size.
	type link struct {
		to    int
		value float64
	}
	links := make([][]link, len(e.sums[largest].weights))
	complement := mat.NewSymDense(size, nil)
	for i, weight := range weights {
		if weight > 0 {
			complement.SetSym(i, i, 1)
		}
	}
	for _, x := range e.crossTables {
		first, hasFirst := offsets[x.first]
		second, hasSecond := offsets[x.second]
		for _, cell := range x.cells {
			i, j := int(cell.first), int(cell.second)
			value := cell.weight / math.Sqrt(e.sums[x.first].weights[i]*e.sums[x.second].weights[j])
			switch {
			case hasFirst && hasSecond:
				complement.SetSym(first+i, second+j, value)
			case hasSecond && x.first == largest:
				links[i] = append(links[i], link{second + j, value})
			case hasFirst && x.second == largest:
				links[j] = append(links[j], link{first + i, value})
			}
		}
	}
	for _, level := range links {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		for n, a := range level {
			for _, b := range level[n:] {
				complement.SetSym(a.to, b.to, complement.At(a.to, b.to)-a.value*b.value)
			}
		}
	}
	return e.sums[largest].groups() + pivotedRank(complement.RawSymmetric()), nil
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
