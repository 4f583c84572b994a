package stats

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Crosstab is a population's estimated counts by one categorical variable or two.
type Crosstab struct {
	// Fit has a coefficient for each cell, row by row.
	*Fit
	rows, columns int
	cells         []cell
}

// Tabulate needs a Spec that has a Design.
func Tabulate(ctx context.Context, data Source, spec Spec, by []Measure) (*Crosstab, error) {
	const name = "the weight"
	m := Means{Spec: spec, Totals: true, Over: by, Measures: []Measure{{Grouping: Grouping{name, counting}}}}
	m.Terms = slices.Repeat([]Term{{Name: name}}, m.cells())
	f, err := m.Fit(ctx, data)
	if err != nil {
		return nil, err
	}
	summary, _ := f.Details.(MeansSummary)
	return &Crosstab{f, by[0].Levels, m.cells() / by[0].Levels, summary.cells}, nil
}

// AllLevels stands for every row of a table, or every column.
const AllLevels = -1

// Region is one cell of a table, one row, one column or the whole.
type Region struct{ Row, Column int }

// cellsOf gives the weights that add up a region, and all its cells as one.
func (c *Crosstab) cellsOf(r Region) (weights []float64, merged cell) {
	weights = make([]float64, len(c.cells))
	for place, own := range c.cells {
		if (r.Row == AllLevels || r.Row == place/c.columns) && (r.Column == AllLevels || r.Column == place%c.columns) {
			weights[place] = 1
			merged.merge(own)
		}
	}
	return weights, merged
}

// Count estimates the population of a region.
func (c *Crosstab) Count(r Region) Estimate {
	weights, _ := c.cellsOf(r)
	return c.Combine(Combination{Weights: weights})
}

// Share estimates a region's share of another that holds it, by the delta method.
func (c *Crosstab) Share(part, whole Region) Estimate {
	gradient, _ := c.cellsOf(part)
	all, merged := c.cellsOf(whole)
	total := floats.Dot(all, c.Coefficients)
	share := floats.Dot(gradient, c.Coefficients) / total
	floats.AddScaled(gradient, -share, all)
	if floats.Scale(1/total, gradient); merged.isAlone() {
		fill(gradient, math.NaN())
	}
	return c.estimate(share, gradient).on(Share)
}
