package summaries

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/datum"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/tabular"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

func (t tabulation) table(counted *crosstab, rowLimit int64, columnLimit int) *result.Table {
	table := &result.Table{Columns: tabular.KeyColumns(t.rowKeys())}
	rows := counted.rows[:min(int64(len(counted.rows)), rowLimit)]
	if len(t.columns) == 0 {
		t.oneWay(table, counted, rows)
	} else {
		columns := counted.columns[:min(len(counted.columns), max(1, columnLimit/len(t.parts())))]
		t.twoWay(table, counted, rows[:min(len(rows), MaxCrosstabCells/(len(columns)+1))], columns)
		tabular.NoteCutColumns(table, len(counted.columns)-len(columns))
	}
	if !t.noLabel {
		tabular.ApplyLabels(t.rowKeys(), table.Rows)
	}
	tabular.NoteCutRows(table, counted.rowCount-int64(len(table.Rows)), "category")
	table.Notes = append(table.Notes, t.notesOnWeight()...)
	if counted.leftOut > 0 {
		table.Notes = append(table.Notes, fmt.Sprintf("Left out for a missing category: %s.", countedRows(counted.leftOut)))
	}
	return distinctlyNamed(table)
}

// countedRows words a number of rows, which frequency weights may have left a fraction.
func countedRows(rows float64) string {
	if whole, isWhole := wholeIfPossible(rows).(int64); isWhole {
		return wording.Plural(whole, "row")
	}
	return strconv.FormatFloat(rows, 'g', 10, 64) + " rows"
}

func (t tabulation) notesOnWeight() []string {
	switch {
	case t.values != nil:
		return t.sample.notesOn(t.statistic)
	case t.sample.kind == syntax.SamplingWeight:
		return t.sample.explained("Counts are sums of the weights.")
	case t.sample.kind == syntax.AnalyticWeight:
		return t.sample.explained("Counts are sums of the weights, scaled to add up to the number of rows.")
	}
	return t.sample.notes
}

func (t tabulation) valuesTitle() string { return t.statistic.header + " of " + t.values.Name }

func (t tabulation) oneWay(table *result.Table, counted *crosstab, rows []*category) {
	totals := totalKeys(len(table.Columns))
	if t.values != nil {
		table.Columns = append(table.Columns, result.Column{Name: t.valuesTitle(), Format: t.statistic.format})
		for _, row := range rows {
			table.Rows = append(table.Rows, append(slices.Clone(row.keys), row.cells[counted.columns[0]].value))
		}
		table.Totals = [][]result.Value{append(totals, counted.value)}
		return
	}
	table.Columns = append(table.Columns, count.column(),
		result.Column{Name: "Percent", Format: result.Percent}, result.Column{Name: "Cumulative", Format: result.Percent})
	soFar := map[*category]float64{}
	for _, row := range rows {
		soFar[row.group] += row.frequency
		table.Rows = append(table.Rows, append(slices.Clone(row.keys), wholeIfPossible(row.frequency),
			datum.PercentOf(row.frequency, row.group.frequency), datum.PercentOf(soFar[row.group], row.group.frequency)))
	}
	if totals = append(totals, wholeIfPossible(counted.frequency)); len(t.groups) == 0 {
		totals = append(totals, datum.PercentOf(counted.frequency, counted.frequency))
	}
	table.Totals = [][]result.Value{totals}
}

// part is one of the numbers in a cell of a crosstab, made from the cell and the frequencies of its margins.
type part struct {
	header string
	format result.Format
	of     func(cell tally, row, column, whole float64) result.Value
}

func (t tabulation) parts() []part {
	if t.values != nil {
		return []part{{"", t.statistic.format, func(cell tally, _, _, _ float64) result.Value {
			if cell.value == nil && t.statistic.counts() {
				return int64(0)
			}
			return cell.value
		}}}
	}
	parts := []part{{"Count", result.Count, func(cell tally, _, _, _ float64) result.Value { return wholeIfPossible(cell.frequency) }}}
	add := func(wanted bool, header string, base func(row, column, whole float64) float64) {
		if wanted {
			parts = append(parts, part{header, result.Percent, func(cell tally, row, column, whole float64) result.Value {
				return datum.PercentOf(cell.frequency, base(row, column, whole))
			}})
		}
	}
	add(t.rowPercent, "Row %", func(row, _, _ float64) float64 { return row })
	add(t.columnPercent, "Col %", func(_, column, _ float64) float64 { return column })
	add(t.cellPercent, "Cell %", func(_, _, whole float64) float64 { return whole })
	return parts
}

func (t tabulation) twoWay(table *result.Table, counted *crosstab, rows, columns []*category) {
	if t.values != nil {
		table.Title = t.valuesTitle()
	}
	parts, totals := t.parts(), totalKeys(len(table.Columns))
	for _, heading := range t.headings(columns) {
		table.Columns = append(table.Columns, columnsUnder(heading, parts)...)
	}
	table.Columns = append(table.Columns, columnsUnder(result.Column{Name: "Total", Header: "Total", Total: true}, parts)...)
	appendCell := func(cells []result.Value, cell tally, row, column, whole float64) []result.Value {
		for _, part := range parts {
			cells = append(cells, part.of(cell, row, column, whole))
		}
		return cells
	}
	for _, row := range rows {
		cells, whole := slices.Clone(row.keys), row.group.frequency
		for _, column := range columns {
			cells = appendCell(cells, row.cells[column], row.frequency, row.group.cells[column].frequency, whole)
		}
		table.Rows = append(table.Rows, appendCell(cells, row.tally, row.frequency, whole, whole))
	}
	for _, column := range columns {
		totals = appendCell(totals, column.tally, counted.frequency, column.frequency, counted.frequency)
	}
	table.Totals = [][]result.Value{appendCell(totals, counted.tally, counted.frequency, counted.frequency, counted.frequency)}
}

// headings describes each column category: every variable's name spans its labels.
func (t tabulation) headings(columns []*category) []result.Column {
	keys := make([][]result.Value, len(columns))
	for i, column := range columns {
		keys[i] = slices.Clone(column.keys)
	}
	if !t.noLabel {
		tabular.ApplyLabels(t.columns, keys)
	}
	headings := make([]result.Column, len(columns))
	for i := range columns {
		headings[i] = headingOf(t.columns, keys[i])
	}
	return headings
}

func headingOf(variables expr.Schema, keys []result.Value) result.Column {
	const separator = " | "
	var path, names []string
	for i, key := range keys {
		label := datum.Label(key)
		if label == "" {
			label = `""`
		}
		path = append(path, variables[i].Name, label)
		if len(keys) > 1 && strings.Contains(label, "|") {
			label = strconv.Quote(label)
		}
		names = append(names, label)
	}
	return result.Column{Name: strings.Join(names, separator), Groups: path[:len(path)-1], Header: path[len(path)-1]}
}

// columnsUnder gives a heading a column for each part of its cells.
func columnsUnder(heading result.Column, parts []part) []result.Column {
	columns := make([]result.Column, len(parts))
	for i, part := range parts {
		columns[i], columns[i].Format = heading, part.format
		if len(parts) > 1 {
			columns[i].Groups, columns[i].Header = append(slices.Clone(heading.Groups), heading.Header), part.header
		}
		if i > 0 {
			columns[i].Name += " " + part.header
		}
	}
	return columns
}
