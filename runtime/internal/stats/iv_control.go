package stats

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// ControlFunction is least squares with the first stages' residuals v as further terms (Wooldridge 2015). The other
// coefficients are then those of two-stage least squares, and so are their variances.
type ControlFunction struct{ TwoStage }

// Fit implements Model. The error in v's coefficient is that of least squares on v alone, less the error in that of its endogenous term.
func (m ControlFunction) Fit(ctx context.Context, data Source) (*Fit, error) {
	s, err := m.solve(ctx, frame{source: data})
	if err != nil {
		return nil, err
	}
	f, err := s.newFit(ctx, s.second, s.coefficients)
	if err != nil {
		return nil, err
	}
	with, endogenous := s.withControls(), s.endogenous()
	controls := newSpan(with.triangle.columns, with.noise, interval(s.exogenous(), s.exogenous()+len(endogenous)))
	if controls.rank() < len(endogenous) {
		return nil, problem(NotIdentified, "the instruments and the other terms fit an endogenous term exactly, so it has no residual of its own")
	}
	residuals := s.residuals(make([]float64, len(s.r.triangle.columns)), s.r.triangle.columns, s.coefficients)
	inside, outside := controls.split(residuals)
	k, n, coefficients := s.second.rank(), float64(f.Rows), controls.solve(inside)
	f.basis, f.Parameters = f.basis.Grow(0, len(endogenous)).(*mat.Dense), f.Parameters+len(endogenous)
	for i, j := range endogenous {
		row := f.addTerm(f.testedTerm("cf:"+f.Terms[j].Name), coefficients[i])
		floats.ScaleTo(row, -1, f.basis.RawRowView(j))
		copy(row[k:], controls.inverse().RawRowView(i))
	}
	f.inner = scaledIdentity(k+len(endogenous), squared(length(outside))/n)
	for i := range k {
		f.inner.SetSym(i, i, squared(length(residuals))/n)
	}
	if m.sandwiched() {
		if err := m.sandwich(ctx, f, moments{frame: s.r.frame, scores: s.controlScores(controls, coefficients), factor: noFactor}); err != nil {
			return nil, err
		}
	}
	f.Overall = f.allZero(f.slopes())
	return f, nil
}

// endogenous lists the positions among the regressors of those that are endogenous and were kept.
func (s *stages) endogenous() []int {
	return slices.DeleteFunc(slices.Clone(s.second.kept), func(j int) bool { return j < s.exogenous() })
}

// firstResiduals writes each endogenous term's to a column that it is given, for the columns of a block or of the triangle.
func (s *stages) firstResiduals(columns [][]float64, room func(n int) []float64) (all [][]float64) {
	for n, j := range s.endogenous() {
		out := room(n)
		combine(out, pick(columns, s.instruments.kept), s.instruments.solve(s.projected[j]))
		all = append(all, floats.SubTo(out, columns[s.regressors[j]], out))
	}
	return all
}

// withControls gives the regression in which the first stages' residuals take the place of the instruments, which are no fewer.
func (s *stages) withControls() *regression {
	replace := func(columns [][]float64, room func(int) []float64) {
		residuals := s.firstResiduals(columns, room)
		for n, column := range columns[s.exogenous():][:len(s.Instruments)] {
			if clear(column); n < len(residuals) {
				copy(column, residuals[n])
			}
		}
	}
	r, t := *s.r, *s.r.triangle
	t.columns, r.noise = newColumns(len(t.columns), len(t.columns)), slices.Clone(r.noise)
	for j, column := range s.r.triangle.columns {
		copy(t.columns[j], column)
	}
	replace(t.columns, func(int) []float64 { return make([]float64, len(t.columns)) })
	for n, j := range s.endogenous() {
		r.noise[s.exogenous()+n] = s.r.noise[s.regressors[j]]
	}
	r.triangle, r.frame.adjust = &t, func(b *block) {
		if s.r.frame.adjust != nil {
			s.r.frame.adjust(b)
		}
		replace(b.columns, b.scratch)
	}
	return &r
}

func (s *stages) controlScores(controls *span, coefficients []float64) scorer {
	own, k := s.scores(s.second, s.projected, s.coefficients), s.second.rank()
	return func(b *block) [][]float64 {
		v := s.firstResiduals(b.columns, func(n int) []float64 { return b.scratch(1 + k + n) })
		scores, left := own(b), b.scratch(0)
		for n, column := range v {
			floats.AddScaled(left, -coefficients[n], column)
		}
		controls.orthonormalize(v)
		for _, column := range v {
			floats.Mul(column, left)
		}
		return append(scores, v...)
	}
}
