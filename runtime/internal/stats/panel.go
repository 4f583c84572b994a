package stats

import (
	"context"
	"math"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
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
	if err == nil && m.Weight != nil && rows.reduces() {
		err = weights.reduce(ctx, rows.reducer, m)
	}
	if err != nil {
		return nil, err
	}
	if len(m.Clusters) > 0 && !w.equations.nested(0) {
		return nil, problem(NotIdentified, "each %s must lie in one cluster, but some have several values of %s", m.Unit.Name, strings.Join(NamesOf(m.Clusters), " and some of "))
	}
	u := newUnits(w)
	if m.Weight != nil && m.Weight.Kind != Frequency {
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
	f.Panel.Units = len(u.sizes)
	f.Panel.Rho = squared(f.Panel.SigmaU) / (squared(f.Panel.SigmaU) + squared(f.Panel.SigmaE))
	u.correlate(f)
	return f, nil
}

// units is a within regression with the size and the column means of each unit.
type units struct {
	*within
	sizes []float64
	means [][]float64
	// weights are nil unless the units count unequally. Frequency weights repeat rows, and make no more units.
	weights []float64
}

func newUnits(w *within) units {
	u := units{within: w, means: make([][]float64, w.width+1)}
	sums := w.equations.sums[0]
	for code, size := range sums.weights {
		if size == 0 {
			continue
		}
		u.sizes = append(u.sizes, size)
		for j, sum := range sums.of(code) {
			u.means[j] = append(u.means[j], w.equations.origin[j]+sum/size)
		}
	}
	return u
}

// fixed is the within estimator (Wooldridge 2010, 10.5).
func (u units) fixed(ctx context.Context, spec Spec) (*Fit, error) {
	f, err := u.fit(ctx, spec)
	if err != nil {
		return nil, err
	}
	effects := u.fitted(f)
	floats.SubTo(effects, u.means[u.outcome], effects)
	f.Panel = &PanelSummary{SigmaU: stat.StdDev(effects, u.weights), SigmaE: f.Squares.RootMSE}
	f.Parameters -= u.regression.absorbed
	if !spec.sandwiched() {
		// The pooled cross products are the within ones plus those of the units' means, by size.
		pooled := u.between(u.sizes)
		deviations := newColumns(u.width+1, u.width)
		for j, column := range u.triangle.columns {
			copy(deviations[j], column[1:])
		}
		pooled.triangle.absorb(deviations)
		s := u.solve(interval(0, u.width))
		test := newTest((pooled.solve(s.kept).residual-s.residual)/(s.residual/f.DF), len(u.sizes)-1, f.DF)
		f.Panel.NoEffects = &test
	}
	return f, nil
}

// between is the regression on the units' means, with those weights or with none.
func (u units) between(weights []float64) *regression {
	columns := newColumns(len(u.means), len(u.sizes))
	for j, column := range columns {
		copy(column, u.means[j])
		for i, weight := range weights {
			column[i] *= math.Sqrt(weight)
		}
	}
	t := newTriangle(len(columns))
	t.add(&block{columns: columns, rows: len(u.sizes)})
	// A mean that is zero but for rounding must be judged against the values that it came from.
	noise := floats.ScaleTo(make([]float64, len(columns)), length(t.columns[0])/math.Sqrt(u.equations.weight), u.noise)
	return &regression{frame: u.frame, triangle: t, noise: noise, width: u.width, outcome: u.outcome}
}

// random is feasible GLS (Swamy and Arora 1972). σe² comes from the within regression, and
// σu² = max(0, the between regression's s² − σe²/T), with T the harmonic mean of the units' sizes.
// Each row then loses θ = 1 − √(σe²/(Tᵢσu² + σe²)) of its unit's means.
func (u units) random(ctx context.Context, spec Spec) (*Fit, error) {
	within, between := u.solve(interval(0, u.width)), u.between(nil).solve(interval(0, u.width))
	rows, count := u.triangle.rows, len(u.sizes)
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
	varianceU := max(0, between.residual/float64(count-between.rank())-varianceE/stat.HarmonicMean(u.sizes, nil))
	transformed, sums := u.frame, u.equations.sums[0]
	transformed.adjusted = u.statedShrinking(varianceU, varianceE)
	transformed.adjust = func(b *block) {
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

// fitted gives xb at each unit's means.
func (u units) fitted(f *Fit) []float64 {
	fitted := make([]float64, len(u.sizes))
	combine(fitted, u.means[:u.width], f.Coefficients)
	return fitted
}

func (u units) correlate(f *Fit) {
	// Past the constant's row, the triangle's columns stand for the deviations from the units' means.
	xb := make([]float64, u.width+1)
	combine(xb, u.triangle.columns[:u.width], f.Coefficients)
	xb, y := xb[1:], u.triangle.columns[u.outcome][1:]
	xx, xy, yy := floats.Dot(xb, xb), floats.Dot(xb, y), floats.Dot(y, y)
	f.Panel.WithinR2 = xy * xy / (xx * yy)

	xb, y = u.fitted(f), u.means[u.outcome]
	f.Panel.BetweenR2 = squared(stat.Correlation(xb, y, u.weights))
	meanXB, meanY := stat.Mean(xb, u.sizes), stat.Mean(y, u.sizes)
	for i, size := range u.sizes {
		xx += size * squared(xb[i]-meanXB)
		xy += size * (xb[i] - meanXB) * (y[i] - meanY)
		yy += size * squared(y[i]-meanY)
	}
	f.Panel.OverallR2 = xy * xy / (xx * yy)
}
