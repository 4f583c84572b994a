package stats

import (
	"context"
	"math"
	"slices"
)

// NegativeBinomial is the family of a count whose variance is μ + αμ².
type NegativeBinomial struct{}

// Overdispersion is the Details of a NegativeBinomial fit.
type Overdispersion struct {
	// Alpha is 0 where the data are not overdispersed. It then has no standard error, and the fit is Poisson's.
	Alpha float64
	// None is the likelihood-ratio test of α = 0. It is nil unless variances are conventional.
	None *Test
}

// state starts from Poisson's likelihood, which is the limit as α goes to 0.
func (NegativeBinomial) state(y *outcome) (statement, error) {
	s, err := Poisson{}.state(y)
	var poisson *point
	s.further = func(ctx context.Context, search *likelihoodSearch) error {
		poisson = search.top
		return search.addDispersion(ctx)
	}
	s.finish = func(_ context.Context, search *likelihoodSearch, f *Fit) error {
		if !search.objective.dispersed() {
			f.addBoundary("alpha")
		}
		details := Overdispersion{Alpha: f.Coefficients[len(f.Terms)-1]}
		if !search.model.sandwiched() {
			details.None = new(boundaryTest(2 * (search.top.value - poisson.value) * search.scale))
		}
		f.Details = details
		return nil
	}
	return s, err
}

// boundaryTest is the likelihood-ratio test that a variance is 0. That lies on a boundary, so p is half the chi-squared tail (Self and Liang 1987).
func boundaryTest(chi2 float64) Test {
	test := newTest(max(chi2, 0), 1, math.Inf(1))
	if test.Statistic > 0 {
		test.P /= 2
	}
	return test
}

func (o objective) dispersed() bool { return len(o.ancillary) > 0 }

// addDispersion goes on from the Poisson maxima to the negative binomial's.
func (search *likelihoodSearch) addDispersion(ctx context.Context) error {
	o, top, err := search.highestDispersed(ctx, search.top)
	if err != nil {
		return err
	}
	if !math.IsNaN(search.null) {
		alone, null, err := search.constantsOnly(ctx)
		if err != nil {
			return err
		}
		// With only a constant there is one maximum.
		if _, null, err = search.nearestDispersed(ctx, alone, null); err != nil {
			return err
		}
		search.null = null.value
	}
	search.objective, search.top = o, top
	return nil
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
		fixed.ancillary, fixed.kernel = nil, fixedKernel(negativeBinomialKernel(lnAlpha))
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
	o.ancillary, o.typicalWeight = []ancillary{{name: "alpha", scale: Positive}}, o.typicalWeight/(1+alpha*o.typicalWeight)
	o.kernel = func(lnAlpha []float64) kernel { return negativeBinomialKernel(lnAlpha[0]) }
	return o
}

// nearestDispersed adds α to a Poisson objective and climbs to the nearest maximum. The slope of the likelihood at α = 0
// is Σ((y − μ)² − y)/2; unless that is positive, the Poisson maximum is returned as it came.
func (search *likelihoodSearch) nearestDispersed(ctx context.Context, o objective, poisson *point) (objective, *point, error) {
	stated := func(r statedRow) []*Formula { return statedExcess(r, Constant(1)) }
	totals, err := o.weightedTotals(ctx, poisson.parameters, 2, stated, func(d *derivatives, totals []float64) {
		excess, squares := d.column(), d.column()
		for i, xb := range d.xb[0] {
			mean := math.Exp(xb)
			excess[i], squares[i] = squared(d.y[i]-mean)-d.y[i], mean*mean
		}
		totals[0] += d.sum(excess)
		totals[1] += d.sum(squares)
	})
	if err != nil {
		return o, nil, err
	}
	if totals[0] <= 1e-7*search.outcome.total {
		return o, poisson, nil
	}
	alpha := totals[0] / totals[1]
	o = o.withDispersion(alpha)
	start := append(append([]float64{}, poisson.parameters...), math.Log(alpha))
	top, err := o.maximizeFrom(ctx, start)
	return o, top, err
}
