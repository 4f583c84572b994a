package stats

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// spatialMoments is the estimator of Kelejian and Prucha (2010), in the steps of Arraiz, Drukker, Kelejian and Prucha (2010) without their 1c.
// It allows for unequal variances. λ comes from two moments e′Ae: A₁ is W′W without its diagonal, and A₂ is W.
type spatialMoments struct {
	*places
	// z has the terms and then any Wy. instruments is an orthonormal basis of X, WX and W²X, or nil without a lag.
	z, laggedZ, instruments [][]float64
	transposed, symmetric   *sparse
	// diagonal is that of W′W.
	diagonal []float64
}

// filteredFit is two-stage least squares on the data less λ times their lags.
type filteredFit struct {
	parameters []float64
	// z has the filtered regressors. The estimates' errors are gains′·e.
	z, gains [][]float64
}

func (p *places) fitByMoments(ctx context.Context) (*Fit, error) {
	s, err := p.prepareMoments(ctx)
	if err != nil {
		return nil, err
	}
	fit, err := s.fitAt(ctx, 0)
	if err != nil {
		return nil, err
	}
	if !p.Error {
		f := p.newFit(fit.parameters)
		f.inner = productsWith(s.errors(fit.parameters, 0), fit.gains)
		return f, nil
	}
	lambda, err := s.momentsOf(fit.parameters).minimize(scaledIdentity(2, 1))
	if err != nil {
		return nil, err
	}
	if fit, err = s.fitAt(ctx, lambda); err != nil {
		return nil, err
	}
	parameters, moments := fit.parameters, s.momentsOf(fit.parameters)
	weights, _, err := s.weigh(ctx, fit, parameters, lambda)
	if err == nil {
		lambda, err = moments.minimize(weights)
	}
	if err == nil {
		fit, err = s.fitAt(ctx, lambda)
	}
	if err != nil {
		return nil, err
	}
	weights, carried, err := s.weigh(ctx, fit, parameters, lambda)
	if err != nil {
		return nil, err
	}
	// An error in the moments moves λ by gain′ times that.
	fall, gain := mat.NewVecDense(2, lessMultiple(moments.linear, 2*lambda, moments.square)), mat.NewVecDense(2, nil)
	variance, own := 1/mat.Inner(fall, weights, fall), make([]float64, len(p.y))
	gain.MulVec(weights, fall)
	combine(own, carried, floats.ScaleTo(make([]float64, 2), variance, gain.RawVector().Data))
	f := p.newFit(append(parameters, lambda))
	f.inner = productsWith(s.errors(parameters, lambda), append(fit.gains, own))
	f.inner.SetSym(len(parameters), len(parameters), variance)
	return f, nil
}

func (p *places) prepareMoments(ctx context.Context) (*spatialMoments, error) {
	n := len(p.y)
	s := &spatialMoments{places: p, z: p.x, transposed: p.W.transposed(n), symmetric: p.W.symmetric(), diagonal: make([]float64, n)}
	for place := range n {
		_, weights := s.transposed.row(place)
		s.diagonal[place] = floats.Dot(weights, weights)
	}
	if p.Lag {
		// The constant has no lag among the instruments, so the others are taken in their own units and not less their means.
		own := newColumns(len(p.x)-p.constants(), n)
		for j, column := range own {
			combine(column, p.x[:j+p.constants()+1], p.span.column(j+p.constants()))
		}
		lagged := p.W.timesEach(own)
		all := slices.Concat(p.x, lagged, p.W.timesEach(lagged))
		span, err := spanOver(ctx, all, make([]Term, len(all)))
		if err != nil {
			return nil, err
		}
		for _, j := range span.kept {
			s.instruments = append(s.instruments, slices.Clone(all[j]))
		}
		if err := span.orthonormalizeAll(ctx, s.instruments); err != nil {
			return nil, err
		}
		s.z = append(slices.Clip(p.x), p.W.times(p.y))
	}
	s.laggedZ = p.W.timesEach(s.z)
	return s, nil
}

// productsWith gives Σe²·cc′ over the rows c of some columns.
func productsWith(e []float64, columns [][]float64) *mat.SymDense {
	sum, scaled := mat.NewSymDense(len(columns), nil), make([]float64, len(e))
	for j, column := range columns {
		floats.Mul(floats.MulTo(scaled, column, e), e)
		addProducts(sum, j, scaled, columns)
	}
	return sum
}

func (s *spatialMoments) fitAt(ctx context.Context, lambda float64) (*filteredFit, error) {
	k, n := len(s.z), len(s.y)
	fit, projected := &filteredFit{gains: newColumns(k, n)}, newColumns(k, n)
	for j, column := range s.z {
		if fit.z = append(fit.z, lessMultiple(column, lambda, s.laggedZ[j])); s.Lag {
			combine(projected[j], s.instruments, dots(fit.z[j], s.instruments))
		} else {
			copy(projected[j], fit.z[j])
		}
	}
	span, err := spanOver(ctx, projected, make([]Term, k))
	if err != nil {
		return nil, err
	} else if span.rank() < k {
		return nil, problem(NotIdentified, "the model is not identified: robust needs a term whose lags can be instruments for the outcome's")
	}
	err = span.orthonormalizeAll(ctx, projected)
	for j, gain := range fit.gains {
		combine(gain, projected, span.inverse().RawRowView(j))
	}
	fit.parameters = dots(lessMultiple(s.y, lambda, s.W.times(s.y)), fit.gains)
	return fit, err
}

