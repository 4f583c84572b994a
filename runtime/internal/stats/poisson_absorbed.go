package stats

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// AbsorbedPoisson is a Poisson model with an effect for each level of some variables. Its slopes, their variance and its
// likelihood are those of the model with indicators. It holds its rows, up to MaxPoissonValues, since each step goes over them.
type AbsorbedPoisson struct {
	Spec
	Absorb []Grouping
}

// Fit implements Model. The intercept is the one at which the effects average zero, with the expected counts as weights.
func (m AbsorbedPoisson) Fit(ctx context.Context, data Source) (*Fit, error) {
	m.NoConstant = false
	rows, err := m.hold(ctx, data)
	if err != nil {
		return nil, err
	}
	equations, err := newReweighted(ctx, m.Absorb, rows.incidence)
	if err != nil {
		return nil, err
	}
	absorbed, err := m.countEffects(ctx, equations, rows)
	if err != nil {
		return nil, err
	}
	s := newCountSearch(rows, equations, m.Terms)
	if err := s.maximize(ctx, m.Outcome.Name); err != nil {
		return nil, err
	}
	observations := m.Weight.observations(len(rows.y), rows.weight)
	// With three ways or more the count may be too high, and then proves nothing.
	if parameters := absorbed.Parameters + len(s.x); observations <= parameters && !absorbed.UpperBound {
		return nil, tooFewRows(observations, parameters)
	}
	f, err := s.fit(ctx, m.Spec, absorbed, observations)
	if err != nil {
		return nil, err
	}
	f.Offset, f.Predictions = m.Offset, predicts(ExpectedCount, Log)(nil)
	f.Absorbed, f.Parameters, f.Overall = absorbed, absorbed.Parameters+len(s.x), f.allZero(f.slopes())
	var null float64
	f.LogLikelihood, null = s.logLikelihoods()
	f.Likelihood = &LikelihoodSummary{Null: null, PseudoR2: 1 - f.LogLikelihood/null, Fractional: rows.outcome.fractional}
	return f, nil
}

// countEffects comes before the search, under whose weights a rank would be harder to tell.
func (m AbsorbedPoisson) countEffects(ctx context.Context, e *reweighted, rows *countRows) (*Absorbed, error) {
	if e.copies = m.Weight.is(Frequency); e.copies {
		e.weigh(rows.weights)
	}
	rank, exact, err := e.rank(ctx, interval(0, len(m.Absorb)))
	absorbed := &Absorbed{Parameters: rank, UpperBound: !exact, WithinR2: math.NaN(), Zeros: rows.zeros}
	for way, grouping := range m.Absorb {
		absorbed.Ways = append(absorbed.Ways, Way{Grouping: grouping, Levels: e.sums[way].groups(), Singletons: e.singletons(way)})
	}
	return absorbed, err
}

// fit gives the columns their means back, as a within regression does, and so has an intercept with a variance. It sets the effects.
func (s *countSearch) fit(ctx context.Context, spec Spec, absorbed *Absorbed, observations int) (*Fit, error) {
	e, height := s.equations, 1+len(spec.Terms)
	e.weight = floats.Sum(e.sums[0].weights)
	columns, means := newColumns(height, height), make([]float64, len(s.x))
	columns[0][0] = math.Sqrt(e.weight)
	for i, j := range s.kept {
		means[i] = s.centres[i] + e.meanOf(s.taken[i])
		columns[1+j][0] = means[i] * columns[0][0]
		copy(columns[1+j][1:], s.triangle.columns[i])
	}
	all := newSpan(columns, make([]float64, height), interval(0, height))
	intercept := e.meanOf(s.effects) - floats.Dot(s.coefficients, s.centres)
	f := newFit(spec.regressors(), all, append([]float64{intercept}, s.coefficients...), observations)
	s.setEffects(absorbed)
	if !spec.sandwiched() {
		f.inner = scaledIdentity(all.rank(), 1)
		return f, nil
	}
	scores := func(b *block) [][]float64 {
		x := [][]float64{b.scratch(1)}
		fill(x[0], 1)
		for j, column := range s.x {
			x = append(x, floats.AddScaledTo(b.scratch(2+j), column[b.first:][:b.rows], means[j], x[0]))
		}
		all.orthonormalize(x)
		residuals := floats.SubTo(b.scratch(0), s.observed[b.first:][:b.rows], s.means[b.first:][:b.rows])
		for _, column := range x {
			floats.Mul(column, residuals)
		}
		return x
	}
	return f, spec.sandwichWithin(ctx, f, all, moments{frame: frame{source: s.source}, scores: scores, factor: likelihoodFactor(observations)})
}

// meanOf gives the weighted mean over the rows of their total effects.
func (e *effectEquations) meanOf(effects [][]float64) (mean float64) {
	for way, sums := range e.sums {
		mean += floats.Dot(sums.weights, effects[way]) / e.weight
	}
	return mean
}

func (s *countSearch) setEffects(absorbed *Absorbed) {
	floats.AddConst(-s.equations.meanOf(s.effects), s.effects[0])
	s.equations.connectAll()
	s.equations.shareEvenly(s.effects)
	for way, effects := range s.effects {
		for level, occupied := range s.occupied(way) {
			if !occupied {
				effects[level] = math.NaN()
			}
		}
		absorbed.Ways[way].Effects = effects
	}
}

// logLikelihoods gives the model's, and that of a constant alone, whose exponential is Σwy / Σw·exp(offset).
func (s *countSearch) logLikelihoods() (full, null float64) {
	total, top, exposure := floats.Sum(s.observed), floats.Max(s.offsets), 0.0
	for i, offset := range s.offsets {
		exposure += s.weights[i] * math.Exp(offset-top)
	}
	constant := s.outcome.logFactorials * s.weight / float64(len(s.y))
	full = floats.Dot(s.observed, s.eta) - floats.Sum(s.means) - constant
	return full, total*(math.Log(total/exposure)-top-1) + floats.Dot(s.observed, s.offsets) - constant
}
