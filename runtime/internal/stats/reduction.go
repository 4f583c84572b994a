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

// placedTable is a block of a matrix, with the position of its corner.
type placedTable struct {
	top, left int
	*sparse
}

// link is an entry of a sparse vector over levels.
type link struct {
	to     int32
	weight float64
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

// appendLinks adds a level's links in some ways to a list, with their numbers shifted.
func appendLinks(links []link, level int, ways []linkedWay, shift int) []link {
	for _, o := range ways {
		columns, values := o.links.row(level)
		for n, column := range columns {
			links = append(links, link{int32(o.offset+shift) + column, values[n]})
		}
	}
	return links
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

// denseCorner gives what some levels of the largest way leave of C, between the levels of the last
// few ways. It is a square by rows, of which only the part above the diagonal has meaning.
func (r *reduction) denseCorner(ctx context.Context, ways []linkedWay, levels []int32) (cells []float64, size int, err error) {
	if len(ways) == 0 {
		return nil, 0, nil
	}
	first := ways[0].offset
	size = r.size - first
	cells = make([]float64, size*size)
	var links []link
	for n, level := range levels {
		if err := interrupted(ctx, n); err != nil {
			return nil, 0, err
		}
		links = appendLinks(links[:0], int(level), ways, -first)
		share := 1 / r.weights[level]
		for i, a := range links {
			row, multiple := cells[int(a.to)*size:][:size], a.weight*share
			for _, b := range links[i+1:] {
				row[b.to] -= multiple * b.weight
			}
		}
	}
	// Links come in no order, so each product fell on either side of the diagonal.
	for i := range size {
		for j := range i {
			cells[j*size+i] += cells[i*size+j]
		}
	}
	for _, x := range r.among {
		for i := 0; x.top >= first && i < x.rows(); i++ {
			x.addRowTo(cells[(x.top-first+i)*size+x.left-first:], i, 1)
		}
	}
	return cells, size, nil
}

// interrupted is for loops whose steps are too short to ask the context at each.
func interrupted(ctx context.Context, step int) error {
	if step%blockRows != 0 {
		return nil
	}
	return ctx.Err()
}
