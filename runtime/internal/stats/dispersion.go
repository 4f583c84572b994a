package stats

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// fitDispersion goes on from the Poisson maximum to the negative binomial's.
func (m Likelihood) fitDispersion(ctx context.Context, search *likelihoodSearch, poisson *point, summary *LikelihoodSummary) (*point, error) {
	o, top, err := search.highestDispersed(ctx, poisson)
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
		alone := search.objective
		alone.frame.terms = []Term{alone.frame.terms[0], m.Outcome}
		alone.span = alone.span.first()
		// With only a constant there is one maximum.
		_, null, err := search.nearestDispersed(ctx, alone, &point{parameters: []float64{search.constantOnly * alone.span.diagonal(0)}, value: summary.Null})
		if err != nil {
			return nil, err
		}
		summary.Null = null.value
	}
	search.objective = o
	return top, nil
}

// highestDispersed gives the highest of the likelihood's maxima. It is concave in the coefficients but
// not in α, so Poisson's fit, or one near it, may be a maximum beside a higher one.
func (search *likelihoodSearch) highestDispersed(ctx context.Context, poisson *point) (objective, *point, error) {
	best, top, failure := search.nearestDispersed(ctx, search.objective, poisson)
	if failure != nil && !isProblem(failure) {
		return best, nil, failure
	}
	starts, err := search.objective.profilePeaks(ctx, poisson.parameters)
	if err != nil {
		return best, nil, err
	}
	k := len(poisson.parameters)
	for _, start := range starts {
		if failure == nil && best.dispersed() && math.Abs(top.parameters[k]-start[k]) < profileStep {
			continue
		}
		o := search.objective.withDispersion(math.Exp(start[k]))
		other, err := o.maximizeFrom(ctx, start)
		switch {
		case err != nil && !isProblem(err):
			return best, nil, err
		case err != nil:
		case failure == nil && other.value > top.value+1e-9*math.Abs(top.value), failure != nil && other.value > poisson.value:
			best, top, failure = o, other, nil
		}
	}
	return best, top, failure
}

// The values of ln α at which profilePeaks looks.
const lowestProfiled, highestProfiled, profileStep = -7, 7, 1.0

// profilePeaks maximizes a Poisson objective's coefficients at each of several α, and gives the parameters
// at which that profile is higher than on both sides. It takes the sample, if there is one.
func (o objective) profilePeaks(ctx context.Context, coefficients []float64) (starts [][]float64, err error) {
	if o.sample != nil {
		o = o.overSample()
		o.anchor = coefficients
	}
	var last *point
	rising := false
	for lnAlpha := float64(lowestProfiled); lnAlpha <= highestProfiled; lnAlpha += profileStep {
		fixed := o.withDispersion(math.Exp(lnAlpha))
		fixed.kernel = negativeBinomialKernel(lnAlpha)
		here, err := fixed.maximize(ctx, slices.Clone(coefficients))
		if isProblem(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		if rising && here.value <= last.value {
			starts = append(starts, append(slices.Clone(coefficients), lnAlpha-profileStep))
		}
		rising, last, coefficients = last != nil && here.value > last.value, here, here.parameters
	}
	return starts, nil
}

// withDispersion makes the negative binomial of a Poisson objective, for values of α near that one.
func (o objective) withDispersion(alpha float64) objective {
	o.kernel, o.typicalWeight = nil, o.typicalWeight/(1+alpha*o.typicalWeight)
	return o
}

// nearestDispersed adds α to a Poisson objective and climbs to the nearest maximum. The slope of the likelihood at α = 0
// is Σ((y − μ)² − y)/2; unless that is positive, the Poisson maximum is returned as it came.
func (search *likelihoodSearch) nearestDispersed(ctx context.Context, o objective, poisson *point) (objective, *point, error) {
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
	if all.excess <= 1e-7*search.total {
		return o, poisson, nil
	}
	alpha := all.excess / all.means
	o = o.withDispersion(alpha)
	start := append(append([]float64{}, poisson.parameters...), math.Log(alpha))
	top, err := o.maximizeFrom(ctx, start)
	return o, top, err
}
