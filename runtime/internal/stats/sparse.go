package stats

// sparse is a matrix that is held by rows, and whose rows list their entries in no particular order.
// gonum has no sparse matrices, and a dense one for 100,000 levels would be 80 GB.
type sparse struct {
	// ends[i] is where row i ends, and so where the next one starts.
	ends    []int
	columns []int32
	values  []float64
}

// newSparse starts with no rows, and with room for so many rows and entries.
func newSparse(rows, entries int) *sparse {
	return &sparse{ends: make([]int, 0, rows), columns: make([]int32, 0, entries), values: make([]float64, 0, entries)}
}

func (m *sparse) rows() int { return len(m.ends) }

func (m *sparse) bounds(row int) (start, end int) {
	if row > 0 {
		start = m.ends[row-1]
	}
	return start, m.ends[row]
}

func (m *sparse) row(row int) (columns []int32, values []float64) {
	start, end := m.bounds(row)
	return m.columns[start:end], m.values[start:end]
}

func (m *sparse) add(column int32, value float64) {
	m.columns, m.values = append(m.columns, column), append(m.values, value)
}

func (m *sparse) endRow() { m.ends = append(m.ends, len(m.columns)) }

// dot gives the product of a row with v.
func (m *sparse) dot(row int, v []float64) float64 {
	columns, values := m.row(row)
	return dotSparse(columns, values, v)
}

// addRowTo adds a multiple of a row to out.
func (m *sparse) addRowTo(out []float64, row int, multiple float64) {
	columns, values := m.row(row)
	addSparse(out, multiple, columns, values)
}

func dotSparse(columns []int32, values, v []float64) (sum float64) {
	values = values[:len(columns)]
	for n, column := range columns {
		sum += values[n] * v[column]
	}
	return sum
}

func addSparse(out []float64, multiple float64, columns []int32, values []float64) {
	values = values[:len(columns)]
	for n, column := range columns {
		out[column] += multiple * values[n]
	}
}

// transposed must be told how many columns there are.
func (m *sparse) transposed(width int) *sparse {
	t := &sparse{ends: make([]int, width), columns: make([]int32, len(m.columns)), values: make([]float64, len(m.values))}
	for _, column := range m.columns {
		t.ends[column]++
	}
	countsToStarts(t.ends)
	for row := range m.rows() {
		columns, values := m.row(row)
		for n, column := range columns {
			t.columns[t.ends[column]], t.values[t.ends[column]] = int32(row), values[n]
			t.ends[column]++
		}
	}
	return t
}

// countsToStarts prepares a counting sort. Each start becomes an end as its items are placed.
func countsToStarts(counts []int) (total int) {
	for i, count := range counts {
		counts[i], total = total, total+count
	}
	return total
}

// summing builds a sparse matrix in which entries for the same place add up (Gustavson 1978).
type summing struct {
	sparse
	// after[column] is 1 more than the position of the column's latest entry, and start is that of the row's first.
	after []int
	start int
}

func newSumming(rows, width, entries int) *summing {
	return &summing{sparse: *newSparse(rows, entries), after: make([]int, width)}
}

func (s *summing) add(column int32, value float64) {
	if after := s.after[column]; after > s.start {
		s.values[after-1] += value
		return
	}
	s.columns, s.values = append(s.columns, column), append(s.values, value)
	s.after[column] = len(s.columns)
}

func (s *summing) endRow() {
	s.sparse.endRow()
	s.start = len(s.columns)
}
