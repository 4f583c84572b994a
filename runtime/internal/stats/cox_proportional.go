package stats

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Proportionality tests that hazard ratios have no trend in time: for each term that was estimated, and for all at once.
type Proportionality struct {
	Terms  []TermTrend
	Global Test
}

// TermTrend has the correlation of one term's scaled Schoenfeld residuals with time.
type TermTrend struct {
	Name string
	Rho  float64
	Test
}

// TestProportionality is Grambsch and Therneau's (1994) test, for the model's fit to those data. The d failures have the Schoenfeld
// residuals r = x − x̄, and times whose transforms, less their mean, are g. With u = Σg·r and V the inverse of the information,
// χ² is d·u′Vu/Σg² for all terms, and d·(Vu)ⱼ²/(Vⱼⱼ·Σg²) for one.
func (m Cox) TestProportionality(ctx context.Context, data Source, f *Fit, transform func(time float64) float64) (*Proportionality, error) {
	p, err := m.prepare(ctx, data)
	if err != nil {
		return nil, err
	}
	trend, squares := p.trend(transform)
	if squares == 0 {
		return nil, problem(NotTestable, "all failures are at one time, so there is no trend to test")
	}
	k := p.span.rank()
	parameters := make([]float64, k)
	for j, term := range p.span.kept {
		floats.AddScaled(parameters[:j+1], f.Coefficients[term], p.span.column(j))
	}
	top, err := p.at(ctx, parameters)
	if err != nil {
		return nil, err
	}
	variance, err := top.bread()
	if err != nil {
		return nil, err
	}
	u, spread, err := p.schoenfeld(ctx, parameters, trend)
	if err != nil {
		return nil, err
	}
	factor := p.scale() * p.failed() / squares
	test := &Proportionality{Global: newTest(factor*mat.Inner(u, variance, u), k, math.Inf(1))}
	for j, term := range p.span.kept {
		var scaling mat.VecDense
		own := p.span.inverse().RowView(j)
		scaling.MulVec(variance, own)
		slope := mat.Dot(&scaling, u)
		test.Terms = append(test.Terms, TermTrend{
			Name: m.Terms[term].Name, Rho: slope / math.Sqrt(squares*mat.Inner(&scaling, spread, &scaling)),
			Test: newTest(factor*squared(slope)/mat.Dot(&scaling, own), 1, math.Inf(1)),
		})
	}
	return test, nil
}

// trend gives each set's g, and Σg² over the failures.
func (p *partial) trend(transform func(float64) float64) (trend []float64, squares float64) {
	trend = make([]float64, p.sets.count())
	// Measured from one of the times, equal times have exactly no spread.
	origin := transform(floats.Max(p.sets.times))
	for set, time := range p.sets.times {
		if p.sets.isReal(set) {
			trend[set] = transform(time) - origin
		}
	}
	floats.AddConst(-floats.Dot(trend, p.failing)/p.failed(), trend)
	for set, g := range trend {
		squares += p.failing[set] * g * g
	}
	return trend, squares
}

// schoenfeld gives Σg·r and Σrr′, at the parameters of the last totals.
func (p *partial) schoenfeld(ctx context.Context, parameters, trend []float64) (*mat.VecDense, *mat.SymDense, error) {
	k := len(parameters)
	means, u, residual, spread := make([]float64, p.sets.count()*k), make([]float64, k), make([]float64, k), newOuterSum(k)
	for set := range p.sets.count() {
		if p.sets.isReal(set) {
			p.mean(means[set*k:][:k], set, p.denominators(set))
		}
	}
	_, err := fold(ctx, p.frame, oneLane, func() any { return nil }, func(_ any, b *block) {
		s := p.predicted(b, parameters)
		for i, set := range s.sets {
			if s.failed[i] == 0 {
				continue
			}
			for j, column := range s.x {
				residual[j] = column[i] - means[int(set)*k+j]
			}
			floats.AddScaled(u, s.weights[i]*trend[set], residual)
			spread.add(s.weights[i], residual, 0, residual)
		}
	})
	return mat.NewVecDense(k, u), spread.finish(), err
}
