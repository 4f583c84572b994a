package stats

import (
	"context"
	"math"
)

const (
	// ratioStep is small beside a dip in the deviance, which is made of terms that each turn over a factor of about 10 in θ.
	ratioStep = 1.5
	// leastShrinkage is nθ in the largest group at the first step. Below it the deviance is all but a parabola.
	leastShrinkage = 1e-3
	maxRootSteps   = 100
)

// search gives the fit at θ = 0 and that of the least deviance. There can be several minima, as when the regressions within
// and between the groups disagree (Maddala 1971), so it walks up from 0 and solves for each that it passes.
func (p *profile) search(ctx context.Context) (pooled, best *profiled, err error) {
	if pooled, err = p.at(ctx, 0); err != nil {
		return nil, nil, err
	}
	best, last := pooled, pooled
	for ratio := leastShrinkage / p.bySize[len(p.bySize)-1].size; ; ratio *= ratioStep {
		next, err := p.at(ctx, ratio)
		if err != nil {
			return nil, nil, err
		}
		if last.slope < 0 && next.slope >= 0 {
			bottom, err := p.bottom(ctx, last, next)
			if err != nil {
				return nil, nil, err
			}
			// A gain that is only rounding leaves the estimate on the boundary.
			if bottom.deviance < best.deviance-1e-13*p.df {
				best = bottom
			}
		}
		// The determinants only grow with θ, and the sum of squares cannot fall below the within regression's.
		if floor := next.deviance - p.df*math.Log(next.squares/p.leastSquares); next.slope >= 0 && floor >= best.deviance {
			return pooled, best, nil
		}
		last = next
	}
}

// bottom finds where the slope is 0, between a point where it is negative and one where it is not, by the Illinois rule (Dowell and Jarratt 1971).
func (p *profile) bottom(ctx context.Context, older, newer *profiled) (*profiled, error) {
	olderSlope := older.slope
	for range maxRootSteps {
		step := newer.slope * (newer.ratio - older.ratio) / (newer.slope - olderSlope)
		if math.Abs(step) <= 1e-12*newer.ratio {
			return newer, nil
		}
		next, err := p.at(ctx, newer.ratio-step)
		if err != nil {
			return nil, err
		}
		if (next.slope < 0) == (newer.slope < 0) {
			olderSlope /= 2
		} else {
			older, olderSlope = newer, newer.slope
		}
		newer = next
	}
	return nil, noConvergence()
}
