package spark

import (
	"fmt"
	"math"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// mostFirstRows bounds the rows that are found by keeping the first ones of each task, and not by sorting all.
const mostFirstRows = engine.MaxShippedRows + 1

func (l *layers) sortKeys(order plan.Order) []sortKey {
	keys := make([]sortKey, len(order))
	for i, key := range order {
		keys[i] = sortKey{l.let(l.scalar(key.Expr)), key.Descending}
	}
	return keys
}

func (t *translation) inOrder(node plan.Node, order plan.Order, r request) relation {
	input, l := t.rows(node, r.needing(nil, order.Exprs()...)), t.layers()
	keys := l.sortKeys(order)
	return sorted(l.over(input), keys)
}

func isByPosition(order plan.Order, position expr.Field) bool {
	return len(order) == 1 && !order[0].Descending && order[0].Expr.Op == expr.Ref && order[0].Expr.Field == position
}

// countsRows reports whether an order is that of a position which counts a node's rows from 0.
func countsRows(node plan.Node, order plan.Order) bool {
	switch source := plan.RowSource(node).(type) {
	case *plan.ScanStored:
		v, isView := source.Table.Handle.(*view)
		return isView && v.countsRows && isByPosition(order, source.Table.Position)
	case *plan.ScanFiles:
		return firstRows(source) != nil && isByPosition(order, source.Position)
	}
	return false
}

// numbered also gives the column that has each row's offset in an order.
func (t *translation) numbered(node plan.Node, order plan.Order, r request) (_ relation, offset string) {
	if countsRows(node, order) {
		return t.rows(node, r.needing(nil, order[0].Expr)), string(order[0].Expr.Field)
	}
	offset = t.newName()
	return counted(t.inOrder(node, order, r.ofAllFiles()), offset), offset
}

func (t *translation) slice(node *plan.Slice, r request) relation {
	r = r.ofAllFiles()
	if countsRows(node.Input, node.Order) {
		r.files = filesHolding(node)
	} else if node.Offset == 0 && node.Limit <= mostFirstRows && node.Picks == nil {
		return limit(t.inOrder(node.Input, node.Order, r), node.Limit)
	}
	input, offset := t.numbered(node.Input, node.Order, r)
	condition := fmt.Sprintf("%[1]s >= %[2]dL AND %[1]s < %[3]dL", offset, node.Offset, node.Offset+min(node.Limit, math.MaxInt64-node.Offset))
	if node.Picks != nil {
		condition += " AND " + offset + " IN (" + strings.ReplaceAll(strings.Trim(fmt.Sprint(node.Picks), "[]"), " ", ", ") + ")"
	}
	return where(input, condition)
}

// showing gives some values of an input's rows, and no other columns.
func (t *translation) showing(input relation, values func(*layers) []object) relation {
	l := t.layers()
	items := values(l)
	return relation{"project": object{"input": l.over(input), "expressions": items}}
}

// ordered gives some values of a relation's rows, in order.
func (t *translation) ordered(rows plan.Relation, values func(*layers) []object) relation {
	return t.showing(t.inOrder(rows.Node, rows.Order, request{}.needing(nil, rows.Columns.Refs()...)), values)
}
