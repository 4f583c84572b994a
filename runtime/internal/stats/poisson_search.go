package stats

import (
	"context"
	"math"
	"sync"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/floats"
)

// countSearch is an AbsorbedPoisson on the way to its maximum, by Newton's method over the coefficients and the effects
// together. With W the weighted means, each step first makes the columns X orthogonal to the indicators D under W, in
// place. The information then has two blocks, which are solved apart (Correia, Guimarães and Zylkin 2020).
type countSearch struct {
	*countRows
	equations *reweighted
	// terms are those of the columns that are not collinear, and kept has their positions among the Spec's.
	terms []Term
	kept  []int
	// A column is its term less its centre and less the effects that have been taken from it. Its reach is its largest value at first.
	centres, reaches []float64
	taken            [][][]float64
	// eta is the offset, plus the coefficients times the centred terms, plus the effects. means is the weight times its exponential.
	coefficients, eta, means []float64
	effects                  [][]float64
	// observed is the weight times the outcome, and observedTotals has each level's total of that.
	observed       []float64
	observedTotals [][]float64
	// triangle is that of the columns under W. change is what the last step would add to eta.
	triangle *triangle
	change   []float64
}

// newCountSearch starts with coefficients of 0.
func newCountSearch(r *countRows, equations *reweighted, terms []Term) *countSearch {
	columns := newColumns(4, len(r.y))
	s := &countSearch{
		countRows: r, equations: equations, terms: terms, effects: equations.noEffects(),
		eta: columns[0], means: columns[1], observed: floats.MulTo(columns[2], r.weights, r.y), change: columns[3],
	}
	s.observedTotals = equations.totals(s.observed)
	top := floats.Max(r.offsets)
	floats.AddConst(-top, s.effects[0])
	for i, offset := range r.offsets {
		s.eta[i] = offset - top
		s.means[i] = r.weights[i] * math.Exp(s.eta[i])
	}
	s.balance()
	return s
}

// balance gives each way in turn its best effects for the rest of the model, at which each level's means total its counts.
// That costs little, and spares Newton's method the long steps that overshoot in small groups.
func (s *countSearch) balance() {
	for way, codes := range s.equations.codes {
		ratios, logs := make([]float64, s.levels[way]), make([]float64, s.levels[way])
		totalByCode(ratios, codes, s.means)
		for level, total := range s.observedTotals[way] {
			if total > 0 {
				ratios[level] = total / ratios[level]
				logs[level] = math.Log(ratios[level])
			}
		}
		floats.Add(s.effects[way], logs)
		inStretches(len(codes), func(_, from, to int) {
			for i := from; i < to; i++ {
				s.means[i] *= ratios[codes[i]]
				s.eta[i] += logs[codes[i]]
			}
		})
	}
}

// project takes the effects out of the columns under the present means, and gives the effects' own Newton step.
// The slack multiplies the error that the solver may leave.
func (s *countSearch) project(ctx context.Context, columnSlack, stepSlack float64) (step [][]float64, err error) {
	e, all := s.equations, interval(0, len(s.codes))
	solver := sync.OnceValues(func() (*effectSolver, error) {
		e.weigh(s.means)
		return newEffectSolver(ctx, e.reduce(all), maxEffectSteps)
	})
	solve := func(targets [][]float64, squares float64) error {
		made, err := solver()
		if err != nil {
			return err
		}
		return made.solve(ctx, targets, e.largestFirst(all)[0], squares)
	}
	var group errgroup.Group
	group.SetLimit(allLanes)
	group.Go(func() error {
		_, err := solver()
		return err
	})
	group.Go(func() error {
		step = e.totals(floats.SubTo(s.change, s.observed, s.means))
		return solve(step, floats.Sum(s.observedTotals[0])*squared(stepSlack))
	})
	for j, column := range s.x {
		group.Go(func() error {
			effects, squares := e.weightedTotals(s.means, column)
			if err := solve(effects, squares*squared(columnSlack)); err != nil {
				return err
			}
			e.addEffects(column, 0, -1, effects)
			addScaledEffects(s.taken[j], 1, effects)
			return nil
		})
	}
	return step, group.Wait()
}

func addScaledEffects(to [][]float64, multiple float64, effects [][]float64) {
	for way := range to {
		floats.AddScaled(to[way], multiple, effects[way])
	}
}

// factorize sets the triangle, and gives the gradient X′w(y − μ).
func (s *countSearch) factorize(ctx context.Context) (gradient []float64, err error) {
	k := len(s.x)
	triangles, gradients := make([]*triangle, allLanes), newColumns(allLanes, k)
	inStretches(len(s.y), func(lane, from, to int) {
		triangles[lane] = newTriangle(k)
		room := newColumns(k+2, blockRows)
		for ; from < to && ctx.Err() == nil; from += blockRows {
			rows := min(blockRows, to-from)
			means, roots := s.means[from:][:rows], room[k][:rows]
			residuals := floats.SubTo(room[k+1][:rows], s.observed[from:][:rows], means)
			for i, mean := range means {
				roots[i] = math.Sqrt(mean)
			}
			for j, column := range s.x {
				gradients[lane][j] += floats.Dot(column[from:][:rows], residuals)
				room[j] = floats.MulTo(room[j][:rows], column[from:][:rows], roots)
			}
			triangles[lane].absorb(room[:k])
		}
	})
	for lane := 1; lane < allLanes; lane++ {
		triangles[0].merge(triangles[lane])
		floats.Add(gradients[0], gradients[lane])
	}
	s.triangle = triangles[0]
	return gradients[0], ctx.Err()
}

// inStretches cuts some rows into one stretch for each lane, and works on those at the same time.
func inStretches(rows int, work func(lane, from, to int)) {
	var group sync.WaitGroup
	for lane := range allLanes {
		group.Go(func() { work(lane, rows*lane/allLanes, rows*(lane+1)/allLanes) })
	}
	group.Wait()
}
