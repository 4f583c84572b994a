package stats

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// DoublyRobust estimates the average effect on the treated units of a panel, from their changes and those of the others (Sant'Anna and Zhao 2020).
// A unit's change is its mean outcome after less that before, and its terms are those of its earliest row. It holds its rows.
type DoublyRobust struct {
	Spec
	Unit              Grouping
	Period            Term
	Treated, After    Term
	Regress, Reweight bool
}

// Overlap describes the fitted chances of treatment.
type Overlap struct {
	Treated, Controls     int
	Least, Mean, Greatest float64
}

// TreatmentSummary is the Details of a DoublyRobust fit.
type TreatmentSummary struct {
	UnitSummary
	// Overlap has NaN for chances that have no estimate, which matters only if the model uses them.
	Overlap
}

// MostRows implements Holder.
func (m DoublyRobust) MostRows() int { return MaxHeldValues / (3*len(m.Terms) + 18) }

// changes has a row for each unit that has rows both before and after.
type changes struct {
	// x is orthonormal.
	x                        [][]float64
	span                     *span
	y, treated, weights      []float64
	fitted, chances          []float64
	ofControls, ofLikelihood *mat.SymDense
}

// Fit implements Model. The variance is Σψ², where the influence function ψ allows for both of the first fits.
func (m DoublyRobust) Fit(ctx context.Context, data Source) (*Fit, error) {
	p, err := holdPanel(ctx, data, m.Spec, m.Unit, slices.Concat([]Term{m.Period, m.Outcome, m.Treated, m.After}, m.regressors())...)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(p.units, func(u unit) bool { return varies(u.of(p.columns[2])) }) {
		return nil, problem(BadOutcome, "%s must tell the treated group in all periods, but it changes within a value of %s", m.Treated.Name, m.Unit.Name)
	}
	departed := p.keep(func(u unit) bool { return varies(u.of(p.columns[3])) })
	c, err := m.collapse(ctx, p)
	if err != nil {
		return nil, err
	}
	outcome, err := c.regressControls(m)
	if err != nil {
		return nil, err
	}
	summary := TreatmentSummary{UnitSummary: UnitSummary{len(p.units), departed}}
	if summary.Overlap, err = c.fitChances(ctx, m); err != nil && (m.Reweight || !isProblem(err)) {
		return nil, err
	}
	effect, influence := c.estimate(m)
	rows, weight := p.size()
	f := newPlainFit([]Term{{Name: "ATT", Named: true}}, []float64{effect}, m.Weight.observations(rows, weight))
	f.Predictions, f.Details = nil, summary
	f.Predictor = newPlainFit(append(m.regressors(), m.Treated), append(outcome, effect), f.Rows).withoutErrors("the predicted change comes from several fits")
	f.Predictor.Predictions[0].Kind = ExpectedChange
	// Clusters that are the units themselves change nothing.
	factor, own := noFactor, len(m.Clusters) == 0 || len(m.Clusters) == 1 && m.Clusters[0].Variable == m.Unit.Variable
	if !own {
		factor = clusterFactor
	}
	for n := 0; own && m.Weight.is(Frequency) && n < len(influence); n++ {
		influence[n] /= math.Sqrt(p.units[n].weight)
	}
	return f, m.sandwichOfUnits(ctx, f, [][]float64{influence}, p.clusters, moments{factor: factor})
}

func (m DoublyRobust) collapse(ctx context.Context, p *panelRows) (c *changes, err error) {
	terms, y, after := m.regressors(), p.columns[1], p.columns[3]
	c, firsts := &changes{}, make([]int32, len(p.units))
	for n, u := range p.units {
		later, total := floats.Sum(u.of(after)), floats.Dot(u.of(after), u.of(y))
		c.y = append(c.y, total/later-(floats.Sum(u.of(y))-total)/(float64(u.to-u.from)-later))
		firsts[n], c.weights = int32(u.from), append(c.weights, u.weight)
	}
	if c.treated = gather(nil, p.columns[2], firsts); !varies(c.treated) {
		return nil, problem(TooFewRows, "the effect cannot be estimated: it takes values of %s in both groups that have rows both before and after", m.Unit.Name)
	}
	for _, column := range p.columns[4:] {
		c.x = append(c.x, gather(nil, column, firsts))
	}
	if c.span, err = spanOver(ctx, c.x, terms); err != nil {
		return nil, err
	}
	c.x = pick(c.x, c.span.kept)
	return c, c.span.orthonormalizeAll(ctx, c.x)
}

