package duckdb

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// windowSQL writes a statistic's OVER clause. The data's own order settles its ties.
func windowSQL(e *expr.Expr, ofData plan.Order) string {
	var clause []string
	if len(e.Over.Partition) > 0 {
		clause = append(clause, "PARTITION BY "+strings.Join(scalarsSQL(e.Over.Partition), ", "))
	}
	order := scalarsSQL(e.Over.Order)
	switch {
	case e.Op == expr.FillDown:
		order = backwardsSQL(e.Over.Order, ofData)
	case e.FollowsRowOrder():
		order = append(order, keysSQL(ofData)...)
	case e.RollsInTime():
		// DuckDB takes the reach from the time, which must not overflow.
		order[0] += "::HUGEINT"
	}
	if len(order) > 0 {
		clause = append(clause, "ORDER BY "+strings.Join(order, ", "))
	}
	if frame := frameSQL(e); frame != "" {
		clause = append(clause, frame)
	}
	return " OVER (" + strings.Join(clause, " ") + ")"
}

// backwardsSQL writes the opposite of the order by some keys and then by that of the data.
func backwardsSQL(first []*expr.Expr, ofData plan.Order) []string {
	keys := scalarsSQL(slices.Concat(first, ofData.Exprs()))
	for i := range keys {
		if i < len(first) || !ofData[i-len(first)].Descending {
			keys[i] += " DESC"
		}
		keys[i] += " NULLS FIRST"
	}
	return keys
}

func frameSQL(e *expr.Expr) string {
	switch {
	case e.Op == expr.RunningSum:
		return "ROWS UNBOUNDED PRECEDING"
	case e.Op == expr.FillDown || e.Op == expr.FillUp:
		return "ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING"
	case e.Op == expr.ShiftInTime:
		bound := fmt.Sprintf("%d FOLLOWING", e.Args[1].Value)
		if distance, back := strings.CutPrefix(fmt.Sprint(e.Args[1].Value), "-"); back {
			bound = distance + " PRECEDING"
		}
		return "RANGE BETWEEN " + bound + " AND " + bound
	case e.RollsInTime():
		return "RANGE BETWEEN (" + scalarSQL(e.Args[1], "") + ") PRECEDING AND CURRENT ROW"
	case e.Op.Rolls():
		return fmt.Sprintf("ROWS %d PRECEDING", e.Args[1].Value)
	}
	return ""
}

// rollingTemplate is that of the plain statistic. DuckDB joins a window's parts from a tree and
// takes nothing away, so a value that has left the window leaves no trace.
func rollingTemplate(e *expr.Expr) string {
	plain := templateFor(expr.Apply(e.Op.Unrolled(), e.Type, e.Args[0]))
	if e.Op != expr.RollingSD {
		return plain
	}
	// The errors of its means swamp the deviations of numbers that lie close together and far from zero.
	// Those round to one FLOAT, from which they are measured. If they lie across the border of two, a nudge takes them off it.
	template := "CASE"
	for _, nudge := range []string{"", " * (1 + pow(2, -25))"} {
		rough := func(value string) string { return "TRY_CAST(" + value + nudge + " AS FLOAT)::DOUBLE" }
		rest := "$1 - " + rough("$1")
		template += " WHEN " + rough("min($1)$W") + " = " + rough("max($1)$W") +
			" THEN sqrt(covar_samp(" + rest + ", " + rest + ")$W) * (min($1)$W < max($1)$W)::INTEGER"
	}
	return template + " ELSE " + plain + " END"
}
