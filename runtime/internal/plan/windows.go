package plan

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

// liftWindows moves each statistic that has an Over into a Window node above input, and gives
// the expressions with a reference in its place. Statistics that do not depend on one another share a node.
func liftWindows(input Node, order Order, exprs []*expr.Expr) (Node, []*expr.Expr) {
	var layers [][]Output
	layerAbove := map[expr.Field]int{}
	lifted := make([]*expr.Expr, len(exprs))
	for i, e := range exprs {
		lifted[i] = e.Rewrite(func(part *expr.Expr) *expr.Expr {
			if part.Over == nil {
				return part
			}
			layer := 0
			part.Walk(func(within *expr.Expr) { layer = max(layer, layerAbove[within.Field]) })
			if layer == len(layers) {
				layers = append(layers, nil)
			}
			column := part.Column("")
			layers[layer], layerAbove[column.Field] = append(layers[layer], Output{column.Field, part}), layer+1
			return column.Ref()
		})
	}
	if joined, isJoined := besideEarlier(input, order, layers); isJoined {
		return joined, lifted
	}
	return stackWindows(input, order, layers), lifted
}

func stackWindows(input Node, order Order, layers [][]Output) Node {
	for _, outputs := range layers {
		input = &Window{input, order, outputs}
	}
	return input
}

// besideEarlier puts layers of statistics beside those of the last step, as derive does, unless they read
// what that made. A statistic by groups for each of many variables then finds the groups once.
func besideEarlier(input Node, order Order, layers [][]Output) (_ Node, isJoined bool) {
	last, isDerive := input.(*Derive)
	added := slices.Concat(layers...)
	if !isDerive || (&Window{Outputs: added}).Streams() || readsAny(added, last.Outputs) {
		return nil, false
	}
	joined, beneath := slices.Clone(layers), last.Input
	for i := range slices.Backward(joined) {
		earlier, isWindow := beneath.(*Window)
		if !isWindow || earlier.Streams() || !earlier.Order.is(order) || len(earlier.Outputs) >= outputsInStep || readsAny(added, earlier.Outputs) {
			return nil, false
		}
		joined[i], beneath = slices.Concat(earlier.Outputs, joined[i]), earlier.Input
	}
	return Over(last, stackWindows(beneath, order, joined)), true
}

// NumbersAllRows reports whether an output of a Window is the row's number in the data's own order.
func (o Output) NumbersAllRows() bool {
	return o.Expr.Op == expr.RowNumber && len(o.Expr.Over.Partition)+len(o.Expr.Over.Order) == 0
}

// Streams reports whether the node only numbers all the rows, which needs no sorting if they lie in its Order.
func (n *Window) Streams() bool {
	return !slices.ContainsFunc(n.Outputs, func(output Output) bool { return !output.NumbersAllRows() })
}
