package stats

import (
	"context"
	"math"
	"slices"
)

// counting stands for a variable that is 1 in every row.
const counting = -1

func (m Means) cells() int {
	cells := 1
	for _, variable := range m.Over {
		cells *= variable.Levels
	}
	return cells
}

// entries gives a row's cell, and the places of the estimates that it bears on, in their order, with its value for each.
func (m Means) entries(room scattered, b *block, row int) (cell int, _ scattered) {
	cells := 1
	for _, variable := range m.Over {
		cell, cells = cell*variable.Levels+int(b.variables[variable.Variable][row]), cells*variable.Levels
	}
	room = room[:0]
	place := cell
	for _, measure := range m.Measures {
		switch {
		case measure.Variable == counting:
			room = append(room, entry{place, 1})
		case measure.Levels > 0:
			room = append(room, entry{place + int(b.variables[measure.Variable][row])*cells, 1})
		default:
			room = append(room, entry{place, b.variables[measure.Variable][row]})
		}
		place += max(measure.Levels, 1) * cells
	}
	return cell, room
}

// cell describes the rows of one combination of the levels of Over.
type cell struct {
	rows   int
	weight runningSum
	// homes has the unit of the first row, in each way that units go, and strays whether any row has another.
	homes  [2]uint64
	strays [2]bool
}

func (c *cell) merge(other cell) {
	if c.rows == 0 {
		c.homes = other.homes
	}
	for way, home := range other.homes {
		c.strays[way] = c.strays[way] || other.strays[way] || other.rows > 0 && home != c.homes[way]
	}
	c.rows += other.rows
	c.weight.add(other.weight.sum)
}

func mergeCells(cells []cell) (all cell) {
	for _, c := range cells {
		all.merge(c)
	}
	return all
}

// isAlone reports whether the rows are of one unit, whose scores about their own mean add up to 0.
func (c cell) isAlone() bool { return !c.strays[0] || !c.strays[1] }

type cellSums struct {
	cells  []cell
	places []placeSum
}

type placeSum struct {
	runningSum
	least, most float64
}

func (m Means) total(ctx context.Context, rows frame) (*cellSums, error) {
	if rows.reduces() {
		return m.reducedTotal(ctx, rows.reducer)
	}
	var entries scattered
	var code int
	ways := m.ways()
	sums, err := fold(ctx, rows, oneLane,
		func() *cellSums {
			return &cellSums{make([]cell, m.cells()), slices.Repeat([]placeSum{{least: math.Inf(1), most: math.Inf(-1)}}, len(m.Terms))}
		},
		func(sums *cellSums, b *block) {
			weights := b.scratch(0)
			m.Weight.evaluate(weights, b.variables)
			for i := range weights {
				code, entries = m.entries(entries, b, i)
				copied := ways[0].second == nil && m.Weight.is(Frequency) && weights[i] > 1
				sums.cells[code].merge(cell{1, runningSum{sum: weights[i]}, [2]uint64{ways[0].key(b, i), ways[len(ways)/2].key(b, i)}, [2]bool{copied, copied}})
				for _, e := range entries {
					own := &sums.places[e.place]
					own.add(weights[i] * e.value)
					own.least, own.most = min(own.least, e.value), max(own.most, e.value)
				}
			}
		})
	if err != nil {
		return nil, err
	}
	return sums[0], nil
}
