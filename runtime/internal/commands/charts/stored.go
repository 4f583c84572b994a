package charts

import (
	"cmp"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// offerNumbers gives into() the chart's table, with the categories' values in the place of their labels.
func (d *drawing) offerNumbers() error {
	table := *cmp.Or(d.uncut, d.chart.Numbers)
	if table.Truncated {
		return lang.Errorf(lang.LimitExceeded, "the chart leaves out some categories, so into() cannot store them all").Hintf("tabulate and tabstat take into() too, and many more categories")
	}
	table.Columns, table.Rows = slices.Clone(table.Columns), slices.Clone(table.Rows)
	for i := range table.Rows {
		table.Rows[i] = slices.Clone(table.Rows[i])
	}
	for at, column := range table.Columns {
		if column.Groups != nil || !slices.Contains(d.subjects, column.Name) && !d.keys().Has(column.Name) {
			continue
		}
		d.Out.MarkVariables(&table, at, expr.Schema{d.rows.Columns[d.rows.Columns.Index(column.Name)]})
		values, isKey := d.valuesByLabel(column.Name)
		if !isKey || slices.ContainsFunc(table.Rows, func(row []result.Value) bool { _, isLabel := values[row[at]]; return !isLabel }) {
			continue
		}
		table.Columns[at].Key = true
		for _, row := range table.Rows {
			row[at] = values[row[at]]
		}
	}
	d.Out.StoreInstead(&table)
	return nil
}

func (d *drawing) valuesByLabel(key string) (values map[result.Value]result.Value, isKey bool) {
	values = map[result.Value]result.Value{}
	for _, found := range d.listed {
		if found.key.Index(key) >= 0 {
			isKey = true
			for _, c := range found.shown {
				values[c.label] = c.value
			}
		}
	}
	return values, isKey
}
