package stats

import (
	"context"
	"math"
	"slices"
)

// Limits on the factors of I − ρW: the entries of each, and the multiplications that they take.
const (
	maxFactorEntries = 60_000_000
	maxFactorWork    = 3e10
)

// filter factorizes I − ρW as LU, for any ρ. While |ρ| < 1 the diagonal dominates, so no pivoting is needed, and L and U′ have the
// pattern of the Cholesky factor of W + W′. gonum has no sparse factorization, and a dense one of 100,000 places would be 80 GB.
type filter struct {
	// order lists the places as they are eliminated. All else is numbered by that.
	order []int32
	// left has the rows of W below the diagonal, and above its columns above that.
	left, above *sparse
	// parents is the elimination tree. Column j of L has the rows from starts[j] up to starts[j+1].
	parents, rows []int32
	starts        []int
}

func newFilter(ctx context.Context, w *Neighbours) (f *filter, err error) {
	n := w.rows()
	f = &filter{parents: slices.Repeat([]int32{placed}, n), starts: make([]int, n+1)}
	if f.order, err = dissect(ctx, w.symmetric()); err != nil {
		return nil, err
	}
	f.left, f.above = f.lowerPart(w.sparse), f.lowerPart(w.transposed(n))
	walk, entries, work := f.newWalk(), 0, 0.0
	for k := range int32(n) {
		for _, j := range walk.pattern(k) {
			f.starts[j]++
			entries, work = entries+1, work+2*float64(f.starts[j])
		}
		if err := interrupted(ctx, int(k)); err != nil {
			return nil, err
		} else if entries > maxFactorEntries || work > maxFactorWork {
			return nil, problem(TooMuchWork, "the places have too many links, or links that reach too far, for an exact determinant: its factor may have %d million entries and take %g steps",
				maxFactorEntries/1_000_000, maxFactorWork)
		}
	}
	countsToStarts(f.starts)
	f.rows, walk = make([]int32, entries), f.newWalk()
	ends := slices.Clone(f.starts)
	for k := range int32(n) {
		for _, j := range walk.pattern(k) {
			f.rows[ends[j]] = k
			ends[j]++
		}
	}
	return f, nil
}

func (f *filter) lowerPart(m *sparse) *sparse {
	position, part := make([]int32, len(f.order)), newSparse(len(f.order), 0)
	for k, place := range f.order {
		position[place] = int32(k)
	}
	for k, place := range f.order {
		others, weights := m.row(int(place))
		for at, other := range others {
			if int(position[other]) < k {
				part.add(position[other], weights[at])
			}
		}
		part.endRow()
	}
	return part
}

// walk finds the patterns of the rows of L in turn (Liu 1990).
type walk struct {
	*filter
	seen, stack []int32
}

func (f *filter) newWalk() walk {
	return walk{f, slices.Repeat([]int32{placed}, len(f.order)), make([]int32, len(f.order))}
}

// pattern lists the columns of a row, each before those that depend on it. They are the paths up the tree from the row's own entries.
func (w walk) pattern(k int32) []int32 {
	top := len(w.stack)
	w.seen[k] = k
	for _, m := range [2]*sparse{w.left, w.above} {
		columns, _ := m.row(int(k))
		for _, j := range columns {
			steps := 0
			for ; w.seen[j] != k; j, steps = w.parents[j], steps+1 {
				if w.stack[steps], w.seen[j] = j, k; w.parents[j] == placed {
					w.parents[j] = k
				}
			}
			top -= steps
			copy(w.stack[top:], w.stack[:steps])
		}
	}
	return w.stack[top:]
}

// factors has the columns of L, whose diagonal is 1, beside the rows of U, whose diagonal is the pivots.
type factors struct {
	*filter
	entries [][2]float64
	pivots  []float64
}

// factorize makes a row of L and a column of U at a time (Davis 2006, 4.7). It gives nil if a pivot is not positive, as happens once ρ is beyond its range.
func (f *filter) factorize(ctx context.Context, rho float64) (*factors, error) {
	n := len(f.order)
	lu := &factors{f, make([][2]float64, len(f.rows)), make([]float64, n)}
	walk, ends, open := f.newWalk(), slices.Clone(f.starts), make([][2]float64, n)
	for k := range int32(n) {
		if err := interrupted(ctx, int(k)); err != nil {
			return nil, err
		}
		for side, m := range [2]*sparse{f.left, f.above} {
			columns, weights := m.row(int(k))
			for at, j := range columns {
				open[j][side] -= rho * weights[at]
			}
		}
		pivot := 1.0
		for _, j := range walk.pattern(k) {
			lower, upper := open[j][0]/lu.pivots[j], open[j][1]
			rows := f.rows[f.starts[j]:ends[j]]
			entries := lu.entries[f.starts[j]:][:len(rows)]
			for at, i := range rows {
				target := &open[i]
				target[0] -= lower * entries[at][1]
				target[1] -= upper * entries[at][0]
			}
			open[j], lu.entries[ends[j]] = [2]float64{}, [2]float64{lower, upper}
			pivot -= lower * upper
			ends[j]++
		}
		if lu.pivots[k] = pivot; !(pivot > 0) {
			return nil, nil
		}
	}
	return lu, nil
}

// logDeterminant is −Inf beyond the range of ρ.
func (f *filter) logDeterminant(ctx context.Context, rho float64) (float64, error) {
	lu, err := f.factorize(ctx, rho)
	if lu == nil {
		return math.Inf(-1), err
	}
	var sum runningSum
	for _, pivot := range lu.pivots {
		sum.add(math.Log(pivot))
	}
	return sum.sum, nil
}

// Spread gives (I − ρW)⁻¹v.
func (w *Neighbours) Spread(ctx context.Context, rho float64, v []float64) ([]float64, error) {
	f, err := newFilter(ctx, w)
	if err != nil {
		return nil, err
	}
	lu, err := f.factorize(ctx, rho)
	if err != nil {
		return nil, err
	} else if lu == nil || rho >= 1 {
		return nil, problem(OutOfRange, "rho is %s, at which the places' effects on one another do not die out, so the outcome has no mean", roughly(rho))
	}
	x, spread := gather(nil, v, f.order), make([]float64, len(v))
	for j := range x {
		for at := f.starts[j]; at < f.starts[j+1]; at++ {
			x[f.rows[at]] -= lu.entries[at][0] * x[j]
		}
	}
	for j := len(x) - 1; j >= 0; j-- {
		for at := f.starts[j]; at < f.starts[j+1]; at++ {
			x[j] -= lu.entries[at][1] * x[f.rows[at]]
		}
		x[j] /= lu.pivots[j]
		spread[f.order[j]] = x[j]
	}
	return spread, nil
}
