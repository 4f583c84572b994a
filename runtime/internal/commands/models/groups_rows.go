package models

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Remote rows stay there under by if they have more values than are quick to bring here, and few enough groups for each to have its own passes.
const (
	mostCopiedValues = 1 << 21
	maxRemoteGroups  = 200
)

// rowsOfGroups gives those of each group, from the counts of their rows.
func (s *selection) rowsOfGroups(ctx context.Context, keys expr.Schema, counts []int64) (parts []plan.Relation, err error) {
	var all int64
	for _, count := range counts {
		all += count
	}
	if s.call.Query.IsRemote(s.rows) && all*int64(len(s.read())) > mostCopiedValues && len(counts) <= maxRemoteGroups {
		return s.filterGroups(ctx, keys)
	}
	// In a copy that is sorted once, each group is a slice, and its scans read no other group's rows.
	sorted, err := s.call.Query.Copy(ctx, s.rows.Sort(plan.Ascending(keys...)...).Select(s.read()))
	if err != nil {
		return nil, err
	}
	first := int64(0)
	for _, count := range counts {
		parts, first = append(parts, sorted.Slice(first, count)), first+count
	}
	return parts, nil
}

// filterGroups chooses each group's rows by the codes of its keys.
func (s *selection) filterGroups(ctx context.Context, keys expr.Schema) (parts []plan.Relation, err error) {
	var coded sample
	for _, key := range keys {
		if err := requireCategories(key, lang.Span{}); err != nil {
			return nil, err
		}
		coded.variables = append(coded.variables, &variable{value: key.Ref(), levels: plan.NewLevels(key.Held())})
	}
	var groups [][]int
	distinct := s.rows.Group(keys)
	if err := s.call.Query.Stream(ctx, distinct.Select(distinct.Columns.AsHeld()), func(batch *plan.Batch) error {
		for row := range batch.Rows {
			var codes []int
			for j, v := range coded.variables {
				if batch.Vectors[j].IsMissing(row) {
					codes = append(codes, plan.NoLevel)
				} else {
					codes = v.levels.Meet(codes, &batch.Vectors[j], []int{row})
				}
			}
			groups = append(groups, codes)
		}
		return nil
	}); err != nil {
		return nil, err
	}
	for _, codes := range groups {
		rows, matches := s.rows, make([]*expr.Expr, len(codes))
		for j, code := range codes {
			if matches[j] = keys[j].Ref().Missing(); code != plan.NoLevel {
				matches[j] = expr.Relate(expr.Equal, coded.finderIn(&rows).codeTimes(j, 1), expr.Constant(expr.BigInt, int64(code)))
			}
		}
		parts = append(parts, rows.Where(expr.All(matches...)))
	}
	return parts, nil
}
