package stats

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/floats"
)

// mostFormedLinks bounds the links whose b·b′ is formed. With more, its entries cost more than the links do.
const mostFormedLinks = 6

// complement multiplies by a reduction's S. It forms all of S that has to do with the narrow ways,
// such as years. Between the wide ways it forms b·b′ where b is short, as it is for workers who
// seldom move, so a step costs as much as there are firms and moves, and not workers.
type complement struct {
	*reduction
	wide []linkedWay
	// upper is the formed part above its diagonal, and formedDiagonal the rest of it.
	upper          *sparse
	formedDiagonal []float64
	// diagonal is that of all of S.
	diagonal []float64
	// unformed has b in the wide ways for each level whose b·b′ would fill S, and shares has its 1/w.
	unformed *sparse
	shares   []float64
}

func newComplement(ctx context.Context, r *reduction) (*complement, error) {
	s := &complement{reduction: r, wide: r.others[:r.wideWays()]}
	var narrow strip
	var group errgroup.Group
	group.Go(func() (err error) {
		narrow, err = r.strip(ctx, len(s.wide))
		return err
	})
	s.diagonal = r.diagonal()
	formed, formedShares := s.wideLinks(2, mostFormedLinks)
	s.unformed, s.shares = s.wideLinks(mostFormedLinks+1, r.size)
	if err := group.Wait(); err != nil {
		return nil, err
	}
	// The product with an unformed b·b′/w takes its diagonal away, which that of S has lost already.
	s.formedDiagonal = slices.Clone(s.diagonal)
	for row, share := range s.shares {
		columns, values := s.unformed.row(row)
		for n, column := range columns {
			s.formedDiagonal[column] += values[n] * share * values[n]
		}
	}
	return s, s.formUpper(ctx, formed, formedShares, narrow)
}

// wideWays counts the ways that come before the narrow ones. Those are the smallest, as far as
// their strip has no more cells than there are links, and takes few steps for each link to sum.
func (r *reduction) wideWays() int {
	const smallStrip, mostMeanLinks = 1 << 16, 64
	all, narrow := 0, 0
	for _, o := range r.others {
		all += len(o.links.columns)
	}
	for i, o := range slices.Backward(r.others) {
		narrow += len(o.links.columns)
		if r.size*(r.size-o.offset) > max(all, smallStrip) || narrow > mostMeanLinks*len(r.weights) {
			return i + 1
		}
	}
	return 0
}

// wideLinks gives b in the wide ways, and 1/w, for the levels that have from least to most links there.
func (s *complement) wideLinks(least, most int) (links *sparse, shares []float64) {
	var levels []int
	entries := 0
	for level := range s.weights {
		count := 0
		for i := range s.wide {
			start, end := s.wide[i].links.bounds(level)
			count += end - start
		}
		if count >= least && count <= most {
			levels, entries = append(levels, level), entries+count
		}
	}
	links, shares = newSparse(len(levels), entries), make([]float64, len(levels))
	for row, level := range levels {
		for _, o := range s.wide {
			columns, values := o.links.row(level)
			for _, column := range columns {
				links.columns = append(links.columns, int32(o.offset)+column)
			}
			links.values = append(links.values, values...)
		}
		links.endRow()
		shares[row] = 1 / s.weights[level]
	}
	return links, shares
}

func (s *complement) formUpper(ctx context.Context, formed *sparse, shares []float64, narrow strip) error {
	members := formed.transposed(s.size)
	upper := newSumming(s.size, s.size, len(formed.columns)+len(narrow.cells))
	// No step moves a level that the largest way explains, so its row is left empty.
	for row, diagonal := range s.diagonal {
		if err := interrupted(ctx, row); err != nil {
			return err
		}
		if diagonal > 0 {
			s.addCrossed(upper, row, narrow.first)
			levels, weights := members.row(row)
			for i, level := range levels {
				columns, values := formed.row(int(level))
				for n, column := range columns {
					if int(column) > row {
						upper.add(column, -weights[i]*shares[level]*values[n])
					}
				}
			}
			for j, value := range narrow.row(row) {
				if column := narrow.first + j; column > row && value != 0 {
					upper.add(int32(column), value)
				}
			}
		}
		upper.endRow()
	}
	s.upper = new(upper.sparse)
	return nil
}

// addCrossed adds a row of C, from its diagonal up to some column.
func (s *complement) addCrossed(upper *summing, row, end int) {
	for _, x := range s.among {
		if x.left < end && row >= x.top && row < x.top+x.rows() {
			columns, values := x.row(row - x.top)
			for n, column := range columns {
				upper.add(int32(x.left)+column, values[n])
			}
		}
	}
}

// multiply writes S·v to out.
func (s *complement) multiply(out, v []float64) {
	floats.MulTo(out, s.formedDiagonal, v)
	for row, own := range v {
		columns, values := s.upper.row(row)
		sum := 0.0
		for n, column := range columns {
			sum += values[n] * v[column]
			out[column] += values[n] * own
		}
		out[row] += sum
	}
	for row, share := range s.shares {
		columns, values := s.unformed.row(row)
		mean := share * dotSparse(columns, values, v)
		addSparse(out, -mean, columns, values)
	}
}

// graph gives the blocks of S that each lie within one way. Such a block has no positive entry off
// its diagonal and its rows add up to zero, so it is the Laplacian of a graph: that of the moves.
func (s *complement) graph(ctx context.Context) (*graph, error) {
	g := newGraph(s.size)
	var star []link
	for _, o := range s.others {
		for row := o.offset; o.has(int32(row)); row++ {
			columns, values := s.upper.row(row)
			for n, column := range columns {
				if o.has(column) {
					g.connect(int32(row), column, -values[n])
				}
			}
		}
	}
	for row := range s.unformed.rows() {
		if err := interrupted(ctx, row); err != nil {
			return nil, err
		}
		columns, values := s.unformed.row(row)
		for _, o := range s.wide {
			star = star[:0]
			for n, column := range columns {
				if o.has(column) {
					star = append(star, link{column, values[n]})
				}
			}
			g.bypass(star)
		}
	}
	return g, nil
}
