package stats

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
)

// QuantileRegression minimizes Σρ(y − xb), where ρ(e) = e·(Share − 1[e < 0]) (Koenker and Bassett 1978). It holds its rows.
type QuantileRegression struct {
	Spec
	Share float64
}

// QuantileSummary is the Details of a QuantileRegression.
type QuantileSummary struct {
	// Loss is the least Σρ, and RawLoss that of a constant alone.
	Loss, RawLoss float64
	// Ambiguous says that other coefficients have the same loss.
	Ambiguous bool
}

// MostRows implements Holder.
func (m QuantileRegression) MostRows() int { return MaxHeldValues / (2*len(m.Terms) + 12) }

// Fit implements Model. Standard errors need the slope of the quantile function, which is a difference of two more fits (Koenker 2005, 3.4).
func (m QuantileRegression) Fit(ctx context.Context, data Source) (*Fit, error) {
	terms := m.regressors()
	columns, err := holdColumns(ctx, frame{source: data, terms: append(slices.Clone(terms), m.Outcome, m.weightTerm())})
	if err != nil {
		return nil, err
	}
	s, err := spanOver(ctx, columns, terms)
	if err != nil {
		return nil, err
	}
	rows := checkRows{x: pick(columns, s.kept), y: columns[len(terms)], weights: columns[len(terms)+1]}
	n := m.Weight.observations(len(rows.y), floats.Sum(rows.weights))
	if s.rank() == 0 {
		return nil, noTerms()
	} else if n <= s.rank() {
		return nil, tooFewRows(n, len(terms))
	}
	floats.Scale(float64(n)/floats.Sum(rows.weights), rows.weights)
	if err := s.orthonormalizeAll(ctx, rows.x); err != nil {
		return nil, err
	}
	rows.measure()
	shares, h := []float64{m.Share}, hallSheather(m.Share, n)
	if !m.estimatesOnly {
		shares = append(shares, m.Share-h, m.Share+h)
	}
	vertices, err := rows.minimizeEach(ctx, shares)
	if err != nil {
		return nil, err
	}
	f := newFit(terms, s, s.solve(vertices[0].at), n)
	f.DF, f.Predictions[0].Kind = float64(n-s.rank()), Quantile
	for i, j := range s.kept {
		// Among ties a coefficient is often exactly 0.
		if math.Abs(f.Coefficients[j]) <= 1e-14*length(s.inverse().RawRowView(i))*length(vertices[0].at) {
			f.Coefficients[j] = 0
		}
	}
	if m.estimatesOnly {
		return f, nil
	}
	f.Details = QuantileSummary{Loss: rows.loss(m.Share, vertices[0].at), RawLoss: rows.rawLoss(m.Share), Ambiguous: vertices[0].ambiguous}
	if err := m.setVariance(ctx, data, f, s, rows, vertices, h); err != nil {
		return nil, err
	}
	f.Overall = f.allZero(f.slopes())
	return f, nil
}

// hallSheather gives the bandwidth of Hall and Sheather (1988), halved until both of its quantiles exist.
func hallSheather(share float64, n int) float64 {
	c, z := distuv.UnitNormal.Quantile(share), distuv.UnitNormal.Quantile(0.975)
	h := math.Cbrt(z * z * 1.5 * squared(normalDensity(c)) / (2*c*c + 1) / float64(n))
	for share-h <= 0 || share+h >= 1 {
		h /= 2
	}
	return h
}

// setVariance takes the errors' density at their quantile as one in all rows or, in a sandwich, as each row's own (Hendricks and Koenker 1992).
// Clusters total the scores, as in Parente and Santos Silva (2016).
func (m QuantileRegression) setVariance(ctx context.Context, data Source, f *Fit, s *span, rows checkRows, vertices []vertex, h float64) error {
	spread, k := make([]float64, len(rows.y)), s.rank()
	combine(spread, rows.x, floats.SubTo(make([]float64, k), vertices[2].at, vertices[1].at))
	common, size := floats.Dot(spread, rows.weights)/float64(f.Rows), length(vertices[0].at)+length(vertices[2].at)
	sandwiched := m.sandwiched() || m.Weight.is(Analytic)
	for i, gap := range spread {
		if !sandwiched {
			gap = common
		}
		if spread[i] = rows.weights[i] * 2 * h / gap; gap <= rows.rounding(i, size) {
			spread[i] = 0
		}
	}
	information, weighted := mat.NewSymDense(k, nil), make([]float64, len(spread))
	for j, column := range rows.x {
		if addProducts(information, j, floats.MulTo(weighted, column, spread), rows.x); ctx.Err() != nil {
			return ctx.Err()
		}
	}
	// The columns are orthonormal, so only a lack of density makes this singular.
	if values, _ := eigen(information); len(values) == 0 || values[0] <= 1e-13*values[k-1] {
		f.withoutErrors("so many rows lie on the fitted line that " + m.Outcome.Name + " has no density there")
		return nil
	}
	bread, err := (&point{information: information}).bread()
	if err != nil {
		return err
	}
	if !sandwiched {
		f.inner = bread
		f.inner.ScaleSym(m.Share*(1-m.Share)*common/(2*h), bread)
		return nil
	}
	return m.sandwich(ctx, f, moments{frame: frame{source: data}, scores: m.scores(rows, vertices[0].at), bread: bread, factor: clusterFactor})
}

// scores has, without clusters, the root of a score's expected square in its place.
func (m QuantileRegression) scores(rows checkRows, at []float64) scorer {
	residuals := rows.residuals(make([]float64, len(rows.y)), at)
	return func(b *block) (scores [][]float64) {
		slopes := b.scratch(0)
		for i := range slopes {
			if slopes[i] = math.Sqrt(m.Share * (1 - m.Share)); len(m.Clusters) > 0 {
				slopes[i] = checkSlope(m.Share, residuals[b.first+i] < 0)
			}
		}
		floats.Mul(slopes, rows.weights[b.first:][:b.rows])
		for j, column := range rows.x {
			scores = append(scores, floats.MulTo(b.scratch(1+j), slopes, column[b.first:][:b.rows]))
		}
		return scores
	}
}
