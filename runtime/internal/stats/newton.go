package stats

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	maxIterations = 100
	maxHalvings   = 40
	// stepTolerance is the root mean square change in xb, and the change in an ancillary parameter, at which Newton's
	// method stops. That last step is still taken, so the coefficients are good to about its square.
	stepTolerance = 1e-7
	// rowTolerance is another place to stop, where a pass is costly: no row's xb moves by this much. Nor then
	// does any row's weight by a larger share, so the standard errors are good to half of it at worst.
	rowTolerance = 3e-5
	// flatCurvature is the curvature, relative to the typical, below which a direction has no maximum.
	flatCurvature = 1e-11
)

// maximizeFrom first maximizes over the sample, if there is one. From there the whole of the data
// usually need two passes, against seven or more from the start.
func (o objective) maximizeFrom(ctx context.Context, start []float64) (*point, error) {
	if o.sample != nil {
		rough := o.overSample()
		rough.anchor = start
		near, err := rough.maximize(ctx, start)
		if err == nil {
			near, err = o.maximize(ctx, near.parameters)
		}
		// An outlier that the sample missed can make its maximum a hopeless start.
		var failed *Problem
		if !errors.As(err, &failed) || failed.Cause == Separation {
			return near, err
		}
	}
	return o.maximize(ctx, start)
}

// highestFrom gives the highest maximum that some starts lead to, or else the first one's failure. The sample, if there is one, chooses among them.
func (o objective) highestFrom(ctx context.Context, starts [][]float64) (top *point, failure error) {
	if o.sample != nil && len(starts) > 1 {
		rough := o.overSample()
		rough.anchor = starts[0]
		if near, err := rough.highestFrom(ctx, starts); err == nil {
			if top, err = o.maximize(ctx, near.parameters); !isProblem(err) {
				if err == nil {
					top.rivals = near.rivals
				}
				return top, err
			}
		}
	}
	var maxima []*point
	for _, start := range starts {
		found, err := o.maximizeFrom(ctx, start)
		if failure = cmp.Or(failure, err); err == nil {
			maxima = append(maxima, found)
		} else if !isProblem(err) {
			return nil, err
		}
	}
	if maxima == nil {
		return nil, failure
	}
	top = slices.MaxFunc(maxima, func(a, b *point) int { return cmp.Compare(a.value, b.value) })
	for _, other := range maxima {
		if other.value < top.value-1e-9*math.Abs(top.value) {
			top.rivals = append(top.rivals, other.parameters)
		}
	}
	return top, nil
}

func (o objective) overSample() objective {
	o.frame.source, o.frame.reducer, o.sample = o.sample, nil, nil
	return o
}

// maximize is Newton's method with step halving (Nocedal and Wright 2006, chapter 3).
//
// Under separation the likelihood rises for ever in some direction (Albert and Anderson 1984;
// Santos Silva and Tenreyro 2010). The gradient vanishes there too, so it cannot be the test of
// convergence; but the steps stay long while the curvature along them goes to zero.
func (o objective) maximize(ctx context.Context, start []float64) (*point, error) {
	p, err := o.at(ctx, start)
	if err != nil {
		return nil, err
	}
	var step []float64
	for range maxIterations {
		next, concave := o.step(p)
		if next == nil {
			if step != nil && o.isFlat(p, step, 1e3*flatCurvature) {
				return nil, o.separation(step)
			}
			break
		}
		step = next
		if concave && o.isSmall(p, step) {
			p.value += floats.Dot(p.gradient, step) / 2
			p.parameters = floats.AddTo(step, p.parameters, step)
			return p, nil
		}
		if o.isFlat(p, step, flatCurvature) {
			return nil, o.separation(step)
		}
		if o.sample != nil && concave {
			if next, err = o.corrected(ctx, p, step); err != nil {
				return nil, err
			}
		}
		higher, err := o.lineSearch(ctx, p, next)
		if err != nil {
			return nil, err
		}
		if higher == nil {
			break
		}
		p = higher
	}
	return nil, o.whyStuck(ctx, p, step)
}

