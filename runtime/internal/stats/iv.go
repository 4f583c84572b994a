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
}

// FirstStage says how well the instruments predict one endogenous term.
type FirstStage struct {
	Name           string
	R2, AdjustedR2 float64
	// PartialR2 is net of the exogenous terms. SheaR2 is net of the other endogenous ones too (Shea 1997).
	PartialR2, SheaR2 float64
	// Excluded tests that the instruments' coefficients are all zero, with the model's kind of variance.
	Excluded Test
}

// Fit gives b = (X′PX)⁻¹X′Py, where P projects on the exogenous terms and the instruments
// (Wooldridge 2010, 5.2). As in Stata's ivregress, s² = e′e/N, sandwiches have no small-sample
// factor, and tests are z and chi-squared.
func (m TwoStage) Fit(ctx context.Context, data Source) (*Fit, error) {
	exogenous := m.regressors()
	r, err := newRegression(ctx, frame{source: data, terms: slices.Concat(exogenous, m.Instruments, m.Endogenous, []Term{m.Outcome}), weight: m.Weight})
	if err != nil {
		return nil, err
	}
	firstEndogenous := len(exogenous) + len(m.Instruments)
	regressors := slices.Concat(interval(0, len(exogenous)), interval(firstEndogenous, r.outcome))
	columns, noise := pick(r.triangle.columns, regressors), pick(r.noise, regressors)
	plain := newSpan(columns, noise, interval(0, len(columns)))
	instruments := newSpan(r.triangle.columns, r.noise, interval(0, firstEndogenous))
	if rows := r.observations; rows <= max(instruments.rank(), plain.rank()) {
		return nil, tooFewRows(rows, max(firstEndogenous, len(regressors)))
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
	f.inner = scaledIdentity(second.rank(), residual/n)
	if m.sandwiched() {
		scores := twoStageScores(instruments, second, pick(projected, second.kept), pick(regressors, second.kept), coefficients)
		if err := m.sandwich(ctx, f, moments{frame: r.frame, scores: scores, factor: noFactor}); err != nil {
			return nil, err
		}
	}
	f.Overall = f.allZero(f.slopes())
	unexplained := residual / squared(length(y[m.constants():]))
	f.Squares = &Squares{
		R2:         1 - unexplained,
		AdjustedR2: 1 - unexplained*(n-float64(m.constants()))/(n-float64(second.rank())),
		RootMSE:    math.Sqrt(residual / r.meanWeight / n),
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

func (m TwoStage) firstStage(ctx context.Context, r regression, endogenous int) (FirstStage, error) {
	exogenous := m.constants() + len(m.Terms)
	r.width, r.outcome = exogenous+len(m.Instruments), endogenous
	f, err := r.fit(ctx, m.Spec)
	if err != nil {
		return FirstStage{}, err
	}
	excluded := slices.DeleteFunc(f.slopes(), func(j int) bool { return j < exogenous })
	return FirstStage{
		Name: r.frame.terms[endogenous].Name, R2: f.Squares.R2, AdjustedR2: f.Squares.AdjustedR2,
		PartialR2: 1 - r.solve(interval(0, r.width)).residual/r.solve(interval(0, exogenous)).residual,
		Excluded:  f.allZero(excluded),
	}, nil
}
