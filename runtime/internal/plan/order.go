package plan

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

// SortKey is a row-wise expression to sort by. Missing values come last in both directions.
type SortKey struct {
	Expr       *expr.Expr
	Descending bool
}

// Order is keys that together tell all rows apart. Rows without one, such as groups, may come in any order.
type Order []SortKey

// Ascending makes sort keys of columns.
func Ascending(columns ...expr.Column) Order {
	keys := make(Order, len(columns))
	for i, column := range columns {
		keys[i] = SortKey{Expr: column.Ref()}
	}
	return keys
}

// ByPosition is the order of a BIGINT field that is never missing.
func ByPosition(field expr.Field) Order {
	return Ascending(expr.Column{Field: field, Type: expr.BigInt})
}

// Exprs lists what the keys read.
func (o Order) Exprs() []*expr.Expr {
	exprs := make([]*expr.Expr, len(o))
	for i, key := range o {
		exprs[i] = key.Expr
	}
	return exprs
}

func (o Order) is(other Order) bool {
	return slices.EqualFunc(o, other, func(a, b SortKey) bool {
		return a.Descending == b.Descending && (a.Expr == b.Expr || a.Expr.Op == expr.Ref && b.Expr.Op == expr.Ref && a.Expr.Field == b.Expr.Field)
	})
}

// beneath gives the same order in terms of a step's input, where its keys are only other names for fields of that.
func (o Order) beneath(outputs []Output) Order {
	o = slices.Clone(o)
	for _, output := range outputs {
		for i := range o {
			if output.Expr.Op == expr.Ref && o[i].Expr.Field == output.Field {
				o[i].Expr = output.Expr
			}
		}
	}
	return o
}

// InPlace reports whether a node's rows come in that order without a sort, from an engine that keeps
// rows in place. Such an engine reads a source from its start, and passes rows on as they come. It
// has the input of a Slice, a Repeat, a part of a Union or a Window that Streams in that one's Order,
// if need be by sorting it. Disturbs, which may be nil, names the nodes at which it does not keep to this.
func InPlace(node Node, order Order, disturbs func(Node) bool) bool {
	if len(order) == 0 {
		return true
	}
	if disturbs != nil && disturbs(node) {
		return false
	}
	switch node := node.(type) {
	case *ScanStored:
		return order.is(ByPosition(node.Table.Position))
	case *ScanFiles:
		return order.is(ByPosition(node.Position))
	case *OneRow:
		return true
	case *Derive:
		return InPlace(node.Input, order.beneath(node.Outputs), disturbs)
	case *Filter, *Lookup:
		return InPlace(Inputs(node)[0], order, disturbs)
	case *Window:
		if !node.Streams() {
			return order.is(node.Order) && InPlace(node.Input, order, disturbs)
		}
		return order.is(node.Order) || slices.ContainsFunc(node.Outputs, func(number Output) bool { return order.is(ByPosition(number.Field)) })
	case *Slice:
		return order.is(node.Order)
	case *Union:
		return order.is(node.Order)
	case *Repeat:
		return order.is(slices.Concat(node.Order, ByPosition(node.Turn)))
	}
	return false
}

// RowSource gives the node that settles which rows a plan has, beneath the steps that only add fields.
func RowSource(node Node) Node {
	for AddsFields(node) {
		node = *node.inputs()[0]
	}
	return node
}

// AddsFields reports whether a node has the very rows of its input.
func AddsFields(node Node) bool {
	switch node.(type) {
	case *Derive, *Window, *Lookup:
		return true
	}
	return false
}
