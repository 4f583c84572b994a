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

// Instrumented is a Model that starts from two-stage least squares.
type Instrumented interface{ TwoStages() TwoStage }

// TwoStages implements Instrumented.
func (m TwoStage) TwoStages() TwoStage { return m }

// Fit gives b = (X′PX)⁻¹X′Py, where P projects on the exogenous terms and the instruments
// (Wooldridge 2010, 5.2). As in Stata's ivregress, and unless Small is set, s² = e′e/N, sandwiches
// have no small-sample factor, and tests are z and chi-squared.
func (m TwoStage) Fit(ctx context.Context, data Source) (*Fit, error) {
	return m.fitOver(ctx, frame{source: data})
}

func (m TwoStage) fitOver(ctx context.Context, rows frame) (*Fit, error) {
	s, err := m.solve(ctx, rows)
	if err != nil {
		return nil, err
	}
	f, err := s.fit(ctx)
	if w := s.within; err == nil && w != nil {
		coefficients := slices.Insert(slices.Clone(f.Coefficients), 1+len(m.Terms), make([]float64, len(m.Instruments))...)
		residual := squared(f.Squares.RootMSE) * w.meanWeight * float64(f.Rows-f.Parameters)
		f.Absorbed = w.describeEffects(coefficients, 1-residual/squared(length(w.triangle.columns[w.outcome][1:])))
	}
	return f, err
}

// stages is the point estimate of a TwoStage model.
type stages struct {
	TwoStage
	// r has the exogenous terms, the instruments, the endogenous terms and the outcome, in that order.
	r *regression
	// within is set if effects were absorbed.
	within *within
	// regressors are the positions in r of the exogenous and the endogenous terms. The spans plain and second choose among those.
	regressors                 []int
	plain, instruments, second *span
	// projected has the regressors in the coordinates of the instruments, and projectedY the outcome.
	projected                [][]float64
	projectedY, coefficients []float64
}

func (m TwoStage) solve(ctx context.Context, rows frame) (s *stages, err error) {
	all := m.Spec
	all.Terms, s = slices.Concat(m.Terms, m.Instruments, m.Endogenous), &stages{TwoStage: m}
	if len(m.Absorb) == 0 {
		if s.r, err = newRegression(ctx, rows.with(append(all.regressors(), m.Outcome), m.Weight)); err != nil {
			return nil, err
		}
		return s, s.project()
	}
	s.NoConstant, s.Small = false, true
	if s.within, err = (Linear{Spec: all, Absorb: m.Absorb}).within(ctx, rows); err != nil {
		return nil, err
	}
	if err := s.within.requireVariation(); err != nil && s.within.observations > s.within.absorbed.Parameters {
		return nil, err
	}
	s.r = s.within.regression
	return s, s.project()
}

func (s *stages) exogenous() int { return s.constants() + len(s.Terms) }

func (s *stages) project() error {
	r, firstEndogenous := s.r, s.exogenous()+len(s.Instruments)
	s.regressors = slices.Concat(interval(0, s.exogenous()), interval(firstEndogenous, r.outcome))
	columns, noise := pick(r.triangle.columns, s.regressors), pick(r.noise, s.regressors)
	s.plain = newSpan(columns, noise, interval(0, len(columns)))
	s.instruments = newSpan(r.triangle.columns, r.noise, interval(0, firstEndogenous))
	if rows := r.observations; rows <= max(s.instruments.rank(), s.plain.rank())+r.absorbed {
		return tooFewRows(rows, max(firstEndogenous, len(s.regressors))+r.absorbed)
	}
	s.projected = make([][]float64, len(columns))
	for j, column := range columns {
		s.projected[j], _ = s.instruments.split(column)
	}
	s.second = newSpan(s.projected, noise, s.plain.kept)
	if s.second.rank() < s.plain.rank() || s.second.rank() == 0 {
		return notIdentified()
	}
	s.projectedY, _ = s.instruments.split(r.triangle.columns[r.outcome])
	inside, _ := s.second.split(s.projectedY)
	s.coefficients = s.second.solve(inside)
	if r.solve(s.regressors).residual == 0 {
		return problem(BadOutcome, "the terms fit %s exactly, so there is no error to instrument for", s.Outcome.Name)
	}
	return nil
}

