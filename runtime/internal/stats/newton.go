package stats

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	maxIterations = 100
	maxHalvings   = 40
	// stepTolerance is the root mean square change in xb, and the change in ln α, at which Newton's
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

func (o objective) overSample() objective {
	o.frame.source, o.sample = o.sample, nil
	return o
}

// maximize is Newton's method with step halving (Nocedal and Wright 2006, chapter 3).
//
// Under separation the likelihood rises for ever in some direction (Albert and Anderson 1984;
// Santos Silva and Tenreyro 2010). The gradient vanishes there too, so it cannot be the test of
// convergence; but the steps stay long while the curvature along them goes to zero.
func (o objective) maximize(ctx context.Context, start []float64) (*point, error) {
	k := o.span.rank()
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
		small := length(step[:k]) < stepTolerance*math.Sqrt(float64(o.rows)) || o.sample != nil && length(step[:k])*math.Sqrt(p.leverage) < rowTolerance
		if o.dispersed() {
			small = small && (math.Abs(step[k]) < stepTolerance || math.Abs(step[k]*p.gradient[k]) < stepTolerance*stepTolerance)
		}
		if small && concave {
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
		if p, err = o.lineSearch(ctx, p, next); err != nil {
			return nil, err
		}
	}
	return nil, noConvergence()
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

// step gives Newton's step, or nil if there is none. Far from the maximum the likelihood need not
// be concave in ln α; that then moves on its own, by a bounded amount.
func (o objective) step(p *point) (step []float64, concave bool) {
	k := o.span.rank()
	if !finite(p.value) {
		return nil, false
	}
	step = solvePositive(p.information, p.gradient)
	if !o.dispersed() || step != nil && math.Abs(step[k]) <= 2 {
		return step, true
	}
	if step = solvePositive(p.information.SliceSym(0, k), p.gradient[:k]); step == nil {
		return nil, false
	}
	return append(step, max(-2, min(2, p.gradient[k]/math.Abs(p.information.At(k, k))))), false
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

func (o objective) isFlat(p *point, step []float64, tolerance float64) bool {
	k := o.span.rank()
	direction, size := mat.NewVecDense(k, step[:k]), length(step[:k])
	return size > 0.01 && mat.Inner(direction, p.information.SliceSym(0, k), direction) < tolerance*o.typicalWeight*size*size
}

// lineSearch takes the step, or as much of it as does not lower the likelihood.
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
	return nil, noConvergence()
}

// separation names the terms whose coefficients are running away, the fastest first.
func (o objective) separation(step []float64) error {
	k := o.span.rank()
	speeds := o.span.solve(step[:k])
	centre := 0
	if len(o.frame.terms[0].Parts) == 0 {
		centre = 1
	}
	for j := range speeds {
		speeds[j] = math.Abs(speeds[j]) * length(o.span.column(j)[centre:])
	}
	order := make([]int, k)
	floats.Argsort(speeds, order)
	var names []string
	for i, j := range slices.Backward(order) {
		if speeds[i] > speeds[k-1]/10 {
			names = append(names, o.frame.terms[j].Name)
		}
	}
	if len(names) > 5 {
		names = append(names[:5], "others")
	}
	subject := strings.Join(names, ", ")
	if len(names) > 1 {
		subject = "a combination of " + subject
	}
	return problem(Separation, "perfect separation: %s predicts %s perfectly in some or all rows, so no finite estimate exists", subject, o.frame.terms[k].Name)
}
