package delimited

import (
	"io"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/cells"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

type writer struct {
	schema    expr.Schema
	delimiter byte
	spellers  []formats.Speller
	// asText marks the columns whose values may need quotes.
	asText []bool
	// profiles follow text columns for as long as they could be mistaken for another type.
	profiles []cells.Profile
	formulas []bool
	// emptied is set by a row of nothing but empty texts, which reads back as missing.
	emptied bool
	ends    ends
	buffer  []byte
}

// Write writes UTF-8 with a header. A missing value is an empty cell, and an empty text is "".
func Write(to io.Writer, table *formats.Table, delimiter byte) error {
	width := len(table.Schema)
	w := writer{schema: table.Schema, delimiter: delimiter, profiles: make([]cells.Profile, width), formulas: make([]bool, width)}
	for _, column := range table.Schema {
		w.spellers, w.asText = append(w.spellers, formats.SpellerOf(column.Type)), append(w.asText, plan.IsShownAsText(column.Type))
		w.text(column.Name)
		w.buffer = append(w.buffer, delimiter)
	}
	w.buffer[len(w.buffer)-1] = '\n'
	w.ends.add(w.buffer)
	if _, err := to.Write(w.buffer); err != nil {
		return err
	}
	err := table.Rows(func(batch *plan.Batch) error {
		w.buffer = w.buffer[:0]
		for row := range batch.Rows {
			start := len(w.buffer)
			w.row(batch, row)
			w.ends.add(w.buffer[start:])
		}
		_, err := to.Write(w.buffer)
		return err
	})
	w.report(table)
	return err
}

func (w *writer) row(batch *plan.Batch, row int) {
	start, empties := len(w.buffer), 0
	for i := range batch.Vectors {
		switch v := &batch.Vectors[i]; {
		case v.IsMissing(row):
		case !w.asText[i]:
			w.buffer = w.spellers[i](w.buffer, v, row)
		default:
			text := v.Text(row, w.schema[i].Type)
			if w.text(text); text == "" {
				empties++
			}
			w.formulas[i] = w.formulas[i] || strings.HasPrefix(text, "=")
			if !w.profiles[i].IsText() && w.schema[i].Type == expr.Varchar {
				w.profiles[i].Add(cells.Cell{Text: text}, 0, &cells.Options{})
			}
		}
		w.buffer = append(w.buffer, w.delimiter)
	}
	w.buffer[len(w.buffer)-1] = '\n'
	if void := len(w.buffer)-start == len(batch.Vectors)+2*empties; void && empties == 0 {
		w.buffer = slices.Insert(w.buffer, start, '"', '"')
	} else if void {
		w.emptied = true
	}
}

// text quotes whatever a reader could trim, split or take for missing.
func (w *writer) text(text string) {
	if text != "" && !cells.IsMarker(text) && strings.TrimSpace(text) == text &&
		!strings.ContainsAny(text, "\",;|\t\r\n") && strings.IndexByte(text, w.delimiter) < 0 && !strings.HasPrefix(text, "\ufeff") {
		w.buffer = append(w.buffer, text...)
		return
	}
	w.buffer = append(append(append(w.buffer, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
}

func (w *writer) report(table *formats.Table) {
	var typed, formulas []string
	for i, column := range w.schema {
		if w.profiles[i].Typed() {
			typed = append(typed, column.Name)
		}
		if w.formulas[i] {
			formulas = append(formulas, column.Name)
		}
	}
	if len(typed) > 0 {
		table.Note("This format has no types. To read %s back as text, use the option text().", formats.List(typed))
	}
	if len(formulas) > 0 {
		table.Warn("Text in %s starts with =, which a spreadsheet would run as a formula. In an .xlsx file it stays text.", formats.List(formulas))
	}
	if w.emptied {
		table.Note("Empty text in a row that holds nothing else reads back as missing.")
	}
	w.ends.warnOfLostRows(table, w.delimiter)
	table.NoteWrittenAsText(plan.IsShownAsText)
	table.NoteLostLabels()
}
