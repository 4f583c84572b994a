package stats

import (
	"context"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
)

// maxCountSteps is several times what a separated model takes to show itself.
const maxCountSteps = 100

// countStep is a step of Newton's method, for the coefficients of the centred terms and for the effects.
type countStep struct {
	coefficients []float64
	effects      [][]float64
	// rise and fall are the most by which it moves a row's xb up and down, and leak the most but for falls where the count is 0.
	rise, fall, leak float64
}

func (c countStep) size() float64 { return max(c.rise, c.fall) }

// maximize leaves the search at the maximum, with the columns and the triangle of a point that is next to it.
func (s *countSearch) maximize(ctx context.Context, outcome string) error {
	previous, runaways := countStep{rise: math.Inf(1), leak: math.Inf(1)}, 0
	for n := range maxCountSteps {
		step, err := s.nextStep(ctx, n == 0, previous.leak)
		if err != nil {
			return err
		}
		size := step.size()
		if !finite(size) {
			break
		}
		// Under separation the steps tend, geometrically, to one that lowers rows of 0 and moves no other. Nearly separated
		// data, such as those with an outlier, can give a step like that too, but the rest of it then stays as large.
		if runaways++; step.fall < 0.5 || step.leak > 1e-5 || step.leak > max(previous.leak/1.5, 1e-10) {
			runaways = 0
		}
		if runaways == 3 {
			return s.separation(step, outcome)
		}
		s.take(step, s.stride(step))
		// Where the means span many orders of magnitude, rounding keeps the steps from shrinking any further.
		if previous.leak < 1e-3 && (size < 1e-7 || size < 1e-5 && size > previous.size()/2) {
			return nil
		}
		if size > 0.1 {
			s.balance()
		}
		previous = step
	}
	return noConvergence()
}

// nextStep solves for the effects only roughly while the last step's leak says that the maximum is far.
func (s *countSearch) nextStep(ctx context.Context, first bool, leak float64) (step countStep, err error) {
	slack := min(max(1e9*squared(leak), 1), 1e8)
	var gradient []float64
	if first {
		step.effects, gradient, err = s.omitCollinear(ctx, slack)
	} else if step.effects, err = s.project(ctx, max(slack, 1e3), slack); err == nil {
		gradient, err = s.factorize(ctx)
	}
	if err != nil {
		return step, err
	}
	columns := newSpan(s.triangle.columns, make([]float64, len(s.x)), interval(0, len(s.x)))
	if columns.rank() < len(s.x) {
		return step, noConvergence()
	}
	step.coefficients = columns.solve(columns.solveTransposed(gradient))
	s.measure(&step)
	for j, coefficient := range step.coefficients {
		addScaledEffects(step.effects, -coefficient, s.taken[j])
	}
	return step, nil
}

// omitCollinear makes the first projection, and drops the columns of which it leaves no more than its error.
func (s *countSearch) omitCollinear(ctx context.Context, slack float64) (step [][]float64, gradient []float64, err error) {
	weight, noise := floats.Sum(s.means), make([]float64, len(s.x))
	for j, column := range s.x {
		centre, spread := floats.Dot(s.means, column)/weight, 0.0
		for i, mean := range s.means {
			column[i] -= centre
			spread += mean * column[i] * column[i]
		}
		noise[j] = s.terms[j].precision()*math.Sqrt(spread+weight*centre*centre) + iterated*math.Sqrt(spread)
		s.centres, s.taken = append(s.centres, centre), append(s.taken, s.equations.noEffects())
		s.reaches = append(s.reaches, floats.Norm(column, math.Inf(1)))
	}
	if step, err = s.project(ctx, 1, slack); err != nil {
		return nil, nil, err
	}
	if gradient, err = s.factorize(ctx); err != nil {
		return nil, nil, err
	}
	s.kept = newSpan(s.triangle.columns, noise, interval(0, len(s.x))).kept
	s.terms, s.x, s.taken, s.triangle.columns = pick(s.terms, s.kept), pick(s.x, s.kept), pick(s.taken, s.kept), pick(s.triangle.columns, s.kept)
	s.centres, s.reaches, s.coefficients = pick(s.centres, s.kept), pick(s.reaches, s.kept), make([]float64, len(s.kept))
	return step, pick(gradient, s.kept), nil
}

