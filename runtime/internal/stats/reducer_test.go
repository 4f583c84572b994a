package stats

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// plainReducer totals a table with no care for rounding, and has only the operations that a Reducer is promised.
type plainReducer struct {
	columns [][]float64
	passes  int
}

var plainOps = []Op{Add, Subtract, Multiply, Divide, Power, Exp, Ln, Abs, Floor, Equals, Below}

func (r *plainReducer) evaluate(totals []Total) [][]float64 {
	values, columns := map[*Formula][]float64{}, make([][]float64, len(totals))
	for j, total := range totals {
		for _, f := range Subformulas(total.Of) {
			if values[f] == nil {
				values[f] = r.column(f, values)
			}
		}
		columns[j] = values[total.Of]
	}
	return columns
}

func (r *plainReducer) column(f *Formula, values map[*Formula][]float64) []float64 {
	out := make([]float64, len(r.columns[0]))
	switch {
	case f.Op == Number:
		fill(out, f.Value)
	case f.Op == Variable:
		copy(out, r.columns[f.Position])
	case f.Op == Choice:
		for i, holds := range values[f.Args[0]] {
			out[i] = values[f.Args[2-int(holds)]][i]
		}
	case f.Op == SumWithin:
		for _, rows := range r.groups([]int{f.Position}) {
			sum := floats.Sum(pick(values[f.Args[0]], rows))
			for _, i := range rows {
				out[i] = sum
			}
		}
	case slices.Contains(plainOps, f.Op):
		x, y := values[f.Args[0]], values[f.Args[len(f.Args)-1]]
		for i := range out {
			out[i], _ = f.Op.of(x[i], y[i])
		}
	default:
		panic(fmt.Sprint("a Reducer was given the operation ", f.Op))
	}
	return out
}

func (r *plainReducer) groups(by []int) (groups [][]int) {
	places := map[[4]float64]int{}
	for i := range r.columns[0] {
		var key [4]float64
		for j, variable := range by {
			key[j] = r.columns[variable][i]
		}
		if _, met := places[key]; !met {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], i)
	}
	return groups
}

func plainTotal(kind TotalKind, values []float64) float64 {
	total := kind.ofNone()
	for _, value := range values {
		total = kind.of(total, value)
	}
	return total
}

func (r *plainReducer) Totals(_ context.Context, totals []Total) (values []float64, _ error) {
	r.passes++
	for j, column := range r.evaluate(totals) {
		values = append(values, plainTotal(totals[j].Kind, column))
	}
	return values, nil
}

func (r *plainReducer) byGroup(by []int, totals []Total) [][]float64 {
	r.passes++
	columns, grouped := r.evaluate(totals), make([][]float64, len(by)+len(totals))
	for _, rows := range r.groups(by) {
		for j, variable := range by {
			grouped[j] = append(grouped[j], r.columns[variable][rows[0]])
		}
		for j, column := range columns {
			grouped[len(by)+j] = append(grouped[len(by)+j], plainTotal(totals[j].Kind, pick(column, rows)))
		}
	}
	return grouped
}

func (r *plainReducer) AcrossGroups(ctx context.Context, by []int, within, across []Total) ([]float64, error) {
	grouped := r.byGroup(by, within)
	return (&plainReducer{columns: append(grouped[len(by):], grouped[0])}).Totals(ctx, across)
}

func (r *plainReducer) Groups(by []int, totals []Total) Source {
	return sourceOf(r.byGroup(by, totals)...)
}

// Levels takes any column of small whole numbers for a factor.
func (r *plainReducer) Levels(variable int) int {
	if slices.ContainsFunc(r.columns[variable], func(x float64) bool { return x < 0 || x > 99 || x != math.Floor(x) }) {
		return 0
	}
	return int(floats.Max(r.columns[variable])) + 1
}

// Sample takes a fifth of all but the smallest tables, so that those of tests need not be large.
func (r *plainReducer) Sample(_, rows int) (Source, bool) {
	if rows < 500 {
		return sourceOf(r.columns...), true
	}
	chosen := slices.DeleteFunc(interval(0, rows), func(i int) bool { return splitMix64(uint64(i))%5 > 0 })
	var sample [][]float64
	for _, column := range r.columns {
		sample = append(sample, pick(column, chosen))
	}
	return sourceOf(sample...), false
}
