package charts

import (
	"context"
	"fmt"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/tabular"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// notef adds a note, once however many layers give it.
func (d *drawing) notef(format string, args ...any) {
	d.chart.Notes = distinct(append(d.chart.Notes, fmt.Sprintf(format, args...)))
}

// countLeftOut notes the chosen rows that are in none of the categories, which were listed from kept.
func (d *drawing) countLeftOut(ctx context.Context, kept plan.Relation, found *categories, keys expr.Schema, measured ...expr.Column) (err error) {
	chosen := found.rows + found.unknown
	if kept.Node != d.rows.Node {
		chosen, err = d.Query.Count(ctx, d.rows.Relation)
	}
	d.noteLeftOut(chosen-found.rows, "", keys, measured...)
	return err
}

// noteLeftOut counts the rows that lack a key or a finite measurement, among those that meet a layer's condition.
func (d *drawing) noteLeftOut(rows int64, condition string, keys expr.Schema, measured ...expr.Column) {
	if rows == 0 {
		return
	}
	if d.withMissing {
		keys = nil
	}
	names := distinct(slices.Concat(expr.Schema(measured), keys).Names())
	lack := "missing"
	if slices.ContainsFunc(measured, func(column expr.Column) bool { return column.Type.Floating() }) {
		lack = "missing or not finite"
	}
	if condition != "" {
		lack += ", of those where " + condition
	}
	d.notef("Left out: %s where %s is %s.", wording.Plural(rows, "row"), enumerated(names, "or"), lack)
}

// cutNumbers holds the table of a chart with many points to max_rows.
func (d *drawing) cutNumbers() {
	d.uncut, d.chart.Numbers = d.chart.Numbers, tabular.Cut(d.chart.Numbers, d.State.Settings.MaxRows)
}
