package duckdb

import (
	"context"
	"errors"
	"fmt"
	"math/bits"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// declared reads columns in the types that users and files see.
func declared(columns expr.Schema) []*expr.Expr {
	values := columns.Refs()
	for i := range values {
		values[i] = values[i].CastTo(columns[i].Type)
	}
	return values
}

// Stream hands a relation's shown columns to each, in order and in the layouts of their declared types.
func (e *Engine) Stream(ctx context.Context, relation plan.Relation, each func(*plan.Batch) error) error {
	values := declared(relation.Columns)
	for i, column := range relation.Columns {
		values[i] = values[i].CastTo(outgoing(column.Type))
	}
	return e.connect(ctx, func(conn *connection) error {
		return conn.compute(relation, values, func(sql string) (retry bool, err error) {
			retry = true
			err = conn.stream(sql, func(batch *plan.Batch, _ []expr.Type) error {
				retry = false
				return each(batch)
			})
			return retry, err
		})
	})
}

// compute hands a plan's query to run, which says whether it could be run again. DuckDB keeps a
// quantile's whole column in memory; if there is not enough, the quantiles are found by sorting.
func (c *connection) compute(relation plan.Relation, values []*expr.Expr, run func(sql string) (retry bool, err error)) error {
	if err := c.tuneFor(relation.Node); err != nil {
		return err
	}
	retry, err := run(c.translation().selectSQL(relation, values))
	if !retry || !errors.Is(err, errOutOfMemory) {
		return err
	}
	sorting := c.translation()
	plan.Walk(func(node plan.Node) { sorting.sortsQuantiles = sorting.sortsQuantiles || plan.HasQuantile(node) }, relation.Node)
	if sorting.sortsQuantiles {
		_, err = run(sorting.selectSQL(relation, values))
	}
	return err
}

// tuneFor lets whole-number keys of a wider range index an array, which is about twice as fast as
// hashing them. Each thread fills an array with every statistic, so the range narrows as they multiply.
func (c *connection) tuneFor(root plan.Node) error {
	const defaultBits, mostBits = 12, 19
	statistics := 0
	plan.Walk(func(node plan.Node) {
		if grouping, groups := node.(*plan.Aggregate); groups && len(grouping.Keys) > 0 {
			statistics += max(1, len(grouping.Values))
		}
	}, root)
	if keyBits := mostBits - bits.Len(uint(statistics-1)); statistics > 0 && keyBits > defaultBits {
		return c.exec(fmt.Sprintf("SET SESSION perfect_ht_threshold = %d", keyBits))
	}
	return nil
}
