package stats

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// descent solves S·x = residual by preconditioned conjugate gradients (Hestenes and Stiefel 1952).
// S is singular, but the system is consistent, and every solution gives the same fitted values.
type descent struct {
	multiply    func(out, v []float64)
	x, residual []float64
	// squares is the sum of squares of the column that is fitted, against which errors are judged.
	squares float64
}

// patience says whether to take another step, given what share of the first step's squared error is left.
type patience func(step int, share float64) bool

// run goes on from x, and says whether it converged. With M the preconditioner and r the
// residual, r′M⁻¹r stands for the squared error in the fitted values, which is r′S⁻¹r.
func (d *descent) run(ctx context.Context, precondition func(out, v []float64), patient patience) (converged bool, err error) {
	const tolerance = 1e-13
	n := len(d.x)
	direction, image, scaled := make([]float64, n), make([]float64, n), make([]float64, n)
	best, least := slices.Clone(d.x), math.Inf(1)
	// reach is direction′·M·direction.
	var first, previous, reach float64
	for step := 0; ; step++ {
		if err := ctx.Err(); err != nil {
			return false, err
		}
		precondition(scaled, d.residual)
		size := floats.Dot(d.residual, scaled)
		if size <= tolerance*tolerance*d.squares {
			return true, nil
		}
		if size < least {
			least = size
			copy(best, d.x)
		}
		kept := size / previous
		if step == 0 {
			first, kept = size, 0
		}
		if !patient(step, size/first) {
			return false, nil
		}
		floats.AddScaledTo(direction, scaled, kept, direction)
		reach = size + kept*kept*reach
		d.multiply(image, direction)
		curvature := floats.Dot(direction, image)
		if !(curvature > 1e-12*reach) {
			// Rounding leaves a part of the residual that no step removes. Once that is all there is, the error
			// grows again, and the direction comes to change no fitted value (Kaasschieter 1988).
			if least > squared(iterated/10)*d.squares {
				return false, nil
			}
			d.x = best
			return true, nil
		}
		floats.AddScaled(d.x, size/curvature, direction)
		floats.AddScaled(d.residual, -size/curvature, image)
		previous = size
	}
}
