package stats

import (
	"context"
	"slices"
)

// reduction takes the largest of some ways out of D′WD. That way's block is diagonal, so it goes
// exactly, and leaves for the other ways' levels the Schur complement S = C − Σ b·b′/w (Golub and
// Van Loan, Matrix Computations, 3.2). C is their own block. The sum is over the largest way's
// levels, each with its weight w and its links b: the weight that it shares with each other level.
type reduction struct {
	weights []float64
	// others go from the largest to the smallest, and their levels are numbered in that order, up to size.
	others []linkedWay
	size   int
	// among holds the tables that make up C.
	among []placedTable
}

// linkedWay is one of the ways that are left. Its links have a row for each level of the largest.
type linkedWay struct {
	way, offset int
	weights     []float64
	links       *sparse
}

func (o linkedWay) part(v []float64) []float64 { return v[o.offset:][:len(o.weights)] }

func (o linkedWay) has(level int32) bool {
	return int(level) >= o.offset && int(level) < o.offset+len(o.weights)
}

// placedTable is a block of a matrix, with the position of its corner.
type placedTable struct {
	top, left int
	*sparse
}

// largestFirst orders some ways as the cross tables do.
func (e *effectEquations) largestFirst(ways []int) []int {
	return slices.SortedFunc(slices.Values(ways), bySize(e.levels()))
}

func (e *effectEquations) reduce(ways []int) *reduction {
	ways = e.largestFirst(ways)
	r := &reduction{weights: e.sums[ways[0]].weights}
	for _, way := range ways[1:] {
		for _, larger := range r.others {
			r.among = append(r.among, placedTable{larger.offset, r.size, e.crossing.between(larger.way, way).sparse})
		}
		r.others = append(r.others, linkedWay{way, r.size, e.sums[way].weights, e.crossing.between(ways[0], way).sparse})
		r.size += len(e.sums[way].weights)
	}
	return r
}

// diagonal gives that of S, as Σ b·(w − b)/w. A worker who stays with one firm adds exactly
// nothing to it, so a level that the largest way explains has 0 and not rounding error.
func (r *reduction) diagonal() []float64 {
	diagonal := make([]float64, r.size)
	for _, o := range r.others {
		part := o.part(diagonal)
		for level, weight := range r.weights {
			if columns, values := o.links.row(level); len(columns) > 1 {
				share := 1 / weight
				for n, column := range columns {
					part[column] += values[n] * share * max(weight-values[n], 0)
				}
			}
		}
	}
	return diagonal
}

// strip is the columns of S from first on, held densely by rows. Only the part above the diagonal has meaning.
type strip struct {
	first, width int
	cells        []float64
}

func (s strip) row(i int) []float64 { return s.cells[i*s.width:][:s.width] }

// strip gives the columns of all the ways that are left but the first so many.
func (r *reduction) strip(ctx context.Context, skipped int) (strip, error) {
	if skipped == len(r.others) {
		return strip{first: r.size}, nil
	}
	first := r.others[skipped].offset
	s := strip{first, r.size - first, make([]float64, r.size*(r.size-first))}
	for i := skipped; i < len(r.others); i++ {
		for _, earlier := range r.others[:i+1] {
			if err := r.subtractProducts(ctx, s, earlier, r.others[i]); err != nil {
				return s, err
			}
		}
	}
	// Links come in no order, so a product within one way fell on either side of the diagonal.
	for i := range s.width {
		for j := range i {
			s.row(first + j)[i] += s.row(first + i)[j]
		}
	}
	for _, x := range r.among {
		for i := 0; x.left >= first && i < x.rows(); i++ {
			x.addRowTo(s.row(x.top + i)[x.left-first:], i, 1)
		}
	}
	return s, nil
}

// subtractProducts takes Σ b·b′/w from the block of two ways, with each pair of links taken once.
func (r *reduction) subtractProducts(ctx context.Context, s strip, down, across linkedWay) error {
	block := s.cells[down.offset*s.width+across.offset-s.first:]
	for level, weight := range r.weights {
		if err := interrupted(ctx, level); err != nil {
			return err
		}
		rows, weights := down.links.row(level)
		columns, values := across.links.row(level)
		share := 1 / weight
		for i, row := range rows {
			if down.way == across.way {
				columns, values = columns[1:], values[1:]
			}
			addSparse(block[int(row)*s.width:], -weights[i]*share, columns, values)
		}
	}
	return nil
}

// interrupted is for loops whose steps are too short to ask the context at each.
func interrupted(ctx context.Context, step int) error {
	if step%blockRows != 0 {
		return nil
	}
	return ctx.Err()
}
