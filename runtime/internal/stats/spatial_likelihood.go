package stats

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// spatialLikelihood is ln L = ln|I − ρW| + ln|I − λW| − N/2·ln(2πσ²) − e′e/2σ², where e = (I − λW)(y − ρWy − xb) (Ord 1975).
// All but the determinants come from short columns with the angles of the data and their lags.
type spatialLikelihood struct {
	*places
	filter *filter
	// lags has y, Wy and W²y.
	short, lagged, lags [][]float64
	// free lists which of ρ and λ the model has.
	free  []int
	known map[float64]float64
}

// spatialPoint is the likelihood at some ρ and λ, with the other parameters at their best.
type spatialPoint struct {
	at                      [2]float64
	coefficients, residuals []float64
	value, variance         float64
}

func (p *places) fitByLikelihood(ctx context.Context) (*Fit, error) {
	k, lag := len(p.x), p.W.times(p.y)
	long := slices.Concat(p.x, p.W.timesEach(p.x), [][]float64{p.y, lag, p.W.times(lag)})
	t, err := triangleOver(ctx, long, make([]Term, len(long)))
	if err != nil {
		return nil, err
	}
	l := &spatialLikelihood{places: p, short: t.columns[:k], lagged: t.columns[k : 2*k], lags: t.columns[2*k:], known: map[float64]float64{0: 0}}
	if l.filter, err = newFilter(ctx, p.W); err != nil {
		return nil, err
	}
	for n, has := range []bool{p.Lag, p.Error} {
		if has {
			l.free = append(l.free, n)
		}
	}
	top, information, err := l.maximize(ctx)
	if err != nil {
		return nil, err
	}
	f := p.newFit(append(top.coefficients, pick(top.at[:], l.free)...))
	f.addParameter(f.ancillaryTerm("sigma2", Positive), top.variance)
	f.LogLikelihood, f.Likelihood = top.value, &LikelihoodSummary{Null: math.NaN(), PseudoR2: math.NaN()}
	f.Details = newTest(max(2*(top.value-l.profile([2]float64{}).value), 0), len(l.free), f.DF)
	f.inner, err = (&point{information: information}).bread()
	return f, err
}

// learn finds the determinants at some values.
func (l *spatialLikelihood) learn(ctx context.Context, values ...float64) error {
	values = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(values))), func(value float64) bool { _, is := l.known[value]; return is })
	found := make([]float64, len(values))
	// Each holds its own factors, so they go two at a time.
	for from := 0; from < len(values); from += 2 {
		if err := sideBySide(ctx, min(2, len(values)-from), func(ctx context.Context, n int) (err error) {
			if found[from+n] = math.Inf(-1); values[from+n] < 1 {
				found[from+n], err = l.filter.logDeterminant(ctx, values[from+n])
			}
			return err
		}); err != nil {
			return err
		}
		// How many it will take is not known.
		report(ctx, len(l.known)+from, len(l.known)+from+8)
	}
	for n, value := range values {
		l.known[value] = found[n]
	}
	return nil
}

func lessMultiple(column []float64, multiple float64, other []float64) []float64 {
	return floats.AddScaledTo(make([]float64, len(column)), column, -multiple, other)
}

func (l *spatialLikelihood) filtered(lambda float64) (x [][]float64) {
	for j, column := range l.short {
		x = append(x, lessMultiple(column, lambda, l.lagged[j]))
	}
	return x
}

// profile takes the determinants as they are known, and as 0 where they are not.
func (l *spatialLikelihood) profile(at [2]float64) spatialPoint {
	x, y := l.filtered(at[1]), lessMultiple(lessMultiple(l.lags[0], at[0], l.lags[1]), at[1], lessMultiple(l.lags[1], at[0], l.lags[2]))
	s, n := spanOfAll(x, 0), float64(len(l.y))
	inside, outside := s.split(y)
	p := spatialPoint{at: at, coefficients: s.solve(inside), residuals: make([]float64, len(y)), variance: squared(length(outside)) / n}
	if s.rank() < len(x) {
		return spatialPoint{value: math.Inf(-1)}
	}
	combine(p.residuals, x, p.coefficients)
	floats.SubTo(p.residuals, y, p.residuals)
	p.value = l.known[at[0]] + l.known[at[1]] - n/2*(1+math.Log(2*math.Pi*p.variance))
	return p
}

// spatialGrid is where the search looks first. With both parameters the likelihood often has two maxima, in which they have changed places.
var spatialGrid = []float64{-0.9, -0.6, -0.3, 0, 0.2, 0.4, 0.6, 0.75, 0.87, 0.96}

