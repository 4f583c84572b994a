package stats

import (
	"context"
	"math"
	"slices"
)

// maxCells bounds the combinations of factors' levels by which a pass is grouped.
const maxCells = 50_000

// run makes the pass. If it is wide, indicators are taken out of its products, and the rows are grouped by their factors instead.
// A sum over one level is then that of some cells, so a factor's levels add nothing to the totals.
func (q *request) run(ctx context.Context, r Reducer) error {
	if q.isHopeless() {
		return ErrTooWide
	}
	cells := celled{request: *q}
	if distinct, _ := distinctOf(q.totals); len(distinct) > TotalsInQuery {
		cells = q.inCells(r)
	}
	distinct, places := distinctOf(cells.totals)
	if len(distinct) > MaxTotals {
		return ErrTooWide
	}
	values := make([]float64, len(places))
	for i, total := range cells.totals {
		values[i] = total.Kind.ofNone()
	}
	for from := 0; from < len(distinct); from += TotalsInQuery {
		strip := distinct[from:min(from+TotalsInQuery, len(distinct))]
		inStrip := slices.DeleteFunc(interval(0, len(places)), func(i int) bool { return places[i] < from || places[i] >= from+len(strip) })
		if err := totalsBy(r, cells.by, strip)(ctx, func(chunk [][]float64) error {
			for _, i := range inStrip {
				values[i] = cells.gather(i, values[i], chunk, chunk[len(cells.by)+places[i]-from])
			}
			return nil
		}); err != nil {
			return err
		}
	}
	for i, target := range q.targets {
		*target += values[i]
	}
	return nil
}

// totalsBy is Groups, or without any variable the one row of Totals.
func totalsBy(r Reducer, by []int, totals []Total) Source {
	if len(by) > 0 {
		return r.Groups(by, totals)
	}
	return func(ctx context.Context, yield func([][]float64) error) error {
		values, err := r.Totals(ctx, totals)
		if err != nil {
			return err
		}
		return yield(slices.Collect(slices.Chunk(values, 1)))
	}
}

// celled is a request whose totals are each over only those cells that have some levels.
type celled struct {
	request
	by []int
	// levels has, for each total, the Variables' places in by with the codes that they must have.
	levels map[int][]Fixed
}

func (q *request) inCells(r Reducer) celled {
	c, cells := celled{levels: map[int][]Fixed{}}, 1
	var without func(f *Formula, total int) *Formula
	without = func(f *Formula, total int) *Formula {
		if f.Op == Multiply {
			if x, y := without(f.Args[0], total), without(f.Args[1], total); x != f.Args[0] || y != f.Args[1] {
				return x.times(y)
			}
		}
		if !f.isIndicator() {
			return f
		}
		variable := f.Args[0].Position
		if levels := r.Levels(variable); !slices.Contains(c.by, variable) {
			if levels == 0 || cells*levels > maxCells {
				return f
			}
			c.by, cells = append(c.by, variable), cells*levels
		}
		c.levels[total] = append(c.levels[total], Fixed{slices.Index(c.by, variable), f.Args[1].Value})
		return Constant(1)
	}
	for i, total := range q.totals {
		if total.Kind == SumOf {
			total.Of = without(total.Of, i)
		}
		c.totals = append(c.totals, total)
	}
	return c
}

// gather adds the values of some cells, whose codes are the first columns of a chunk, to one of the totals.
func (c celled) gather(total int, sum float64, chunk [][]float64, values []float64) float64 {
	levels := c.levels[total]
	for row, value := range values {
		if !slices.ContainsFunc(levels, func(level Fixed) bool { return chunk[level.Variable][row] != level.Value }) {
			sum = c.totals[total].Kind.of(sum, value)
		}
	}
	return sum
}

func (k TotalKind) ofNone() float64 {
	return [...]float64{SumOf: 0, LeastOf: math.Inf(1), MostOf: math.Inf(-1)}[k]
}

func (k TotalKind) of(x, y float64) float64 {
	return [...]float64{SumOf: x + y, LeastOf: min(x, y), MostOf: max(x, y)}[k]
}
