package models

import (
	"fmt"
	"math"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// number gives a statistic as a cell, which is missing if the statistic does not exist.
func number(value float64) result.Value {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return nil
	}
	return value
}

// letter names the statistic of a test with those degrees of freedom.
func letter(df float64) string {
	if math.IsInf(df, 1) {
		return "z"
	}
	return "t"
}

func statisticColumns(names ...string) []result.Column {
	columns := make([]result.Column, len(names))
	for i, name := range names {
		columns[i] = result.Column{Name: name, Format: result.Statistic}
	}
	return columns
}

func intervalColumns(level float64) []result.Column {
	columns := statisticColumns("Lower", "Upper")
	for i := range columns {
		columns[i].Groups = []string{percent(level) + " interval"}
	}
	return columns
}

func percent(level float64) string { return fmt.Sprintf("%g%%", level) }

// termTable starts a table that has a row for each term.
func termTable(title string, columns ...result.Column) *result.Table {
	return &result.Table{Title: title, Columns: append([]result.Column{{Name: "Term", Key: true}}, columns...)}
}

// estimateTable starts a table whose rows estimateRow makes.
func estimateTable(title, heading string, df, level float64) *result.Table {
	columns := append(statisticColumns(heading, "Std Err", letter(df)), result.Column{Name: "P>|" + letter(df) + "|", Format: result.PValue})
	return termTable(title, append(columns, intervalColumns(level)...)...)
}

// noteNames adds a note that lists some names, if there are any.
func noteNames(table *result.Table, format string, names []string) {
	if names != nil {
		table.Notes = append(table.Notes, fmt.Sprintf(format, wording.Listed(names)))
	}
}

func numberRow(name string, values ...float64) []result.Value {
	row := []result.Value{name}
	for _, value := range values {
		row = append(row, number(value))
	}
	return row
}

func estimateRow(name string, e stats.Estimate) []result.Value {
	return numberRow(name, e.Value, e.StdErr, e.Statistic, e.P, e.Lower, e.Upper)
}

// noEstimate is what an omitted term has.
func noEstimate() stats.Estimate {
	nan := math.NaN()
	return stats.Estimate{Value: nan, StdErr: nan, Statistic: nan, P: nan, Lower: nan, Upper: nan}
}
