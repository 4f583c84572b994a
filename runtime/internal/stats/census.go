package stats

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// census is all that one pass must learn to take fixed effects out: with D the indicators of
// all the ways and W the weights, it holds D′WD and D′WX.
type census struct {
	ways    []Grouping
	cluster *Grouping
	// origin is the first row. It is subtracted from every row, so that a large mean costs no digits.
	origin []float64
	sums   []*groupSums
	// sizes[way][level] counts the level's rows, up to two.
	sizes [][]uint8
	// crossings holds one for each pair of ways.
	crossings []*crossing
	// homes[way][level] is 1 more than the level's cluster; straddles[way] says that a level had two.
	homes     [][]int32
	straddles []bool
	// weight, totals and squares are over all rows.
	weight          float64
	totals, squares []float64
}

func takeCensus(ctx context.Context, f frame, m Linear) (*census, error) {
	width, ways := len(f.terms), len(m.Absorb)
	c := &census{
		ways: m.Absorb, cluster: m.Cluster, homes: make([][]int32, ways), straddles: make([]bool, ways),
		sizes: make([][]uint8, ways), totals: make([]float64, width), squares: make([]float64, width),
	}
	for way := range ways {
		c.sums = append(c.sums, &groupSums{width: width})
		for earlier := range way {
			c.crossings = append(c.crossings, &crossing{first: earlier, second: way})
		}
	}
	weight := cmp.Or(m.Weight, &Term{})
	_, err := fold(ctx, f, oneLane, func() *census { return c }, func(c *census, b *block) {
		weight.evaluate(b.scratch(0), b.variables)
		c.add(b, b.scratch(0))
	})
	if err != nil {
		return nil, err
	}
	for j, term := range f.terms {
		if !finite(c.squares[j]) {
			return nil, notFinite(term)
		}
	}
	for _, crossing := range c.crossings {
		crossing.compact()
	}
	return c, nil
}

func (c *census) add(b *block, weights []float64) {
	weighted := b.scratch(1)
	for j, column := range b.columns {
		if b.first == 0 {
			c.origin = append(c.origin, column[0])
		}
		floats.AddConst(-c.origin[j], column)
		floats.MulTo(weighted, weights, column)
		c.totals[j] += floats.Sum(weighted)
		c.squares[j] += floats.Dot(weighted, column)
	}
	c.weight += floats.Sum(weights)
	for way, grouping := range c.ways {
		c.sums[way].add(b.variables[grouping.Variable], weights, b.columns)
		sizes := append(c.sizes[way], make([]uint8, len(c.sums[way].weights)-len(c.sizes[way]))...)
		for _, code := range b.variables[grouping.Variable] {
			sizes[int(code)] = min(2, sizes[int(code)]+1)
		}
		c.sizes[way] = sizes
		if c.cluster != nil && !c.straddles[way] {
			c.house(way, b.variables[grouping.Variable], b.variables[c.cluster.Variable])
		}
	}
	for _, x := range c.crossings {
		x.add(b.variables[c.ways[x.first].Variable], b.variables[c.ways[x.second].Variable], weights)
	}
}

func (c *census) house(way int, levels, clusters []float64) {
	homes := append(c.homes[way], make([]int32, len(c.sums[way].weights)-len(c.homes[way]))...)
	for i, level := range levels {
		home := int32(clusters[i]) + 1
		if known := homes[int(level)]; known != 0 && known != home {
			c.straddles[way] = true
		}
		homes[int(level)] = home
	}
	c.homes[way] = homes
}

func (c *census) nested(way int) bool { return c.cluster != nil && !c.straddles[way] }

func (c *census) mean(column int) float64 { return c.origin[column] + c.totals[column]/c.weight }

// spread is a column's weighted sum of squares about its mean.
func (c *census) spread(column int) float64 {
	return max(c.squares[column]-squared(c.totals[column])/c.weight, 0)
}

// crossing is the weight in each pair of levels of two ways, for the pairs that occur.
type crossing struct {
	first, second int
	cells         []cell
	// distinct is how many cells there were after they were last compacted.
	distinct int
}

type cell struct {
	first, second int32
	weight        float64
}

func (x *crossing) add(first, second, weights []float64) {
	for i, weight := range weights {
		x.cells = append(x.cells, cell{int32(first[i]), int32(second[i]), weight})
	}
	if len(x.cells) > 4*x.distinct+1<<16 {
		x.compact()
	}
}

// compact merges equal cells, so that memory follows the distinct pairs and not the rows.
func (x *crossing) compact() {
	slices.SortFunc(x.cells, func(a, b cell) int {
		return cmp.Compare(int64(a.first)<<32|int64(a.second), int64(b.first)<<32|int64(b.second))
	})
	merged := x.cells[:0]
	for _, next := range x.cells {
		if last := len(merged) - 1; last >= 0 && merged[last].first == next.first && merged[last].second == next.second {
			merged[last].weight += next.weight
		} else {
			merged = append(merged, next)
		}
	}
	x.cells, x.distinct = merged, len(merged)
}

func (c *census) singletons(way int) int { return bytes.Count(c.sizes[way], []uint8{1}) }
