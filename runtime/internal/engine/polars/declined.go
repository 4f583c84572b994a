package polars

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// keepsNothing declines the work that needs stored tables or SQL. It also leaves it to the home
// engine to say what a file's columns are, so that they have the same types in every mode.
type keepsNothing struct{}

func (keepsNothing) Columns(context.Context, *plan.File) (expr.Schema, error) {
	return nil, engine.ErrUnsupported
}

func (keepsNothing) Preview(context.Context, engine.Query, int64) (expr.Schema, [][]result.Value, error) {
	return nil, nil, engine.ErrUnsupported
}

func (keepsNothing) Store(context.Context, plan.Relation) (*plan.Table, error) {
	return nil, engine.ErrUnsupported
}

func (keepsNothing) StoreQuery(context.Context, engine.Query) (expr.Schema, *plan.Table, error) {
	return nil, nil, engine.ErrUnsupported
}

func (keepsNothing) Load(context.Context, expr.Schema, plan.Rows) (*plan.Table, error) {
	return nil, engine.ErrUnsupported
}

func (keepsNothing) Free(*plan.Table) error { return engine.ErrUnsupported }
