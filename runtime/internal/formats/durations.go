package formats

import (
	"time"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

// NoteDurations gives the unit of each column that has one.
func (t *Table) NoteDurations() {
	for unit := time.Second; unit > 0; unit /= 1000 {
		if names := t.Schema.Where(func(column expr.Column) bool { return column.Unit == unit }).Names(); len(names) > 0 {
			t.Note("The durations in %s are numbers of %s; %s / %d gives hours.", List(names), expr.UnitName(unit), lang.QuoteName(names[0]), int64(time.Hour/unit))
		}
	}
}
