package stats

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// disperse goes on from the Poisson maximum to the negative binomial's.
func (m Likelihood) disperse(ctx context.Context, c *climber, poisson *point, summary *LikelihoodSummary) (*point, error) {
	o, top, err := c.dispersed(ctx, c.objective, poisson)
	if err != nil {
		return nil, err
	}
	nan := math.NaN()
	summary.Alpha = &Estimate{0, nan, nan, nan, nan, nan}
	if !m.sandwiched() {
		test := newTest(max(2*(top.value-poisson.value), 0), 1, math.Inf(1))
		if test.Statistic > 0 {
			test.P /= 2
		}
		summary.NoDispersion = &test
	}
	if !m.NoConstant {
		alone := c.objective
		alone.frame.terms = []Term{alone.frame.terms[0], m.Outcome}
		alone.span = &span{kept: []int{0}, r: alone.span.r[:1]}
		_, null, err := c.dispersed(ctx, alone, &point{parameters: []float64{c.constantOnly * alone.span.r[0][0]}, value: summary.Null})
		if err != nil {
			return nil, err
		}
		summary.Null = null.value
	}
	c.objective = o
	return top, nil
}

// dispersed adds α to a Poisson objective and maximizes it. The slope of the likelihood at α = 0
// is Σ((y − μ)² − y)/2; unless that is positive, the Poisson maximum is returned as it came.
func (c *climber) dispersed(ctx context.Context, o objective, poisson *point) (objective, *point, error) {
	type moments struct{ excess, means float64 }
	differentiate := o.differentiator(poisson.parameters)
	lanes, err := fold(ctx, o.frame, allLanes, func() *moments { return &moments{} }, func(sum *moments, b *block) {
		_, d := differentiate(b)
		sum.excess += floats.Dot(d.score, d.score) - floats.Sum(b.columns[o.span.rank()])
		sum.means += floats.Dot(d.weight, d.weight)
	})
	if err != nil {
		return o, nil, err
	}
	var all moments
	for _, lane := range lanes {
		all.excess, all.means = all.excess+lane.excess, all.means+lane.means
	}
	if all.excess <= 1e-7*c.total {
		return o, poisson, nil
	}
	alpha := all.excess / all.means
	o.kernel, o.typicalWeight = nil, o.typicalWeight/(1+alpha*o.typicalWeight)
	start := append(append([]float64{}, poisson.parameters...), math.Log(alpha))
	top, err := o.maximizeFrom(ctx, start)
	return o, top, err
}
