package models

import (
	"context"
	"math"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"gonum.org/v1/gonum/floats"
)

// outcomeSums gives the outcome's mean, which a stored model has no rows to find.
type outcomeSums struct {
	total, weight float64
	done          bool
}

// during adds up the outcome in the first whole pass that an estimator makes.
func (sums *outcomeSums) during(e *estimation, source stats.Source) stats.Source {
	y := e.spec.Outcome.Parts[0].Variable
	if *sums = (outcomeSums{}); e.variables[y].levels != nil {
		return source
	}
	return func(ctx context.Context, yield func([][]float64) error) error {
		if sums.done {
			return source(ctx, yield)
		}
		*sums = outcomeSums{}
		err := source(ctx, func(chunk [][]float64) error {
			if w := e.spec.Weight; w != nil {
				weights := chunk[w.Parts[0].Variable]
				sums.total, sums.weight = sums.total+floats.Dot(weights, chunk[y]), sums.weight+floats.Sum(weights)
			} else {
				sums.total, sums.weight = sums.total+floats.Sum(chunk[y]), sums.weight+float64(len(chunk[y]))
			}
			return yield(chunk)
		})
		sums.done = err == nil
		return err
	}
}

// beside is during for a reducer, whose first pass takes the sums.
func (sums *outcomeSums) beside(e *estimation, r *reducer) stats.Reducer {
	y, weight := e.variables[e.spec.Outcome.Parts[0].Variable], expr.Real(1)
	if e.spec.Weight != nil {
		weight = e.variables[e.spec.Weight.Parts[0].Variable].value
	}
	if sums.done = y.levels == nil; sums.done {
		r.extra = []extraSum{{&sums.total, raw(expr.Multiply, weight, y.value)}, {&sums.weight, weight}}
	}
	return r
}

// outcomeMean is weighted as the model is. It is NaN for categories, for times that may be censored, and where it is not known.
func (m *model) outcomeMean() float64 {
	_, censored := m.estimator.(stats.Cox)
	switch w := m.spec.Weight; {
	case censored || !m.sums.done:
		return math.NaN()
	case w == nil || w.Kind == stats.Frequency:
		// Rows that the estimator left out have an outcome of 0.
		return m.sums.total / float64(m.Rows)
	case m.Absorbed != nil && m.Absorbed.Zeros != nil:
		return math.NaN()
	}
	return m.sums.total / m.sums.weight
}
