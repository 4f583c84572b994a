package stats

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Linear is least squares.
type Linear struct {
	Spec
	// Absorb lists variables that get an effect for each level, without a term for each.
	Absorb []Grouping
}

// Squares describes a least-squares fit.
type Squares struct {
	R2, AdjustedR2, RootMSE float64
	// Exact says that the residuals are all zero, to within rounding.
	Exact bool
	// Inflation holds each term's variance inflation factor, 1/(1 − R²) of the term on the others
	// (Belsley, Kuh and Welsch 1980). It is uncentred when there is no constant.
	Inflation []float64
}

// Fit implements Model.
func (m Linear) Fit(ctx context.Context, data Source) (*Fit, error) {
	return m.fitOver(ctx, frame{source: data})
}

func (m Linear) fitOver(ctx context.Context, rows frame) (*Fit, error) {
	if len(m.Absorb) > 0 {
		within, err := m.within(ctx, rows)
		if err != nil {
			return nil, err
		}
		return within.fit(ctx, m.Spec)
	}
	r, err := newRegression(ctx, rows.with(append(m.regressors(), m.Outcome), m.Weight))
	if err != nil {
		return nil, err
	}
	return r.fit(ctx, m.Spec)
}

// regression is a factorized frame, and which of its columns to regress on which.
type regression struct {
	frame    frame
	triangle *triangle
	noise    []float64
	// The regressors are the first `width` columns.
	width, outcome int
	// observations is N, and meanWeight the weight that each has on average.
	observations int
	meanWeight   float64
	// absorbed counts the parameters that the frame took out beforehand, less the constant.
	// unnested counts those of them that are not nested in the clusters.
	absorbed, unnested int
	// spread, when the frame takes out effects, gives a column's sum of squares about its mean before that.
	spread func(column int) float64
}

// newRegression regresses the frame's last column on the others.
func newRegression(ctx context.Context, f frame) (*regression, error) {
	t, err := factorize(ctx, f)
	if err != nil {
		return nil, err
	}
	last, n := len(f.terms)-1, f.weight.observations(t.rows, t.weight)
	return &regression{frame: f, triangle: t, noise: t.noise(f.terms), width: last, outcome: last, observations: n, meanWeight: t.weight / float64(n)}, nil
}

// solution is the point estimate of a regression.
type solution struct {
	*span
	coefficients []float64
	// explained leaves out the constant's share.
	explained, residual float64
}

func (r *regression) solve(regressors []int) solution {
	s := solution{span: newSpan(r.triangle.columns, r.noise, regressors)}
	y := r.triangle.columns[r.outcome]
	inside, outside := s.split(y)
	s.coefficients = s.solve(inside)
	s.residual = squared(length(outside))
	rounding := length(y)
	for i, j := range s.kept {
		rounding += math.Abs(s.coefficients[i]) * length(r.triangle.columns[j])
	}
	// Residuals of rounding error alone would give t statistics that mean nothing.
	rounding *= 0x1p-52 * (4 + math.Sqrt(float64(r.triangle.rows)/blockRows))
	if length(outside) <= rounding {
		s.residual = 0
	}
	if s.rank() > 0 && r.frame.terms[s.kept[0]].IsIntercept() {
		inside = inside[1:]
	}
	if s.residual > 0 || length(inside) > rounding {
		s.explained = squared(length(inside))
	}
	return s
}

// fit gives b = R⁻¹Q′y. Its variance is s²(X′X)⁻¹ with s² = e′e/(N − k), or else a sandwich.
func (r *regression) fit(ctx context.Context, spec Spec) (*Fit, error) {
	s := r.solve(interval(0, r.width))
	rows, parameters := r.observations, s.rank()+r.absorbed
	if s.rank() == 0 {
		return nil, noTerms()
	}
	if rows <= parameters {
		return nil, tooFewRows(rows, max(parameters, r.width))
	}
	if err := r.refine(ctx, &s); err != nil {
		return nil, err
	}
	f := newFit(slices.Clone(r.frame.terms[:r.width]), s.span, s.coefficients, rows)
	df := float64(rows - parameters)
	f.DF = df
	f.inner = scaledIdentity(s.rank(), s.residual/df)
	f.Overall = newTest(s.explained/(s.residual/df), len(f.slopes()), df)
	if spec.sandwiched() {
		if err := r.sandwich(ctx, spec, f, s.span, moments{frame: r.frame, scores: r.scores(s), stated: r.statedScores(s), factor: r.factor(s.rank())}); err != nil {
			return nil, err
		}
		if s.residual == 0 {
			f.inner.Zero()
			f.Repaired = false
		}
		f.Overall = f.allZero(f.slopes())
	}
	r.describe(f, s, spec.constants())
	return f, nil
}

func (r *regression) sandwich(ctx context.Context, spec Spec, f *Fit, s *span, m moments) error {
	if r.spread != nil {
		return spec.sandwichWithin(ctx, f, s, m)
	}
	return spec.sandwich(ctx, f, m)
}

// factor is N/(N − k) (MacKinnon and White 1985, HC1), or with G clusters G/(G − 1)·(N − 1)/(N − k)
// (Cameron and Miller 2015), for a regression with so many coefficients.
func (r *regression) factor(rank int) func(clusters int) float64 {
	return func(clusters int) float64 {
		n, g := float64(r.observations), float64(clusters)
		if clusters == 0 {
			return n / float64(r.observations-rank-r.absorbed)
		}
		return g / (g - 1) * (n - 1) / float64(r.observations-rank-r.unnested)
	}
}

func (r *regression) describe(f *Fit, s solution, constants int) {
	f.Parameters = s.rank() + r.absorbed
	n, df := float64(f.Rows), float64(f.Rows-f.Parameters)
	total := s.explained + s.residual
	if r.spread != nil {
		total = r.spread(r.outcome)
	}
	residual := s.residual / r.meanWeight
	f.LogLikelihood = -n / 2 * (1 + math.Log(2*math.Pi*residual/n))
	f.Squares = &Squares{
		R2:         1 - s.residual/total,
		AdjustedR2: 1 - s.residual/total*(n-float64(constants))/df,
		RootMSE:    math.Sqrt(residual / df),
		Exact:      s.residual == 0,
		Inflation:  make([]float64, r.width),
	}
	for i, factor := range s.inflation(constants) {
		f.Squares.Inflation[s.kept[i]] = factor
	}
}

func (r *regression) scores(s solution) scorer {
	return func(b *block) [][]float64 {
		x, residuals := pick(b.columns, s.kept), b.scratch(0)
		combine(residuals, x, s.coefficients)
		floats.SubTo(residuals, b.columns[r.outcome], residuals)
		s.orthonormalize(x)
		for _, column := range x {
			floats.Mul(column, residuals)
		}
		return x
	}
}
