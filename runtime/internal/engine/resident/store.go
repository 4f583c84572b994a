package resident

import (
	"context"
	"errors"
	"runtime/debug"
	"slices"
	"unicode/utf8"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/columns"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Store shares the columns that the relation only passes on.
func (e *Engine) Store(ctx context.Context, relation plan.Relation) (table *plan.Table, err error) {
	schema := slices.Concat(relation.Columns, relation.Carried)
	done, err := e.evaluate(ctx, func(x *evaluation) error {
		if !holdsAll(schema) {
			return errDeclined
		}
		frame, err := x.arranged(relation.Node, relation.Order, fieldsOf(schema.Refs()...))
		if err != nil {
			return err
		}
		all := columnsOf(frame, schema.Fields())
		files, err := x.settle(all)
		if err == nil {
			table = e.keep(schema, all, frame.Rows, files)
		}
		return err
	})
	if done {
		return table, err
	}
	err = e.lending(ctx, func(lend func(plan.Relation) plan.Relation) (err error) {
		table, err = e.Engine.Store(ctx, lend(relation))
		return err
	})
	return table, err
}

// settle readies columns to be stored. They must outlast a user's file or a table of DuckDB's, and not
// keep much more in memory than they show. It gives the private files in which some stay until they are needed.
func (x *evaluation) settle(all []columns.Column) (files []*plan.File, err error) {
	var places []int
	var urgent []columns.Column
	for i, column := range all {
		if from, isUnread := column.Source.(unread); isUnread && from.source.lasts && !from.source.isSmall() {
			if err := x.afford(from.bytes()); err != nil {
				return nil, err
			}
			x.room -= from.bytes()
			if len(files) == 0 || !slices.Contains(files, from.source.files[0]) {
				files = append(files, from.source.files...)
			}
		} else if isUnread {
			places, urgent = append(places, i), append(urgent, column)
		}
	}
	if err := x.readAffordably(urgent); err != nil {
		return nil, err
	}
	for i, place := range places {
		all[place] = urgent[i]
	}
	for i := 0; i < len(all) && err == nil; i++ {
		if all[i].IsSparse() {
			all[i], err = x.Copy(all[i])
		}
	}
	return files, err
}

func (e *Engine) keep(schema expr.Schema, all []columns.Column, rows int, files []*plan.File) *plan.Table {
	table := &plan.Table{Columns: schema, Position: expr.NewField(), Rows: int64(rows), Files: files}
	frame := columns.Frame{Rows: rows, Columns: make(map[expr.Field]columns.Column, len(all)+1)}
	frame.Columns[table.Position] = columns.Counting(0, rows)
	for i, column := range all {
		frame.Columns[schema[i].Field], table.Shares = column, column.Shares(table.Shares)
	}
	table.Handle, table.Bytes, e.tables[table] = frame, plan.BytesOf([]*plan.Table{table}), true
	return table
}

// Load reads the rows a second time, into DuckDB, if they turn out not to fit here.
func (e *Engine) Load(ctx context.Context, schema expr.Schema, rows plan.Rows) (*plan.Table, error) {
	if holdsAll(schema) {
		if table, err := e.loadHere(ctx, schema, rows); !errors.Is(err, errNoRoom) {
			return table, err
		}
		debug.FreeOSMemory()
	}
	if err := e.leaveRoom(ctx); err != nil {
		return nil, err
	}
	return e.Engine.Load(ctx, schema, rows)
}

func (e *Engine) loadHere(ctx context.Context, schema expr.Schema, rows plan.Rows) (*plan.Table, error) {
	e.mutex.Lock()
	e.idle.stop()
	x := e.newEvaluation(ctx)
	e.mutex.Unlock()
	builders, count := buildersFor(schema.Refs()), 0
	err := rows(func(batch *plan.Batch) error {
		for i, column := range schema {
			builders[i].Write(count, batch.Rows, &batch.Vectors[i])
			if column.Type == expr.Varchar && !builders[i].AllTexts(utf8.ValidString) {
				return lang.Errorf(lang.FileError, "a value of %s is not UTF-8 text", column.Name)
			}
		}
		if count += batch.Rows; count > columns.MaxRows {
			return errNoRoom
		}
		return errors.Join(ctx.Err(), x.afford(bytesOf(builders)))
	})
	if err != nil {
		return nil, err
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return e.keep(schema, built(builders), count, nil), nil
}

func buildersFor(values []*expr.Expr) []*columns.Builder {
	builders := make([]*columns.Builder, len(values))
	for i, value := range values {
		builders[i] = columns.NewBuilder(plan.LayoutOf(value.Type))
	}
	return builders
}

func bytesOf(builders []*columns.Builder) (bytes int) {
	for _, b := range builders {
		bytes += b.Bytes()
	}
	return bytes
}

func built(builders []*columns.Builder) []columns.Column {
	all := make([]columns.Column, len(builders))
	for i, b := range builders {
		all[i] = b.Column()
	}
	return all
}

// Free implements engine.Engine. A column goes when no table has it any longer.
func (e *Engine) Free(table *plan.Table) error {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	delete(e.memory.sets, table)
	if e.tables[table] {
		e.memory.clutter += int(table.Bytes)
		delete(e.tables, table)
		table.Handle = nil
		return nil
	}
	return e.Engine.Free(table)
}
