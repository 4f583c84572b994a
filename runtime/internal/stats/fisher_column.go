package stats

import (
	"math"
	"slices"
)

// columnFill goes through the ways to fill a column, cell by cell. Among rows with equal totals
// it takes only those in which the cells do not rise, and counts their rearrangements with them.
type columnFill struct {
	*tableSearch
	column            int
	rows, cells, left []int
	paths             []tablePath
	// floor is the log chance under which a partly filled column is not worth following.
	floor float64
}

// partFill is a column that is filled down to a row.
type partFill struct {
	row int
	// count is what remains of the column's total, and room the total of the remaining rows.
	count, room int
	// logChance is that of the steps since the paths' node, the cells above included, and ways the number like them.
	logChance, ways float64
	// equalRows and equalCells are the lengths of the runs that end just above.
	equalRows, equalCells int
}

// fill takes paths through a column, which is not the last.
func (s *tableSearch) fill(column int, rows []int, paths []tablePath, logChance, ways float64) {
	f := columnFill{tableSearch: s, column: column, rows: rows, cells: make([]int, len(rows)), left: make([]int, len(rows)), paths: paths}
	f.floor = s.negligible - math.Log(massOf(paths)*ways) - s.factorials.of(len(rows))
	s.spend(2 * stepsForNode)
	f.from(partFill{count: s.columns[column], room: totalOf(rows), logChance: logChance, ways: ways})
}

// from tries the next cell's values. Given those above it is hypergeometric, so its chances fall on both sides of the mode.
func (f *columnFill) from(part partFill) {
	total := f.rows[part.row]
	below := part.room - total
	least, most := max(0, part.count-below), min(total, part.count)
	if part.row > 0 && total == f.rows[part.row-1] {
		most = min(most, f.cells[part.row-1])
	} else {
		part.equalRows, part.equalCells = 0, 0
	}
	if least > most {
		return
	}
	base := part.logChance - f.factorials.choose(part.room, part.count)
	try := func(cell int) bool {
		logChance := base + f.factorials.choose(total, cell) + f.factorials.choose(below, part.count-cell)
		if logChance < f.floor || !f.spend(3) {
			return false
		}
		next := partFill{part.row + 1, part.count - cell, below, logChance, part.ways, part.equalRows + 1, 1}
		if part.equalRows > 0 {
			if cell == f.cells[part.row-1] {
				next.equalCells += part.equalCells
			}
			next.ways *= float64(next.equalRows) / float64(next.equalCells)
		}
		f.cells[part.row] = cell
		f.reach(next)
		return true
	}
	mode := max(least, min(most, (total+1)*(part.count+1)/(part.room+2)))
	for cell := mode; cell <= most && try(cell); {
		cell++
	}
	for cell := mode - 1; cell >= least && try(cell); {
		cell--
	}
}

func (f *columnFill) reach(part partFill) {
	switch {
	case part.row == len(f.rows):
		f.finish(part)
	case f.rows[part.row] == f.rows[part.row-1]:
		f.from(part)
	case part.row == len(f.rows)-1:
		f.cells[part.row] = part.count
		f.finish(part)
	case f.paths[len(f.paths)-1].logChance+part.logChance <= f.threshold:
		// No table from here on is likelier than they all are together.
		f.count(f.paths, part.logChance, part.ways, 0)
	default:
		f.from(part)
	}
}

func (f *columnFill) finish(part partFill) {
	if f.column == len(f.columns)-2 {
		// The last column takes what is left.
		f.count(f.paths, part.logChance, part.ways, 0)
		return
	}
	for i, row := range f.rows {
		f.left[i] = row - f.cells[i]
	}
	slices.Sort(f.left)
	usedUp, _ := slices.BinarySearch(f.left, 1)
	f.arrive(f.column+1, f.left[usedUp:], f.paths, part.logChance, part.ways)
}
