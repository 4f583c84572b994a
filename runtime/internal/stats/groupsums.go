package stats

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// groupSums totals columns by the codes of a categorical variable.
type groupSums struct {
	width int
	// weights holds each group's total weight, which is 0 for a code that never came.
	weights []float64
	// sums holds each group's totals side by side, and lost what rounding took from them (Kahan 1965).
	// Without that, a variable that is constant in large groups would not quite equal its means.
	sums, lost []float64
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

// add takes a block of columns that are weighted already, and nil for a column of zeros.
func (g *groupSums) add(codes, weights []float64, columns [][]float64) {
	var r runs
	g.makeRoom(int(r.cut(codes)) + 1)
	for n, weight := range r.total(weights) {
		g.weights[r.codes[n]] += weight
	}
	for j, column := range columns {
		if column == nil {
			continue
		}
		sums, width := g.sums[j:], g.width
		lost := g.lost[j:][:len(sums)]
		for n, total := range r.total(column) {
			at := int(r.codes[n]) * width
			term := total - lost[at]
			sum := sums[at] + term
			sums[at], lost[at] = sum, (sum-sums[at])-term
		}
	}
}

func (g *groupSums) makeRoom(groups int) {
	g.weights, g.sums, g.lost = extend(g.weights, groups), extend(g.sums, groups*g.width), extend(g.lost, groups*g.width)
}

func (g *groupSums) merge(other *groupSums) {
	g.makeRoom(len(other.weights))
	floats.Add(g.weights[:len(other.weights)], other.weights)
	floats.Add(g.sums[:len(other.sums)], other.sums)
}

func (g *groupSums) of(group int) []float64 { return g.sums[group*g.width:][:g.width] }

func (g *groupSums) groups() int { return positives(g.weights) }

// extend adds zeros up to a length. It doubles the room, since append would copy a long slice many more times.
func extend[T any](items []T, length int) []T {
	if length > cap(items) {
		items = slices.Grow(items, max(length-len(items), len(items)))
	}
	return items[:max(length, len(items))]
}
