package stats

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// prepareGibbs gives the chains of a linear model, which draw σ² and the coefficients in turn (Gelfand and Smith 1990) and need only the cross products.
// They move along directions that are independent under both the likelihood and the normal priors. So unless
// a uniform prior cuts them off, one sweep draws the coefficients afresh.
func (m Sampled) prepareGibbs(ctx context.Context, data Source) (*Fit, func(context.Context, *variates) chain, error) {
	r, err := newRegression(ctx, frame{source: data, terms: append(m.regressors(), m.Outcome), weight: m.Weight})
	if err != nil {
		return nil, nil, err
	}
	s := r.solve(interval(0, r.width))
	k, n := s.rank(), float64(r.observations)
	if k == 0 {
		return nil, nil, noTerms()
	} else if r.observations <= k {
		return nil, nil, tooFewRows(r.observations, r.width)
	}
	least := s.residual / r.meanWeight
	typical, root := (least+2*m.Variance.Scale)/(n+2*m.Variance.Shape), newColumns(k, k)
	for j, column := range root {
		floats.ScaleTo(column[:j+1], 1/math.Sqrt(r.meanWeight*typical), s.column(j))
	}
	w := newWhitening(pick(m.Priors, s.kept), root)
	// Each direction has its image under the likelihood's root and under the normal priors'.
	directions, images, pulls := w.independent(root)
	f := newFit(m.regressors(), s.span, s.coefficients, r.observations)
	f.addParameter(f.ancillaryTerm("sigma2", Positive), typical)
	return f, func(_ context.Context, random *variates) chain {
		b, gap, offsets := w.scattered(s.coefficients, random), make([]float64, k), make([]float64, k)
		return func(bool) []float64 {
			combine(gap, root, floats.SubTo(offsets, b, s.coefficients))
			variance := (m.Variance.Scale + (least+typical*floats.Dot(gap, gap))/2) / random.gamma(m.Variance.Shape+n/2)
			for j, prior := range w.priors {
				offsets[j] = (b[j] - prior.Mean) / prior.asNormal().SD
			}
			for j, direction := range directions {
				precision := floats.Dot(images[j], images[j])*typical/variance + floats.Dot(pulls[j], pulls[j])
				mean, sd := -(floats.Dot(images[j], gap)*typical/variance+floats.Dot(pulls[j], offsets))/precision, 1/math.Sqrt(precision)
				low, high, _ := w.room(b, func(term int) float64 { return direction[term] })
				floats.AddScaled(b, mean+sd*random.between((low-mean)/sd, (high-mean)/sd), direction)
			}
			return append(b[:k:k], variance)
		}
	}, nil
}

// independent turns the whitened axes until they are at right angles under the normal priors, and under a root of the likelihood's curvature too.
// The uniform priors have no curvature, so the axes are first whitened without them.
func (w whitening) independent(root [][]float64) (directions, images, pulls [][]float64) {
	k := len(root)
	stacked, precisions := newColumns(k, 2*k), make([]float64, k)
	for j, prior := range w.priors {
		if copy(stacked[j], root[j]); !prior.isUniform() {
			precisions[j] = 1 / prior.SD
		}
		stacked[j][k+j] = precisions[j]
	}
	axes := spanOfAll(stacked, 0).inverse()
	var pulled mat.Dense
	pulled.Mul(mat.NewDiagDense(k, precisions), axes)
	_, turns := eigen(sandwich(pulled.T(), scaledIdentity(k, 1)))
	images = newColumns(k, k)
	for j, turn := range turns {
		directions = append(directions, whitening{toTerms: axes}.along(turn))
		combine(images[j], root, directions[j])
		pulls = append(pulls, floats.MulTo(make([]float64, k), precisions, directions[j]))
	}
	return directions, images, pulls
}
