package resident

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// This file decides when rows that only DuckDB can read are better left to it. Reading cheap values from a file
// again takes about as long as finding fresh memory for them, and then memory does not grow with the rows.

// costlyWork is how many operations may lie behind a variable before it is worth keeping. One on text counts for all of them.
const costlyWork = 40

func workOf(e *expr.Expr) (work int) {
	e.Walk(func(part *expr.Expr) {
		switch part.Op {
		case expr.Ref, expr.Const:
		case expr.If, expr.Coalesce, expr.IsMissing, expr.Equal, expr.NotEqual, expr.Less, expr.LessOrEqual, expr.Greater, expr.GreaterOrEqual:
			work++
		default:
			if work++; part.Type == expr.Varchar || len(part.Args) > 0 && part.Args[0].Type == expr.Varchar {
				work += costlyWork
			}
		}
	})
	return work
}

// demand has, for each field that is needed, the work between it and a variable that needs it, or notForVariable.
type demand map[expr.Field]int

const notForVariable = -1

func (d demand) add(work int, exprs ...*expr.Expr) {
	for field := range fieldsOf(exprs...) {
		if before, found := d[field]; !found || work > before {
			d[field] = work
		}
	}
}

// passes follows the demand through a step, and reports false if that completes a costly variable. With all, it takes every variable as needed.
func (x *evaluation) passes(d demand, step plan.Node, all bool) bool {
	for _, output := range plan.Defined(step) {
		work, needed := d[output.Field]
		if (all || needed) && x.engine.memory.isVariable(output.Field) {
			work, needed = max(work, 0), true
		}
		if !needed {
			continue
		}
		if work != notForVariable {
			if work += workOf(output.Expr); work >= costlyWork {
				return false
			}
		}
		d.add(work, output.Expr)
	}
	return true
}

func isScanOutside(node plan.Node) bool {
	_, isHere := frameOf(node)
	_, isOneRow := node.(*plan.OneRow)
	return len(plan.Inputs(node)) == 0 && !isHere && !isOneRow
}

// isWide reports whether a scan has so many columns, and so few rows, that it is best read whole and once:
// each query reads the description of all columns, which then takes longer than reading those that it needs.
func isWide(scan plan.Node) bool {
	const manyColumns, mostBytes = 256, 128 << 20
	if stored, isStored := scan.(*plan.ScanStored); isStored {
		return len(stored.Table.Columns) > manyColumns && stored.Table.Bytes <= mostBytes
	}
	files, bytes := scan.(*plan.ScanFiles), int64(0)
	for _, file := range files.Files {
		bytes += file.Info.Size()
	}
	return len(files.Columns) > manyColumns && bytes <= mostBytes
}

// streams reports whether DuckDB can pass a node's rows on from its own sources as they come, and values, unless nil, need no costly work of it.
func (x *evaluation) streams(node plan.Node, values []*expr.Expr) bool {
	var chain []plan.Node
	for ; !isScanOutside(node); node = plan.Inputs(node)[0] {
		switch node := node.(type) {
		case *plan.Derive, *plan.Lookup, *plan.Filter:
		case *plan.Window:
			if !node.Streams() {
				return false
			}
		case *plan.Slice:
			// A look at the first rows computes nothing for the others.
			return node.Picks == nil && x.streams(node.Input, nil)
		case *plan.Repeat:
			return x.streams(node.Input, nil)
		case *plan.Union:
			return !slices.ContainsFunc(node.Parts, func(part plan.UnionPart) bool { return !x.streams(part.Input, nil) })
		default:
			return false
		}
		chain = append(chain, node)
	}
	return !isWide(node) && (values == nil || !x.needsCostlyWork(chain, values))
}

// needsCostlyWork reports whether steps, from the top down, have a costly variable that values need, or costly filters that a dataset has too.
func (x *evaluation) needsCostlyWork(chain []plan.Node, values []*expr.Expr) bool {
	d, lasting, filtering := demand{}, false, 0
	d.add(notForVariable, values...)
	for _, step := range chain {
		if filter, isFilter := step.(*plan.Filter); isFilter {
			if lasting = lasting || x.engine.memory.datasetOn(filter) != nil; lasting {
				filtering += 1 + workOf(filter.Condition)
			}
			d.add(notForVariable, filter.Condition)
		}
		if filtering >= costlyWork || !x.passes(d, step, false) {
			return true
		}
	}
	return false
}

// isOutside reports whether a node is a scan that only DuckDB can do, or filters on one, with no costly variable beneath them
// and no rows that are known already.
func (x *evaluation) isOutside(node plan.Node) bool {
	if filter, isFilter := node.(*plan.Filter); isFilter && x.engine.memory.sets[keyOf(plan.RowSource(filter.Input))] != nil {
		return false
	}
	var chain []plan.Node
	for ; !isScanOutside(node); node = plan.Inputs(node)[0] {
		switch node.(type) {
		case *plan.Derive, *plan.Lookup, *plan.Filter:
			chain = append(chain, node)
		default:
			return false
		}
	}
	d := demand{}
	return chain == nil || !isWide(node) && !slices.ContainsFunc(chain, func(step plan.Node) bool { return !x.passes(d, step, true) })
}

// suitsDuckDB is true where it need not unpack a file's values: it counts rows from the footer, and groups text by a file's own dictionary.
func suitsDuckDB(keys, statistics []*expr.Expr) bool {
	counts := !slices.ContainsFunc(statistics, func(statistic *expr.Expr) bool { return statistic.Op != expr.CountRows && statistic.Op != expr.Count })
	return counts && (len(keys) == 0 || slices.ContainsFunc(keys, func(key *expr.Expr) bool { return key.Type == expr.Varchar }))
}
