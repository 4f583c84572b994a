package resident

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/columns"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// disturbs marks where rows are not as plan.InPlace would have them: here a Window never moves any.
func disturbs(node plan.Node) bool {
	window, isWindow := node.(*plan.Window)
	return isWindow && window.Streams() && !plan.InPlace(window.Input, window.Order, disturbs)
}

// sorted lists a node's rows by some keys and then by an order of its own. It gives nil if they stand so.
func (x *evaluation) sorted(node plan.Node, first, order plan.Order) ([]int32, error) {
	if !plan.InPlace(node, order, disturbs) {
		first = slices.Concat(first, order)
	}
	if len(first) == 0 {
		return nil, nil
	}
	values, err := x.values(node, first.Exprs()...)
	if err != nil {
		return nil, err
	}
	keys := make([]columns.Key, len(first))
	for i, key := range first {
		keys[i] = columns.Key{Column: values[i], Descending: key.Descending}
	}
	if err := x.afford(values[0].Len() * bytesForRow); err != nil {
		return nil, err
	}
	return x.Sort(values[0].Len(), keys)
}

// arrangement is sorted for an order alone, as an Index.
func (x *evaluation) arrangement(node plan.Node, order plan.Order) (*columns.Index, error) {
	rows, err := x.sorted(node, nil, order)
	if rows == nil || err != nil {
		return nil, err
	}
	return columns.NewIndex(rows), nil
}

// arranged is frame with the rows in an order.
func (x *evaluation) arranged(node plan.Node, order plan.Order, wanted fields) (columns.Frame, error) {
	frame, err := x.frame(node, wanted)
	if err != nil {
		return frame, err
	}
	index, err := x.arrangement(node, order)
	return input{Frame: frame}.pick(index).Frame, err
}

// inOrder is prepare with the rows in an order.
func (x *evaluation) inOrder(node plan.Node, order plan.Order, values []*expr.Expr) (input, error) {
	in, err := x.prepare(node, values...)
	if err != nil {
		return in, err
	}
	index, err := x.arrangement(node, order)
	return in.pick(index), err
}
