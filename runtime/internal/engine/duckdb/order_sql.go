package duckdb

import (
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// disturbs names where DuckDB's rows do not stay in place. It keeps the order of a table or a file
// through filters, projections and limits, but not through a window that sorts.
func disturbs(node plan.Node) bool {
	switch node := node.(type) {
	case *plan.ScanStored:
		return holdsItsKey(node.Table)
	case *plan.Window:
		return !node.Streams()
	}
	return false
}

// holdsItsKey is true of a table whose order is in one of its columns, and not in the places of its rows.
func holdsItsKey(table *plan.Table) bool {
	return slices.ContainsFunc(table.Columns, func(column expr.Column) bool { return column.Field == table.Position })
}

func storedSQL(table *plan.Table, r request) string {
	definitions := map[expr.Field]string{}
	if !holdsItsKey(table) {
		definitions[table.Position] = "rowid"
	}
	return r.selection(definitions) + " FROM " + nameOf(table)
}

// fromInOrder reads a node's rows in an order, with a sort only if they do not lie so.
func (t *translation) fromInOrder(node plan.Node, order plan.Order, r request) string {
	if r.inPlace = plan.InPlace(node, order, disturbs); r.inPlace {
		return t.from(node, r)
	}
	return " FROM (" + r.selection(nil) + t.from(node, r.needing(nil, order.Exprs()...)) + " ORDER BY " + strings.Join(keysSQL(order), ", ") + ")"
}

// fromInPlace reads the input of a node that passes its order on, which matters only if the reader relies on that.
func (t *translation) fromInPlace(node plan.Node, order plan.Order, r request) string {
	if r.inPlace {
		return t.fromInOrder(node, order, r)
	}
	return t.from(node, r)
}

func keysSQL(order plan.Order) []string {
	keys := scalarsSQL(order.Exprs())
	for i, key := range order {
		if key.Descending {
			keys[i] += " DESC NULLS LAST"
		}
	}
	return keys
}
