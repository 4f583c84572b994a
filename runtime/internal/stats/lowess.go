package stats

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"
)

// Limits on Lowess: its rows, and its distinct values of x times those in a window.
const (
	MostSmoothedRows = MaxHeldValues / 10
	maxSmoothingWork = 1e10
)

// smoother has rows in the order of x. Those of one x have the same weight in every window, and so are totalled.
type smoother struct {
	x, y []float64
	// places has the distinct values of x, and ends the row at which each one's ties end.
	places []float64
	ends   []int
	// reaches has the distance from each place to the farthest row of its window.
	reaches []float64
	// weights and totals have each place's Σw and Σwy, where w is the weight for robustness.
	weights, totals []float64
}

// Lowess is Cleveland's (1979) smoother, with three rounds of robustness. It gives the distinct values of x, and the smoothed y at each.
// A window has that share of the rows.
func Lowess(ctx context.Context, data Source, y, x Term, share float64) (places, smoothed []float64, err error) {
	columns, err := holdColumns(ctx, frame{source: data, terms: []Term{x, y}})
	if err != nil {
		return nil, nil, err
	}
	s := newSmoother(columns[0])
	if s.findReaches(min(max(int(share*float64(len(s.x))+1e-7), 2), len(s.x))) > maxSmoothingWork {
		return nil, nil, problem(TooMuchWork, "%s has too many different values: their number, %d, times those in a window is past the limit of %g", x.Name, len(s.places), maxSmoothingWork)
	}
	s.placeOutcomes(columns[0], columns[1])
	const rounds = 4
	smoothed, robustness := make([]float64, len(s.places)), slices.Repeat([]float64{1}, len(s.x))
	pieces := (len(s.places) + blockRows - 1) / blockRows
	var done atomic.Int64
	for round := 0; round < rounds && (round == 0 || s.reweigh(robustness, smoothed)); round++ {
		s.total(robustness)
		err := sideBySide(ctx, pieces, func(_ context.Context, piece int) error {
			for place := piece * blockRows; place < min((piece+1)*blockRows, len(s.places)); place++ {
				smoothed[place] = s.fitAt(place)
			}
			report(ctx, int(done.Add(1)), rounds*pieces)
			return nil
		})
		if err != nil {
			return nil, nil, err
		}
	}
	return s.places, smoothed, nil
}

// newSmoother sorts x alone, which is quick, and enough to tell whether the work is too much.
func newSmoother(x []float64) *smoother {
	s := &smoother{x: slices.Clone(x)}
	slices.Sort(s.x)
	for i, place := range s.x {
		if i+1 == len(s.x) || s.x[i+1] != place {
			s.places, s.ends = append(s.places, place), append(s.ends, i+1)
		}
	}
	return s
}

// placeOutcomes is given the rows in their own order.
func (s *smoother) placeOutcomes(x, y []float64) {
	free := slices.Clone(s.ends)
	s.y = make([]float64, len(y))
	for i := range x {
		place, _ := slices.BinarySearch(s.places, x[i])
		free[place]--
		s.y[free[place]] = y[i]
	}
}

func (s *smoother) ties(place int, values []float64) []float64 {
	if place == 0 {
		return values[:s.ends[0]]
	}
	return values[s.ends[place-1]:s.ends[place]]
}

// findReaches slides a window of so many rows along, and counts the places that all the windows have, until they are too many.
func (s *smoother) findReaches(rows int) (work float64) {
	first := 0
	for place, x := range s.places {
		for first+rows < len(s.x) && x-s.x[first] > s.x[first+rows]-x {
			first++
		}
		s.reaches = append(s.reaches, max(x-s.x[first], s.x[first+rows-1]-x))
		from, to := s.window(place)
		if work += float64(to - from); work > maxSmoothingWork {
			break
		}
	}
	return work
}

func (s *smoother) window(place int) (from, to int) {
	from, _ = slices.BinarySearch(s.places, s.places[place]-s.reaches[place])
	to, _ = slices.BinarySearch(s.places, s.places[place]+s.reaches[place])
	return min(from, place), max(to, place+1)
}

func (s *smoother) total(robustness []float64) {
	s.weights, s.totals = s.weights[:0], s.totals[:0]
	for place := range s.places {
		own := s.ties(place, robustness)
		s.weights, s.totals = append(s.weights, floats.Sum(own)), append(s.totals, floats.Dot(own, s.ties(place, s.y)))
	}
}

// fitAt fits a line with tricube weights. As in Cleveland's program, it is level where the rows that count spread over less than
// a thousandth of the range of x, and rows in the last thousandth of the window's reach do not count.
func (s *smoother) fitAt(place int) float64 {
	from, to := s.window(place)
	centre, scale := s.places[place], 1/cmp.Or(s.reaches[place], 1)
	weights, totals := s.weights[from:to], s.totals[from:to]
	var sum, byX, bySquare, byY, byProduct float64
	for i, x := range s.places[from:to] {
		u := (x - centre) * scale
		if math.Abs(u) > 0.999 {
			continue
		}
		near := 1 - math.Abs(u)*u*u
		near *= near * near
		w, wy := near*weights[i], near*totals[i]
		sum, byX, bySquare, byY, byProduct = sum+w, byX+w*u, bySquare+w*u*u, byY+wy, byProduct+wy*u
	}
	if sum == 0 {
		own := s.ties(place, s.y)
		return floats.Sum(own) / float64(len(own))
	}
	meanX, meanY := byX/sum, byY/sum
	variance := bySquare/sum - meanX*meanX
	if variance <= squared(0.001*(s.x[len(s.x)-1]-s.x[0])*scale) {
		return meanY
	}
	return meanY - meanX*(byProduct/sum-meanX*meanY)/variance
}

// reweigh gives each row the bisquare of its residual over six times their median size. It reports false if half of the rows fit exactly.
func (s *smoother) reweigh(robustness, smoothed []float64) bool {
	for place, fitted := range smoothed {
		sizes := s.ties(place, robustness)
		for i, y := range s.ties(place, s.y) {
			sizes[i] = math.Abs(y - fitted)
		}
	}
	sizes := Residuals{Values: robustness}.Summary()
	if 6*sizes.Median <= 1e-7*sizes.Mean {
		return false
	}
	for i, size := range robustness {
		if robustness[i] = 0; size <= 0.999*6*sizes.Median {
			robustness[i] = squared(1 - squared(size/(6*sizes.Median)))
		}
	}
	return true
}
