package charts

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// cell is one combination of categories that has rows.
type cell struct {
	// at holds a position among the categories of each key.
	at []int
	// values are those of the further keys, and then the statistics.
	values []result.Value
}

// cells computes statistics for each combination of shown categories and of further keys, such as
// a bin. They come in the order of the keys.
func (d *drawing) cells(ctx context.Context, rows plan.Relation, split []*categories, further []*expr.Expr, statistics ...*expr.Expr) ([]cell, error) {
	var keys, computed expr.Schema
	for _, found := range split {
		rows, keys = rows.Where(found.holds()), slices.Concat(keys, found.key)
	}
	if further != nil {
		rows, computed = rows.Compute(plan.Unnamed(further...)...)
	}
	fetched, err := d.Query.Fetch(ctx, rows.Group(slices.Concat(keys, computed), plan.Unnamed(statistics...)...))
	cells := make([]cell, len(fetched))
	for i, row := range fetched {
		cells[i].at = make([]int, len(split))
		for j, found := range split {
			cells[i].at[j], row = found.take(row)
		}
		cells[i].values = row
	}
	return cells, err
}

// grid gives that many rows of an amount of nothing.
func (a amount) grid(rows, columns int) [][]result.Value {
	grid := make([][]result.Value, rows)
	for i := range grid {
		grid[i] = slices.Repeat([]result.Value{a.empty}, columns)
	}
	return grid
}

// take reads the key, if there is one, off the front of a row, and gives its category's position.
func (found *categories) take(row []result.Value) (position int, rest []result.Value) {
	if found.key == nil {
		return 0, row
	}
	return found.positions[identity(row[0])], row[1:]
}

// holds is the condition that a row is in a category that is shown. It is nil when all rows are.
func (found *categories) holds() *expr.Expr {
	if found.more == 0 {
		if found.unknown > 0 {
			return found.key[0].Ref().Present()
		}
		return nil
	}
	key, conditions := found.key[0].Ref(), make([]*expr.Expr, len(found.shown))
	for i, c := range found.shown {
		if conditions[i] = expr.Apply(expr.Equal, expr.Boolean, key, c.constant); c.value == nil {
			conditions[i] = key.Missing()
		}
	}
	return expr.Any(conditions...)
}

// choose gives each row the value for its category. The categories must be in the key's own order,
// which it searches by halves: that needs no join, and so runs in every engine.
func (found *categories) choose(value func(position int) *expr.Expr) *expr.Expr {
	var among func(first, end int) *expr.Expr
	among = func(first, end int) *expr.Expr {
		if end-first == 1 {
			return value(first)
		}
		middle, key := (first+end)/2, found.key[0].Ref()
		before := expr.Apply(expr.Less, expr.Boolean, key, found.shown[middle].constant)
		if found.shown[middle].value == nil {
			before = key.Present()
		}
		left := among(first, middle)
		return expr.Apply(expr.If, left.Type, before, left, among(middle, end))
	}
	return among(0, len(found.shown))
}
