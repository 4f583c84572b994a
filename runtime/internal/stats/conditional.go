package stats

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// ConditionalLogit is a logit with an effect for each unit, fitted by the likelihood of its outcomes given their total (Chamberlain 1980).
// A weight multiplies a whole unit's likelihood. It holds its rows.
type ConditionalLogit struct {
	Spec
	Unit Grouping
}

// UnitSummary is the Details of a fit that leaves out some units.
type UnitSummary struct {
	Units    int
	Departed Departed
}

// maxConditionalWork bounds Σ rows × rarer outcomes × (terms + 4)² over the units, which is the work of one step.
const maxConditionalWork = 2e10

// MostRows implements Holder.
func (m ConditionalLogit) MostRows() int { return MaxHeldValues / (2*len(m.Terms) + 10) }

// conditional is a ConditionalLogit's units whose outcome changes.
type conditional struct {
	*panelRows
	y []float64
	// x is orthonormal, and averages 0 in each unit.
	x          [][]float64
	meanWeight float64
}

// Fit implements Model.
func (m ConditionalLogit) Fit(ctx context.Context, data Source) (*Fit, error) {
	p, err := holdPanel(ctx, data, m.Spec, m.Unit, slices.Concat([]Term{m.Outcome}, m.Terms)...)
	if err != nil {
		return nil, err
	}
	c := &conditional{panelRows: p, y: p.columns[0]}
	if other := slices.IndexFunc(c.y, func(y float64) bool { return y != 0 && y != 1 }); other >= 0 {
		return nil, problem(BadOutcome, "%s must be 0 or 1, or true or false, but it is %g in a row", m.Outcome.Name, c.y[other])
	}
	departed := p.keep(func(u unit) bool { return varies(u.of(c.y)) })
	if len(p.units) == 0 {
		return nil, problem(BadOutcome, "%s never changes within a value of %s", m.Outcome.Name, m.Unit.Name)
	}
	s, means, err := c.centre(ctx, m)
	if err != nil {
		return nil, err
	}
	rows, weight := p.size()
	c.meanWeight = weight / float64(rows)
	o := objective{
		statement: statement{equations: []equation{{}}, typicalWeight: 0.1, predictions: func([]*Formula) []Prediction {
			return []Prediction{{Kind: Probability, Formula: Logistic.formula(indexOf(0))}, {Kind: ProbabilityWithoutEffect, Formula: Logistic.formula(indexOf(0))}}
		}},
		frame: frame{terms: []Term{m.Outcome}}, designs: []design{{terms: m.Terms, span: s}}, rows: rows,
		joint: func(ctx context.Context, parameters []float64) (*point, error) { return c.at(ctx, parameters, nil) },
	}
	top, err := o.maximize(ctx, make([]float64, s.rank()))
	if err != nil {
		return nil, err
	}
	f, scale := o.restate(top.parameters), c.meanWeight
	if m.Weight.is(Analytic) {
		scale = 1
	}
	f.Rows, f.Details, f.LogLikelihood = m.Weight.observations(rows, weight), UnitSummary{len(p.units), departed}, top.value*scale
	f.Absorbed = &Absorbed{Ways: []Way{{Grouping: m.Unit, Levels: len(p.units), Effects: c.effects(top.parameters, means, pick(f.Coefficients, s.kept))}}}
	null := c.null() * scale
	f.Likelihood = &LikelihoodSummary{Null: null, PseudoR2: 1 - f.LogLikelihood/null, Ratio: !m.sandwiched()}
	scores := newColumns(s.rank(), len(p.units))
	if top, err = c.at(ctx, top.parameters, scores); err != nil {
		return nil, err
	}
	if f.inner, err = top.bread(); err != nil {
		return nil, err
	}
	if f.Likelihood.Ratio {
		f.inner.ScaleSym(1/scale, f.inner)
		f.Overall = newTest(max(2*(f.LogLikelihood-null), 0), s.rank(), f.DF)
		return f, nil
	}
	if err := m.sandwichOfUnits(ctx, f, scores, p.clusters, moments{bread: f.inner, factor: likelihoodFactor(len(p.units))}); err != nil {
		return nil, err
	}
	f.Overall = f.allZero(f.slopes())
	return f, nil
}

