package stats

import (
	"context"
	"math"
	"strings"

	"gonum.org/v1/gonum/floats"
)

// Panel is a linear model with an effect u for each unit: y = xb + u + e.
// Its units must be nested in the clusters, or in those of one of two variables, and Robust clusters by unit.
// Only fixed effects take a Weight, which is constant within each unit.
type Panel struct {
	Spec
	Unit Grouping
	// Random asks for random effects in place of fixed ones.
	Random bool
}

// PanelSummary describes a Panel fit.
type PanelSummary struct {
	Random bool
	Units  int
	// Each R² is the squared correlation of y with xb: about the units' means, of those means, and as they are.
	WithinR2, BetweenR2, OverallR2 float64
	// Rho is the share of the variance that is due to u.
	SigmaU, SigmaE, Rho float64
	// NoEffects tests that every fixed effect is zero. It is nil unless variances are conventional.
	NoEffects *Test
}

// Fit implements Model.
func (m Panel) Fit(ctx context.Context, data Source) (*Fit, error) {
	return m.fitOver(ctx, frame{source: data})
}

func (m Panel) fitOver(ctx context.Context, rows frame) (*Fit, error) {
	m.NoConstant = false
	if m.sandwiched() && len(m.Clusters) == 0 {
		// White's estimator is inconsistent after the within transformation (Stock and Watson 2008).
		m.Clusters = []Grouping{m.Unit}
	}
	if m.Weight != nil && m.Random {
		return nil, problem(NotIdentified, "random effects take no weights, under which the estimates of their variances do not hold")
	}
	var weights unitWeights
	if m.Weight != nil {
		rows.source = weights.checking(rows.source, m)
	}
	w, err := Linear{Spec: m.Spec, Absorb: []Grouping{m.Unit}}.within(ctx, rows)
	if err != nil {
		return nil, err
	}
	if len(m.Clusters) > 0 && !w.absorbed.Ways[0].Nested {
		return nil, problem(NotIdentified, "each %s must lie in one cluster, but some have several values of %s", m.Unit.Name, strings.Join(NamesOf(m.Clusters), " and some of "))
	}
	var u units
	if rows.reduces() {
		if u, err = m.reduceUnits(ctx, w); err != nil {
			return nil, err
		}
	} else if u = newUnits(w); m.Weight != nil && m.Weight.Kind != Frequency {
		u.weights = weights.averagingOne()
	}
	fit := u.fixed
	if m.Random {
		fit = u.random
	}
	f, err := fit(ctx, m.Spec)
	if err != nil {
		return nil, err
	}
	f.Panel.Units = u.count
	f.Panel.Rho = squared(f.Panel.SigmaU) / (squared(f.Panel.SigmaU) + squared(f.Panel.SigmaE))
	u.correlate(f)
	return f, nil
}

// fixed is the within estimator (Wooldridge 2010, 10.5).
func (u units) fixed(ctx context.Context, spec Spec) (*Fit, error) {
	f, err := u.fit(ctx, spec)
	if err != nil {
		return nil, err
	}
	f.Panel = &PanelSummary{SigmaU: u.effectSpread(f), SigmaE: f.Squares.RootMSE}
	f.Parameters -= u.regression.absorbed
	if !spec.sandwiched() {
		// The pooled cross products are the within ones plus those of the units' means, by size.
		pooled := u.between(true)
		deviations := newColumns(u.width+1, u.width)
		for j, column := range u.triangle.columns {
			copy(deviations[j], column[1:])
		}
		pooled.triangle.absorb(deviations)
		s := u.solve(interval(0, u.width))
		test := newTest((pooled.solve(s.kept).residual-s.residual)/(s.residual/f.DF), u.count-1, f.DF)
		f.Panel.NoEffects = &test
	}
	return f, nil
}

// between is the regression on the units' means, weighted by their sizes or not at all.
func (u units) between(bySize bool) *regression {
	t := newTriangle(u.width + 1)
	t.add(&block{columns: u.meanColumns(bySize), rows: u.count})
	// A mean that is zero but for rounding must be judged against the values that it came from.
	noise := floats.ScaleTo(make([]float64, u.width+1), length(t.columns[0])/math.Sqrt(u.equations.weight), u.noise)
	return &regression{frame: u.frame, triangle: t, noise: noise, width: u.width, outcome: u.outcome}
}

// random is feasible GLS (Swamy and Arora 1972). σe² comes from the within regression, and
// σu² = max(0, the between regression's s² − σe²/T), with T the harmonic mean of the units' sizes.
// Each row then loses θ = 1 − √(σe²/(Tᵢσu² + σe²)) of its unit's means.
func (u units) random(ctx context.Context, spec Spec) (*Fit, error) {
	within, between := u.solve(interval(0, u.width)), u.between(false).solve(interval(0, u.width))
	rows, count := u.triangle.rows, u.count
	if count <= between.rank() {
		return nil, problem(TooFewRows, "too few units: random effects need more than %d, and %s has %d", between.rank(), u.equations.ways[0].Name, count)
	}
	if parameters := count + within.rank() - 1; rows <= parameters {
		return nil, tooFewRows(rows, parameters)
	}
	if math.Sqrt(within.residual) <= u.noise[u.outcome] {
		return nil, problem(BadOutcome, "%s has no residual variation within %s", spec.Outcome.Name, u.equations.ways[0].Name)
	}
	varianceE := within.residual / float64(rows-count-within.rank()+1)
	varianceU := max(0, between.residual/float64(count-between.rank())-varianceE/u.harmonicSize)
	transformed := u.frame
	transformed.adjusted = u.statedShrinking(varianceU, varianceE)
	transformed.adjust = func(b *block) {
		sums := u.equations.sums[0]
		for i, code := range b.variables[u.equations.ways[0].Variable] {
			size := sums.weights[int(code)]
			theta := 1 - math.Sqrt(varianceE/(size*varianceU+varianceE))
			for j, sum := range sums.of(int(code)) {
				b.columns[j][i] -= theta * (u.equations.origin[j] + sum/size)
			}
		}
	}
	r, err := newRegression(ctx, transformed)
	if err != nil {
		return nil, err
	}
	f, err := r.fit(ctx, spec)
	if err != nil {
		return nil, err
	}
	f.DF, f.LogLikelihood = math.Inf(1), math.NaN()
	f.Overall = f.allZero(f.slopes())
	f.Panel = &PanelSummary{Random: true, SigmaU: math.Sqrt(varianceU), SigmaE: math.Sqrt(varianceE)}
	return f, nil
}
