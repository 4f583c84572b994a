package stats

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// cornerLevels is the most levels of small ways, such as years, whose part of S is summed densely.
	cornerLevels = 1024
	// mostFormedLinks bounds the links of a level whose b·b′ is formed, since that takes their square in time.
	mostFormedLinks = 64
)

// complement multiplies by a reduction's S. Most levels of the largest way have few links, and S
// is formed for those, so that a step costs as much as there are firms and moves, and not workers.
// The others would fill it, and are kept as their links.
type complement struct {
	*reduction
	// upper is the formed part above its diagonal, and formedDiagonal the rest of it.
	upper          *sparse
	formedDiagonal []float64
	// diagonal is that of all of S.
	diagonal []float64
	unformed []int32
}

func newComplement(ctx context.Context, r *reduction) (*complement, error) {
	s := &complement{reduction: r, diagonal: r.diagonal()}
	wide := slices.IndexFunc(r.others, func(o linkedWay) bool { return r.size-o.offset <= cornerLevels })
	if wide < 0 {
		wide = len(r.others)
	}
	formed := s.chooseFormed(wide)
	corner, size, err := r.denseCorner(ctx, r.others[wide:], formed)
	if err != nil {
		return nil, err
	}
	if s.upper, err = s.formWideRows(ctx, r.others[:wide], r.size-size, formed); err != nil {
		return nil, err
	}
	for i := range size {
		for j := i + 1; j < size; j++ {
			if value := corner[i*size+j]; value != 0 {
				s.upper.add(int32(r.size-size+j), value)
			}
		}
		s.upper.endRow()
	}
	// The product with an unformed b·b′/w takes its diagonal away, which that of S has lost already.
	s.formedDiagonal = slices.Clone(s.diagonal)
	var links []link
	for _, level := range s.unformed {
		links = appendLinks(links[:0], int(level), r.others, 0)
		share := 1 / r.weights[level]
		for _, l := range links {
			s.formedDiagonal[l.to] += l.weight * share * l.weight
		}
	}
	return s, nil
}

// chooseFormed lists the levels whose pairs of links in the wide ways, which are likely to be new
// entries of S, are no more than their links. The others become the unformed ones.
func (s *complement) chooseFormed(wideWays int) []int32 {
	formed := make([]int32, 0, len(s.weights))
	for level := range s.weights {
		all, wide := 0, 0
		for i, o := range s.others {
			start, end := o.links.bounds(level)
			if all += end - start; i < wideWays {
				wide = all
			}
		}
		if all > mostFormedLinks || wide*(wide-1)/2 > all {
			s.unformed = append(s.unformed, int32(level))
		} else if all > 1 {
			formed = append(formed, int32(level))
		}
	}
	return formed
}

// formWideRows gives the first so many rows of upper, which are those of the wide ways.
func (s *complement) formWideRows(ctx context.Context, ways []linkedWay, rows int, formed []int32) (*sparse, error) {
	members := s.members(ways, rows, formed)
	upper := newSumming(s.size, s.size, len(members.columns))
	for row := range rows {
		if err := interrupted(ctx, row); err != nil {
			return nil, err
		}
		// No step moves a level that the largest way explains, so its row is not needed.
		if s.diagonal[row] > 0 {
			s.formRow(upper, row, members)
		}
		upper.endRow()
	}
	return new(upper.sparse), nil
}

// members gives, for each level of some ways, the formed levels that it is linked to, each with b/w.
func (s *complement) members(ways []linkedWay, size int, formed []int32) *sparse {
	shares := &sparse{ends: make([]int, 0, len(s.weights))}
	var links []link
	for level, weight := range s.weights {
		if len(formed) > 0 && int(formed[0]) == level {
			formed, links = formed[1:], appendLinks(links[:0], level, ways, 0)
			for _, l := range links {
				shares.add(l.to, l.weight/weight)
			}
		}
		shares.endRow()
	}
	return shares.transposed(size)
}

func (s *complement) formRow(upper *summing, row int, members *sparse) {
	for _, x := range s.among {
		if row >= x.top && row < x.top+x.rows() {
			columns, values := x.row(row - x.top)
			for n, column := range columns {
				upper.add(int32(x.left)+column, values[n])
			}
		}
	}
	levels, shares := members.row(row)
	for _, o := range s.others {
		for i, level := range levels {
			columns, values := o.links.row(int(level))
			for n, column := range columns {
				if column += int32(o.offset); int(column) > row {
					upper.add(column, -shares[i]*values[n])
				}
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
	for _, level := range s.unformed {
		sum := 0.0
		for i := range s.others {
			o := &s.others[i]
			sum += o.links.dot(int(level), v[o.offset:])
		}
		mean := sum / s.weights[level]
		for i := range s.others {
			o := &s.others[i]
			o.links.addRowTo(out[o.offset:], int(level), -mean)
		}
	}
}

// graph gives the blocks of S that each lie within one way. Such a block has no positive entry off
// its diagonal and its rows add up to zero, so it is the Laplacian of a graph: that of the moves.
func (s *complement) graph(ctx context.Context) (*graph, error) {
	g := newGraph(s.size)
	var star []link
	for i, o := range s.others {
		end := o.offset + len(o.weights)
		for row := o.offset; row < end; row++ {
			columns, values := s.upper.row(row)
			for n, column := range columns {
				if int(column) < end {
					g.connect(int32(row), column, -values[n])
				}
			}
		}
		for n, level := range s.unformed {
			if err := interrupted(ctx, n); err != nil {
				return nil, err
			}
			star = appendLinks(star[:0], int(level), s.others[i:i+1], 0)
			g.bypass(star)
		}
	}
	return g, nil
}
