package spark

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// view is the handle of a stored table. Its columns are the table's fields and its position.
type view struct {
	name  string
	write func(*translation) relation
	// files are all that it is made from.
	files    []*plan.File
	isCached bool
	// countsRows says that the position counts the rows from 0.
	countsRows bool
	isFreed    bool
}

func newView(write func(*translation) relation) *view {
	return &view{name: "tabdat_" + string(expr.NewField()), write: write}
}

// version changes when a file has been moved aside, so that another can take its place.
func (v *view) version() string { return "at " + strings.Join(pathsOf(v.files), "\n") }

func (t *translation) stored(table *plan.Table, r request) relation {
	switch handle := table.Handle.(type) {
	case *view:
		t.views = append(t.views, handle)
		return t.selecting(namedTable(handle.name), r, nil)
	case *catalogued:
		return t.catalogued(table, handle, r)
	}
	// A local table, in a plan that is being tried.
	return oneRow()
}

// define makes sure that the session has a view. It starts no job.
func (e *Engine) define(ctx context.Context, s *session, v *view) error {
	s.mutex.Lock()
	version, isDefined := s.views[v]
	s.mutex.Unlock()
	if version == v.version() {
		return nil
	}
	rows, err := e.translate(ctx, s, v.write)
	if err == nil && isDefined {
		err = s.drop(ctx, v)
	}
	if err != nil {
		return err
	}
	// Sessions share one cache, in which a plan stands once. Without a mark of its own, another session could free ours.
	rows = extend(rows, named(wholeSQL(rand.Int64()), "mark"))
	s.note(v, "")
	if err = e.run(ctx, s, object{"command": object{"create_dataframe_view": object{"input": rows, "name": v.name, "replace": true}}}, nil); err == nil && v.isCached {
		err = e.run(ctx, s, object{"root": object{"catalog": object{"cache_table": object{"table_name": v.name}}}}, nil)
	}
	if err == nil {
		s.note(v, v.version())
	}
	return err
}

func (s *session) note(v *view, version string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.views[v] = version
}

// drop also frees the view's cached rows. Those of views that were made from it stay.
func (s *session) drop(ctx context.Context, v *view) error {
	err := s.execute(ctx, object{"root": object{"catalog": object{"drop_temp_view": object{"view_name": v.name}}}}, func(reply) error { return nil })
	if err == nil {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		delete(s.views, v)
	}
	return err
}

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
	v.isCached, v.countsRows = true, !keepsPosition || countsRows(rows.Node, rows.Order)
	table := &plan.Table{Handle: v, Columns: columns, Position: position.Field, Files: v.files}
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
	const bytesInValue = 8
	table.Bytes = table.Rows * int64(len(columns)) * bytesInValue
	return table, nil
}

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
	return &plan.Table{Handle: v, Columns: columns, Position: position.Field, Rows: count}, nil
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
			} else if err != nil {
				return fmt.Errorf("freeing a table: %w", explain(err, s.address, true))
			}
		}
	}
	return nil
}
