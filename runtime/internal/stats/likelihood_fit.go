package stats

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// fit reports the maximum.
func (s *likelihoodSearch) fit(ctx context.Context) (*Fit, error) {
	o, m := s.objective, s.model
	f := o.restate(s.top.parameters)
	f.Rows = m.Weight.observations(o.rows, o.meanWeight*float64(o.rows))
	if f.Rows <= f.Parameters && len(o.equations) > 1 {
		return nil, tooFewRows(f.Rows, f.Parameters)
	}
	if err := s.setVariance(ctx, f); err != nil {
		return nil, err
	}
	f.LogLikelihood = (s.top.value + o.constant) * s.scale
	null := (s.null + o.constant) * s.scale
	if len(f.slopes()) == 0 && !math.IsNaN(null) {
		// The two models are one, and rounding would show as a pseudo R².
		null = f.LogLikelihood
	}
	f.Likelihood = &LikelihoodSummary{Null: null, PseudoR2: 1 - f.LogLikelihood/null, Ratio: !math.IsNaN(null) && !m.sandwiched(), Fractional: s.outcome.fractional}
	if o.finish != nil {
		if err := o.finish(ctx, s, f); err != nil {
			return nil, err
		}
	}
	if f.Likelihood.Ratio {
		f.Overall = newTest(max(2*(s.top.value-s.null)*s.scale, 0), len(f.slopes()), math.Inf(1))
	} else {
		f.Overall = f.allZero(f.slopes())
	}
	return f, nil
}

func (s *likelihoodSearch) setVariance(ctx context.Context, f *Fit) (err error) {
	if f.inner, err = s.top.bread(); err != nil {
		return err
	}
	if !s.model.sandwiched() {
		f.inner.ScaleSym(1/s.scale, f.inner)
		return nil
	}
	return s.model.sandwich(ctx, f, moments{
		frame: s.objective.frame, scores: s.objective.scores(s.top.parameters), stated: s.objective.statedScores(s.top.parameters), bread: f.inner, factor: likelihoodFactor(f.Rows),
	})
}

// bread is the inverse of the information.
func (p *point) bread() (*mat.SymDense, error) {
	var factor mat.Cholesky
	if !factor.Factorize(p.information) {
		return nil, noConvergence()
	}
	inverse := &mat.SymDense{}
	// The only error is a warning of poor conditioning, which comes from ancillary parameters having another scale.
	_ = factor.InverseTo(inverse)
	return inverse, nil
}

// restate gives a fit whose coefficients are those parameters in the terms' own units. Its basis is their derivative by the parameters.
func (o objective) restate(parameters []float64) *Fit {
	f := &Fit{DF: math.Inf(1), Level: UsualLevel, Parameters: len(parameters), Offset: o.offset}
	var rows []float64
	add := func(term Term, value float64, omitted bool, row []float64) {
		f.Terms, f.Coefficients, f.Omitted, rows = append(f.Terms, term), append(f.Coefficients, value), append(f.Omitted, omitted), append(rows, row...)
	}
	// Cuts were found for terms less their means. This is the intercept that doing so amounted to.
	shift, shiftRow := 0.0, make([]float64, len(parameters))
	for i, e := range o.equations {
		d, first, from := o.designs[e.design], o.firstOf(i), len(f.Terms)
		coefficients := d.coefficients(parameters[first:][:d.width()])
		for j, term := range d.terms {
			value, row := 0.0, make([]float64, len(parameters))
			kept, isKept := slices.BinarySearch(d.span.kept, j)
			if isKept {
				value = coefficients[kept]
				copy(row[first:], d.span.inverse().RawRowView(kept)[d.centred:])
			}
			if j < d.centred {
				shift, shiftRow = value, row
			} else {
				add(term.in(e.name), value, !isKept, row)
			}
		}
		f.Equations = append(f.Equations, Equation{e.name, from, len(f.Terms), e.design > 0})
	}
	var ancillaries []*Formula
	for i, a := range o.ancillary {
		position := o.coefficients() + i
		value, row := parameters[position]-shift, floats.ScaleTo(make([]float64, len(parameters)), -1, shiftRow)
		if row[position] = 1; a.scale == Positive {
			value = math.Exp(value)
			row[position] = value
		} else if a.scale == Correlation {
			value = math.Tanh(value)
			row[position] = 1 - value*value
		}
		ancillaries = append(ancillaries, coefficientOf(len(f.Terms)))
		add(f.ancillaryTerm(a.name, a.scale), value, false, row)
	}
	for i, e := range o.equations {
		d := o.designs[e.design]
		f.noteFreedoms(d.span, f.Equations[i].From, len(d.terms), d.centred)
	}
	f.basis, f.Predictions = mat.NewDense(len(f.Terms), len(parameters), rows), o.predictions(ancillaries)
	if f.Predictions[0].Kind != LevelProbability {
		f.Predictions, f.Alternatives = f.Predictions[:1], f.Predictions[1:]
	}
	return f
}