// corrected saves a pass. Newton's step misses the maximum by what the quadratic leaves out of the
// gradient, and the sample estimates that remainder to about a hundredth. A correction that is not
// small beside the step is not to be trusted, and is not made.
func (o objective) corrected(ctx context.Context, from *point, step []float64) ([]float64, error) {
	rough, size := o.overSample(), len(step)
	here, err := rough.at(ctx, from.parameters)
	if err != nil {
		return nil, err
	}
	corrected := step
	for range 2 {
		there, err := rough.at(ctx, floats.AddTo(make([]float64, size), from.parameters, corrected))
		if err != nil {
			return nil, err
		}
		remainder := make([]float64, size)
		mat.NewVecDense(size, remainder).MulVec(here.information, mat.NewVecDense(size, corrected))
		floats.Add(remainder, there.gradient)
		floats.Sub(remainder, here.gradient)
		floats.Scale(float64(from.rows)/float64(here.rows), remainder)
		correction := solvePositive(from.information, remainder)
		if correction == nil || length(correction) > length(step)/10 {
			return step, nil
		}
		corrected = floats.AddTo(correction, correction, step)
	}
	return corrected, nil
}

func noConvergence() error {
	return problem(NoConvergence, "the fit did not converge: no maximum of the likelihood was found")
}

// isSmall says whether a step is the last that is needed.
func (o objective) isSmall(p *point, step []float64) bool {
	k := o.coefficients()
	for j := k; j < len(step); j++ {
		settled := math.Abs(step[j]) < stepTolerance || math.Abs(step[j]*p.gradient[j]) < stepTolerance*stepTolerance && !o.cuts
		if !settled && (!o.cuts || o.sample == nil || math.Abs(step[j]) >= rowTolerance) {
			return false
		}
	}
	size := length(step[:k]) / cmp.Or(o.unit, 1)
	return size < stepTolerance*math.Sqrt(float64(o.rows)) || o.sample != nil && size*math.Sqrt(p.leverage) < rowTolerance
}

// linear counts the parameters that move the rows' xb or their cuts. They come first.
func (o objective) linear() int {
	if o.cuts {
		return o.coefficients() + len(o.ancillary)
	}
	return o.coefficients()
}

// step gives Newton's step, or nil if there is none. Far from the maximum the likelihood need not
// be concave in the ancillary parameters; each then moves on its own, by a bounded amount.
func (o objective) step(p *point) (step []float64, concave bool) {
	const farthest = 2
	k := o.linear()
	if !finite(p.value) {
		return nil, false
	}
	if step = solvePositive(p.information, p.gradient); step != nil && floats.Norm(step[k:], math.Inf(1)) <= farthest {
		return step, true
	}
	own := p.information.SliceSym(0, k).(*mat.SymDense)
	if step = solvePositive(own, p.gradient[:k]); step == nil && o.bends {
		step = solveUphill(own, p.gradient[:k])
	}
	for j := k; step != nil && j < len(p.gradient); j++ {
		step = append(step, max(-farthest, min(farthest, p.gradient[j]/math.Abs(p.information.At(j, j)))))
	}
	return step, false
}

// solveUphill takes each eigenvalue by its size, so that the step also climbs where the likelihood is convex (Nocedal and Wright 2006, 3.4).
func solveUphill(information *mat.SymDense, gradient []float64) []float64 {
	values, vectors := eigen(information)
	if len(values) == 0 {
		return nil
	}
	step, least := make([]float64, len(gradient)), 1e-6*floats.Norm(values, math.Inf(1))
	for i, vector := range vectors {
		floats.AddScaled(step, floats.Dot(vector, gradient)/max(math.Abs(values[i]), least), vector)
	}
	return step
}

func solvePositive(m mat.Symmetric, v []float64) []float64 {
	var factor mat.Cholesky
	if !factor.Factorize(m) {
		return nil
	}
	x := make([]float64, len(v))
	// The only error is a warning of poor conditioning, which isFlat judges.
	_ = factor.SolveVecTo(mat.NewVecDense(len(x), x), mat.NewVecDense(len(v), v))
	if !finite(floats.Sum(x)) {
		return nil
	}
	return x
}

// lineSearch takes the step, or as much of it as does not lower the likelihood. It gives nil if no part will do.
func (o objective) lineSearch(ctx context.Context, from *point, step []float64) (*point, error) {
	share := 1.0
	for range maxHalvings {
		to, err := o.at(ctx, floats.AddScaledTo(make([]float64, len(step)), from.parameters, share, step))
		if err != nil {
			return nil, err
		}
		// Near the maximum the gain is lost in rounding, but the slope still shows an overshoot.
		level := to.value >= from.value-1e-9*(1+math.Abs(from.value)) &&
			floats.Dot(to.gradient, step) >= -floats.Dot(from.gradient, step)/2
		if finite(to.value) && (to.value > from.value || level) {
			return to, nil
		}
		share /= 2
	}
	return nil, nil
}
