package plan

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

// HasQuantile reports whether a node itself takes a quantile.
func HasQuantile(node Node) (found bool) {
	var outputs []Output
	switch node := node.(type) {
	case *Aggregate:
		outputs = node.Values
	case *Window:
		outputs = node.Outputs
	}
	for _, output := range outputs {
		output.Expr.Walk(func(part *expr.Expr) { found = found || part.Op == expr.Quantile })
	}
	return found
}

// WithoutQuantiles gives nodes that compute the same fields as an Aggregate or a Window, but from ranks.
func WithoutQuantiles(node Node) Node {
	fromRanks := func(input Node, order Order, outputs []Output, keys []*expr.Expr) (Node, []Output) {
		exprs := make([]*expr.Expr, len(outputs))
		for i, output := range outputs {
			exprs[i] = output.Expr.Rewrite(func(part *expr.Expr) *expr.Expr {
				if part.Op == expr.Quantile {
					return part.FromRanks(keys)
				}
				return part
			})
		}
		input, exprs = liftWindows(input, order, exprs)
		outputs = slices.Clone(outputs)
		for i := range outputs {
			outputs[i].Expr = exprs[i]
		}
		return input, outputs
	}
	if window, isWindow := node.(*Window); isWindow {
		input, outputs := fromRanks(window.Input, window.Order, window.Outputs, nil)
		return &Derive{Input: input, Outputs: outputs}
	}
	grouping := *node.(*Aggregate)
	var keys []*expr.Expr
	for _, key := range grouping.Keys {
		keys = append(keys, key.Expr)
	}
	grouping.Input, grouping.Values = fromRanks(grouping.Input, nil, grouping.Values, keys)
	return &grouping
}
