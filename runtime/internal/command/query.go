package command

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Query computes relations, each in the engine that it belongs to.
type Query struct {
	engines *engine.Job
	out     *Output
	known   *knownTotals
	// settle is Checker.Settle.
	settle func(context.Context, plan.Relation, ...**expr.Expr) error
}

// Stream hands a relation's shown columns to each, in order and in the layouts of their declared types.
func (q *Query) Stream(ctx context.Context, relation plan.Relation, each func(*plan.Batch) error) error {
	return q.engines.Stream(ctx, relation, each)
}

// Copy keeps a relation's shown columns at home, in order and under the same fields, for as long as the command runs.
// The relation's own engine computes them, so lazy data stay lazy.
func (q *Query) Copy(ctx context.Context, relation plan.Relation) (plan.Relation, error) {
	return q.engines.Load(ctx, relation.Columns, func(yield func(*plan.Batch) error) error {
		return q.Stream(ctx, relation.Select(relation.Columns.AsHeld()), yield)
	})
}

// Fetch gives all the rows of a relation, which must be few.
func (q *Query) Fetch(ctx context.Context, relation plan.Relation) (rows [][]result.Value, err error) {
	if len(relation.Columns) > widestQuery && relation.HasOrder() {
		return q.fetchInStrips(ctx, relation)
	}
	types := relation.Columns.Types()
	err = q.Stream(ctx, relation, func(batch *plan.Batch) error {
		rows = batch.AppendRowsIn(q.out.settings.Zone, rows, types)
		return nil
	})
	return rows, err
}

// widestQuery bounds the columns that one query is asked for, since the time to plan it grows
// faster than their number. Storage is by columns, so each is still read once.
const widestQuery = 500

func (q *Query) fetchInStrips(ctx context.Context, relation plan.Relation) (rows [][]result.Value, err error) {
	for columns := range slices.Chunk(relation.Columns, widestQuery) {
		strip, err := q.Fetch(ctx, relation.Select(columns))
		if err != nil {
			return nil, err
		}
		if rows == nil {
			rows = make([][]result.Value, len(strip))
		}
		for i := range rows {
			rows[i] = append(rows[i], strip[i]...)
		}
	}
	return rows, nil
}

// IsRemote reports whether a relation's rows lie on a cluster. Only small results may then be streamed or fetched.
func (q *Query) IsRemote(relation plan.Relation) bool { return q.engines.RemoteOf(relation) != nil }