// peaks gives the points of the grid that are higher than all around them.
func (l *spatialLikelihood) peaks(ctx context.Context) (peaks []spatialPoint, _ error) {
	if err := l.learn(ctx, spatialGrid...); err != nil {
		return nil, err
	}
	axes := [2][]float64{{0}, {0}}
	for _, n := range l.free {
		axes[n] = spatialGrid
	}
	points := map[[2]int]spatialPoint{}
	for cell := range len(axes[0]) * len(axes[1]) {
		i, j := cell/len(axes[1]), cell%len(axes[1])
		if points[[2]int{i, j}] = l.profile([2]float64{axes[0][i], axes[1][j]}); ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	for cell := range len(points) {
		i, j, highest := cell/len(axes[1]), cell%len(axes[1]), true
		for around := range 9 {
			other, exists := points[[2]int{i + around/3 - 1, j + around%3 - 1}]
			highest = highest && (!exists || other.value <= points[[2]int{i, j}].value)
		}
		if highest {
			peaks = append(peaks, points[[2]int{i, j}])
		}
	}
	return peaks, nil
}

func (l *spatialLikelihood) maximize(ctx context.Context) (top spatialPoint, information *mat.SymDense, _ error) {
	peaks, err := l.peaks(ctx)
	if err != nil {
		return top, nil, err
	}
	for _, peak := range peaks {
		found, own, err := l.climb(ctx, peak)
		if err != nil {
			return top, nil, err
		} else if own != nil && (information == nil || found.value > top.value) {
			top, information = found, own
		}
	}
	if information == nil {
		return top, nil, problem(NoConvergence, "the fit did not converge: the likelihood has no maximum at which the places' effects on one another die out")
	}
	return top, information, nil
}

// climb is Newton's method. It gives no information unless it finds a maximum.
func (l *spatialLikelihood) climb(ctx context.Context, p spatialPoint) (spatialPoint, *mat.SymDense, error) {
	k := len(l.x)
	for range 40 {
		gradient, information, err := l.derivatives(ctx, p)
		if err != nil || !finite(floats.Sum(gradient)) {
			return p, nil, err
		}
		step := solvePositive(information, gradient)
		if step != nil && floats.Norm(step[k:][:len(l.free)], math.Inf(1)) < 1e-7*(1-max(p.at[0], p.at[1])) {
			return p, information, nil
		} else if step == nil {
			step = make([]float64, len(gradient))
			floats.ScaleTo(step[k:], 0.1/length(gradient), gradient[k:])
		}
		last := p
		for share := 1.0; share > 1e-4 && p.at == last.at; share /= 2 {
			at := last.at
			for i, n := range l.free {
				at[n] += share * step[k+i]
			}
			if err := l.learn(ctx, at[:]...); err != nil {
				return p, nil, err
			}
			if next := l.profile(at); next.value >= last.value-1e-12*math.Abs(last.value) {
				p = next
			}
		}
		if p.at == last.at {
			break
		}
	}
	return p, nil, nil
}

// derivatives are by the coefficients, ρ, λ and σ². Those of the determinants are central differences.
func (l *spatialLikelihood) derivatives(ctx context.Context, p spatialPoint) ([]float64, *mat.SymDense, error) {
	k, lambda := len(l.x), p.at[1]
	laggedError := make([]float64, len(p.residuals))
	combine(laggedError, l.lagged, p.coefficients)
	floats.SubTo(laggedError, lessMultiple(l.lags[1], p.at[0], l.lags[2]), laggedError)
	// falls has how e falls with each parameter, and crossed how that falls with λ.
	falls := append(l.filtered(lambda), pick([][]float64{lessMultiple(l.lags[1], lambda, l.lags[2]), laggedError}, l.free)...)
	crossed, last := append(slices.Clip(l.lagged), l.lags[2]), len(falls)
	gradient, information := make([]float64, last+1), mat.NewSymDense(last+1, nil)
	for j, fall := range falls {
		addProducts(information, j, fall, falls)
		if l.Error && j < last-1 {
			information.SetSym(j, last-1, information.At(j, last-1)+floats.Dot(p.residuals, crossed[j]))
		}
		gradient[j] = floats.Dot(fall, p.residuals) / p.variance
		information.SetSym(j, last, gradient[j])
	}
	information.SetSym(last, last, float64(len(l.y))/2/p.variance)
	information.ScaleSym(1/p.variance, information)
	for i, n := range l.free {
		at := p.at[n]
		h := 3e-4 * min(1-at, max(1+at, 0.1))
		if err := l.learn(ctx, at-h, at+h); err != nil {
			return nil, nil, err
		}
		gradient[k+i] += (l.known[at+h] - l.known[at-h]) / (2 * h)
		information.SetSym(k+i, k+i, information.At(k+i, k+i)-(l.known[at+h]-2*l.known[at]+l.known[at-h])/(h*h))
	}
	return gradient, information, nil
}
