package stats

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// talliedValues is how many of the whole numbers from 0 up an outcome's totals are kept for.
const talliedValues = 1024

// outcome is what a Family may know of the outcome before it states its likelihood.
// Its totals are weighted, by weights that average 1 once it is finished.
type outcome struct {
	name          string
	weight, total float64
	least, most   float64
	fractional    bool
	// byValue holds the weight of each small whole number, and so of each code of a categorical outcome.
	byValue []float64
	// logFactorials is Σ ln y!.
	logFactorials float64
	// kinds counts the observations of each kind that a classifier tells apart.
	kinds [3]int
	// leastSquares has the parameters of its unweighted regression on the main terms, and residual the root mean square of what that leaves.
	leastSquares []float64
	residual     float64
}

func (o *outcome) count(c classifier, b *block, w *Weight) {
	kinds, copies := b.scratch(0), b.scratch(1)
	c.classify(kinds, b.columns[len(b.columns)-1], b.variables)
	if fill(copies, 1); w.is(Frequency) {
		w.evaluate(copies, b.variables)
	}
	for i, kind := range kinds {
		o.kinds[int(kind)] += int(copies[i])
	}
}

// regressOn takes the triangle whose last column is the outcome. A residual within its noise is 0.
func (o *outcome) regressOn(terms *span, t *triangle, noise float64) {
	inside, outside := terms.split(t.columns[len(t.columns)-1])
	if o.leastSquares = inside; length(outside) > noise {
		o.residual = length(outside) / math.Sqrt(float64(t.rows))
	}
}

func newOutcome(name string) *outcome {
	return &outcome{name: name, least: math.Inf(1), most: math.Inf(-1), byValue: make([]float64, talliedValues)}
}

func (o *outcome) add(values, weights []float64) {
	o.weight += floats.Sum(weights)
	o.total += floats.Dot(weights, values)
	o.least, o.most = min(o.least, floats.Min(values)), max(o.most, floats.Max(values))
	for i, y := range values {
		if whole := int(y); uint(whole) < talliedValues && float64(whole) == y {
			o.byValue[whole] += weights[i]
		} else {
			o.logFactorials += weights[i] * logGamma(y+1)
			o.fractional = o.fractional || y != math.Floor(y)
		}
	}
}

func (o *outcome) merge(other *outcome) {
	o.weight += other.weight
	o.total += other.total
	o.logFactorials += other.logFactorials
	o.least, o.most, o.fractional = min(o.least, other.least), max(o.most, other.most), o.fractional || other.fractional
	floats.Add(o.byValue, other.byValue)
	for kind, count := range other.kinds {
		o.kinds[kind] += count
	}
}

// finish scales the weights to average 1 over so many rows, and gives what their mean was.
func (o *outcome) finish(rows int) (meanWeight float64) {
	for y, weight := range o.byValue {
		o.logFactorials += weight * logGamma(float64(y+1))
	}
	meanWeight = o.weight / float64(rows)
	o.weight, o.total, o.logFactorials = float64(rows), o.total/meanWeight, o.logFactorials/meanWeight
	floats.Scale(1/meanWeight, o.byValue)
	return meanWeight
}

func (o *outcome) mean() float64 { return o.total / o.weight }

// shares gives those of the first so many values, and the log likelihood of a model that predicts just them.
func (o *outcome) shares(values int) (shares []float64, logLikelihood float64) {
	for _, weight := range o.byValue[:values] {
		shares = append(shares, weight/o.weight)
		logLikelihood += timesLog(weight, weight/o.weight)
	}
	return shares, logLikelihood
}

func (o *outcome) requireVariation() error {
	if o.least == o.most {
		return problem(BadOutcome, "%s does not vary: it is %g in every row", o.name, o.least)
	}
	return nil
}

func exactFit(outcome string) error {
	return problem(BadOutcome, "the terms fit %s exactly, so there is nothing to test", outcome)
}

func (o *outcome) requireCount() error {
	if o.least < 0 {
		return problem(BadOutcome, "%s must be a count, but it is as low as %g", o.name, o.least)
	}
	return o.requireVariation()
}

// requireLevels checks that a categorical outcome has each of its levels, as a part of its rows might not.
func (o *outcome) requireLevels(levels []string) error {
	if len(levels) == 1 {
		return problem(BadOutcome, "%s does not vary: it is %s in every row", o.name, levels[0])
	}
	for code, level := range levels {
		if o.byValue[code] == 0 {
			return problem(BadOutcome, "%s is never %s in these rows", o.name, level)
		}
	}
	return nil
}

func logGamma(x float64) float64 {
	value, _ := math.Lgamma(x)
	return value
}

// timesLog is x·ln y, and 0 where x is.
func timesLog(x, y float64) float64 {
	if x == 0 {
		return 0
	}
	return x * math.Log(y)
}
