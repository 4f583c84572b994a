package stats

import (
	"context"
	"math"
)

// reducedUnits stands for the means of units that stay with a Reducer. It has their triangles, as the units count and by their sizes.
type reducedUnits struct{ byUnit, bySize *triangle }

// ofGroups is a Reducer whose rows are the groups of another's, and whose variables are their totals. It has only Totals.
type ofGroups struct {
	Reducer
	by     []int
	within []Total
}

func (g ofGroups) Totals(ctx context.Context, totals []Total) ([]float64, error) {
	return g.AcrossGroups(ctx, g.by, g.within, totals)
}

func (m Panel) reduceUnits(ctx context.Context, w *within) (u units, err error) {
	e, width, weight := w.equations, len(w.frame.terms), m.Weight.formula()
	totals := append(sumsOf(e.statedSums(w.frame)), Total{LeastOf, weight}, Total{MostOf, weight})
	size, least, most := variableOf(0), variableOf(width), variableOf(width+1)
	means := frame{reducer: ofGroups{w.frame.reducer, []int{m.Unit.Variable}, lowered(totals)}, terms: w.frame.terms, adjusted: func(columns []*Formula) {
		for j := 1; j < width; j++ {
			columns[j] = variableOf(j).over(size).shifted(e.origin[j])
		}
	}}
	var q request
	var inverses, gap float64
	q.sum(&inverses, size.inverse())
	q.ask(&gap, MostOf, most.minus(least))
	u = units{within: w, count: w.absorbed.Parameters, reduced: &reducedUnits{}}
	if m.Weight != nil && m.Weight.Kind != Frequency {
		means.weight = &Weight{Term: variableTerm("", width)}
	}
	if u.reduced.byUnit, err = factorizeReduced(ctx, means, q); err != nil {
		return u, err
	} else if gap > 0 {
		return u, problem(UnequalWeights, "the weight must be constant within each %s, but %s varies by %g in one", m.Unit.Name, m.Weight.Name, gap)
	}
	means.weight, u.harmonicSize = &Weight{Term: variableTerm("", 0)}, float64(u.count)/inverses
	u.reduced.bySize, err = factorizeReduced(ctx, means, request{})
	return u, err
}

// effectSpread is the standard deviation of the units' effects, under weights that average 1.
func (r *reducedUnits) effectSpread(coefficients []float64) float64 {
	xx, xy, yy := r.byUnit.centredProducts(coefficients)
	count := float64(r.byUnit.rows)
	return math.Sqrt(max(yy-2*xy+xx, 0) / r.byUnit.weight * count / (count - 1))
}

// statedShrinking takes θ of its unit's means from each column, as random effects do.
func (u units) statedShrinking(varianceU, varianceE float64) func([]*Formula) {
	return func(columns []*Formula) {
		size := sumWithin(u.equations.ways[0].Variable, Constant(1))
		theta := Apply(Power, Constant(varianceE).over(size.scaled(varianceU).shifted(varianceE)), Constant(0.5)).fromOne()
		for j, column := range columns {
			columns[j] = column.minus(theta.times(u.equations.statedMean(column, j, nil).shifted(u.equations.origin[j])))
		}
	}
}
