package stats

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// scorer gives each row's contribution to each estimating equation.
type scorer func(*block) [][]float64

// meat gives the middle of the sandwich estimator, before any small-sample factor: Σ u·u′ over
// the rows' scores (Huber 1967; White 1980), or over their totals in each cluster (Liang and
// Zeger 1986). It counts the clusters too.
func meat(ctx context.Context, f frame, cluster *Grouping, width int, scores scorer) (*mat.SymDense, int, error) {
	if cluster != nil {
		return clusteredMeat(ctx, f, cluster, width, scores)
	}
	sums, err := fold(ctx, f, allLanes,
		func() *mat.SymDense { return mat.NewSymDense(width, nil) },
		func(sum *mat.SymDense, b *block) {
			columns := scores(b)
			for i, column := range columns {
				addProducts(sum, i, column, columns)
			}
		})
	if err != nil {
		return nil, 0, err
	}
	for _, sum := range sums[1:] {
		sums[0].AddSym(sums[0], sum)
	}
	return sums[0], 0, nil
}

// addProducts adds x′columns[j] to sum[i, j], for j from i on. Over all i for 11 columns it
// takes 4.7 µs, and SymRankK, which needs them gathered, 5.8 (BenchmarkBlock).
func addProducts(sum *mat.SymDense, i int, x []float64, columns [][]float64) {
	raw := sum.RawSymmetric()
	for j := i; j < len(columns); j++ {
		raw.Data[i*raw.Stride+j] += floats.Dot(x, columns[j])
	}
}

func clusteredMeat(ctx context.Context, f frame, cluster *Grouping, width int, scores scorer) (*mat.SymDense, int, error) {
	ones := slices.Repeat([]float64{1}, blockRows)
	lanes := oneLane
	if f.adjust != nil {
		// Taking effects out is half of this pass, and such a model holds sums by group already.
		lanes = 2
	}
	sums, err := fold(ctx, f, lanes,
		func() *tally { return &tally{width: 1 + width} },
		func(t *tally, b *block) {
			t.add(b.variables[cluster.Variable], append([][]float64{ones[:b.rows]}, scores(b)...))
		})
	if err != nil {
		return nil, 0, err
	}
	for _, other := range sums[1:] {
		sums[0].merge(other)
	}
	totals := sums[0].finish(width)
	if totals.groups() < 2 {
		return nil, 0, problem(OneCluster, "clustered standard errors need at least two clusters, but %s has only one value in these rows", cluster.Name)
	}
	sum := mat.NewSymDense(width, nil)
	for groups := range slices.Chunk(totals.sums, blockRows*width) {
		if err := ctx.Err(); err != nil {
			return nil, 0, err
		}
		sum.SymRankK(sum, 1, mat.NewDense(len(groups)/width, width, groups).T())
	}
	return sum, totals.groups(), nil
}
