package duckdb

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// sharingQuantiles gives each quantile all the shares that are asked for, as further arguments.
// An aggregate keeps a copy of its column, and DuckDB runs equal aggregates once.
func sharingQuantiles(outputs []plan.Output) []plan.Output {
	var shares []*expr.Expr
	for _, output := range outputs {
		output.Expr.Walk(func(part *expr.Expr) {
			if part.Op == expr.Quantile && !isLargest(part) && indexOfShare(shares, part) < 0 {
				shares = append(shares, part.Args[1])
			}
		})
	}
	if len(shares) < 2 {
		return outputs
	}
	shared := slices.Clone(outputs)
	for i := range shared {
		shared[i].Expr = shared[i].Expr.Rewrite(func(part *expr.Expr) *expr.Expr {
			if part.Op == expr.Quantile {
				part.Args = append(part.Args, shares...)
			}
			return part
		})
	}
	return shared
}

func isLargest(quantile *expr.Expr) bool {
	return fmt.Sprintf("%.9f", quantile.Args[1].Value) == "1.000000000"
}

func indexOfShare(shares []*expr.Expr, quantile *expr.Expr) int {
	return slices.IndexFunc(shares, func(share *expr.Expr) bool { return share.Value == quantile.Args[1].Value })
}

// quantileTemplate averages the value that reaches the share from below with the one that reaches
// it from above. The share is written as a decimal, so that n * p is exact.
func quantileTemplate(e *expr.Expr) string {
	shares := e.Args[min(2, len(e.Args)-1):]
	if isLargest(e) {
		return "max($1)$W"
	}
	if len(shares) == 1 && shares[0].Value == 0.5 {
		return "median($1)$W"
	}
	// A negative share counts from the top.
	var below, above []string
	for _, share := range shares {
		below, above = append(below, fmt.Sprintf("%.9f", share.Value)), append(above, fmt.Sprintf("%.9f - 1", share.Value))
	}
	valueAt := func(list []string) string {
		return fmt.Sprintf("(quantile_disc($1, [%s])$W)[%d]", strings.Join(list, ", "), indexOfShare(shares, e)+1)
	}
	return fmt.Sprintf("CASE WHEN %[1]s = %[2]s THEN %[1]s ELSE %[1]s / 2 + %[2]s / 2 END", valueAt(below), valueAt(above))
}
