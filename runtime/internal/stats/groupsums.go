package stats

import "slices"

// groupSums holds totals of columns by the codes of a categorical variable.
type groupSums struct {
	width int
	// weights holds each group's total weight, which is 0 for a code that never came.
	weights []float64
	// sums holds each group's totals side by side.
	sums []float64
}

func (g *groupSums) of(group int) []float64 { return g.sums[group*g.width:][:g.width] }

func (g *groupSums) groups() int { return positives(g.weights) }

// tally is a groupSums in the making. A group's weight and totals lie together, so a row misses the cache once.
type tally struct {
	// width counts the weight with the columns.
	width   int
	running []runningSum
}

// runningSum keeps what rounding took from a sum (Kahan 1965). Without that, a variable that is
// constant in large groups would not quite equal its means.
type runningSum struct{ sum, lost float64 }

func (r *runningSum) add(value float64) {
	term := value - r.lost
	sum := r.sum + term
	r.sum, r.lost = sum, (sum-r.sum)-term
}

func (t *tally) codes() int { return len(t.running) / t.width }

// add takes a block's weights, and then its columns times those weights.
func (t *tally) add(codes []float64, columns [][]float64) {
	var r runs
	t.running = extend(t.running, (int(r.cut(codes))+1)*t.width)
	for j, column := range columns {
		running, width := t.running[j:], t.width
		for n, total := range r.total(column) {
			running[int(r.codes[n])*width].add(total)
		}
	}
}

func (t *tally) merge(other *tally) {
	t.running = extend(t.running, len(other.running))
	for i, r := range other.running {
		t.running[i].add(r.sum)
	}
}

// finish gives sums of some width, in which any columns before those that were added are zero.
func (t *tally) finish(width int) *groupSums {
	g := &groupSums{width: width, weights: make([]float64, t.codes()), sums: make([]float64, t.codes()*width)}
	for code := range g.weights {
		running, sums := t.running[code*t.width:][:t.width], g.of(code)[width-(t.width-1):]
		g.weights[code] = running[0].sum
		for j, r := range running[1:] {
			sums[j] = r.sum
		}
	}
	return g
}

// runs cuts a block into stretches of rows that have one code, which are totalled before they are added to their group.
type runs struct {
	count       int
	codes, ends [blockRows]int32
	totals      [blockRows]float64
}

// longestRun bounds the rounding error in a run's total.
const longestRun = 16

// cut gives the largest code.
func (r *runs) cut(codes []float64) (most int32) {
	count, previous, start := 0, int32(-1), 0
	for i, value := range codes {
		code := int32(value)
		if code != previous || i-start == longestRun {
			r.codes[count], previous, start, most = code, code, i, max(most, code)
			count++
		}
		r.ends[count-1] = int32(i + 1)
	}
	r.count = count
	return most
}

func (r *runs) total(column []float64) []float64 {
	if r.count == len(column) {
		return column
	}
	start := int32(0)
	for n, end := range r.ends[:r.count] {
		total := 0.0
		for _, value := range column[start:end] {
			total += value
		}
		r.totals[n], start = total, end
	}
	return r.totals[:r.count]
}

// extend adds zeros up to a length. It doubles the room, since append would copy a long slice many more times.
func extend[T any](items []T, length int) []T {
	if length > cap(items) {
		items = slices.Grow(items, max(length-len(items), len(items)))
	}
	return items[:max(length, len(items))]
}
