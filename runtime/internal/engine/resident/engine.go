// Package resident is the home engine: DuckDB, with stored tables and computed columns kept in memory beside it.
//
// Those are columns.Column values, so a step stores only the columns that it makes, and a costly one is computed once.
// DuckDB reads files, computes the operations that package rowwise lacks, and runs users' SQL. It also runs any whole
// plan that is declined here or does not fit in the share of memory, and can then spill to disk.
package resident

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/columns"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/duckdb"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Engine is an engine.Engine.
type Engine struct {
	*duckdb.Engine

	// mutex guards all below, and the columns that are yet to be read from files.
	mutex  sync.Mutex
	limits engine.Limits
	// tables are those whose Handle is a columns.Frame.
	tables map[*plan.Table]bool
	memory memory
	// taken is by how much DuckDB's limit is below the session's.
	taken int64
	idle  idleRelease
}

// Open starts an engine that spills into folder, which the caller owns.
func Open(folder string) (*Engine, error) {
	inner, err := duckdb.Open(folder)
	if err != nil {
		return nil, err
	}
	limits, err := inner.Limits(context.Background())
	if err != nil {
		inner.Close()
		return nil, err
	}
	return &Engine{Engine: inner, limits: limits, tables: map[*plan.Table]bool{}, memory: memory{sets: map[any]*rowSet{}}}, nil
}

// Close frees the database and the columns.
func (e *Engine) Close() {
	e.idle.stop()
	e.Engine.Close()
}

// errDeclined sends a whole plan to DuckDB, as errNoRoom does.
var (
	errDeclined = errors.New("the plan is DuckDB's")
	errNoRoom   = errors.New("the columns do not fit in their share of the memory")
)

// evaluate does work here, and reports false if DuckDB must do it.
func (e *Engine) evaluate(ctx context.Context, work func(*evaluation) error) (done bool, err error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.idle.stop()
	err = work(e.newEvaluation(ctx))
	if errors.Is(err, errNoRoom) {
		makeWay(e.memory.forget())
	} else if !errors.Is(err, errDeclined) {
		return true, err
	}
	return false, nil
}

// Stream implements engine.Engine.
func (e *Engine) Stream(ctx context.Context, relation plan.Relation, each func(*plan.Batch) error) error {
	return e.withRows(ctx, relation, func(in input, values []*expr.Expr) error {
		if in.suffices(values) {
			return in.stream(ctx, values, each)
		}
		return e.Engine.Stream(ctx, in.relation(relation.Columns), each)
	}, func(lent plan.Relation) error { return e.Engine.Stream(ctx, lent, each) })
}

// WriteParquet implements engine.Engine.
func (e *Engine) WriteParquet(ctx context.Context, relation plan.Relation, path string) error {
	write := func(lent plan.Relation) error { return e.Engine.WriteParquet(ctx, lent, path) }
	return e.withRows(ctx, relation, func(in input, _ []*expr.Expr) error { return write(in.relation(relation.Columns)) }, write)
}

// withRows gives here a relation's rows in order and its columns' declared values, or else gives DuckDB the whole plan.
func (e *Engine) withRows(ctx context.Context, relation plan.Relation, here func(input, []*expr.Expr) error, inDuckDB func(plan.Relation) error) error {
	values := relation.Columns.Refs()
	for i, column := range relation.Columns {
		values[i] = values[i].CastTo(column.Type)
	}
	var in input
	done, err := e.evaluate(ctx, func(x *evaluation) (err error) {
		if !holdsAll(relation.Columns) || x.streams(relation.Node, values) {
			return errDeclined
		}
		x.sparing = true
		in, err = x.inOrder(relation.Node, relation.Order, values)
		return err
	})
	switch {
	case !done:
		return e.lending(ctx, func(lend func(plan.Relation) plan.Relation) error { return inDuckDB(lend(relation)) })
	case err != nil:
		return err
	}
	return here(in, values)
}

func holdsAll(schema expr.Schema) bool {
	return !slices.ContainsFunc(schema, func(column expr.Column) bool { return !columns.Holds(column.Held()) })
}

// Preview implements engine.Engine.
func (e *Engine) Preview(ctx context.Context, query engine.Query, limit int64) (schema expr.Schema, rows [][]result.Value, err error) {
	err = e.lending(ctx, func(lend func(plan.Relation) plan.Relation) (err error) {
		schema, rows, err = e.Engine.Preview(ctx, lentTo(query, lend), limit)
		return err
	})
	return schema, rows, err
}

// StoreQuery implements engine.Engine. The table stays in DuckDB, and is read from there like a file.
func (e *Engine) StoreQuery(ctx context.Context, query engine.Query) (schema expr.Schema, table *plan.Table, err error) {
	err = e.lending(ctx, func(lend func(plan.Relation) plan.Relation) (err error) {
		schema, table, err = e.Engine.StoreQuery(ctx, lentTo(query, lend))
		return err
	})
	return schema, table, err
}

func lentTo(query engine.Query, lend func(plan.Relation) plan.Relation) engine.Query {
	query.Tables = maps.Clone(query.Tables)
	for name, table := range query.Tables {
		query.Tables[name] = lend(table)
	}
	return query
}

// lending has DuckDB do work, to which it gives a way to show DuckDB the tables that are here.
func (e *Engine) lending(ctx context.Context, work func(lend func(plan.Relation) plan.Relation) error) error {
	if err := e.leaveRoom(ctx); err != nil {
		return err
	}
	// DuckDB would pass on only the text of a failure to read a column.
	var failure error
	err := work(func(relation plan.Relation) plan.Relation {
		replacements := map[plan.Node]plan.Node{}
		plan.Walk(func(node plan.Node) {
			if frame, isHere := frameOf(node); isHere {
				table := *node.(*plan.ScanStored).Table
				table.Handle = duckdb.Borrowed(func(fields []expr.Field) ([]columns.Column, error) {
					e.mutex.Lock()
					defer e.mutex.Unlock()
					needed := columnsOf(frame, fields)
					// Their room was set aside when the table was stored.
					err := e.newEvaluation(ctx).read(needed, math.MaxInt)
					failure = errors.Join(failure, err)
					return needed, err
				})
				replacements[node] = &plan.ScanStored{Table: &table}
			}
		}, relation.Node)
		relation.Node = plan.Replacing(relation.Node, replacements)
		return relation
	})
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if failure != nil {
		return failure
	}
	return err
}

// frameOf gives the columns of a node that scans a table which is here.
func frameOf(node plan.Node) (frame columns.Frame, isHere bool) {
	if scan, scans := node.(*plan.ScanStored); scans {
		frame, isHere = scan.Table.Handle.(columns.Frame)
	}
	return frame, isHere
}

func columnsOf(frame columns.Frame, fields []expr.Field) []columns.Column {
	all := make([]columns.Column, len(fields))
	for i, field := range fields {
		all[i] = frame.Columns[field]
	}
	return all
}
