package stats

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Change is a move in one variable: a small one or, if Discrete is set, from one level to another.
type Change struct {
	Variable int
	Discrete bool
	From, To int
}

// Margins averages, over the rows of data, each change's effect on the outcome's mean: the
// derivative through every term that holds the variable, or the difference between two levels.
// Standard errors are by the delta method, with the data held fixed (Cameron and Trivedi 2005, 5.2.4).
func (f *Fit) Margins(ctx context.Context, data Source, weight *Weight, changes []Change) ([]Estimate, error) {
	k := len(f.Terms)
	// Each change has its gradient by the coefficients, then its effect, then the total weight.
	lanes, err := fold(ctx, frame{source: data, terms: f.Terms}, allLanes,
		func() [][]float64 { return newColumns(len(changes), k+2) },
		func(sums [][]float64, b *block) {
			weights := b.scratch(0)
			weight.evaluate(weights, b.variables)
			for i, change := range changes {
				if change.Discrete {
					f.addLevel(sums[i], b, weights, change.Variable, change.To, 1)
					f.addLevel(sums[i], b, weights, change.Variable, change.From, -1)
				} else {
					f.addSlope(sums[i], b, weights, change.Variable)
				}
				sums[i][k+1] += floats.Sum(weights)
			}
		})
	if err != nil {
		return nil, err
	}
	margins := make([]Estimate, len(changes))
	for i, sum := range lanes[0] {
		for _, lane := range lanes[1:] {
			floats.Add(sum, lane[i])
		}
		floats.Scale(1/sum[k+1], sum)
		margins[i] = f.estimate(sum[k], sum[:k])
	}
	return margins, nil
}

// addLevel adds sign times the mean that the rows would have at a level, and its gradient.
func (f *Fit) addLevel(sum []float64, b *block, weights []float64, variable, level int, sign float64) {
	variables, xb := slices.Clone(b.variables), b.scratch(1)
	variables[variable] = b.scratch(2)
	fill(variables[variable], float64(level))
	columns := slices.Clone(b.columns)
	for j, term := range f.Terms {
		if slices.ContainsFunc(term.Parts, func(p Part) bool { return p.Variable == variable }) {
			columns[j] = b.scratch(3 + j)
			term.evaluate(columns[j], variables)
		}
	}
	combine(xb, columns, f.Coefficients)
	slopes := xb
	for i, eta := range xb {
		m := f.Link.at(eta)
		sum[len(columns)] += sign * weights[i] * m.mean
		slopes[i] = sign * weights[i] * m.slope
	}
	for j, column := range columns {
		sum[j] += floats.Dot(column, slopes)
	}
}

// addSlope adds the derivative of the rows' means by a variable, and its gradient.
func (f *Fit) addSlope(sum []float64, b *block, weights []float64, variable int) {
	slopes, bends, derivative, effects := b.scratch(1), b.scratch(2), b.scratch(3), b.scratch(4)
	combine(slopes, b.columns, f.Coefficients)
	for i, eta := range slopes {
		m := f.Link.at(eta)
		slopes[i], bends[i] = weights[i]*m.slope, weights[i]*m.bend
	}
	clear(effects)
	for j, term := range f.Terms {
		for n, part := range term.Parts {
			if part.Variable == variable {
				Term{Parts: slices.Delete(slices.Clone(term.Parts), n, n+1)}.evaluate(derivative, b.variables)
				floats.AddScaled(effects, f.Coefficients[j], derivative)
				sum[j] += floats.Dot(derivative, slopes)
			}
		}
	}
	sum[len(b.columns)] += floats.Dot(effects, slopes)
	floats.Mul(bends, effects)
	for j, column := range b.columns {
		sum[j] += floats.Dot(column, bends)
	}
}
