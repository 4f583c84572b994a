package columns

import (
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Statistic is one that Totals can keep while the rows go by.
type Statistic struct {
	Op expr.Op
	// Args are places among the vectors that Totals is given.
	Args []int
	// Takes and Gives are the layouts of the arguments and of the result.
	Takes, Gives plan.Layout
}

// Streams reports whether Totals can keep the statistic. A sum of wide numbers must be known not to overflow.
func (s Statistic) Streams() bool { return s.start() != nil }

func (s Statistic) start() accumulator {
	switch floats := s.Takes == plan.InFloats; s.Op {
	case expr.CountRows, expr.Count:
		return &counts{}
	case expr.Sum, expr.Mean:
		if floats {
			return &sums{mean: s.Op == expr.Mean}
		}
		return &exactSums{mean: s.Op == expr.Mean}
	case expr.SD, expr.Covariance:
		return &products{root: s.Op == expr.SD}
	case expr.Min, expr.Max:
		if floats {
			return &extremes[float64]{least: s.Op == expr.Min, in: func(v *plan.Vector) []float64 { return v.Floats }}
		} else if s.Takes == plan.InInts {
			return &extremes[int64]{least: s.Op == expr.Min, in: func(v *plan.Vector) []int64 { return v.Ints }}
		}
	}
	return nil
}

// accumulator keeps one statistic for each group.
type accumulator interface {
	grow(groups int)
	add(rows *present)
	// merge adds each group of another to the one that into names for it.
	merge(other accumulator, into func(int) int)
	// put writes a group's result to a row of a vector.
	put(v *plan.Vector, row, group int)
}

// present is the rows of a chunk in which no argument is missing.
type present struct {
	rows int
	// ids is nil where all rows are one group.
	ids  []int32
	args [2]plan.Vector

	sieve      Sieve
	either     []bool
	roomForIDs []int32
	room       [2]plan.Vector
}

func (p *present) take(ids []int32, rows int, vectors []*plan.Vector, s Statistic) {
	p.rows, p.ids = rows, ids
	var missing []bool
	for i, at := range s.Args {
		switch p.args[i] = *vectors[at]; {
		case p.args[i].Missing == nil:
		case missing == nil:
			missing = p.args[i].Missing[:rows]
		default:
			either := sized(&p.either, rows)
			for row := range either {
				either[row] = missing[row] || p.args[i].Missing[row]
			}
			missing = either
		}
	}
	if missing == nil {
		return
	}
	p.rows = p.sieve.drop(missing)
	p.ids = sifted(&p.sieve, &p.roomForIDs, ids)
	for i := range s.Args {
		arg, room := &p.args[i], &p.room[i]
		arg.Floats, arg.Ints, arg.Wides = sifted(&p.sieve, &room.Floats, arg.Floats), sifted(&p.sieve, &room.Ints, arg.Ints), sifted(&p.sieve, &room.Wides, arg.Wides)
	}
}

func gather[T any](room *[]T, values []T, places []int32) []T {
	gathered := sized(room, len(places))
	for i, place := range places {
		gathered[i] = values[place]
	}
	return gathered
}

// Totals keeps statistics of groups for one goroutine.
type Totals struct {
	statistics   []Statistic
	accumulators []accumulator
	chunk        present
}

// NewTotals is quickest if statistics of one argument stand together.
func NewTotals(statistics []Statistic) *Totals {
	t := &Totals{statistics: statistics}
	for _, statistic := range statistics {
		t.accumulators = append(t.accumulators, statistic.start())
	}
	return t
}

// Grow makes room for so many groups.
func (t *Totals) Grow(groups int) {
	for _, a := range t.accumulators {
		a.grow(groups)
	}
}

// Add takes in rows that belong to those groups, or all to the first if ids is nil.
func (t *Totals) Add(ids []int32, rows int, vectors []*plan.Vector) {
	for i, s := range t.statistics {
		if i == 0 || len(s.Args) != 1 || len(t.statistics[i-1].Args) != 1 || s.Args[0] != t.statistics[i-1].Args[0] {
			t.chunk.take(ids, rows, vectors, s)
		}
		if t.chunk.rows > 0 {
			t.accumulators[i].add(&t.chunk)
		}
	}
}

// Merge adds the groups of other Totals to those with these ids, or to those with their own numbers if ids is nil.
func (t *Totals) Merge(other *Totals, ids []int32) {
	into := func(group int) int { return group }
	if ids != nil {
		into = func(group int) int { return int(ids[group]) }
	}
	for i, a := range t.accumulators {
		a.merge(other.accumulators[i], into)
	}
}

// Columns gives each statistic for so many groups.
func (t *Totals) Columns(crew Crew, groups int) ([]Column, error) {
	results := make([]Column, len(t.statistics))
	for i, a := range t.accumulators {
		var err error
		if results[i], err = crew.tabulate(t.statistics[i].Gives, groups, a.put); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// tabulate makes a column of numbers, each of which put writes to a row of a vector.
func (crew Crew) tabulate(layout plan.Layout, count int, put func(v *plan.Vector, row, at int)) (Column, error) {
	b := NewBuilder(layout)
	err := crew.Chunks(count, func() func(first, rows int) error {
		size := min(count, ChunkRows)
		v := plan.Vector{Missing: make([]bool, size), Ints: make([]int64, size), Floats: make([]float64, size)}
		if layout == plan.InWides {
			v.Wides = make([]plan.Wide, size)
		}
		return func(first, rows int) error {
			for row := range rows {
				put(&v, row, first+row)
			}
			b.Write(first, rows, &v)
			return nil
		}
	})
	return b.Column(), err
}
