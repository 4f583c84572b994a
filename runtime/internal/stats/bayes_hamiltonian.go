package stats

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// logitPosterior is that of a logit's kept terms.
type logitPosterior struct {
	whitening
	x          [][]float64
	y, weights []float64
}

// prepareHamiltonian gives the chains of a logit, which are Hamiltonian Monte Carlo (Neal 2011) in coordinates that are whitened at the mode.
func (m Sampled) prepareHamiltonian(ctx context.Context, data Source) (*Fit, func(context.Context, *variates) chain, error) {
	terms := m.regressors()
	columns, err := holdColumns(ctx, frame{source: data, terms: append(slices.Clone(terms), m.Outcome, m.weightTerm())})
	if err != nil {
		return nil, nil, err
	}
	s, err := spanOver(ctx, columns, terms)
	if err != nil {
		return nil, nil, err
	}
	p := &logitPosterior{whitening{priors: pick(m.Priors, s.kept)}, pick(columns, s.kept), columns[len(terms)], columns[len(terms)+1]}
	y := newOutcome(m.Outcome.Name)
	y.add(p.y, p.weights)
	if _, err := (Binary{Logistic}).state(y); err != nil {
		return nil, nil, err
	} else if s.rank() == 0 {
		return nil, nil, noTerms()
	}
	n := m.Weight.observations(len(p.y), y.weight)
	floats.Scale(float64(n)/y.weight, p.weights)
	mode, err := p.findMode(ctx)
	if err != nil {
		return nil, nil, err
	}
	f := newFit(terms, s, mode, n)
	f.Predictions = predicts(Probability, Logistic)(nil)
	return f, func(ctx context.Context, random *variates) chain {
		return p.chain(ctx, p.scattered(mode, random), random)
	}, nil
}

// at gives the log density, and writes its gradient. If loose, a uniform prior counts as a normal one.
func (p *logitPosterior) at(b, gradient []float64, loose bool) (value float64) {
	clear(gradient)
	var room [blockRows]float64
	x := make([][]float64, len(p.x))
	for from := 0; from < len(p.y); from += blockRows {
		scores := room[:min(blockRows, len(p.y)-from)]
		for j, column := range p.x {
			x[j] = column[from:][:len(scores)]
		}
		combine(scores, x, b)
		for i, xb := range scores {
			y, chance := p.y[from+i], Logistic.at(xb)
			value += p.weights[from+i] * (y*xb - max(xb, 0) + math.Log(max(chance.mean, chance.rest)))
			scores[i] = p.weights[from+i] * (y - chance.mean)
		}
		addDots(gradient, scores, x)
	}
	for j, prior := range p.priors {
		if normal := prior.asNormal(); loose || !prior.isUniform() {
			value -= squared((b[j]-normal.Mean)/normal.SD) / 2
			gradient[j] -= (b[j] - normal.Mean) / squared(normal.SD)
		}
	}
	return value
}

// whitened gives toTerms′·gradient.
func (w whitening) whitened(gradient []float64) []float64 {
	z := make([]float64, len(gradient))
	for j, slope := range gradient {
		floats.AddScaled(z, slope, w.toTerms.RawRowView(j))
	}
	return z
}

// findMode is Newton's method, which leaves the whitening at the mode. It need only come near.
func (p *logitPosterior) findMode(ctx context.Context) ([]float64, error) {
	k := len(p.x)
	b, gradient := make([]float64, k), make([]float64, k)
	for range maxIterations {
		t, err := factorize(ctx, frame{source: sourceOf(p.x...), terms: termsOver(make([]Term, k)), adjust: func(block *block) {
			roots := block.scratch(0)
			combine(roots, block.columns, b)
			for i, xb := range roots {
				roots[i] = math.Sqrt(p.weights[block.first+i] * Logistic.at(xb).slope)
			}
			for _, column := range block.columns {
				floats.Mul(column, roots)
			}
		}})
		if err != nil {
			return nil, err
		}
		p.whitening = newWhitening(p.priors, t.columns)
		value := p.at(b, gradient, true)
		z := p.whitened(gradient)
		if length(z) < 1e-3 {
			break
		}
		step := p.along(z)
		for halvings := 0; halvings < maxHalvings && !(p.at(floats.AddTo(z, b, step), gradient, true) >= value); halvings++ {
			floats.Scale(0.5, step)
		}
		floats.Add(b, step)
	}
	return b, nil
}

const (
	// wantedAcceptance is what the length of the leapfrog steps is tuned to, by Robbins and Monro's rule.
	wantedAcceptance = 0.85
	mostLeapfrogs    = 64
)

// chain follows each path for about a quarter of the time that a normal posterior takes to swing back, after which a draw is independent of the last.
func (p *logitPosterior) chain(ctx context.Context, b []float64, random *variates) chain {
	k := len(b)
	gradient, stride, tuned := make([]float64, k), 1/math.Sqrt(math.Sqrt(float64(k))), 0.0
	value := p.at(b, gradient, false)
	return func(tuning bool) []float64 {
		momentum, there, slope, height := make([]float64, k), slices.Clone(b), slices.Clone(gradient), value
		for j := range momentum {
			momentum[j] = random.normal()
		}
		energy, duration := floats.Dot(momentum, momentum)/2-value, math.Pi/2*(0.6+0.8*random.uniform())
		leaps := min(math.Ceil(duration/stride), mostLeapfrogs)
		step := min(stride, duration/leaps)
		for leap := 0.0; leap < leaps && finite(height) && ctx.Err() == nil; leap++ {
			floats.AddScaled(momentum, step/2, p.whitened(slope))
			if height = math.NaN(); p.drift(there, momentum, step) {
				height = p.at(there, slope, false)
			}
			floats.AddScaled(momentum, step/2, p.whitened(slope))
		}
		acceptance := math.Exp(min(energy+height-floats.Dot(momentum, momentum)/2, 0))
		if math.IsNaN(acceptance) {
			acceptance = 0
		}
		if random.uniform() < acceptance {
			b, gradient, value = there, slope, height
		}
		if tuning {
			tuned++
			stride = min(stride*math.Exp((acceptance-wantedAcceptance)/math.Pow(tuned, 0.6)), math.Pi/2)
		}
		return b
	}
}

// drift moves for some time, and bounces off the ends of the uniform priors. It reports false if it is caught between them.
func (p *logitPosterior) drift(b, momentum []float64, time float64) bool {
	for range 1000 {
		velocity := p.along(momentum)
		_, free, wall := p.room(b, func(term int) float64 { return velocity[term] })
		if floats.AddScaled(b, min(free, time), velocity); free >= time {
			return true
		}
		normal := p.toTerms.RawRowView(wall)
		floats.AddScaled(momentum, -2*velocity[wall]/floats.Dot(normal, normal), normal)
		time -= free
	}
	return false
}
