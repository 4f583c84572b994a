package summaries

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// asNumbers gives a table1 with the variable's name on each of its lines, and a column for each of the numbers that a cell may hold.
func (d *description) asNumbers(lines []describedLine) *result.Table {
	parts := []result.Column{{Name: "count", Format: result.Count}, {Name: "percent"}, {Name: "mean"}, {Name: "sd"}}
	if slices.ContainsFunc(d.variables, func(v *described) bool { return v.form == byMedian }) {
		parts = append(parts, result.Column{Name: "median"}, result.Column{Name: "p25"}, result.Column{Name: "p75"})
	}
	table := &result.Table{Columns: lineKeys()}
	for _, heading := range d.headings() {
		for _, part := range parts {
			part.Groups = append(slices.Clone(heading.Groups), cmp.Or(heading.Header, heading.Name))
			table.Columns = append(table.Columns, part)
		}
	}
	if d.smd {
		table.Columns = append(table.Columns, result.Column{Name: "smd"})
	}
	if d.tested {
		table.Columns = append(table.Columns, result.Column{Name: "p"}, result.Column{Name: "test", Key: true})
	}
	for _, line := range lines {
		row := []result.Value{line.name, strings.TrimSuffix(strings.TrimSuffix(line.statistic, " (%)"), ", n")}
		for _, c := range line.cells {
			row = append(row, []result.Value{c.count, c.percent, c.mean, c.sd, c.median, c.lower, c.upper}[:len(parts)]...)
		}
		if d.smd && line.comparison != nil {
			row = append(row, finiteOrNil(line.comparison.smd))
		}
		if d.tested && line.comparison != nil {
			row = append(row, finiteOrNil(line.comparison.p), line.comparison.test)
		}
		table.Rows = append(table.Rows, append(row, make([]result.Value, len(table.Columns)-len(row))...))
	}
	return table
}
