package stats

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// effectEquations are the normal equations of the fixed effects, summed in one pass: with D the
// indicators of all the ways and W the weights, they hold D′WD and D′WX.
type effectEquations struct {
	ways    []Grouping
	cluster *Grouping
	// origin is the first row. It is subtracted from every row, so that a large mean costs no digits.
	origin []float64
	sums   []*groupSums
	// sizes[way][level] counts the level's rows, up to two.
	sizes [][]uint8
	// crossTables holds one for each pair of ways.
	crossTables []*crossTable
	// clusterOf[way][level] is 1 more than the level's cluster; spansClusters[way] says that a level had two.
	clusterOf     [][]int32
	spansClusters []bool
	// weight, totals and squares are over all rows.
	weight          float64
	totals, squares []float64
}

func sumEffectEquations(ctx context.Context, f frame, m Linear) (*effectEquations, error) {
	width, ways := len(f.terms), len(m.Absorb)
	e := &effectEquations{
		ways: m.Absorb, cluster: m.Cluster, clusterOf: make([][]int32, ways), spansClusters: make([]bool, ways),
		sizes: make([][]uint8, ways), totals: make([]float64, width), squares: make([]float64, width),
	}
	for way := range ways {
		e.sums = append(e.sums, &groupSums{width: width})
		for earlier := range way {
			e.crossTables = append(e.crossTables, &crossTable{first: earlier, second: way})
		}
	}
	weight := cmp.Or(m.Weight, &Term{})
	_, err := fold(ctx, f, oneLane, func() *effectEquations { return e }, func(e *effectEquations, b *block) {
		weight.evaluate(b.scratch(0), b.variables)
		e.add(b, b.scratch(0))
	})
	if err != nil {
		return nil, err
	}
	for j, term := range f.terms {
		if !finite(e.squares[j]) {
			return nil, notFinite(term)
		}
	}
	for _, table := range e.crossTables {
		table.compact()
	}
	return e, nil
}

func (e *effectEquations) add(b *block, weights []float64) {
	weighted := b.scratch(1)
	for j, column := range b.columns {
		if b.first == 0 {
			e.origin = append(e.origin, column[0])
		}
		floats.AddConst(-e.origin[j], column)
		floats.MulTo(weighted, weights, column)
		e.totals[j] += floats.Sum(weighted)
		e.squares[j] += floats.Dot(weighted, column)
	}
	e.weight += floats.Sum(weights)
	for way, grouping := range e.ways {
		e.sums[way].add(b.variables[grouping.Variable], weights, b.columns)
		sizes := append(e.sizes[way], make([]uint8, len(e.sums[way].weights)-len(e.sizes[way]))...)
		for _, code := range b.variables[grouping.Variable] {
			sizes[int(code)] = min(2, sizes[int(code)]+1)
		}
		e.sizes[way] = sizes
		if e.cluster != nil && !e.spansClusters[way] {
			e.trackClusters(way, b.variables[grouping.Variable], b.variables[e.cluster.Variable])
		}
	}
	for _, x := range e.crossTables {
		x.add(b.variables[e.ways[x.first].Variable], b.variables[e.ways[x.second].Variable], weights)
	}
}

func (e *effectEquations) trackClusters(way int, levels, clusters []float64) {
	clusterOf := append(e.clusterOf[way], make([]int32, len(e.sums[way].weights)-len(e.clusterOf[way]))...)
	for i, level := range levels {
		cluster := int32(clusters[i]) + 1
		if known := clusterOf[int(level)]; known != 0 && known != cluster {
			e.spansClusters[way] = true
		}
		clusterOf[int(level)] = cluster
	}
	e.clusterOf[way] = clusterOf
}

func (e *effectEquations) nested(way int) bool { return e.cluster != nil && !e.spansClusters[way] }

func (e *effectEquations) mean(column int) float64 {
	return e.origin[column] + e.totals[column]/e.weight
}

// spread is a column's weighted sum of squares about its mean.
func (e *effectEquations) spread(column int) float64 {
	return max(e.squares[column]-squared(e.totals[column])/e.weight, 0)
}

// crossTable is the weight in each pair of levels of two ways, for the pairs that occur.
type crossTable struct {
	first, second int
	cells         []cell
	// distinct is how many cells there were after they were last compacted.
	distinct int
}

type cell struct {
	first, second int32
	weight        float64
}

func (x *crossTable) add(first, second, weights []float64) {
	for i, weight := range weights {
		x.cells = append(x.cells, cell{int32(first[i]), int32(second[i]), weight})
	}
	if len(x.cells) > 4*x.distinct+1<<16 {
		x.compact()
	}
}

// compact merges equal cells, so that memory follows the distinct pairs and not the rows.
func (x *crossTable) compact() {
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

func (e *effectEquations) singletons(way int) int { return bytes.Count(e.sizes[way], []uint8{1}) }
