package spark

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Store implements engine.Engine. Rows whose order is already in a position keep it, and are not sorted.
func (e *Engine) Store(ctx context.Context, rows plan.Relation) (*plan.Table, error) {
	columns := slices.Concat(rows.Columns, rows.Carried)
	if !rows.HasOrder() {
		// What is made again must be numbered as it was.
		rows = rows.Sort(plan.Ascending(columns.Where(func(column expr.Column) bool { return !isNested(column.Type) })...)...)
	}
	positioned, position := rows.Positioned()
	keepsPosition := rows.IsByPosition()
	v := newView(func(t *translation) relation {
		r := request{}.needing(nil, columns.Refs()...)
		stored := r.needing(nil, position.Ref())
		if keepsPosition {
			return t.selecting(t.rows(positioned.Node, stored), stored, nil)
		}
		input, offset := t.numbered(rows.Node, rows.Order, r)
		return t.selecting(input, stored, map[expr.Field]string{position.Field: offset})
	})
	_, v.files = plan.Sources(rows.Node)
	v.isCached, v.sourceBytes, v.countsRows = true, bytesRead(rows.Node), !keepsPosition || countsRows(rows.Node, rows.Order)
	table := &plan.Table{Handle: v, Columns: columns, Position: position.Field, Files: v.files, Remade: true}
	err := e.inSession(ctx, func(s *session) error {
		if err := e.define(ctx, s, v); err != nil {
			return err
		}
		counts, err := e.numbers(ctx, s, grouped(namedTable(v.name), nil, nil))
		if err == nil {
			table.Rows = counts[0]
		}
		return err
	})
	if err != nil {
		_ = e.Free(table)
		return nil, err
	}
	table.Bytes = roughBytes(table.Rows, columns)
	return table, nil
}

func roughBytes(rows int64, columns expr.Schema) int64 { return 8 * rows * int64(len(columns)) }

// Load keeps the rows here, and sends them when a plan first reads them.
func (e *Engine) Load(_ context.Context, columns expr.Schema, rows plan.Rows) (*plan.Table, error) {
	position, loaded := expr.NewColumn("", expr.BigInt), int64(0)
	local, count, err := localRows(append(slices.Clip(columns), position), func(add func(*plan.Batch) error) error {
		return rows(func(batch *plan.Batch) error {
			offsets := eachRow(batch.Rows, func(row int) int64 { return loaded + int64(row) })
			loaded += int64(batch.Rows)
			return add(&plan.Batch{Rows: batch.Rows, Vectors: append(slices.Clip(batch.Vectors[:len(columns)]), plan.Vector{Ints: offsets})})
		})
	})
	if err != nil {
		return nil, err
	}
	v := newView(func(*translation) relation { return local })
	v.countsRows = true
	return &plan.Table{Handle: v, Columns: columns, Position: position.Field, Rows: count, Bytes: roughBytes(count, columns), Remade: true}, nil
}

// Free implements engine.Engine.
func (e *Engine) Free(table *plan.Table) error {
	if v, isView := table.Handle.(*view); isView {
		v.isFreed = true
	}
	return e.dropFreed()
}

// Retain frees the views that were defined again only for those that are made from them.
func (e *Engine) Retain([]plan.Relation) { _ = e.dropFreed() }

func (e *Engine) dropFreed() error {
	e.mutex.Lock()
	s := e.session
	e.mutex.Unlock()
	// A lost server must not hold up local work.
	if s == nil || !s.isReady() {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	s.mutex.Lock()
	defined := slices.Collect(maps.Keys(s.views))
	s.mutex.Unlock()
	for _, v := range defined {
		if v.isFreed {
			if err := s.drop(ctx, v); isForgotten(err) {
				e.forget(s)
				return nil
			} else if err != nil {
				return fmt.Errorf("freeing a table: %w", explain(err, s.address, true))
			}
		}
	}
	return nil
}
