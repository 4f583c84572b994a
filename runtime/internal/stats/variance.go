package stats

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// scorer gives each row's contribution to each estimating equation, times the row's weight.
// The columns may be overwritten. The weights may have any scale that the bread has too.
type scorer func(*block) [][]float64

// moments are an estimator's estimating equations at their solution, which is all that a sandwich needs of it.
// The scores and the bread are in the coordinates of the Fit's basis.
type moments struct {
	frame  frame
	scores scorer
	// stated, when set, gives the same scores for a Reducer, not yet times the weight.
	stated func() statedColumns
	// bread is the inverse of the equations' derivative, or nil where that is the identity.
	bread *mat.SymDense
	// factor gives the small-sample factor for so many clusters, or for the rows if there are 0.
	factor func(clusters int) float64
}

// likelihoodFactor is N/(N − 1), or with G clusters G/(G − 1) (Cameron and Trivedi 2005, 5.5 and 24.5).
func likelihoodFactor(observations int) func(int) float64 {
	return func(clusters int) float64 {
		if clusters == 0 {
			clusters = observations
		}
		return float64(clusters) / float64(clusters-1)
	}
}

func noFactor(int) float64 { return 1 }

// clusterFactor is G/(G − 1), and 1 without clusters.
func clusterFactor(clusters int) float64 {
	if clusters == 0 {
		return 1
	}
	return float64(clusters) / float64(clusters-1)
}

func (s Spec) sandwiched() bool {
	return s.Robust || s.Design != nil || len(s.Clusters) > 0 || s.Weight.is(Sampling)
}

// sandwich gives a fit the variance that was asked for: bread·Σuu′·bread, where u is a row's score (Huber 1967;
// White 1980) or a cluster's total of them (Liang and Zeger 1986). Tests that are t go on G − 1 degrees of freedom.
func (s Spec) sandwich(ctx context.Context, f *Fit, m moments) (err error) {
	if s.Design != nil {
		return s.linearize(ctx, f, m)
	}
	_, width := f.basis.Dims()
	if f.inner, f.ClusterCounts, err = s.meat(ctx, m, width); err != nil {
		return err
	}
	if m.bread != nil {
		f.inner = sandwich(m.bread, f.inner)
	}
	f.noteClusters()
	return nil
}

// meat gives Σuu′ times the factor, and counts the clusters.
func (s Spec) meat(ctx context.Context, m moments, width int) (*mat.SymDense, []int, error) {
	if m.frame.reduces() && m.stated != nil {
		return s.reducedMeat(ctx, m)
	}
	if len(s.Clusters) > 0 {
		return s.clusterMeat(ctx, m, width)
	}
	sum, err := s.rowMeat(ctx, m, width)
	return sum, nil, err
}

// sandwichOfUnits is sandwich for scores that are held, with a row for each unit of a panel. The codes are those of each unit's clusters.
func (s Spec) sandwichOfUnits(ctx context.Context, f *Fit, scores, codes [][]float64, m moments) error {
	units := Spec{Clusters: slices.Clone(s.Clusters)}
	for way := range units.Clusters {
		units.Clusters[way].Variable = len(scores) + way
	}
	m.frame = frame{source: sourceOf(slices.Concat(scores, codes)...), terms: termsOver(make([]Term, len(scores)))}
	m.scores = func(b *block) [][]float64 { return b.columns }
	return units.sandwich(ctx, f, m)
}

// noteClusters does what follows from ClusterCounts, once the variance is set.
func (f *Fit) noteClusters() {
	if len(f.ClusterCounts) > 0 {
		if f.Clusters = slices.Min(f.ClusterCounts); !math.IsInf(f.DF, 1) {
			f.DF = float64(f.Clusters - 1)
		}
	}
	if len(f.ClusterCounts) > 1 {
		f.dropNegativeEigenvalues()
	}
}

func (s Spec) rowMeat(ctx context.Context, m moments, width int) (*mat.SymDense, error) {
	sums, err := fold(ctx, m.frame, allLanes,
		func() *mat.SymDense { return mat.NewSymDense(width, nil) },
		func(sum *mat.SymDense, b *block) {
			columns := m.scores(b)
			if s.Weight.is(Frequency) {
				s.Weight.separateCopies(columns, b)
			}
			for i, column := range columns {
				addProducts(sum, i, column, columns)
			}
		})
	if err != nil {
		return nil, err
	}
	for _, sum := range sums[1:] {
		sums[0].AddSym(sums[0], sum)
	}
	sums[0].ScaleSym(m.factor(0), sums[0])
	return sums[0], nil
}

// separateCopies divides weighted scores by √W: the W copies of a row add W·ss′ to the meat, and not W²·ss′.
func (w *Weight) separateCopies(scores [][]float64, b *block) {
	var room [blockRows]float64
	roots := room[:b.rows]
	w.evaluate(roots, b.variables)
	for i, weight := range roots {
		roots[i] = math.Sqrt(weight)
	}
	for _, column := range scores {
		floats.Div(column, roots)
	}
}

// addProducts adds x′columns[j] to sum[i, j], for j from i on. Over all i for 11 columns it
// takes 4.7 µs, and SymRankK, which needs them gathered, 5.8 (BenchmarkBlock).
func addProducts(sum *mat.SymDense, i int, x []float64, columns [][]float64) {
	raw := sum.RawSymmetric()
	for j := i; j < len(columns); j++ {
		raw.Data[i*raw.Stride+j] += floats.Dot(x, columns[j])
	}
}

// dropNegativeEigenvalues makes a covariance matrix of what a difference of sandwiches gave (Cameron, Gelbach and
// Miller 2011, 2.3). Whether there are any does not depend on the basis, but the repair is defined on the coefficients.
func (f *Fit) dropNegativeEigenvalues() {
	size := f.inner.SymmetricDim()
	scales := make([]float64, size)
	for j := range scales {
		if variance := math.Abs(f.inner.At(j, j)); variance > 0 {
			scales[j] = 1 / math.Sqrt(variance)
		}
	}
	// With more terms than clusters, some eigenvalues are zero but for rounding.
	if values, _ := eigen(sandwich(mat.NewDiagDense(size, scales), f.inner)); len(values) == 0 || values[0] > -1e-10*math.Abs(values[size-1]) {
		return
	}
	values, vectors := eigen(sandwich(f.basis, f.inner))
	f.basis, f.inner, f.Repaired = mat.NewDense(len(values), len(values), nil), scaledIdentity(len(values), 1), true
	for j, value := range values {
		floats.Scale(math.Sqrt(max(value, 0)), vectors[j])
		f.basis.SetCol(j, vectors[j])
	}
}
