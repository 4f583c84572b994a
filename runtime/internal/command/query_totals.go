package command

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/internal/zone"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// knownTotals holds the plain statistics, such as a column's count or its extremes, of the rows
// that were last summarised. Neither rows nor fields ever change, so the next command that needs
// one, as a chart needs its range, does not scan for it.
type knownTotals struct {
	rows plan.Node
	// zone is the one in which the values are shown.
	zone   zone.Zone
	values map[plainStatistic]result.Value
}

type plainStatistic struct {
	op    expr.Op
	field expr.Field
}

func asPlain(statistic *expr.Expr) (plain plainStatistic, isPlain bool) {
	if len(statistic.Args) == 1 && statistic.Args[0].Op == expr.Ref {
		return plainStatistic{statistic.Op, statistic.Args[0].Field}, true
	}
	return plainStatistic{op: statistic.Op}, statistic.Op == expr.CountRows
}

// Totals computes statistics over all the rows, nearly always in one scan at most.
func (q *Query) Totals(ctx context.Context, relation plan.Relation, statistics ...*expr.Expr) ([]result.Value, error) {
	known := q.known
	if rows := plan.RowSource(relation.Node); known.rows != rows || known.zone != q.out.settings.Zone {
		*known = knownTotals{rows, q.out.settings.Zone, map[plainStatistic]result.Value{}}
	}
	values := make([]result.Value, len(statistics))
	var wanted []*expr.Expr
	var places []int
	for i, statistic := range statistics {
		plain, isPlain := asPlain(statistic)
		if value, found := known.values[plain]; isPlain && found {
			values[i] = value
		} else {
			wanted, places = append(wanted, statistic), append(places, i)
		}
	}
	if wanted == nil {
		return values, engine.Reading(ctx.Err, relation)
	}
	rows, err := q.fetchPrecisely(ctx, relation, nil, wanted, func(statistics []*expr.Expr) ([][]result.Value, error) {
		return q.Fetch(ctx, relation.Aggregate(nil, plan.Unnamed(statistics...)...))
	})
	if err != nil {
		return nil, err
	}
	for i, place := range places {
		values[place] = rows[0][i]
		if plain, isPlain := asPlain(wanted[i]); isPlain {
			known.values[plain] = rows[0][i]
		}
	}
	return values, nil
}

// FirstGroups gives the keys and the statistics of the first groups, as FetchFirst does. Without keys there is one.
func (q *Query) FirstGroups(ctx context.Context, relation plan.Relation, keys expr.Schema, statistics ...*expr.Expr) (rows [][]result.Value, total int64, err error) {
	if len(keys) > 0 {
		rows, err = q.fetchPrecisely(ctx, relation, keys, statistics, func(statistics []*expr.Expr) (rows [][]result.Value, err error) {
			rows, total, err = q.FetchFirst(ctx, relation.Group(keys, plan.Unnamed(statistics...)...))
			return rows, err
		})
		return rows, total, err
	}
	totals, err := q.Totals(ctx, relation, statistics...)
	if err != nil {
		return nil, 0, err
	}
	return [][]result.Value{totals}, 1, nil
}

// Counts is Totals for statistics that are counts.
func (q *Query) Counts(ctx context.Context, relation plan.Relation, counts ...*expr.Expr) ([]int64, error) {
	values, err := q.Totals(ctx, relation, counts...)
	numbers := make([]int64, len(counts))
	for i, value := range values {
		numbers[i], _ = value.(int64)
	}
	return numbers, err
}

// Count gives the number of rows, with a query only if it is not known.
func (q *Query) Count(ctx context.Context, relation plan.Relation) (int64, error) {
	if relation.Rows != plan.UnknownRows {
		return relation.Rows, nil
	}
	counts, err := q.Counts(ctx, relation, expr.RowCount())
	return counts[0], err
}
