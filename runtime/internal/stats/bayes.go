package stats

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Prior is a coefficient's: normal or, if SD is 0, uniform from Low to High.
type Prior struct{ Mean, SD, Low, High float64 }

// UsualPrior and UsualVariancePrior are Stata's.
var (
	UsualPrior         = Prior{SD: 100}
	UsualVariancePrior = InverseGamma{0.01, 0.01}
)

// InverseGamma is the prior of a variance.
type InverseGamma struct{ Shape, Scale float64 }

// Sampled is a linear or a logit model whose posterior distribution is drawn from, by several Markov chains side by side. A logit holds its rows.
type Sampled struct {
	Spec
	Logit bool
	// Priors has one for the intercept, if there is one, and for each term.
	Priors   []Prior
	Variance InverseGamma
	// Each chain drops its first BurnIn steps, and then keeps one in Thin until it has Draws.
	Chains, Draws, BurnIn, Thin int
	// Stream gives the random numbers of a chain, counted from 1, as a function of the draw, counted from 0.
	Stream func(chain int) func(draw int64) float64
}

// Limits on a Sampled model: the values that its draws have in all, and a logit's rows times its terms.
const (
	MaxPosteriorValues = 20_000_000
	MaxSampledValues   = 10_000_000
)

// MostRows implements Holder.
func (m Sampled) MostRows() int {
	if m.Logit {
		return MaxSampledValues / (len(m.Terms) + 10)
	}
	return math.MaxInt
}

// chain makes one step, and gives the coefficients of the kept terms and then any variance. While it is tuning, it may change its ways.
type chain func(tuning bool) []float64

// Fit implements Model.
func (m Sampled) Fit(ctx context.Context, data Source) (*Fit, error) {
	prepare, terms := m.prepareGibbs, m.regressors()
	if m.Logit {
		prepare = m.prepareHamiltonian
	}
	f, start, err := prepare(ctx, data)
	if err != nil {
		return nil, err
	}
	kept := slices.DeleteFunc(interval(0, len(f.Terms)), func(j int) bool { return f.Omitted[j] })
	p := &Posterior{Chains: m.Chains, Draws: newColumns(m.Chains*m.Draws, len(f.Terms)), binary: m.Logit, terms: len(terms)}
	var done atomic.Int64
	steps := m.BurnIn + m.Draws*m.Thin
	err = sideBySide(ctx, m.Chains, func(ctx context.Context, n int) error {
		next := start(ctx, &variates{stream: m.Stream(n + 1)})
		for step := 1; step <= steps && ctx.Err() == nil; step++ {
			values := next(step <= m.BurnIn)
			if after := step - m.BurnIn; after > 0 && after%m.Thin == 0 {
				for i, j := range kept {
					p.Draws[n*m.Draws+after/m.Thin-1][j] = values[i]
				}
			}
			report(ctx, int(done.Add(1)), m.Chains*steps)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	p.Mixing = make([]Mixing, len(f.Terms))
	err = sideBySide(ctx, len(kept), func(_ context.Context, i int) error {
		draws := p.Of(kept[i])
		f.Coefficients[kept[i]], p.Mixing[kept[i]] = floats.Sum(draws)/float64(len(draws)), mixingOf(draws, m.Chains)
		return nil
	})
	copies := make([][]float64, len(p.Draws))
	for n, draw := range p.Draws {
		copies[n] = slices.Clone(draw)
	}
	f.setCovarianceOf(copies)
	f.Bayesian, f.Posterior, f.Overall = true, p, newTest(math.NaN(), 0, f.DF)
	return f, err
}

// whitening gives coordinates in which a normal approximation to the posterior is standard: b = toTerms·z.
type whitening struct {
	// priors are those of the kept terms.
	priors  []Prior
	toTerms *mat.Dense
}

// newWhitening takes the columns of a root of the likelihood's curvature. A uniform prior counts as a normal one of its width.
func newWhitening(priors []Prior, root [][]float64) whitening {
	k := len(priors)
	stacked := newColumns(k, len(root[0])+k)
	for j, prior := range priors {
		copy(stacked[j], root[j])
		stacked[j][len(root[j])+j] = 1 / prior.asNormal().SD
	}
	return whitening{priors, spanOfAll(stacked, 0).inverse()}
}

func (p Prior) isUniform() bool { return p.SD == 0 }

func (p Prior) asNormal() Prior {
	if p.isUniform() {
		return Prior{Mean: (p.Low + p.High) / 2, SD: p.High - p.Low}
	}
	return p
}

// along gives toTerms·z.
func (w whitening) along(z []float64) []float64 {
	b := make([]float64, len(z))
	for j := range b {
		b[j] = floats.Dot(w.toTerms.RawRowView(j), z)
	}
	return b
}

// scattered gives a start that is twice as far from a centre as a draw would be, so that chains which agree have forgotten theirs.
func (w whitening) scattered(centre []float64, random *variates) []float64 {
	z := make([]float64, len(centre))
	for j := range z {
		z[j] = 2 * random.normal()
	}
	b := w.along(z)
	floats.Add(b, centre)
	for j, prior := range w.priors {
		if inset := random.uniform() * min(length(w.toTerms.RawRowView(j)), prior.High-prior.Low); prior.isUniform() && b[j] <= prior.Low {
			b[j] = prior.Low + inset
		} else if prior.isUniform() && b[j] >= prior.High {
			b[j] = prior.High - inset
		}
	}
	return b
}

// room gives how far coefficients can move along a direction, backwards and forwards, within the uniform priors. It also names the one that bounds the latter.
func (w whitening) room(b []float64, direction func(term int) float64) (low, high float64, wall int) {
	low, high = math.Inf(-1), math.Inf(1)
	for j, prior := range w.priors {
		if !prior.isUniform() || direction(j) == 0 {
			continue
		}
		from, to := (prior.Low-b[j])/direction(j), (prior.High-b[j])/direction(j)
		if low = max(low, min(from, to)); max(from, to) < high {
			high, wall = max(from, to), j
		}
	}
	return min(low, 0), max(high, 0), wall
}
