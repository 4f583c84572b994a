package stats

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"
)

// crossing gathers a crossTable for each pair of ways: the blocks of D′WD that are off its diagonal.
// Rows wait until there are enough to be worth sorting, so memory follows the distinct pairs and not the rows.
type crossing struct {
	tables  []*crossTable
	waiting []*codedRows
}

// codedRows holds some rows' levels in each way. Their weights are nil if all are 1.
type codedRows struct {
	codes   [][]int32
	weights []float64
}

// crossTable is the weight in each pair of levels of two ways, for the pairs that occur.
// The first way, which is the larger, gives the rows.
type crossTable struct {
	first, second int
	*sparse
}

func newCrossing(ways int) *crossing {
	c := &crossing{}
	for way := range ways {
		for earlier := range way {
			c.tables = append(c.tables, &crossTable{first: earlier, second: way, sparse: &sparse{}})
		}
	}
	return c
}

// add takes nil for weights of 1.
func (c *crossing) add(b *block, ways []Grouping, weights []float64) {
	if len(c.waiting) == 0 || len(c.waiting[len(c.waiting)-1].codes[0]) == batchRows {
		next := &codedRows{}
		for range ways {
			next.codes = append(next.codes, make([]int32, 0, batchRows))
		}
		c.waiting = append(c.waiting, next)
	}
	last := c.waiting[len(c.waiting)-1]
	for way, grouping := range ways {
		last.codes[way] = appendConverted(last.codes[way], b.variables[grouping.Variable])
	}
	last.weights = append(last.weights, weights...)
}

// due says that the rows that wait far outnumber the levels and the cells, which a merge goes over as well.
func (c *crossing) due(levels int) bool {
	cells := 0
	for _, x := range c.tables {
		cells = max(cells, len(x.columns))
	}
	return len(c.waiting)*batchRows > 1<<16+16*levels+2*cells
}

// merge moves the rows that wait into the tables. It is told each way's number of codes.
func (c *crossing) merge(ctx context.Context, levels []int) error {
	var group errgroup.Group
	group.SetLimit(allLanes)
	for _, x := range c.tables {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			if bySize(levels)(x.first, x.second) > 0 {
				x.first, x.second, x.sparse = x.second, x.first, x.transposed(levels[x.second])
			}
			x.merge(x.sort(c.waiting, levels[x.first]), levels[x.second])
			return nil
		})
	}
	err := group.Wait()
	c.waiting = nil
	return err
}

// bySize orders ways from the one with the most codes to the one with the fewest.
func bySize(levels []int) func(a, b int) int {
	return func(a, b int) int {
		if levels[a] == levels[b] {
			return a - b
		}
		return levels[b] - levels[a]
	}
}

// sort gives an entry for each of the rows, by a counting sort. It has no values if the rows have no weights.
func (x *crossTable) sort(waiting []*codedRows, levels int) *sparse {
	next := make([]int, levels)
	weighted := 0
	for _, some := range waiting {
		for _, code := range some.codes[x.first] {
			next[code]++
		}
		weighted += len(some.weights)
	}
	columns, values := make([]int32, countsToStarts(next)), make([]float64, weighted)
	for _, some := range waiting {
		seconds := some.codes[x.second]
		for i, code := range some.codes[x.first] {
			columns[next[code]] = seconds[i]
			if weighted > 0 {
				values[next[code]] = some.weights[i]
			}
			next[code]++
		}
	}
	return &sparse{ends: next, columns: columns, values: values}
}

func (x *crossTable) merge(sorted *sparse, width int) {
	merged := newSumming(sorted.rows(), width, len(x.columns)+distinctEntries(sorted, width))
	for level := range sorted.rows() {
		if level < x.rows() {
			columns, values := x.row(level)
			for n, column := range columns {
				merged.add(column, values[n])
			}
		}
		start, end := sorted.bounds(level)
		for n := start; n < end; n++ {
			weight := 1.0
			if len(sorted.values) > 0 {
				weight = sorted.values[n]
			}
			merged.add(sorted.columns[n], weight)
		}
		merged.endRow()
	}
	x.sparse = new(merged.sparse)
}

// distinctEntries counts the places that have entries. That is quicker than growing a table to hold them.
func distinctEntries(m *sparse, width int) (count int) {
	lastRow := slices.Repeat([]int32{-1}, width)
	for row := range m.rows() {
		start, end := m.bounds(row)
		for _, column := range m.columns[start:end] {
			if lastRow[column] != int32(row) {
				count++
			}
			lastRow[column] = int32(row)
		}
	}
	return count
}

// between gives the table of two ways.
func (c *crossing) between(a, b int) *crossTable {
	return c.tables[slices.IndexFunc(c.tables, func(x *crossTable) bool {
		return x.first == a && x.second == b || x.first == b && x.second == a
	})]
}
