package stats

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// unitWeights has the weight of each code of a panel's units, and 0 for one that has not come.
type unitWeights []float64

// checking gives a Source that notes the weights, and fails where one varies within a unit.
func (u *unitWeights) checking(data Source, m Panel) Source {
	return func(ctx context.Context, yield func([][]float64) error) error {
		var weights []float64
		return data(ctx, func(chunk [][]float64) error {
			weights = extend(weights[:0], len(chunk[0]))
			m.Weight.evaluate(weights, chunk)
			for i, code := range chunk[m.Unit.Variable] {
				*u = extend(*u, int(code)+1)
				if known := (*u)[int(code)]; known != 0 && known != weights[i] {
					return problem(UnequalWeights, "the weight must be constant within each %s, but %s is both %g and %g in one", m.Unit.Name, m.Weight.Name, known, weights[i])
				}
				(*u)[int(code)] = weights[i]
			}
			return yield(chunk)
		})
	}
}

// averagingOne gives the weights of the units that came.
func (u *unitWeights) averagingOne() []float64 {
	weights := slices.DeleteFunc(slices.Clone(*u), func(weight float64) bool { return weight == 0 })
	floats.Scale(float64(len(weights))/floats.Sum(weights), weights)
	return weights
}
