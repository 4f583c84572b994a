package resident

import (
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"sort"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/columns"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// This file reads a few rows of a large source by their positions, from which DuckDB tells what parts it may skip.
// An offset would have it decode all the rows before them.

// fewRows bounds those that are named one by one in a query.
const fewRows = 1000

// arePickedFew reports whether every Unread column among some has only a few rows of a large source.
func arePickedFew(all []columns.Column) bool {
	return !slices.ContainsFunc(all, func(column columns.Column) bool {
		from, isUnread := column.Source.(unread)
		return isUnread && (from.source.isSmall() || column.Len() > fewRows)
	})
}

// readFew gives Unread columns their values, and keeps none for others that share them.
func (x *evaluation) readFew(all []columns.Column) error {
	places := map[*source][]int{}
	for i, column := range all {
		if from, isUnread := column.Source.(unread); isUnread {
			places[from.source] = append(places[from.source], i)
		}
	}
	for s, together := range places {
		var rows []int
		values := make([]*expr.Expr, len(together))
		for i, place := range together {
			values[i], rows = all[place].Source.(unread).field, append(rows, all[place].Picked()...)
		}
		rows = slices.Compact(slices.Sorted(slices.Values(rows)))
		read, err := x.readRows(s, values, rows)
		if err != nil {
			return err
		}
		for i, place := range together {
			all[place] = all[place].Among(read[i], rows)
		}
	}
	return nil
}

// readRows reads values in some of a source's rows, which must rise.
func (x *evaluation) readRows(s *source, values []*expr.Expr, rows []int) ([]columns.Column, error) {
	byFile := map[int][]int64{}
	for _, row := range rows {
		file, position := s.locate(row)
		byFile[file] = append(byFile[file], position)
	}
	builders, written := buildersFor(values), 0
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		relation := s.inOrder(s.onlyFile(file), values).Where(isAmong(s.order()[0].Expr, byFile[file]))
		if err := x.engine.Engine.Stream(x.Context, relation, func(batch *plan.Batch) error {
			for i, b := range builders {
				b.Write(written, batch.Rows, &batch.Vectors[i])
			}
			written += batch.Rows
			return nil
		}); err != nil {
			return nil, err
		}
	}
	if written != len(rows) {
		return nil, fmt.Errorf("the data's source gave %d rows of the %d that it had before", written, len(rows))
	}
	return built(builders), nil
}

// locate gives the file that has one of the source's rows, and its position there. A table counts as one file.
func (s *source) locate(row int) (file int, position int64) {
	if s.marks != nil {
		word := sort.Search(len(s.before), func(i int) bool { return int(s.before[i]) > row }) - 1
		marks := s.marks[word]
		for range row - int(s.before[word]) {
			marks &= marks - 1
		}
		row = word<<6 + bits.TrailingZeros64(marks)
	}
	file = sort.SearchInts(s.starts, row+1) - 1
	return file, int64(row - s.starts[file])
}

// onlyFile gives the source's plan over one of its files, since DuckDB skips by position only within a single file.
func (s *source) onlyFile(file int) plan.Node {
	if len(s.files) < 2 {
		return s.node
	}
	scan := s.node
	for len(plan.Inputs(scan)) > 0 {
		scan = plan.Inputs(scan)[0]
	}
	one := *scan.(*plan.ScanFiles)
	one.Files, one.Partitions = one.Files[file:file+1], maps.Clone(one.Partitions)
	for field, values := range one.Partitions {
		one.Partitions[field] = values[file : file+1]
	}
	return plan.Replacing(s.node, map[plan.Node]plan.Node{scan: &one})
}

func isAmong(position *expr.Expr, rising []int64) *expr.Expr {
	compared := func(op expr.Op, value int64) *expr.Expr {
		return expr.Relate(op, position, expr.Constant(expr.BigInt, value))
	}
	low, high := rising[0], rising[len(rising)-1]
	within := expr.All(compared(expr.GreaterOrEqual, low), compared(expr.LessOrEqual, high))
	if high-low+1 == int64(len(rising)) {
		return within
	}
	listed := make([]*expr.Expr, len(rising))
	for i, wanted := range rising {
		listed[i] = compared(expr.Equal, wanted)
	}
	return expr.All(within, expr.Any(listed...))
}
