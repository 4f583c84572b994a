package stats

import (
	"context"
	"math"
)

// Group is one of the samples that are compared.
type Group struct {
	Moments
	// Observations is the Count, unless the weights are analytic.
	Observations float64
}

// StdDev is that of n/(n − 1)·Σw(x − mean)²/Σw, for n observations.
func (g Group) StdDev() float64 {
	return math.Sqrt(g.Squares / g.Count * g.Observations / (g.Observations - 1))
}

// Together gives the groups as one.
func Together(groups []Group) (all Group) {
	for _, g := range groups {
		all = Group{all.Merge(g.Moments), all.Observations + g.Observations}
	}
	return all
}

// SummarizeGroups gives the moments of y at each code of a grouping. Analytic weights are scaled to average 1.
func SummarizeGroups(ctx context.Context, data Rows, y Term, by Grouping, weight *Weight) ([]Group, error) {
	groups, err := sumGroups(ctx, data.rows().with([]Term{y}, nil), by, weight)
	if err != nil {
		return nil, err
	}
	all := Together(groups)
	if !finite(all.Count) {
		return nil, notFinite(weight.Term)
	} else if !finite(all.Mean() + all.Squares) {
		return nil, notFinite(y)
	}
	for i := range groups {
		if g := &groups[i]; weight.is(Analytic) {
			g.Count, g.Squares = g.Count/all.Count*all.Observations, g.Squares/all.Count*all.Observations
		} else {
			g.Observations = g.Count
		}
	}
	return groups, nil
}

func sumGroups(ctx context.Context, f frame, by Grouping, weight *Weight) ([]Group, error) {
	if f.reduces() {
		return reduceGroups(ctx, f.reducer, f.terms[0], by, weight)
	}
	lanes, err := fold(ctx, f, oneLane,
		func() *[]Group { return new([]Group) },
		func(groups *[]Group, b *block) {
			weights := b.scratch(0)
			weight.evaluate(weights, b.variables)
			for i, code := range b.variables[by.Variable] {
				for len(*groups) <= int(code) {
					*groups = append(*groups, Group{})
				}
				g := &(*groups)[int(code)]
				*g = Group{g.Merge(Moments{Count: weights[i], origin: b.columns[0][i]}), g.Observations + 1}
			}
		})
	if err != nil {
		return nil, err
	}
	return *lanes[0], nil
}

// Variation is a sum of squares with its degrees of freedom.
type Variation struct{ Sum, DF float64 }

// Mean gives the mean square.
func (s Variation) Mean() float64 { return s.Sum / s.DF }

// ANOVA divides the squares about the mean of some groups, none of which is empty.
type ANOVA struct{ Between, Within, Total Variation }

// NewANOVA adds up the squares between the groups from their means, since Total less Within could lose all its digits.
func NewANOVA(groups []Group) ANOVA {
	all, k := Together(groups), float64(len(groups))
	a := ANOVA{Between: Variation{DF: k - 1}, Within: Variation{DF: all.Observations - k}}
	for _, g := range groups {
		a.Between.Sum += g.Count * squared(g.less(all.Moments))
		a.Within.Sum += g.Squares
	}
	a.Total = Variation{a.Between.Sum + a.Within.Sum, all.Observations - 1}
	return a
}

// Test is the ratio of the mean squares between and within the groups (Fisher 1925). For two groups it is the square of the pooled t.
func (a ANOVA) Test() (Test, error) {
	switch {
	case a.Between.DF < 1:
		return Test{}, problem(NotTestable, "there is only one group")
	case a.Within.DF < 1:
		return Test{}, problem(TooFewRows, "too few rows: no group has more than one")
	case a.Within.Sum == 0:
		return Test{}, problem(NotTestable, "the values do not vary within the groups, so there is no F statistic")
	}
	return newTest(a.Between.Sum/a.Within.Mean(), int(a.Between.DF), a.Within.DF), nil
}

// Bartlett tests that k groups have one variance: Σνᵢ ln(s²/sᵢ²) / (1 + (Σ1/νᵢ − 1/ν)/(3(k − 1))), where s² is pooled and
// ν = Σνᵢ its degrees of freedom (Bartlett 1937). As in Stata, a group whose values do not vary takes no part.
func Bartlett(groups []Group) (test Test, leftOut int) {
	var pooled Variation
	var varying []Variation
	for _, g := range groups {
		if own := (Variation{g.Squares, g.Observations - 1}); own.Sum > 0 {
			pooled, varying = Variation{pooled.Sum + own.Sum, pooled.DF + own.DF}, append(varying, own)
		}
	}
	ratio, excess, df := 0.0, -1/pooled.DF, max(len(varying)-1, 0)
	for _, own := range varying {
		ratio += own.DF * math.Log(pooled.Mean()/own.Mean())
		excess += 1 / own.DF
	}
	return newTest(max(ratio, 0)/(1+excess/float64(3*df)), df, math.Inf(1)), len(groups) - len(varying)
}
