// Package tabular makes the parts of a result.Table from variables and their labels.
package tabular

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// DataColumns describes variables as the columns of a table. One that combine prefixed stands under its table's name.
func DataColumns(columns expr.Schema) []result.Column {
	described := make([]result.Column, len(columns))
	for i, column := range columns {
		described[i].Name, described[i].NumberFormat = column.Name, column.Format
		if bare, prefixed := strings.CutPrefix(column.Name, column.Table+"."); prefixed && column.Table != "" {
			described[i].Header, described[i].Groups = bare, []string{column.Table}
		}
	}
	return described
}

// KeyColumns describes variables as the key columns of a table.
func KeyColumns(columns expr.Schema) []result.Column {
	described := make([]result.Column, len(columns))
	for i, column := range columns {
		described[i] = result.Column{Name: column.Name, Key: true}
	}
	return described
}

// ApplyLabels gives the first cells of each row, which belong to those columns, their value labels.
// Where codes share a label, each is shown beside it.
func ApplyLabels(columns expr.Schema, rows [][]result.Value) {
	for i, column := range columns {
		if column.Values == nil {
			continue
		}
		uses := map[string]int{}
		for _, label := range column.Values.Texts {
			uses[label]++
		}
		for _, row := range rows {
			row[i] = Labelled(column, row[i])
			if labelled, isLabelled := row[i].(result.Labelled); isLabelled && uses[labelled.Label] > 1 {
				labelled.Label += " (" + result.Text(labelled.Code) + ")"
				row[i] = labelled
			}
		}
	}
}

// Labelled gives a column's value with its value label, if it has one.
func Labelled(column expr.Column, value result.Value) result.Value {
	if column.Values == nil {
		return value
	}
	code, whole := value.(int64)
	if real, isNumber := result.Float(value); !whole && isNumber && real == math.Trunc(real) && math.Abs(real) < 1<<53 {
		code, whole = int64(real), true
	}
	if label, found := column.Values.Texts[code]; whole && found {
		return result.Labelled{Code: value, Label: label}
	}
	return value
}

// MoreRowsAdvice is part of every note on rows that max_rows has cut.
const MoreRowsAdvice = "set max_rows shows more"

// NoteCutRows says that more rows, which the noun names, follow those of the table.
func NoteCutRows(table *result.Table, omitted int64, noun string) {
	if omitted > 0 {
		table.Truncated = true
		table.Notes = append(table.Notes, fmt.Sprintf("%s not shown; %s.", wording.Plural(omitted, "more "+noun), MoreRowsAdvice))
	}
}

// NoteCutColumns says that more columns follow those of the table.
func NoteCutColumns(table *result.Table, omitted int) {
	if omitted > 0 {
		table.Truncated = true
		table.Notes = append(table.Notes, fmt.Sprintf("%s not shown; set max_columns shows more.", wording.Plural(omitted, "more column")))
	}
}

// Cut gives a table with at most so many of another's rows.
func Cut(table *result.Table, limit int64) *result.Table {
	if int64(len(table.Rows)) <= limit {
		return table
	}
	cut := *table
	cut.Rows, cut.Notes = table.Rows[:limit], slices.Clone(table.Notes)
	NoteCutRows(&cut, int64(len(table.Rows))-limit, "row")
	return &cut
}
