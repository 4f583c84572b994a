package models

import (
	"fmt"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// stayers says which ids of a panel an estimator had a use for.
type stayers struct {
	variable int
	// stayed is 1 or 0 for each code.
	stayed []int64
}

// leaveOutUnits takes the ids that the estimator had no use for out of the model's own sample, and says why.
func (m *model) leaveOutUnits(id stats.Grouping, summary stats.UnitSummary, reason string) {
	m.counts.count("Groups", "N_g", summary.Units)
	left := summary.Departed
	if left.Units == 0 {
		return
	}
	m.stayers, m.sums = &stayers{id.Variable, left.Stayed}, outcomeSums{}
	m.narrowRows()
	m.notes = append(m.notes, fmt.Sprintf("Left out %s %s: %s of %s.", wording.Plural(left.Rows, "row"), reason, wording.Plural(left.Units, "group"), id.Name))
}

// narrowRows takes the rows that the estimator left out from the model's own.
func (m *model) narrowRows() {
	rows, kept := m.withoutLeavers(m.rows, expr.Bool(true))
	m.rows = rows.Where(kept)
}

// withoutLeavers narrows a condition on the fit's data by the rows that the estimator left out, and gives the data in which it holds.
func (m *model) withoutLeavers(rows plan.Relation, condition *expr.Expr) (plan.Relation, *expr.Expr) {
	finder := m.finderIn(&rows)
	switch {
	case m.stayers != nil:
		stayed := finder.find(m.stayers.variable, expr.BigInt, plan.Vector{Ints: m.stayers.stayed})
		condition = expr.All(condition, expr.Relate(expr.Equal, stayed, expr.Constant(expr.BigInt, int64(1)))).IsTrue()
	case m.Absorbed != nil && m.Absorbed.Zeros != nil:
		condition = expr.All(condition, finder.besideZeros(m.Absorbed)).IsTrue()
	}
	return rows, condition
}
