package stats

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// reweighted is the normal equations of the effects of rows that are held, and whose weights change from step to step.
// The pattern of D′WD stays, so each row's cell in it is found once.
type reweighted struct {
	*effectEquations
	codes [][]int32
	// cells[n][i] is the position of row i among the entries of the nth cross table.
	cells [][]int32
}

// newReweighted starts with weights of 1.
func newReweighted(ctx context.Context, ways []Grouping, in *incidence) (*reweighted, error) {
	r := &reweighted{effectEquations: &effectEquations{ways: ways, crossing: newCrossing(len(ways))}, codes: in.codes}
	for way, codes := range in.codes {
		counts, sizes := make([]float64, in.levels[way]), make([]uint8, in.levels[way])
		for _, code := range codes {
			counts[code]++
		}
		for level, count := range counts {
			sizes[level] = uint8(min(count, 2))
		}
		r.sums, r.sizes = append(r.sums, &groupSums{weights: counts}), append(r.sizes, sizes)
	}
	r.crossing.waiting = []*codedRows{{codes: in.codes}}
	if err := r.crossing.merge(ctx, in.levels); err != nil {
		return nil, err
	}
	for _, table := range r.crossing.tables {
		r.cells = append(r.cells, r.findCells(table))
	}
	r.connectAll()
	return r, nil
}

// findCells sorts the rows by their level in the table's first way, and then goes through the table's rows in step with them.
func (r *reweighted) findCells(x *crossTable) []int32 {
	firsts, seconds := r.codes[x.first], r.codes[x.second]
	ends := make([]int, x.rows())
	for level, count := range r.sums[x.first].weights {
		ends[level] = int(count)
	}
	sorted := make([]int32, countsToStarts(ends))
	for i, code := range firsts {
		sorted[ends[code]] = int32(i)
		ends[code]++
	}
	cells, places, from := make([]int32, len(firsts)), make([]int32, len(r.sums[x.second].weights)), 0
	for level, to := range ends {
		start, end := x.bounds(level)
		for n := start; n < end; n++ {
			places[x.columns[n]] = int32(n)
		}
		for _, i := range sorted[from:to] {
			cells[i] = places[seconds[i]]
		}
		from = to
	}
	return cells
}

// weigh gives the rows new weights. It leaves the connected sets with their old ones.
func (r *reweighted) weigh(weights []float64) {
	var group errgroup.Group
	group.SetLimit(allLanes)
	sum := func(totals []float64, codes []int32) {
		group.Go(func() error {
			totalByCode(totals, codes, weights)
			return nil
		})
	}
	for n, table := range r.crossing.tables {
		sum(table.values, r.cells[n])
	}
	for way, sums := range r.sums {
		sum(sums.weights, r.codes[way])
	}
	_ = group.Wait()
}

func totalByCode(totals []float64, codes []int32, values []float64) {
	clear(totals)
	values = values[:len(codes)]
	for i, code := range codes {
		totals[code] += values[i]
	}
}

// totals gives D′v.
func (r *reweighted) totals(v []float64) [][]float64 {
	totals := r.noEffects()
	for way, codes := range r.codes {
		totalByCode(totals[way], codes, v)
	}
	return totals
}

// weightedTotals gives D′Wx, and x′Wx.
func (r *reweighted) weightedTotals(weights, x []float64) (totals [][]float64, squares float64) {
	totals = r.noEffects()
	for way, codes := range r.codes {
		own, weights, x, sum := totals[way], weights[:len(codes)], x[:len(codes)], 0.0
		for i, code := range codes {
			weighted := weights[i] * x[i]
			own[code] += weighted
			sum += weighted * x[i]
		}
		squares = sum
	}
	return totals, squares
}

// addEffects adds a multiple of each row's effects to the rows from some position on.
func (r *reweighted) addEffects(rows []float64, from int, multiple float64, effects [][]float64) {
	for way, own := range effects {
		for i, code := range r.codes[way][from:][:len(rows)] {
			rows[i] += multiple * own[code]
		}
	}
}

func (r *reweighted) noEffects() [][]float64 {
	effects := make([][]float64, len(r.ways))
	for way, levels := range r.levels() {
		effects[way] = make([]float64, levels)
	}
	return effects
}
