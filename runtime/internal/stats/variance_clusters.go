package stats

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// clusterMeat also counts the clusters of each variable. With two it is V(A) + V(B) − V(A and B),
// each with the factor for its own number of clusters (Cameron, Gelbach and Miller 2011).
func (s Spec) clusterMeat(ctx context.Context, m moments, width int) (*mat.SymDense, []int, error) {
	totals, err := totalByCluster(ctx, m, s.Clusters, width)
	if err != nil {
		return nil, nil, err
	}
	sum, counts := mat.NewSymDense(width, nil), make([]int, len(totals))
	for way, total := range totals {
		if counts[way] = total.groups(); counts[way] < 2 {
			return nil, nil, oneCluster(s.Clusters[way])
		}
		factor := m.factor(counts[way])
		if way == len(s.Clusters) {
			factor = -factor
		}
		for groups := range slices.Chunk(total.sums, blockRows*width) {
			if err := ctx.Err(); err != nil {
				return nil, nil, err
			}
			sum.SymRankK(sum, factor, mat.NewDense(len(groups)/width, width, groups).T())
		}
	}
	return sum, counts[:len(s.Clusters)], nil
}

func oneCluster(variable Grouping) error {
	return problem(OneCluster, "clustered standard errors need at least two clusters, but %s has only one value in these rows", variable.Name)
}

// totalByCluster totals the scores by each variable and then, if there are two, by their pairs.
func totalByCluster(ctx context.Context, m moments, clusters []Grouping, width int) ([]*groupSums, error) {
	ones, pairs := slices.Repeat([]float64{1}, blockRows), &pairCodes{}
	lanes, ways := oneLane, 2*len(clusters)-1
	if m.frame.adjust != nil && ways == 1 {
		// Taking effects out is half of this pass, and such a model holds sums by group already.
		lanes = 2
	}
	sums, err := fold(ctx, m.frame, lanes,
		func() []tally { return slices.Repeat([]tally{{width: 1 + width}}, ways) },
		func(tallies []tally, b *block) {
			columns := append([][]float64{ones[:b.rows]}, m.scores(b)...)
			for way, cluster := range clusters {
				tallies[way].add(b.variables[cluster.Variable], columns)
			}
			if ways > 1 {
				tallies[2].add(pairs.of(b.variables[clusters[0].Variable], b.variables[clusters[1].Variable]), columns)
			}
		})
	if err != nil {
		return nil, err
	}
	totals := make([]*groupSums, ways)
	for way := range totals {
		for _, other := range sums[1:] {
			sums[0][way].merge(&other[way])
		}
		totals[way] = sums[0][way].finish(width)
	}
	return totals, nil
}

// pairCodes numbers the pairs of two variables' codes in the order in which they come.
type pairCodes struct {
	known map[uint64]int32
	room  [blockRows]float64
}

// of gives the codes of a block's pairs, which last until the next call.
func (p *pairCodes) of(first, second []float64) []float64 {
	if p.known == nil {
		p.known = map[uint64]int32{}
	}
	for i := range first {
		pair := uint64(first[i])<<32 | uint64(second[i])
		code, met := p.known[pair]
		if !met {
			code = int32(len(p.known))
			p.known[pair] = code
		}
		p.room[i] = float64(code)
	}
	return p.room[:len(first)]
}
