package stats

import (
	"context"
	"math"
	"sync"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/floats"
)

// maxEffectSteps is far beyond the few dozen steps that even a chain of firms takes.
const maxEffectSteps = 100_000

// solveEffects projects each column, less its mean, on the indicators of all the ways.
// It gives, for each way, each level's effect on each column, side by side.
func (e *effectEquations) solveEffects(ctx context.Context, maxSteps int) ([][]float64, error) {
	all := interval(0, len(e.ways))
	solver, err := newEffectSolver(ctx, e.reduce(all), maxSteps)
	if err != nil {
		return nil, err
	}
	largest, width := e.largestFirst(all)[0], len(e.totals)
	solved := make([][][]float64, width)
	var group errgroup.Group
	group.SetLimit(allLanes)
	for j := range width {
		group.Go(func() error {
			effects := e.targets(j)
			solved[j] = effects
			if e.squares[j] == 0 {
				return nil
			}
			if err := solver.solve(ctx, effects, largest, e.squares[j]); err != nil {
				return err
			}
			e.shareEvenly(effects)
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	effects := make([][]float64, len(e.ways))
	for way, levels := range e.levels() {
		effects[way] = make([]float64, 0, levels*width)
		for level := range levels {
			for _, column := range solved {
				effects[way] = append(effects[way], column[way][level])
			}
		}
	}
	return effects, nil
}

// targets gives D′Wx for each way, where x is a column less its mean.
func (e *effectEquations) targets(column int) [][]float64 {
	targets := make([][]float64, len(e.ways))
	for way, sums := range e.sums {
		targets[way] = make([]float64, len(sums.weights))
		for level, weight := range sums.weights {
			targets[way][level] = sums.of(level)[column] - weight*e.totals[column]/e.weight
		}
	}
	return targets
}

// effectSolver solves D′WD·x = target for any number of targets, which may come at the same time.
type effectSolver struct {
	*complement
	inverseDiagonal []float64
	// factor is made when the first target needs it.
	factor   func() (*laplacianFactor, error)
	maxSteps int
}

func newEffectSolver(ctx context.Context, r *reduction, maxSteps int) (*effectSolver, error) {
	c, err := newComplement(ctx, r)
	if err != nil {
		return nil, err
	}
	s := &effectSolver{complement: c, inverseDiagonal: make([]float64, c.size), maxSteps: maxSteps}
	for i, value := range c.diagonal {
		if value > 0 {
			s.inverseDiagonal[i] = 1 / value
		}
	}
	s.factor = sync.OnceValues(func() (*laplacianFactor, error) {
		g, err := c.graph(ctx)
		if err != nil {
			return nil, err
		}
		return g.factorize(ctx)
	})
	return s, nil
}

// solve overwrites each way's targets with its effects. With one way those are the group means.
func (s *effectSolver) solve(ctx context.Context, targets [][]float64, largest int, squares float64) error {
	own := targets[largest]
	for level, weight := range s.weights {
		if weight > 0 {
			own[level] /= weight
		}
	}
	d := &descent{multiply: s.multiply, x: make([]float64, s.size), residual: make([]float64, s.size), squares: squares}
	for _, o := range s.others {
		part := o.part(d.residual)
		copy(part, targets[o.way])
		for level, mean := range own {
			o.links.addRowTo(part, level, -mean)
		}
	}
	if err := s.converge(ctx, d); err != nil {
		return err
	}
	for _, o := range s.others {
		targets[o.way] = o.part(d.x)
		for level, weight := range s.weights {
			if weight > 0 {
				own[level] -= o.links.dot(level, targets[o.way]) / weight
			}
		}
	}
	return nil
}

// converge first scales by the diagonal alone, which is enough where levels are well connected,
// and those are the graphs that cost the most to factorize. It keeps to that while it is quick.
func (s *effectSolver) converge(ctx context.Context, d *descent) error {
	byDiagonal := func(out, v []float64) { floats.MulTo(out, s.inverseDiagonal, v) }
	quick := func(step int, share float64) bool { return share <= math.Pow(0.3, float64(step-4)) }
	if converged, err := d.run(ctx, byDiagonal, quick); converged || err != nil {
		return err
	}
	factor, err := s.factor()
	if err != nil {
		return err
	}
	steps := 0
	converged, err := d.run(ctx, factor.solve, func(step int, _ float64) bool {
		steps = step
		return step < s.maxSteps
	})
	if converged || err != nil {
		return err
	}
	return problem(NoConvergence, "the absorbed effects did not converge in %d steps", steps)
}
