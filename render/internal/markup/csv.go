package markup

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/datum"
	"github.com/tabdat/tabdat-jupyter/render/internal/display"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// writeCSV writes each table with its margins, and an empty line between two tables.
func writeCSV(w io.Writer, tables []*result.Table) error {
	var records [][]string
	for i, table := range tables {
		if i > 0 {
			records = append(records, nil)
		}
		names := make([]string, len(table.Columns))
		for c, column := range table.Columns {
			names[c] = inert(column.Name)
		}
		records = append(records, names)
		for r, row := range slices.Concat(table.Rows, table.Totals) {
			record := make([]string, len(table.Columns))
			for c := range record {
				value := storedValue(display.ForPrograms(valueAt(row, c)), table.Columns[c].Key && r < len(table.Rows))
				if text, ok := value.(string); ok {
					value = inert(text)
				}
				record[c] = result.Text(value)
			}
			records = append(records, record)
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}

// storedValue is a cell as a file holds it: unrounded, with labels for codes and for
// missing keys.
func storedValue(value result.Value, key bool) result.Value {
	if formatted, ok := value.(result.Formatted); ok {
		value = formatted.Value
	}
	switch v := value.(type) {
	case nil, string:
		if key {
			return datum.Label(v)
		}
	case result.Labelled:
		if key && v.Code != nil && v.Label == datum.MissingLabel {
			return datum.Label(v)
		}
		return v.Label
	}
	return value
}

// inert puts an apostrophe before text that a spreadsheet would run as a formula.
// Quoting the field does not stop it.
func inert(text string) string {
	trimmed := strings.TrimSpace(text)
	if len(trimmed) < 2 || !strings.ContainsRune("=+-@", rune(trimmed[0])) {
		return text
	}
	if _, err := strconv.ParseFloat(trimmed, 64); err == nil {
		return text
	}
	return "'" + text
}
