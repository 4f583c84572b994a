// Package shuffled is an engine for tests: a DuckDB that shuffles every table that it stores, as a
// cluster would. Whatever relies on the places of rows, and not on their key, then gives wrong answers.
// The build tag shuffled makes it the home of every session.
package shuffled

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/duckdb"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Engine is an engine.Engine.
type Engine struct {
	*duckdb.Engine
	shuffles atomic.Int64
}

// Open starts an engine that spills into folder.
func Open(folder string) (*Engine, error) {
	inner, err := duckdb.Open(folder)
	return &Engine{Engine: inner}, err
}

// Store keeps the order in a column, and the rows in another order.
func (e *Engine) Store(ctx context.Context, relation plan.Relation) (*plan.Table, error) {
	relation, position := relation.Positioned()
	relation.Carried = append(slices.Clip(relation.Carried), position)
	draw := expr.Apply(expr.Uniform, expr.Double, expr.String(fmt.Sprint("shuffle ", e.shuffles.Add(1))), position.Ref())
	table, err := e.Engine.Store(ctx, relation.SortDistinct(plan.SortKey{Expr: draw}, plan.SortKey{Expr: position.Ref()}))
	if err == nil {
		table.Position = position.Field
	}
	return table, err
}

// StoreQuery shuffles a query's rows.
func (e *Engine) StoreQuery(ctx context.Context, query engine.Query) (expr.Schema, *plan.Table, error) {
	columns, table, err := e.Engine.StoreQuery(ctx, query)
	if err == nil {
		table, err = e.shuffle(ctx, table)
	}
	return columns, table, err
}

// Load shuffles the rows of a file.
func (e *Engine) Load(ctx context.Context, columns expr.Schema, rows plan.Rows) (*plan.Table, error) {
	table, err := e.Engine.Load(ctx, columns, rows)
	if err != nil {
		return nil, err
	}
	return e.shuffle(ctx, table)
}

func (e *Engine) shuffle(ctx context.Context, inPlace *plan.Table) (*plan.Table, error) {
	table, err := e.Store(ctx, plan.FromStored(inPlace, inPlace.Columns))
	return table, errors.Join(err, e.Free(inPlace))
}
