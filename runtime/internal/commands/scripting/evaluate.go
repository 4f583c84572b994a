package scripting

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// evaluate gives the one value of an expression that does not vary from row to row.
func evaluate(ctx context.Context, c *command.Call, node syntax.Node) (result.Value, error) {
	scalar, err := compute(ctx, c, node, c.Check.ActiveColumns())
	return scalar.Value, err
}

// compute is evaluate for an expression that may name those columns, and keeps the value's type.
func compute(ctx context.Context, c *command.Call, node syntax.Node, columns expr.Schema) (scalar state.Scalar, err error) {
	value, err := c.Check.Standalone(ctx, node, columns)
	if err != nil {
		return scalar, err
	}
	if value = value.Concrete(); value.ReadsRows() {
		return scalar, lang.Errorf(lang.TypeMismatch, "%s needs a single value, but this has one for each row", c.Name).At(node.Where()).
			Hintf("take a statistic such as mean(x); list shows rows, and keep if chooses them")
	}
	if err := c.Check.ReportLosses(ctx, plan.SingleRow(), value); err != nil {
		return scalar, err
	}
	err = c.Query.Stream(ctx, plan.SingleRow().Project(plan.Named{Expr: value}), func(batch *plan.Batch) error {
		scalar.Value = batch.Vectors[0].ValueIn(c.State.Settings.Zone, 0, value.Declared())
		// A literal stays itself, since beside a decimal it is exact.
		if scalar.Constant = value; value.Op != expr.Const {
			scalar.Constant = value.Computed(batch.Vectors[0].Constant(0, value.Declared()))
		}
		return plan.ErrEnough
	})
	return scalar, err
}
