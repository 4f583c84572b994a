package stats

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// dependence says that a column which a span left out is a combination of the kept ones, to within some distance.
type dependence struct {
	weights []float64
	within  float64
}

// freedom is a way in which the coefficients could move, had an omitted term been kept, without changing the fit in any row.
// Each entry of the direction is known to within its slack.
type freedom struct{ direction, slack []float64 }

// freedomOf gives that of an omitted column, among so many.
func (s *span) freedomOf(column, columns int) freedom {
	free, d := freedom{make([]float64, columns), make([]float64, columns)}, s.dependent[column]
	free.direction[column] = 1
	for i, weight := range d.weights {
		free.direction[s.kept[i]], free.slack[s.kept[i]] = -weight, d.within*length(s.inverse().RawRowView(i))
	}
	return free
}

// noteFreedoms is told of an equation whose terms, from the first on, are a span's columns. The first few
// of those columns, which are so many in all, may be a constant for which cuts stand in.
func (f *Fit) noteFreedoms(s *span, first, columns, constants int) {
	if f.freedoms == nil {
		f.freedoms = map[int]freedom{}
	}
	for column := constants; column < columns; column++ {
		term := first + column - constants
		if !f.Omitted[term] {
			continue
		}
		own, all := s.freedomOf(column, columns), freedom{make([]float64, len(f.Terms)), make([]float64, len(f.Terms))}
		copy(all.direction[first:], own.direction[constants:])
		copy(all.slack[first:], own.slack[constants:])
		for cut := first + columns - constants; constants > 0 && cut < len(f.Terms); cut++ {
			all.direction[cut], all.slack[cut] = -own.direction[0], own.slack[0]
		}
		f.freedoms[term] = all
	}
}

// estimable reports whether a function with that gradient would be the same whichever of some collinear
// terms had been omitted: its gradient is then orthogonal to every freedom (Searle 1971, 5.4).
func (f *Fit) estimable(gradient []float64) bool {
	// The gradient's own sums are rounded too.
	const rounding = 1e-9
	for term, omitted := range f.Omitted {
		free, known := f.freedoms[term]
		if omitted && !known && gradient[term] != 0 {
			return false
		}
		tolerance := 0.0
		for j, weight := range free.direction {
			tolerance += math.Abs(gradient[j]) * (free.slack[j] + rounding*math.Abs(weight))
		}
		if math.Abs(floats.Dot(free.direction, gradient[:len(free.direction)])) > tolerance {
			return false
		}
	}
	return true
}

// IsEmpty reports whether a term was omitted for being zero in every row. Unlike other omitted terms, it changes the meaning of no other.
func (f *Fit) IsEmpty(term int) bool {
	free, known := f.freedoms[term]
	return known && floats.Norm(free.direction, 1) == 1
}
