package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// MeanDifference is the standardised difference |m₁ − m₂|/√((s₁² + s₂²)/2), averaged over the pairs of groups.
// It is not finite if some pair has no variance.
func MeanDifference(means, stdDevs []float64) float64 {
	return overPairs(len(means), func(i, j int) float64 {
		return math.Sqrt2 * math.Abs(means[i]-means[j]) / math.Hypot(stdDevs[i], stdDevs[j])
	})
}

// ShareDifference is MeanDifference for categories, of which each group has a row of counts. For shares p and q it is √(d′S⁻d),
// where d = p − q and S is the mean of their multinomial covariances (Yang and Dalton 2012). Since S = diag(m) − mm′ − dd′/4 for
// m = (p + q)/2, Sherman and Morrison's formula makes that √(Σ(d²/m)/Σ(pq/m)). It is infinite if some pair shares no category.
func ShareDifference(counts [][]float64) float64 {
	return overPairs(len(counts), func(i, j int) float64 {
		first, second := floats.Sum(counts[i]), floats.Sum(counts[j])
		apart, shared := 0.0, 0.0
		for k := range counts[i] {
			if p, q := counts[i][k]/first, counts[j][k]/second; p+q > 0 {
				apart, shared = apart+squared(p-q)/(p+q), shared+p*q/(p+q)
			}
		}
		return math.Sqrt(apart / shared)
	})
}

func overPairs(groups int, difference func(i, j int) float64) float64 {
	total := 0.0
	for i := range groups {
		for j := range i {
			total += difference(i, j)
		}
	}
	return total / float64(groups*(groups-1)/2)
}

// IsSparse reports whether independence expects fewer than 5 in some cell, the usual sign that PearsonChi2 is a poor approximation.
func IsSparse(observed [][]float64) bool {
	rows, columns, total := marginsOf(observed)
	isEmpty := func(margin float64) bool { return margin == 0 }
	rows, columns = slices.DeleteFunc(rows, isEmpty), slices.DeleteFunc(columns, isEmpty)
	return len(rows) > 1 && len(columns) > 1 && slices.Min(rows)*slices.Min(columns) < 5*total
}
