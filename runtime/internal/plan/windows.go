package plan

import "github.com/tabdat/tabdat-jupyter/runtime/internal/expr"

// liftWindows moves each statistic that has an Over into a Window node above input, and gives
// the expressions with a reference in its place. Statistics that do not depend on one another share a node.
func liftWindows(input Node, exprs []*expr.Expr) (Node, []*expr.Expr) {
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
	for _, outputs := range layers {
		input = &Window{input, outputs}
	}
	return input, lifted
}

// Streams reports whether the node only numbers all the rows, which needs no sorting.
func (n *Window) Streams() bool {
	for _, output := range n.Outputs {
		if e := output.Expr; e.Op != expr.RowNumber || len(e.Over.Partition)+len(e.Over.Order) > 0 {
			return false
		}
	}
	return true
}
