package command

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Precise gives statistics of groups in a form that keeps their digits (see expr.Spread). It takes a
// scan to find which need that, if any has a spread. Totals and FirstGroups need no such scan.
func (q *Query) Precise(ctx context.Context, relation plan.Relation, keys expr.Schema, statistics ...*expr.Expr) ([]*expr.Expr, error) {
	var known spreadSet
	var tests []*expr.Expr
	for _, statistic := range statistics {
		tests = append(tests, known.add(statistic)...)
	}
	if tests == nil {
		return statistics, nil
	}
	tested := relation.Aggregate(keys, plan.Unnamed(tests...)...)
	for i, column := range tested.Columns[len(keys):] {
		tests[i] = expr.CountWhere(column.Ref())
	}
	failures, err := q.Counts(ctx, tested, tests...)
	if err != nil {
		return nil, err
	}
	return q.centred(ctx, relation, keys, statistics, known.where(func(i int) bool { return failures[i] > 0 }))
}

// fetchPrecisely has fetch give the keys and the statistics of groups, and in the same scan whether
// those kept their digits. Only if not does it fetch them again.
func (q *Query) fetchPrecisely(ctx context.Context, relation plan.Relation, keys expr.Schema, statistics []*expr.Expr,
	fetch func([]*expr.Expr) ([][]result.Value, error)) ([][]result.Value, error) {
	var known spreadSet
	var asked []*expr.Expr
	var testAt []int
	for _, statistic := range statistics {
		// A test stands beside its statistic, so that a wide query, which goes in strips, reads the column once.
		asked = append(asked, statistic)
		for _, test := range known.add(statistic) {
			testAt, asked = append(testAt, len(keys)+len(asked)), append(asked, test)
		}
	}
	rows, err := fetch(asked)
	if err != nil {
		return nil, err
	}
	if failed := known.where(func(i int) bool {
		return slices.ContainsFunc(rows, func(row []result.Value) bool { return row[testAt[i]] == true })
	}); failed != nil {
		if statistics, err = q.centred(ctx, relation, keys, statistics, failed); err != nil {
			return nil, err
		}
		return fetch(statistics)
	}
	for i := range rows {
		for _, at := range slices.Backward(testAt) {
			rows[i] = slices.Delete(rows[i], at, at+1)
		}
	}
	return rows, nil
}

func (q *Query) centred(ctx context.Context, relation plan.Relation, keys expr.Schema, statistics []*expr.Expr, spreads []*expr.Spread) ([]*expr.Expr, error) {
	for _, spread := range spreads {
		origin := spread.Origin(keys.Refs())
		if err := q.settle(ctx, relation, &origin); err != nil {
			return nil, err
		}
		statistics = slices.Clone(statistics)
		for i, statistic := range statistics {
			statistics[i] = spread.Centre(statistic, origin)
		}
	}
	return statistics, nil
}

// spreadSet holds the distinct spreads of some statistics.
type spreadSet []*expr.Spread

// add gives a test for each of a statistic's spreads that is new.
func (s *spreadSet) add(statistic *expr.Expr) (tests []*expr.Expr) {
	for _, spread := range statistic.Spreads() {
		if !slices.ContainsFunc(*s, spread.Is) {
			*s, tests = append(*s, spread), append(tests, spread.LosesDigits())
		}
	}
	return tests
}

func (s spreadSet) where(chosen func(i int) bool) (spreads []*expr.Spread) {
	for i, spread := range s {
		if chosen(i) {
			spreads = append(spreads, spread)
		}
	}
	return spreads
}
