// Package formattest shows tables as text, for the tests of readers and writers.
package formattest

import (
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Show gives "name:TYPE ... | row | row". Text is quoted, and a missing value is a dot.
func Show(table *formats.Table) (shown string, err error) {
	err = table.Use(func(table *formats.Table) error {
		shown, err = show(table)
		return err
	})
	return shown, err
}

func show(table *formats.Table) (string, error) {
	var words []string
	for _, column := range table.Schema {
		words = append(words, column.Name+":"+column.Type.String())
	}
	err := table.Rows(func(batch *plan.Batch) error {
		for row := range batch.Rows {
			words = append(words, "|")
			for i, column := range table.Schema {
				switch v := &batch.Vectors[i]; {
				case v.IsMissing(row):
					words = append(words, ".")
				case column.Type == expr.Varchar:
					words = append(words, strconv.Quote(v.Texts[row]))
				default:
					words = append(words, formats.Spell(column.Type, v, row))
				}
			}
		}
		return nil
	})
	return strings.Join(words, " "), err
}

// Expect checks what a reader gave. It wants the text of Show, or "error", and then
// a phrase of the notes or of the error and its hint. An empty phrase means no notes.
func Expect(t *testing.T, table *formats.Table, err error, want, phrase string) {
	t.Helper()
	var got, said string
	if err == nil {
		got, err = Show(table)
		for _, note := range table.Notes {
			said += note.Text + "\n"
		}
	}
	if err != nil {
		got, said = "error", err.Error()
		if failure, ok := errors.AsType[*formats.Error](err); ok {
			said += "\n" + failure.Hint
		}
	}
	if got != want || !strings.Contains(said, phrase) || phrase == "" && said != "" {
		t.Errorf("got  %s\nwant %s\nsaid %q\nwant %q", got, want, said, phrase)
	}
}

// Table makes a table of one batch.
func Table(schema expr.Schema, rows int, vectors ...plan.Vector) *formats.Table {
	return &formats.Table{Schema: schema, Rows: func(yield func(*plan.Batch) error) error {
		return yield(&plan.Batch{Rows: rows, Vectors: vectors})
	}}
}
