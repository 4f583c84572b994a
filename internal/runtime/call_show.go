package runtime

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/lang/expr"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/plan"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/result"
)

// Limits on a table that saving() writes.
const (
	MaxSavedRows    = 100_000
	MaxSavedColumns = 10_000
)

// RowLimit gives the number of rows worth fetching for a table: more when it is also being saved.
func (c *Call) RowLimit() int64 {
	if c.invocation.saving.Given {
		return max(MaxSavedRows, c.State.Settings.MaxRows)
	}
	return c.State.Settings.MaxRows
}

// ColumnLimit is RowLimit for columns.
func (c *Call) ColumnLimit() int {
	if c.invocation.saving.Given {
		return int(max(MaxSavedColumns, c.State.Settings.MaxColumns))
	}
	return int(c.State.Settings.MaxColumns)
}

// FetchFirst gives a relation's rows up to the RowLimit, and counts all of them if there are more.
func (c *Call) FetchFirst(ctx context.Context, relation plan.Relation) (rows [][]result.Value, total int64, err error) {
	limit := c.RowLimit()
	if rows, err = c.Fetch(ctx, relation.Slice(0, limit+1)); err != nil || int64(len(rows)) <= limit {
		return rows, int64(len(rows)), err
	}
	total, err = c.Count(ctx, relation)
	return rows[:limit], total, err
}

// Preview gives a table of a relation's first rows and columns, and says what it left out.
// With labels, codes are displayed as their value labels.
func (c *Call) Preview(ctx context.Context, relation plan.Relation, labels bool) (*result.Table, error) {
	shown := relation.Columns[:min(len(relation.Columns), c.ColumnLimit())]
	rows, total, err := c.FetchFirst(ctx, relation.Select(shown))
	if err != nil {
		return nil, err
	}
	table := &result.Table{Columns: DataColumns(shown), Rows: rows}
	if labels {
		ApplyLabels(shown, rows)
	}
	NoteCutRows(table, total-int64(len(rows)), "row")
	NoteCutColumns(table, len(relation.Columns)-len(shown))
	return table, nil
}

// DataColumns describes variables as the columns of a table. One that combine prefixed stands under its table's name.
func DataColumns(columns expr.Schema) []result.Column {
	described := make([]result.Column, len(columns))
	for i, column := range columns {
		described[i].Name = column.Name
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

// NoteCutRows says that more rows, which the noun names, follow those of the table.
func NoteCutRows(table *result.Table, omitted int64, noun string) {
	if omitted > 0 {
		table.Truncated = true
		table.Notes = append(table.Notes, fmt.Sprintf("%s not shown; set max_rows shows more.", Plural(omitted, "more "+noun)))
	}
}

// NoteCutColumns says that more columns follow those of the table.
func NoteCutColumns(table *result.Table, omitted int) {
	if omitted > 0 {
		table.Truncated = true
		table.Notes = append(table.Notes, fmt.Sprintf("%s not shown; set max_columns shows more.", Plural(omitted, "more column")))
	}
}
