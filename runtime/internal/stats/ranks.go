package stats

import "math"

// These tests take the moments of ranks, among which ties share their mean rank. The variance of such ranks
// is (N³ − N − Σ(t³ − t))/(12(N − 1)) for ties of t values each, so it holds the usual correction for them.

const allTied = "the values are all the same, so their ranks cannot be compared"

// RankSum is a test of the first of two groups' sum of ranks.
type RankSum struct {
	// Variance is that of the sum, and Untied what it would be without ties.
	Variance, Untied float64
	Z, P             float64
	// Higher is the chance that a value of the first group is above one of the second, with a tie as half.
	Higher float64
}

// NewRankSum is z = (R₁ − n₁(N + 1)/2)/√(n₁n₂s²/N), where s² is the variance of all N ranks
// (Wilcoxon 1945; Mann and Whitney 1947). It has no continuity correction.
func NewRankSum(first, second Moments) (RankSum, error) {
	all, gap := first.Merge(second), first.less(second)
	if all.Squares == 0 {
		return RankSum{}, problem(NotTestable, allTied)
	}
	size := first.Count * second.Count / all.Count
	test := RankSum{Variance: size * all.Squares / (all.Count - 1), Untied: size * all.Count * (all.Count + 1) / 12, Higher: 0.5 + gap/all.Count}
	test.Z = size * gap / math.Sqrt(test.Variance)
	test.P = twoTails(test.Z, math.Inf(1))
	return test, nil
}

// KruskalWallis is the ranks' sum of squares between k groups over their variance, a chi-squared on
// k − 1 degrees of freedom (Kruskal and Wallis 1952). For two groups it is the square of the rank sum's z.
func KruskalWallis(ranks ANOVA) (Test, error) {
	if ranks.Total.Sum == 0 {
		return Test{}, problem(NotTestable, allTied)
	}
	return newTest(ranks.Between.Sum/ranks.Total.Mean(), int(ranks.Between.DF), math.Inf(1)), nil
}

// DesignRankTest takes the adjusted Wald test that weighted mid-ranks have one mean in q + 1 groups. It refers
// W/q to F on q and d − q, for a design of d degrees of freedom, as R's svyranktest does (Lumley and Scott 2013).
func DesignRankTest(adjusted Test) Test {
	q := float64(adjusted.DF1)
	d := adjusted.DF2 + q - 1
	return newTest(adjusted.Statistic*q*d/adjusted.DF2, adjusted.DF1, d-q)
}