// centre takes each unit's means from the terms, and gives those of the terms that then vary.
func (c *conditional) centre(ctx context.Context, m ConditionalLogit) (s *span, means [][]float64, err error) {
	means, noise, work := newColumns(len(m.Terms), len(c.units)), make([]float64, len(m.Terms)), 0.0
	for j, column := range c.columns[1:] {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		noise[j], c.columns[1+j] = m.Terms[j].precision()*length(column), make([]float64, len(column))
		for n, u := range c.units {
			means[j][n] = floats.Sum(u.of(column)) / float64(u.to-u.from)
			copy(u.of(c.columns[1+j]), u.of(column))
			floats.AddConst(-means[j][n], u.of(c.columns[1+j]))
		}
	}
	t, err := triangleOver(ctx, c.columns[1:], m.Terms)
	if err != nil {
		return nil, nil, err
	}
	if s = newSpan(t.columns, noise, interval(0, len(m.Terms))); s.rank() == 0 {
		return nil, nil, problem(NotIdentified, "no term varies within a value of %s in which %s does", m.Unit.Name, m.Outcome.Name)
	}
	for _, u := range c.units {
		_, rarer := c.rarer(u)
		work += float64((u.to-u.from)*rarer) * squared(float64(s.rank()+4))
	}
	if work > maxConditionalWork {
		return nil, nil, problem(TooMuchWork, "the values of %s have too many rows each for the exact conditional likelihood: the work would be %s, and the limit is %g", m.Unit.Name, roughly(work), maxConditionalWork)
	}
	c.x = pick(c.columns[1:], s.kept)
	return s, pick(means, s.kept), s.orthonormalizeAll(ctx, c.x)
}

// rarer gives 1 if a unit has no more ones than zeros, and else −1, and the count of the fewer.
func (c *conditional) rarer(u unit) (sign float64, count int) {
	ones := int(floats.Sum(u.of(c.y)))
	if 2*ones <= u.to-u.from {
		return 1, ones
	}
	return -1, u.to - u.from - ones
}

// null is the log likelihood at zero, where every order of a unit's outcomes is as likely as any other.
func (c *conditional) null() (sum float64) {
	for _, u := range c.units {
		rows, ones := float64(u.to-u.from), floats.Sum(u.of(c.y))
		sum -= u.weight / c.meanWeight * (logGamma(rows+1) - logGamma(ones+1) - logGamma(rows-ones+1))
	}
	return sum
}

// at also writes each unit's scores, if it is given room for them.
func (c *conditional) at(ctx context.Context, parameters []float64, scores [][]float64) (*point, error) {
	k, lanes := len(parameters), make([]*point, allLanes)
	err := sideBySide(ctx, allLanes, func(ctx context.Context, lane int) error {
		p, ways := &point{parameters: parameters, gradient: make([]float64, k), information: mat.NewSymDense(k, nil)}, newChoices(k)
		lanes[lane] = p
		for n := lane * len(c.units) / allLanes; n < (lane+1)*len(c.units)/allLanes; n++ {
			u := c.units[n]
			all, score, err := c.choose(ctx, u, parameters, ways)
			if err != nil {
				return err
			}
			weight := u.weight / c.meanWeight
			p.value += weight * (floats.Dot(score, parameters) - all.logTotal)
			floats.Sub(score, all.mean)
			floats.AddScaled(p.gradient, weight, score)
			floats.AddScaled(p.information.RawSymmetric().Data, weight, all.covariance)
			for j := range scores {
				scores[j][n] = weight * score[j]
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, lane := range lanes[1:] {
		lanes[0].value += lane.value
		floats.Add(lanes[0].gradient, lane.gradient)
		lanes[0].information.AddSym(lanes[0].information, lane.information)
	}
	return lanes[0], nil
}

// effects gives each unit the one at which its probabilities add up to its ones, by Newton's method within a bracket.
func (c *conditional) effects(parameters []float64, means [][]float64, coefficients []float64) []float64 {
	effects, xb := slices.Repeat([]float64{math.NaN()}, c.codes), make([]float64, len(c.y))
	combine(xb, c.x, parameters)
	for n, u := range c.units {
		ones := floats.Sum(u.of(c.y))
		effect := Logistic.of(ones / float64(u.to-u.from))
		low, high := effect-floats.Max(u.of(xb)), effect-floats.Min(u.of(xb))
		for step := 1.0; math.Abs(step) > 1e-9 && high-low > 1e-12; effect += step {
			excess, slope := -ones, 0.0
			for _, index := range u.of(xb) {
				chance := Logistic.at(index + effect)
				excess, slope = excess+chance.mean, slope+chance.slope
			}
			if excess > 0 {
				high = effect
			} else {
				low = effect
			}
			if step = -excess / slope; !(effect+step >= low && effect+step <= high) {
				step = (low+high)/2 - effect
			}
		}
		for j, coefficient := range coefficients {
			effect -= coefficient * means[j][n]
		}
		effects[u.code] = effect
	}
	return effects
}
