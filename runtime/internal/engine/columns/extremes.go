package columns

import "github.com/tabdat/tabdat-jupyter/runtime/internal/plan"

// extremes keeps the greatest or the least value of each group.
type extremes[T int64 | float64] struct {
	cells[extreme[T]]
	least bool
	in    func(*plan.Vector) []T
}

type extreme[T int64 | float64] struct {
	value T
	seen  bool
}

// below puts NaN above all other numbers.
func below[T int64 | float64](a, b T) bool { return a < b || b != b && a == a } //nolint:staticcheck // Only NaN differs from itself.

func (s *extremes[T]) meet(cell *extreme[T], x T) {
	if !cell.seen || s.least && below(x, cell.value) || !s.least && below(cell.value, x) {
		*cell = extreme[T]{x, true}
	}
}

// add gives a closer look only to the few values that one comparison does not rule out.
func (s *extremes[T]) add(p *present) {
	values, cells := s.in(&p.args[0])[:p.rows], s.of
	switch {
	case p.ids == nil:
		s.meet(&cells[0], values[0])
		for len(values) > 0 {
			values = values[withinBound(values, cells[0].value, s.least):]
			for _, x := range values[:min(4, len(values))] {
				s.meet(&cells[0], x)
			}
			values = values[min(4, len(values)):]
		}
	case s.least:
		for i, id := range p.ids {
			if cell := &cells[id]; !cell.seen || !(values[i] >= cell.value) { //nolint:staticcheck // With NaN this is not "<".
				s.meet(cell, values[i])
			}
		}
	default:
		for i, id := range p.ids {
			if cell := &cells[id]; !cell.seen || !(values[i] <= cell.value) { //nolint:staticcheck // With NaN this is not ">".
				s.meet(cell, values[i])
			}
		}
	}
}

// withinBound counts the first values, four at a time, that are surely no less than a least bound, or no more than a greatest.
func withinBound[T int64 | float64](values []T, bound T, least bool) int {
	rest := values
	for least && len(rest) >= 4 && rest[0] >= bound && rest[1] >= bound && rest[2] >= bound && rest[3] >= bound {
		rest = rest[4:]
	}
	for !least && len(rest) >= 4 && rest[0] <= bound && rest[1] <= bound && rest[2] <= bound && rest[3] <= bound {
		rest = rest[4:]
	}
	return len(values) - len(rest)
}

func (s *extremes[T]) merge(other accumulator, into func(int) int) {
	for group, more := range other.(*extremes[T]).of {
		if more.seen {
			s.meet(&s.of[into(group)], more.value)
		}
	}
}

func (s *extremes[T]) put(v *plan.Vector, row, group int) {
	s.in(v)[row], v.Missing[row] = s.of[group].value, !s.of[group].seen
}