// measure sets the change of each row, from a step whose coefficients are still those of the projected columns.
func (s *countSearch) measure(step *countStep) {
	var rises, falls, leaks [allLanes]float64
	inStretches(len(s.y), func(lane, from, to int) {
		var rise, fall, leak, total float64
		for ; from < to; from += blockRows {
			change := s.change[from:min(from+blockRows, to)]
			clear(change)
			for j, column := range s.x {
				floats.AddScaled(change, step.coefficients[j], column[from:][:len(change)])
			}
			s.equations.addEffects(change, from, 1, step.effects)
			rise, fall, total = max(rise, floats.Max(change)), max(fall, -floats.Min(change)), total+floats.Sum(change)
			for i, value := range change {
				if -value > leak && s.y[from+i] > 0 {
					leak = -value
				}
			}
		}
		if !finite(total) {
			rise = math.Inf(1)
		}
		rises[lane], falls[lane], leaks[lane] = rise, fall, max(leak, rise)
	})
	step.rise, step.fall, step.leak = slices.Max(rises[:]), slices.Max(falls[:]), slices.Max(leaks[:])
}

// stride halves a step until it raises the likelihood. With d its change, t times the step gains Σμ(td² − (exp(td) − 1 − td)),
// which is positive if no td is above 1, and needs no difference of two large sums.
func (s *countSearch) stride(step countStep) float64 {
	t := 1.0
	for ; t*step.rise > 1; t /= 2 {
		var gains [allLanes]float64
		inStretches(len(s.y), func(lane, from, to int) {
			gain := 0.0
			for i := from; i < to; i++ {
				d := s.change[i]
				gain += s.means[i]*(t*d*d+1+t*d) - s.weights[i]*math.Exp(s.eta[i]+t*d)
			}
			gains[lane] = gain
		})
		if floats.Sum(gains[:]) > 0 {
			break
		}
	}
	return t
}

func (s *countSearch) take(step countStep, stride float64) {
	floats.AddScaled(s.coefficients, stride, step.coefficients)
	addScaledEffects(s.effects, stride, step.effects)
	inStretches(len(s.y), func(_, from, to int) {
		for i := from; i < to; i++ {
			s.eta[i] += stride * s.change[i]
			s.means[i] = s.weights[i] * math.Exp(s.eta[i])
		}
	})
}

// separation names what moves in a step that is running away.
func (s *countSearch) separation(step countStep, outcome string) error {
	const moving = 1e-3
	speeds := make([]float64, len(s.terms))
	var names []string
	for j, term := range s.terms {
		speeds[j], names = math.Abs(step.coefficients[j])*s.reaches[j], append(names, term.Name)
	}
	var ways []Grouping
	for way, effects := range step.effects {
		used := appendMarked(nil, effects, s.occupied(way))
		if floats.Max(used)-floats.Min(used) > moving*step.fall {
			ways = append(ways, s.equations.ways[way])
		}
	}
	const rest = " %s = 0 perfectly in some rows, so no finite estimate exists"
	switch {
	case len(speeds) == 0 || floats.Max(speeds) < moving*step.fall:
		return problem(SeparatedByEffects, "perfect separation: the effects of %s together predict"+rest, strings.Join(NamesOf(ways), ", "), outcome)
	case ways == nil:
		return problem(Separation, "perfect separation: %s predicts"+rest, fastest(names, speeds), outcome)
	}
	return problem(Separation, "perfect separation: %s, with the effects of %s, predicts"+rest, fastest(names, speeds), strings.Join(NamesOf(ways), ", "), outcome)
}

// occupied marks the levels of a way that have rows.
func (s *countSearch) occupied(way int) []bool {
	marked := make([]bool, s.levels[way])
	for level, total := range s.observedTotals[way] {
		marked[level] = total > 0
	}
	return marked
}