// products gives Σ w·v·xx′ for a value v of each unit.
func (c *changes) products(value func(n int) float64) *mat.SymDense {
	sum, scaled := mat.NewSymDense(len(c.x), nil), make([]float64, len(c.y))
	for j, column := range c.x {
		for n, x := range column {
			scaled[n] = c.weights[n] * value(n) * x
		}
		addProducts(sum, j, scaled, c.x)
	}
	return sum
}

// regressControls fits the changes of the untreated units, and gives a coefficient for each regressor.
func (c *changes) regressControls(m DoublyRobust) ([]float64, error) {
	c.ofControls, c.fitted = c.products(func(n int) float64 { return 1 - c.treated[n] }), make([]float64, len(c.y))
	if values, _ := eigen(c.ofControls); len(values) == 0 || values[0] <= 1e-12*values[len(values)-1] {
		return nil, problem(Separation, "the untreated cannot stand in for the treated: they are too few, or some term varies only among the treated")
	}
	for n, y := range c.y {
		c.fitted[n] = c.weights[n] * (1 - c.treated[n]) * y
	}
	parameters, coefficients := solvePositive(c.ofControls, dots(c.fitted, c.x)), make([]float64, len(m.Terms)+1)
	combine(c.fitted, c.x, parameters)
	for i, coefficient := range c.span.solve(parameters) {
		coefficients[c.span.kept[i]] = coefficient
	}
	return coefficients, nil
}

// fitChances is a logit of treatment. Its terms keep their own units, so that one that separates can be named.
func (c *changes) fitChances(ctx context.Context, m DoublyRobust) (Overlap, error) {
	k, nan := len(c.x), math.NaN()
	treated, copies := 0.0, 0.0
	for n, weight := range c.weights {
		if !m.Weight.is(Frequency) {
			weight = 1
		}
		treated, copies = treated+weight*c.treated[n], copies+weight
	}
	o, columns := Overlap{int(treated), int(copies - treated), nan, nan, nan}, newColumns(k, len(c.y))
	for j, column := range columns {
		combine(column, c.x[:j+1], c.span.column(j))
	}
	spec := Spec{
		Outcome: variableTerm(m.Treated.Name, k), Terms: termsOver(pick(m.regressors(), c.span.kept))[1:],
		Weight: &Weight{variableTerm("weight", k+1), Analytic},
	}
	logit, err := Likelihood{Spec: spec, Family: Binary{Logistic}}.Fit(ctx, sourceOf(append(columns, c.treated, c.weights)...))
	if err != nil {
		return o, err
	}
	c.chances = make([]float64, len(c.y))
	combine(c.chances, columns, logit.Coefficients)
	for n, xb := range c.chances {
		c.chances[n] = Logistic.at(xb).mean
	}
	c.ofLikelihood = c.products(func(n int) float64 { return c.chances[n] * (1 - c.chances[n]) })
	o.Least, o.Mean, o.Greatest = floats.Min(c.chances), floats.Dot(c.weights, c.chances)/floats.Sum(c.weights), floats.Max(c.chances)
	return o, nil
}

// estimate gives the treated mean of what the regression leaves, less the controls' mean of that weighted by their odds of treatment.
func (c *changes) estimate(m DoublyRobust) (effect float64, influence []float64) {
	left, treated, controls := slices.Clone(c.y), floats.MulTo(make([]float64, len(c.y)), c.weights, c.treated), make([]float64, len(c.y))
	if m.Regress {
		floats.Sub(left, c.fitted)
	}
	if floats.Scale(1/floats.Sum(treated), treated); m.Reweight {
		for n, chance := range c.chances {
			if c.treated[n] == 0 {
				controls[n] = c.weights[n] * chance / (1 - chance)
			}
		}
		floats.Scale(1/floats.Sum(controls), controls)
	}
	ofTreated, ofControls := floats.Dot(treated, left), floats.Dot(controls, left)
	influence, spread := make([]float64, len(left)), make([]float64, len(left))
	for n, value := range left {
		spread[n] = controls[n] * (value - ofControls)
		influence[n] = treated[n]*(value-ofTreated) - spread[n]
	}
	// A first fit moves the estimate by its slope times that fit's own error.
	allowFor := func(information *mat.SymDense, slope []float64, score func(n int) float64) {
		along := make([]float64, len(left))
		combine(along, c.x, solvePositive(information, dots(slope, c.x)))
		for n := range influence {
			influence[n] -= along[n] * c.weights[n] * score(n)
		}
	}
	if m.Reweight {
		allowFor(c.ofLikelihood, spread, func(n int) float64 { return c.treated[n] - c.chances[n] })
	}
	if m.Regress {
		allowFor(c.ofControls, floats.SubTo(treated, treated, controls), func(n int) float64 { return (1 - c.treated[n]) * left[n] })
	}
	return ofTreated - ofControls, influence
}
