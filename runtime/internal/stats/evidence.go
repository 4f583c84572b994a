package stats

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// BayesianRidge gives the slopes the prior N(0, I/l) and the errors the precision a, and chooses l and a to maximize the evidence (MacKay 1992).
// The intercept's prior is flat.
type BayesianRidge struct {
	Spec
	// The search ends when the slopes' changes add up to less than Tolerance, and fails if that takes more than Rounds.
	Rounds    int
	Tolerance float64
}

// Precisions is the Details of a BayesianRidge fit.
type Precisions struct {
	OfErrors, OfSlopes, R2 float64
	Rounds                 int
}

// vague is the shape and the rate of the gamma priors of both precisions (Tipping 2001).
const vague = 1e-6

// Fit implements Model. It works on the singular values of the centred terms, by which each round is a sum.
func (m BayesianRidge) Fit(ctx context.Context, data Source) (*Fit, error) {
	r, err := newRegression(ctx, frame{source: data, terms: append(m.regressors(), m.Outcome), weight: m.Weight})
	if err != nil {
		return nil, err
	} else if len(m.Terms) == 0 {
		return nil, nothingToShrink()
	}
	k, first, n := len(m.Terms), m.constants(), float64(r.observations)
	x, y := mat.NewDense(k+1, k, nil), floats.ScaleTo(make([]float64, k+1), 1/math.Sqrt(r.meanWeight), r.triangle.columns[r.outcome][first:])
	for j := range k {
		x.SetCol(j, r.triangle.columns[first+j][first:])
	}
	x.Scale(1/math.Sqrt(r.meanWeight), x)
	var svd mat.SVD
	if length(y)*math.Sqrt(r.meanWeight) <= r.noise[r.outcome] {
		return nil, problem(BadOutcome, "%s does not vary", m.Outcome.Name)
	} else if !svd.Factorize(x, mat.SVDFull) {
		return nil, problem(NoConvergence, "the fit did not converge: the terms have no singular values")
	}
	var left, right mat.Dense
	svd.UTo(&left)
	svd.VTo(&right)
	values, along := svd.Values(nil), mat.NewVecDense(k+1, nil)
	along.MulVec(left.T(), mat.NewVecDense(k+1, y))
	p, slopes, variances := Precisions{OfErrors: n / squared(length(y)), OfSlopes: 1}, mat.NewVecDense(k, nil), make([]float64, k)
	// update gives how far the slopes moved, and the next precisions.
	update := func() (moved float64, next Precisions) {
		rotated, effective, residual := make([]float64, k), 0.0, squared(along.AtVec(k))
		for j, value := range values {
			variances[j] = 1 / (p.OfErrors*value*value + p.OfSlopes)
			rotated[j] = p.OfErrors * variances[j] * value * along.AtVec(j)
			effective, residual = effective+p.OfErrors*value*value*variances[j], residual+squared(p.OfSlopes*variances[j]*along.AtVec(j))
		}
		old := mat.VecDenseCopyOf(slopes)
		slopes.MulVec(&right, mat.NewVecDense(k, rotated))
		return floats.Distance(old.RawVector().Data, slopes.RawVector().Data, 1), Precisions{
			(n - effective + 2*vague) / (residual + 2*vague), (effective + 2*vague) / (squared(length(rotated)) + 2*vague), 1 - residual/squared(length(y)), p.Rounds + 1,
		}
	}
	for moved := math.Inf(1); p.Rounds < 2 || moved >= m.Tolerance; {
		if err := interrupted(ctx, p.Rounds); err != nil {
			return nil, err
		} else if p.Rounds >= m.Rounds {
			return nil, problem(NoConvergence, "the fit did not converge: after %d rounds the coefficients still move by %s in each", m.Rounds, roughly(moved))
		}
		moved, p = update()
	}
	_, last := update()
	p.R2 = last.R2
	f := newPlainFit(m.regressors(), append(make([]float64, first), slopes.RawVector().Data...), r.observations)
	f.Bayesian, f.Details, f.inner = true, p, scaledIdentity(first+k, 1/(p.OfErrors*n))
	for j := range k {
		f.inner.SetSym(first+j, first+j, variances[j])
		copy(f.basis.RawRowView(first + j)[first:], right.RawRowView(j))
	}
	for j := 0; first > 0 && j <= k; j++ {
		// The intercept is ȳ − x̄′b.
		if mean := r.triangle.columns[1+j][0] / r.triangle.columns[0][0]; j == k {
			f.Coefficients[0] += mean
		} else {
			f.Coefficients[0] -= mean * f.Coefficients[1+j]
			floats.AddScaled(f.basis.RawRowView(0), -mean, f.basis.RawRowView(1+j))
		}
	}
	return f, nil
}
