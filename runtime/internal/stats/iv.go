package stats

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// TwoStage is two-stage least squares. The Spec's terms are the exogenous ones.
type TwoStage struct {
	Spec
	Endogenous, Instruments []Term
	// Absorb is as for Linear, and implies Small.
	Absorb []Grouping
	// Small asks for the divisors, factors and tests of least squares.
	Small bool
}

// Fit gives b = (X′PX)⁻¹X′Py, where P projects on the exogenous terms and the instruments
// (Wooldridge 2010, 5.2). As in Stata's ivregress, and unless Small is set, s² = e′e/N, sandwiches
// have no small-sample factor, and tests are z and chi-squared.
func (m TwoStage) Fit(ctx context.Context, data Source) (*Fit, error) {
	all := m.Spec
	all.Terms = slices.Concat(m.Terms, m.Instruments, m.Endogenous)
	if len(m.Absorb) == 0 {
		r, err := newRegression(ctx, frame{source: data, terms: append(all.regressors(), m.Outcome), weight: m.Weight})
		if err != nil {
			return nil, err
		}
		return m.fit(ctx, r)
	}
	m.NoConstant, m.Small = false, true
	w, err := Linear{Spec: all, Absorb: m.Absorb}.within(ctx, data)
	if err != nil {
		return nil, err
	}
	if err := w.requireVariation(); err != nil && w.observations > w.absorbed.Parameters {
		return nil, err
	}
	f, err := m.fit(ctx, w.regression)
	if err != nil {
		return nil, err
	}
	coefficients := slices.Insert(slices.Clone(f.Coefficients), 1+len(m.Terms), make([]float64, len(m.Instruments))...)
	residual := squared(f.Squares.RootMSE) * w.meanWeight * float64(f.Rows-f.Parameters)
	f.Absorbed = w.describeEffects(coefficients, 1-residual/squared(length(w.triangle.columns[w.outcome][1:])))
	return f, nil
}

// fit takes a regression on the exogenous terms, the instruments and the endogenous terms, in that order.
func (m TwoStage) fit(ctx context.Context, r *regression) (*Fit, error) {
	exogenous := m.regressors()
	firstEndogenous := len(exogenous) + len(m.Instruments)
	regressors := slices.Concat(interval(0, len(exogenous)), interval(firstEndogenous, r.outcome))
	columns, noise := pick(r.triangle.columns, regressors), pick(r.noise, regressors)
	plain := newSpan(columns, noise, interval(0, len(columns)))
	instruments := newSpan(r.triangle.columns, r.noise, interval(0, firstEndogenous))
	if rows := r.observations; rows <= max(instruments.rank(), plain.rank())+r.absorbed {
		return nil, tooFewRows(rows, max(firstEndogenous, len(regressors))+r.absorbed)
	}
	projected := make([][]float64, len(columns))
	for j, column := range columns {
		projected[j], _ = instruments.split(column)
	}
	second := newSpan(projected, noise, plain.kept)
	if second.rank() < plain.rank() || second.rank() == 0 {
		return nil, problem(NotIdentified, "the model is not identified: each endogenous term needs an instrument of its own, which is related to it and not collinear with the other terms")
	}
	y := r.triangle.columns[r.outcome]
	projectedY, _ := instruments.split(y)
	inside, _ := second.split(projectedY)
	coefficients := second.solve(inside)
	f := newFit(pick(r.frame.terms, regressors), second, coefficients, r.observations)

	residuals := make([]float64, len(y))
	combine(residuals, columns, f.Coefficients)
	n, residual := float64(f.Rows), squared(floats.Distance(y, residuals, 2))
	if r.solve(regressors).residual == 0 {
		return nil, problem(BadOutcome, "the terms fit %s exactly, so there is no error to instrument for", m.Outcome.Name)
	}
	f.Parameters += r.absorbed
	df := n - float64(f.Parameters)
	divisor, factor := n, noFactor
	if m.Small {
		f.DF, divisor, factor = df, df, r.factor(second.rank())
	}
	f.inner = scaledIdentity(second.rank(), residual/divisor)
	if m.sandwiched() {
		scores := twoStageScores(instruments, second, pick(projected, second.kept), pick(regressors, second.kept), coefficients)
		if err := r.sandwich(ctx, m.Spec, f, second, moments{frame: r.frame, scores: scores, factor: factor}); err != nil {
			return nil, err
		}
	}
	f.Overall = f.allZero(f.slopes())
	unexplained := residual / squared(length(y[m.constants():]))
	if r.spread != nil {
		unexplained = residual / r.spread(r.outcome)
	}
	f.Squares = &Squares{
		R2:         1 - unexplained,
		AdjustedR2: 1 - unexplained*(n-float64(m.constants()))/df,
		RootMSE:    math.Sqrt(residual / r.meanWeight / divisor),
	}
	plainInverse, secondInverse := plain.inverse(), second.inverse()
	for i, j := range second.kept {
		if j < len(exogenous) {
			continue
		}
		stage, err := m.firstStage(ctx, *r, regressors[j])
		if err != nil {
			return nil, err
		}
		// Godfrey (1999): Shea's R² is the ratio of the unscaled variances of OLS and 2SLS.
		stage.SheaR2 = squared(length(plainInverse.RawRowView(i)) / length(secondInverse.RawRowView(i)))
		f.FirstStage = append(f.FirstStage, stage)
	}
	return f, nil
}

// twoStageScores multiplies the residuals, which use the regressors themselves, by the
// regressors' first-stage fitted values.
func twoStageScores(instruments, second *span, projected [][]float64, regressors []int, coefficients []float64) scorer {
	return func(b *block) [][]float64 {
		residuals := b.scratch(0)
		combine(residuals, pick(b.columns, regressors), coefficients)
		floats.SubTo(residuals, b.columns[len(b.columns)-1], residuals)
		z := pick(b.columns, instruments.kept)
		instruments.orthonormalize(z)
		scores := make([][]float64, len(projected))
		for j, coordinates := range projected {
			scores[j] = b.scratch(1 + j)
			combine(scores[j], z, coordinates)
			floats.Mul(scores[j], residuals)
		}
		second.orthonormalize(scores)
		return scores
	}
}
