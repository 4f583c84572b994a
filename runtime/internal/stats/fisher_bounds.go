package stats

import (
	"math"
	"slices"
)

// logFactorials holds ln n! for the first n.
type logFactorials []float64

func logFactorialsUpTo(n int) logFactorials {
	const mostHeld = 1 << 17
	held := make(logFactorials, min(n+1, mostHeld))
	for i := range held {
		held[i] = logFactorial(i)
	}
	return held
}

func logFactorial(n int) float64 {
	value, _ := math.Lgamma(float64(n + 1))
	return value
}

func (f logFactorials) of(n int) float64 {
	if n < len(f) {
		return f[n]
	}
	return logFactorial(n)
}

func (f logFactorials) choose(n, k int) float64 { return f.of(n) - f.of(k) - f.of(n-k) }

// ofMargins is ln(Πr! Πc! / N!). Less Σ ln x! over its cells, that is the log chance of a table with those margins.
func (f logFactorials) ofMargins(rows, columns []int) float64 {
	sum := -f.of(totalOf(rows))
	for _, row := range rows {
		sum += f.of(row)
	}
	for _, column := range columns {
		sum += f.of(column)
	}
	return sum
}

func totalOf(counts []int) (total int) {
	for _, count := range counts {
		total += count
	}
	return total
}

// chanceBounds encloses the log chances of the tables with some ascending margins.
func (f logFactorials) chanceBounds(rows, columns []int) (least, most float64) {
	margins := f.ofMargins(rows, columns)
	return margins - min(f.heaped(rows, columns), f.heaped(columns, rows)), min(0, margins-f.spread(rows, columns))
}

// heaped is at least any table's Σ ln x!: it puts each column into the largest rows, as if it had them to itself.
func (f logFactorials) heaped(rows, columns []int) (sum float64) {
	for _, left := range columns {
		for _, row := range slices.Backward(rows) {
			cell := min(row, left)
			sum += f.of(cell)
			if left -= cell; left == 0 {
				break
			}
		}
	}
	return sum
}

// spread is at most any table's Σ ln x!. It is the Lagrangian bound with multipliers ln r for the rows' totals,
// under which each column is on its own, and best at the mode of a multinomial with shares r/N.
func (f logFactorials) spread(rows, columns []int) (sum float64) {
	total, cells, given := totalOf(rows), make([]int, len(rows)), make([]int, len(rows))
	for _, column := range columns {
		for i, row := range rows {
			cells[i] = column * row / total
		}
		for range column - totalOf(cells) {
			best := 0
			for i, row := range rows {
				if row*(cells[best]+1) > rows[best]*(cells[i]+1) {
					best = i
				}
			}
			cells[best]++
		}
		for i, cell := range cells {
			sum += f.of(cell)
			given[i] += cell
		}
	}
	for i, row := range rows {
		if row != given[i] {
			sum += float64(row-given[i]) * math.Log(float64(row))
		}
	}
	return sum
}
