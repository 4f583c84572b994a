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
	var computed expr.Schema
	for _, found := range split {
		rows = rows.Where(found.holds())
	}
	if further != nil {
		rows, computed = rows.Compute(plan.Unnamed(further...)...)
	}
	fetched, err := d.Query.Fetch(ctx, rows.Group(slices.Concat(keysOf(split...), computed), plan.Unnamed(statistics...)...))
	return located(split, fetched), err
}

// located reads the keys off the front of each row. It leaves out rows whose categories were not listed.
func located(split []*categories, rows [][]result.Value) (cells []cell) {
	for _, row := range rows {
		c, listed := cell{values: row}, true
		for _, found := range split {
			position, has := 0, true
			if found.key != nil {
				position, has = found.positions[identity(c.values[0])]
				c.values = c.values[1:]
			}
			c.at, listed = append(c.at, position), listed && has
		}
		if listed {
			cells = append(cells, c)
		}
	}
	return cells
}

func keysOf(split ...*categories) (keys expr.Schema) {
	for _, found := range split {
		keys = append(keys, found.key...)
	}
	return keys
}

// grid gives that many rows of an amount of nothing.
func (a amount) grid(rows, columns int) [][]result.Value {
	grid := make([][]result.Value, rows)
	for i := range grid {
		grid[i] = slices.Repeat([]result.Value{a.empty}, columns)
	}
	return grid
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

// choose gives each row the value for its combination of categories, which must be in their keys' own order.
func choose(split []*categories, value func(at []int) float64, at ...int) *expr.Expr {
	if len(at) == len(split) {
		return expr.Real(value(at))
	}
	return split[len(at)].choose(func(position int) *expr.Expr { return choose(split, value, append(slices.Clip(at), position)...) })
}