func notIdentified() error {
	return problem(NotIdentified, "the model is not identified: each endogenous term needs an instrument of its own, which is related to it and not collinear with the other terms")
}

// residuals writes the outcome less the regressors times some coefficients to out, for the columns of a block or of the triangle.
func (s *stages) residuals(out []float64, columns [][]float64, coefficients []float64) []float64 {
	combine(out, pick(columns, pick(s.regressors, s.second.kept)), coefficients)
	return floats.SubTo(out, columns[s.r.outcome], out)
}

func (s *stages) residualSquares(coefficients []float64) float64 {
	return squared(length(s.residuals(make([]float64, len(s.r.triangle.columns)), s.r.triangle.columns, coefficients)))
}

// newFit gives the fit of some coefficients of a span of the regressors, with all but their variance.
func (s *stages) newFit(ctx context.Context, over *span, coefficients []float64) (*Fit, error) {
	r := s.r
	f := newFit(pick(r.frame.terms, s.regressors), over, coefficients, r.observations)
	f.Parameters += r.absorbed
	n, df, residual := float64(f.Rows), float64(f.Rows-f.Parameters), s.residualSquares(coefficients)
	unexplained := residual / squared(length(r.triangle.columns[r.outcome][s.constants():]))
	if r.spread != nil {
		unexplained = residual / r.spread(r.outcome)
	}
	if s.Small {
		f.DF = df
	}
	f.Squares = &Squares{R2: 1 - unexplained, AdjustedR2: 1 - unexplained*(n-float64(s.constants()))/df, RootMSE: math.Sqrt(residual / r.meanWeight / min(n, f.DF))}
	plainInverse, secondInverse := s.plain.inverse(), s.second.inverse()
	for i, j := range s.second.kept {
		if j < s.exogenous() {
			continue
		}
		stage, err := s.firstStage(ctx, *r, s.regressors[j])
		if err != nil {
			return nil, err
		}
		// Godfrey (1999): Shea's R² is the ratio of the unscaled variances of OLS and 2SLS.
		stage.SheaR2 = squared(length(plainInverse.RawRowView(i)) / length(secondInverse.RawRowView(i)))
		f.FirstStage = append(f.FirstStage, stage)
	}
	return f, nil
}

func (s *stages) fit(ctx context.Context) (*Fit, error) {
	f, err := s.newFit(ctx, s.second, s.coefficients)
	if err != nil {
		return nil, err
	}
	f.inner = scaledIdentity(s.second.rank(), s.residualSquares(s.coefficients)/min(float64(f.Rows), f.DF))
	if s.sandwiched() {
		factor := noFactor
		if s.Small {
			factor = s.r.factor(s.second.rank())
		}
		if err := s.r.sandwich(ctx, s.Spec, f, s.second, s.moments(s.second, s.projected, s.coefficients, factor)); err != nil {
			return nil, err
		}
	}
	f.Overall = f.allZero(f.slopes())
	return f, nil
}

// scores multiplies the residuals, which use the regressors themselves, by each regressor's combination
// of the orthonormal instruments. It leaves those in the block, and the residuals in its first working column.
func (s *stages) scores(over *span, combinations [][]float64, coefficients []float64) scorer {
	return func(b *block) [][]float64 {
		residuals, z := s.residuals(b.scratch(0), b.columns, coefficients), pick(b.columns, s.instruments.kept)
		s.instruments.orthonormalize(z)
		scores := make([][]float64, over.rank())
		for i, j := range over.kept {
			scores[i] = b.scratch(1 + i)
			combine(scores[i], z, combinations[j])
			floats.Mul(scores[i], residuals)
		}
		over.orthonormalize(scores)
		return scores
	}
}
