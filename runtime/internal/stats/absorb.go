package stats

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// Absorbed describes the fixed effects of a regression.
type Absorbed struct {
	Ways []Way
	// Parameters counts the effects that are not redundant, the constant among them.
	Parameters int
	// UpperBound says that Parameters may count a few redundant effects, as it can with three
	// or more ways that are all large. Standard errors are then slightly too large.
	UpperBound bool
	WithinR2   float64
	// Zeros is set where a Poisson model has left out rows that the effects alone fit.
	Zeros *Zeros
}

// Way is one absorbed variable.
type Way struct {
	Grouping
	// Singletons counts the Levels that have one row, which their effects fit exactly.
	Levels, Singletons int
	// Nested says that each level lies in one cluster. Its effects then cost no degrees of freedom.
	Nested bool
	// Effects holds an effect for each code, and NaN for a code that is not in the sample.
	// A row's fitted value is xb plus its effect in each way. It is nil where they were too many to take from a Reducer.
	Effects []float64
}

// within is a regression whose columns have had their fixed effects taken out, which leaves the
// other coefficients and the residuals as they would be with indicators (Frisch and Waugh 1933;
// Lovell 1963). Each column keeps its mean, so there is an intercept, as in Stata's areg.
type within struct {
	*regression
	equations *effectEquations
	// effects[way] holds each level's effect on each column, side by side.
	effects  [][]float64
	absorbed Absorbed
}

// iterated is the relative error that the effects of several ways may have. One way is exact.
const iterated = 1e-8

func (m Linear) within(ctx context.Context, rows frame) (*within, error) {
	m.NoConstant = false
	terms := append(m.regressors(), m.Outcome)
	if rows.reduces() {
		return m.reducedWithin(ctx, rows.with(terms, m.Weight))
	}
	e, err := sumEffectEquations(ctx, rows.with(terms, nil), m)
	if err != nil {
		return nil, err
	}
	w := &within{equations: e}
	if w.effects, err = e.solveEffects(ctx, maxEffectSteps); err != nil {
		return nil, err
	}
	if w.regression, err = newRegression(ctx, frame{source: e.held.or(rows.source), terms: terms, adjust: w.subtract, weight: m.Weight}); err != nil {
		return nil, err
	}
	if len(m.Absorb) > 1 {
		w.setNoise(iterated)
	} else {
		w.setNoise(0)
	}
	return w, w.countParameters(ctx)
}

// setNoise takes the relative error that the effects may have.
func (w *within) setNoise(inexact float64) {
	e := w.equations
	// What is left of a column is judged against what there was of it.
	for j, term := range w.frame.terms {
		w.noise[j] = term.precision() * math.Sqrt(e.spread(j)+e.weight*squared(e.mean(j)))
		w.noise[j] += inexact * math.Sqrt(e.spread(j))
	}
	w.spread = e.spread
}

// subtract passes over the constant, which has no effects.
func (w *within) subtract(b *block) {
	var room [blockRows]int
	width, starts := len(b.columns), room[:b.rows]
	for way, effects := range w.effects {
		for i, code := range b.variables[w.equations.ways[way].Variable][:len(starts)] {
			starts[i] = int(code) * width
		}
		for j := 1; j < width; j++ {
			column, own := b.columns[j][:len(starts)], effects[j:]
			for i, start := range starts {
				column[i] -= own[start]
			}
		}
	}
}

// countParameters leaves ways that are nested in the clusters out of the clustered variance's
// k, as Stata's xtreg does (Cameron and Miller 2015, III.B).
func (w *within) countParameters(ctx context.Context) error {
	var unnested []int
	for way, grouping := range w.equations.ways {
		nested := w.equations.nested(way)
		w.absorbed.Ways = append(w.absorbed.Ways, Way{Grouping: grouping, Levels: w.equations.sums[way].groups(), Singletons: w.equations.singletons(way), Nested: nested})
		if !nested {
			unnested = append(unnested, way)
		}
	}
	all, exact, err := w.equations.rank(ctx, interval(0, len(w.equations.ways)))
	if err != nil {
		return err
	}
	some := all
	if len(unnested) < len(w.equations.ways) {
		some, _, err = w.equations.rank(ctx, unnested)
	}
	w.absorbed.Parameters, w.absorbed.UpperBound = all, !exact
	w.regression.absorbed, w.unnested = all-1, some-1
	return err
}

func (w *within) fit(ctx context.Context, spec Spec) (*Fit, error) {
	spec.NoConstant = false
	f, err := w.regression.fit(ctx, spec)
	if err != nil {
		return nil, err
	}
	s := w.solve(interval(0, w.width))
	if err := w.requireVariation(); err != nil {
		return nil, err
	}
	f.Absorbed = w.describeEffects(f.Coefficients, s.explained/(s.explained+s.residual))
	return f, nil
}

func (w *within) requireVariation() error {
	if length(w.triangle.columns[w.outcome][1:]) <= w.noise[w.outcome] {
		return problem(BadOutcome, "%s does not vary once the fixed effects are taken out", w.frame.terms[w.outcome].Name)
	}
	return nil
}

// describeEffects takes a coefficient for each column but the outcome.
func (w *within) describeEffects(coefficients []float64, withinR2 float64) *Absorbed {
	absorbed := w.absorbed
	absorbed.WithinR2 = withinR2
	for way, effects := range w.effects {
		fitted := make([]float64, len(w.equations.sums[way].weights))
		for level, weight := range w.equations.sums[way].weights {
			row := effects[level*(w.width+1):][:w.width+1]
			fitted[level] = row[w.outcome] - floats.Dot(row[:w.width], coefficients)
			if weight == 0 {
				fitted[level] = math.NaN()
			}
		}
		absorbed.Ways[way].Effects = fitted
	}
	return &absorbed
}
