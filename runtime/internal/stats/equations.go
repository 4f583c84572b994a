package stats

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// effectEquations are the normal equations of the fixed effects, summed in one pass: with D the
// indicators of all the ways and W the weights, they hold D′WD and D′WX.
type effectEquations struct {
	ways     []Grouping
	clusters []Grouping
	// origin is the first row. It is subtracted from every row, so that a large mean costs no digits.
	origin []float64
	// The tallies of the ways become their sums when the pass ends.
	tallies []*tally
	sums    []*groupSums
	// sizes[way][level] counts the level's rows, up to two.
	sizes [][]uint8
	// copies says that a row's weight counts rows.
	copies   bool
	crossing *crossing
	held     heldRows
	// sets has an entry for each pair of ways.
	sets []connectedSets
	// nestings[way] has an entry for each variable that clusters.
	nestings [][]nesting
	// weight, totals and squares are over all rows.
	weight          float64
	totals, squares []float64
}

func sumEffectEquations(ctx context.Context, f frame, m Linear) (*effectEquations, error) {
	width, ways := len(f.terms), len(m.Absorb)
	e := &effectEquations{
		ways: m.Absorb, clusters: m.Clusters, copies: m.Weight.is(Frequency),
		sizes: make([][]uint8, ways), totals: make([]float64, width), squares: make([]float64, width),
		crossing: newCrossing(ways), held: heldRows{categorical: m.Absorb},
	}
	for range ways {
		e.tallies = append(e.tallies, &tally{width: width})
		e.nestings = append(e.nestings, make([]nesting, len(m.Clusters)))
	}
	_, err := fold(ctx, f, oneLane, func() *effectEquations { return e }, func(e *effectEquations, b *block) {
		weights := b.scratch(0)
		m.Weight.evaluate(weights, b.variables)
		e.add(b, weights)
		if ways == 1 {
			return
		}
		e.held.add(b, e.allLevels())
		if m.Weight == nil {
			weights = nil
		}
		if e.crossing.add(b, e.ways, weights); e.crossing.due(e.allLevels()) {
			// This fails only when it is interrupted, and then so does the last merge.
			_ = e.crossing.merge(ctx, e.levels())
		}
	})
	if err != nil {
		return nil, err
	}
	for j, term := range f.terms {
		if !finite(e.weight) || !finite(e.squares[j]) {
			return nil, notFinite(term)
		}
	}
	if err := e.crossing.merge(ctx, e.levels()); err != nil {
		return nil, err
	}
	for _, t := range e.tallies {
		e.sums = append(e.sums, t.finish(width))
	}
	e.tallies = nil
	e.connectAll()
	return e, nil
}

func (e *effectEquations) add(b *block, weights []float64) {
	if b.first == 0 {
		for _, column := range b.columns {
			e.origin = append(e.origin, column[0])
		}
	}
	// The first column is the constant, of which nothing is left once the origin is subtracted. The weights take its place.
	weighted := make([][]float64, len(b.columns))
	weighted[0] = weights
	for j := 1; j < len(weighted); j++ {
		column := b.columns[j]
		floats.AddConst(-e.origin[j], column)
		weighted[j] = floats.MulTo(b.scratch(j), weights, column)
		e.totals[j] += floats.Sum(weighted[j])
		e.squares[j] += floats.Dot(weighted[j], column)
	}
	e.weight += floats.Sum(weights)
	for way, grouping := range e.ways {
		e.tallies[way].add(b.variables[grouping.Variable], weighted)
		sizes := extend(e.sizes[way], e.tallies[way].codes())
		for _, code := range b.variables[grouping.Variable] {
			if sizes[int(code)] < 2 {
				sizes[int(code)]++
			}
		}
		e.sizes[way] = sizes
		for i, cluster := range e.clusters {
			if n := &e.nestings[way][i]; cluster.Variable != grouping.Variable && !n.spans {
				n.track(len(sizes), b.variables[grouping.Variable], b.variables[cluster.Variable])
			}
		}
	}
}

// nesting finds out whether each level of a way lies in one cluster.
type nesting struct {
	// clusterOf[level] is 1 more than the level's cluster, and spans says that a level had two.
	clusterOf []int32
	spans     bool
}

func (n *nesting) track(codes int, levels, clusters []float64) {
	n.clusterOf = extend(n.clusterOf, codes)
	for i, level := range levels {
		cluster := int32(clusters[i]) + 1
		if known := n.clusterOf[int(level)]; known != 0 && known != cluster {
			n.spans = true
		}
		n.clusterOf[int(level)] = cluster
	}
}

// nested says whether a way lies within the clusters of either variable.
func (e *effectEquations) nested(way int) bool {
	return slices.ContainsFunc(e.nestings[way], func(n nesting) bool { return !n.spans })
}

func (e *effectEquations) mean(column int) float64 {
	return e.origin[column] + e.totals[column]/e.weight
}

// spread is a column's weighted sum of squares about its mean.
func (e *effectEquations) spread(column int) float64 {
	return max(e.squares[column]-squared(e.totals[column])/e.weight, 0)
}

// levels gives each way's number of codes.
func (e *effectEquations) levels() []int {
	levels := make([]int, len(e.sizes))
	for way, sizes := range e.sizes {
		levels[way] = len(sizes)
	}
	return levels
}

// allLevels gives the number of codes in all the ways.
func (e *effectEquations) allLevels() (count int) {
	for _, sizes := range e.sizes {
		count += len(sizes)
	}
	return count
}

func (e *effectEquations) singletons(way int) (count int) {
	for level, size := range e.sizes[way] {
		if size == 1 && (!e.copies || e.sums[way].weights[level] == 1) {
			count++
		}
	}
	return count
}
