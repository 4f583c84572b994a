package spark

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Stream implements engine.Engine.
func (e *Engine) Stream(ctx context.Context, rows plan.Relation, each func(*plan.Batch) error) error {
	values := func(l *layers) []object {
		items := make([]string, len(rows.Columns))
		for i, column := range rows.Columns {
			items[i] = named(outgoing(l.cast(string(column.Field), column.Held(), column.Type), column.Type), l.newName())
		}
		if len(items) == 0 {
			items = []string{"true AS present"}
		}
		return sqlExpressions(items)
	}
	if first := firstSlice(rows); first != nil {
		if found, err := e.streamStart(ctx, rows, first, values, each); found || err != nil {
			return err
		}
	}
	hasBegun := false
	return e.inSession(ctx, func(s *session) error {
		if hasBegun {
			// Rows that were handed on cannot be taken back.
			return errLostRows()
		}
		query, err := e.translate(ctx, s, func(t *translation) relation { return t.ordered(rows, values) })
		if err != nil {
			return err
		}
		return e.fetch(ctx, s, query, len(rows.Columns), func(batch *plan.Batch) error {
			hasBegun = true
			return each(batch)
		})
	})
}

const (
	// mostHeldRows bounds those that wait here until it is known that they are all.
	mostHeldRows = 100_000
	// mostSoughtRows bounds those that must pass a filter, and so may come in vain. It has room for a table of the usual length.
	mostSoughtRows = 1024
)

// firstSlice gives a relation as one slice, if it is of the first rows of files, through steps that keep rows in place, and their first row group may have enough.
func firstSlice(rows plan.Relation) *plan.Slice {
	first := &plan.Slice{Input: rows.Node, Order: rows.Order, Limit: math.MaxInt64}
	for slice, isSlice := rows.Node.(*plan.Slice); isSlice; slice, isSlice = first.Input.(*plan.Slice) {
		if !slices.Equal(slice.Order, rows.Order) || slice.Offset > 0 || slice.Picks != nil {
			return nil
		}
		first.Input, first.Limit = slice.Input, min(first.Limit, slice.Limit)
	}
	scan, steps := scanBeneath(first.Input)
	if scan == nil || !isByPosition(first.Order, scan.Position) || first.Limit > min(mostHeldRows, scan.Files[0].Listed.FirstGroupRows) {
		return nil
	}
	for _, step := range steps {
		if _, joins := step.(*plan.Lookup); joins || !plan.AddsFields(step) && first.Limit > mostSoughtRows {
			return nil
		}
	}
	// Of a small file, a second job would cost more than a sort.
	if len(scan.Files) == 1 && scan.Files[0].Listed.FirstGroupRows == scan.Files[0].Listed.Rows {
		return nil
	}
	return first
}

// streamStart looks for a slice's rows in the first row group alone, and reports whether all are there.
// One task reads that group, in order, and Spark stops when it has enough. A sort would read every row of every file.
func (e *Engine) streamStart(ctx context.Context, rows plan.Relation, first *plan.Slice, values func(*layers) []object, each func(*plan.Batch) error) (found bool, err error) {
	var held []*plan.Batch
	count := int64(0)
	err = e.inSession(ctx, func(s *session) error {
		query, err := e.translate(ctx, s, func(t *translation) relation {
			scan, _ := scanBeneath(first.Input)
			r := request{files: []int{0}}.needing(nil, append(rows.Columns.Refs(), first.Order.Exprs()...)...)
			inGroup := string(scan.Position) + " < " + wholeSQL(scan.Files[0].Listed.FirstGroupRows)
			return limit(t.showing(where(t.rows(first.Input, r), inGroup), values), first.Limit)
		})
		if held, count = nil, 0; err != nil {
			return err
		}
		return e.fetch(ctx, s, query, len(rows.Columns), func(batch *plan.Batch) error {
			held, count = append(held, batch), count+int64(batch.Rows)
			return nil
		})
	})
	if err != nil || count < first.Limit {
		return false, err
	}
	for _, batch := range held {
		if err := each(batch); errors.Is(err, plan.ErrEnough) {
			break
		} else if err != nil {
			return true, err
		}
	}
	return true, nil
}