// errors gives (I − λW)(y − zb).
func (s *spatialMoments) errors(parameters []float64, lambda float64) []float64 {
	u := make([]float64, len(s.y))
	combine(u, s.z, parameters)
	floats.SubTo(u, s.y, u)
	return lessMultiple(u, lambda, s.W.times(u))
}

// symmetrized gives (A + A′)v for both moments.
func (s *spatialMoments) symmetrized(v []float64) [][]float64 {
	first := s.transposed.times(s.W.times(v))
	for i, value := range v {
		first[i] = 2 * (first[i] - s.diagonal[i]*value)
	}
	return [][]float64{first, s.symmetric.times(v)}
}

// quadratics has each moment as constant − linear·λ + square·λ².
type quadratics struct{ constant, linear, square []float64 }

func (s *spatialMoments) momentsOf(parameters []float64) quadratics {
	u := s.errors(parameters, 0)
	lag, ofU := s.W.times(u), s.symmetrized(u)
	q := quadratics{dots(u, ofU), dots(lag, ofU), dots(lag, s.symmetrized(lag))}
	floats.Scale(0.5, q.constant)
	floats.Scale(0.5, q.square)
	return q
}

// minimize gives the λ between −1 and 1 at which the weighted squares of the moments have their lowest minimum.
func (q quadratics) minimize(weights *mat.SymDense) (float64, error) {
	at := func(lambda float64) (value, slope float64) {
		moments := mat.NewVecDense(2, lessMultiple(q.constant, lambda, lessMultiple(q.linear, lambda, q.square)))
		return mat.Inner(moments, weights, moments), -mat.Inner(moments, weights, mat.NewVecDense(2, lessMultiple(q.linear, 2*lambda, q.square)))
	}
	const cells = 400
	best, least := 0.0, math.Inf(1)
	for cell := range cells {
		low, high := 2*float64(cell)/cells-1, 2*float64(cell+1)/cells-1
		_, falling := at(low)
		if _, rising := at(high); falling >= 0 || rising < 0 {
			continue
		}
		for range 50 {
			if _, slope := at((low + high) / 2); slope < 0 {
				low = (low + high) / 2
			} else {
				high = (low + high) / 2
			}
		}
		if value, _ := at(low); value < least {
			best, least = low, value
		}
	}
	if math.IsInf(least, 1) {
		return 0, problem(NoConvergence, "the fit did not converge: no lambda between -1 and 1 fits the errors' moments best")
	}
	return best, nil
}

// weigh gives the inverse of the moments' covariance, ½·tr[(A + A′)Σ(A + A′)Σ] + a′Σa, where Σ has the squared errors on its diagonal.
// It also gives the columns a, by which the errors reach the moments through the other estimates. Without a lag those are 0.
func (s *spatialMoments) weigh(ctx context.Context, fit *filteredFit, parameters []float64, lambda float64) (*mat.SymDense, [][]float64, error) {
	e, n := s.errors(parameters, lambda), len(s.y)
	carried := newColumns(2, n)
	for r, v := range s.symmetrized(e) {
		if s.Lag {
			combine(carried[r], fit.gains, floats.ScaleTo(make([]float64, len(fit.z)), -1, dots(v, fit.z)))
		}
	}
	covariance, first := productsWith(e, carried), make([]float64, n)
	var touched []int32
	var traces [3]float64
	for i := range n {
		if err := interrupted(ctx, i); err != nil {
			return nil, nil, err
		}
		sharers, shares := s.transposed.row(i)
		touched = touched[:0]
		for at, sharer := range sharers {
			others, _ := s.W.row(int(sharer))
			touched = append(touched, others...)
			s.W.addRowTo(first, int(sharer), 2*shares[at])
		}
		first[i] = 0
		others, second := s.symmetric.row(i)
		for at, j := range others {
			traces[1] += squared(e[i]*e[j]) * first[j] * second[at]
			traces[2] += squared(e[i] * e[j] * second[at])
		}
		for _, j := range touched {
			traces[0] += squared(e[i] * e[j] * first[j])
			first[j] = 0
		}
	}
	covariance.AddSym(covariance, mat.NewSymDense(2, []float64{traces[0] / 2, traces[1] / 2, traces[1] / 2, traces[2] / 2}))
	root := inverseRoot(covariance)
	if len(root) == 0 {
		return nil, nil, exactFit(s.Outcome.Name)
	}
	return sandwich(denseOf(root).T(), scaledIdentity(len(root), 1)), carried, nil
}
