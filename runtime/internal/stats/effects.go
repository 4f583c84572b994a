package stats

import (
	"context"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/floats"
)

// solveEffects projects each column, less its mean, on the indicators of all the ways.
// It gives, for each way, each level's effect on each column, side by side.
func (e *effectEquations) solveEffects(ctx context.Context) ([][]float64, error) {
	width := len(e.totals)
	effects := make([][]float64, len(e.ways))
	var diagonal []float64
	for way, sums := range e.sums {
		effects[way] = make([]float64, len(sums.sums))
		diagonal = append(diagonal, sums.weights...)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(allLanes)
	for j := range width {
		group.Go(func() error {
			target := make([]float64, 0, len(diagonal))
			for _, sums := range e.sums {
				for level, weight := range sums.weights {
					target = append(target, sums.of(level)[j]-weight*e.totals[j]/e.weight)
				}
			}
			solved, err := e.conjugateGradients(ctx, diagonal, target, e.squares[j])
			if err != nil {
				return err
			}
			for way, levels := range e.byWay(solved) {
				for level, effect := range levels {
					effects[way][level*width+j] = effect
				}
			}
			return nil
		})
	}
	return effects, group.Wait()
}

// byWay cuts a vector over all levels into one for each way.
func (e *effectEquations) byWay(v []float64) [][]float64 {
	parts := make([][]float64, len(e.sums))
	for way, sums := range e.sums {
		parts[way], v = v[:len(sums.weights)], v[len(sums.weights):]
	}
	return parts
}

// conjugateGradients solves D′WD·x = target, preconditioned by the diagonal (Hestenes and Stiefel
// 1952). With one way, the first step gives the group means. With more the system is singular,
// but it is consistent, and every solution gives the same fitted values.
// gonum has no sparse matrices, and a dense D′WD for 100,000 levels would be 80 GB.
func (e *effectEquations) conjugateGradients(ctx context.Context, diagonal, target []float64, squares float64) ([]float64, error) {
	const tolerance, maxSteps = 1e-13, 100_000
	n := len(target)
	x, direction, image, scaled := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	residual, previous := target, 0.0
	for step := range maxSteps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for i, weight := range diagonal {
			if weight > 0 {
				scaled[i] = residual[i] / weight
			}
		}
		if len(e.ways) == 1 {
			return scaled, nil
		}
		size := floats.Dot(residual, scaled)
		if size <= tolerance*tolerance*squares {
			return x, nil
		}
		if step > 0 {
			floats.Scale(size/previous, direction)
		}
		floats.Add(direction, scaled)
		floats.MulTo(image, diagonal, direction)
		own := floats.Dot(direction, image)
		e.addCrossed(e.byWay(image), e.byWay(direction))
		curvature := floats.Dot(direction, image)
		if curvature <= 1e-12*own {
			// All that is left is rounding error, in a direction that changes no fitted value.
			return x, nil
		}
		floats.AddScaled(x, size/curvature, direction)
		floats.AddScaled(residual, -size/curvature, image)
		previous = size
	}
	return nil, problem(NoConvergence, "the absorbed effects did not converge in %d steps", maxSteps)
}

// addCrossed adds the product of v with the off-diagonal blocks of D′WD.
func (e *effectEquations) addCrossed(out, v [][]float64) {
	for _, x := range e.crossTables {
		outFirst, outSecond, first, second := out[x.first], out[x.second], v[x.first], v[x.second]
		for _, cell := range x.cells {
			outFirst[cell.first] += cell.weight * second[cell.second]
			outSecond[cell.second] += cell.weight * first[cell.first]
		}
	}
}
