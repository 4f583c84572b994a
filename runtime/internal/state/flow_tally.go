package state

import (
	"slices"
	"sync/atomic"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Tally is a number of rows, or for lazy data the plan by which to count them. The number never
// changes, so the states that share a Tally cannot tell that it has been settled.
type Tally struct{ rows atomic.Pointer[plan.Relation] }

// TallyOf gives that of a relation's rows. It keeps no plan over stored tables, which may be freed, unless they are then made again.
// A file can be trusted to fail when it has changed or gone.
func TallyOf(relation plan.Relation) *Tally {
	rows := plan.Relation{Rows: relation.Rows}
	if rows.Rows == plan.UnknownRows {
		if tables, _ := plan.Sources(relation.Node); !slices.ContainsFunc(tables, func(table *plan.Table) bool { return !table.Remade }) {
			rows.Node, rows.Order = relation.Node, relation.Order
		}
	}
	tally := &Tally{}
	tally.rows.Store(&rows)
	return tally
}

// Relation has either the number of Rows or a Node that gives them, or else they are lost.
func (t *Tally) Relation() plan.Relation { return *t.rows.Load() }

// Settle takes a count of the same rows in place of the plan.
func (t *Tally) Settle(rows int64) {
	if rows != plan.UnknownRows && t.Relation().Rows == plan.UnknownRows {
		t.rows.Store(&plan.Relation{Rows: rows})
	}
}
