package jsonfile

import (
	"fmt"
	"io"
	"math"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Write writes an object for each row: one to a line if lines is set, and otherwise in an array.
func Write(to io.Writer, table *formats.Table, lines bool) error {
	keys, spellers := make([][]byte, len(table.Schema)), make([]formats.Speller, len(table.Schema))
	for i, column := range table.Schema {
		keys[i], spellers[i] = append(appendString(nil, []byte(column.Name)), ':'), formats.SpellerOf(column.Type)
		if t := column.Type; t != expr.Boolean && t.Domain() != expr.Numeric {
			spellers[i] = quoting(spellers[i])
		}
	}
	buffer, between, end := []byte("[\n"), ",\n", "\n]\n"
	if lines {
		buffer, between, end = nil, "\n", "\n"
	}
	var rows int64
	err := table.Rows(func(batch *plan.Batch) error {
		for row := range batch.Rows {
			if rows > 0 {
				buffer = append(buffer, between...)
			}
			buffer = append(buffer, '{')
			for i := range batch.Vectors {
				buffer = append(buffer, keys[i]...)
				switch v, column := &batch.Vectors[i], &table.Schema[i]; {
				case v.IsMissing(row):
					buffer = append(buffer, "null"...)
				case v.Floats != nil && (math.IsNaN(v.Floats[row]) || math.IsInf(v.Floats[row], 0)):
					return formats.CannotHold(column.Name, rows, formats.Spell(column.Type, v, row), "JSON has no such number")
				default:
					buffer = spellers[i](buffer, v, row)
				}
				buffer = append(buffer, ',')
			}
			buffer[len(buffer)-1] = '}'
			rows++
		}
		_, err := to.Write(buffer)
		buffer = buffer[:0]
		return err
	})
	if err != nil {
		return err
	}
	if rows == 0 {
		table.Warn("JSON names columns only within rows, so this file of no rows has no names either.")
	}
	table.NoteWrittenAsText(plan.IsShownAsText)
	table.NoteLostLabels()
	_, err = to.Write(append(buffer, end...))
	return err
}

func quoting(spell formats.Speller) formats.Speller {
	var text []byte
	return func(to []byte, v *plan.Vector, row int) []byte {
		text = spell(text[:0], v, row)
		return appendString(to, text)
	}
}

// appendString escapes as RFC 8259 requires, without the allocations of json.Marshal.
func appendString(to, text []byte) []byte {
	to = append(to, '"')
	for _, c := range text {
		switch {
		case c == '"' || c == '\\':
			to = append(to, '\\', c)
		case c == '\n':
			to = append(to, `\n`...)
		case c < ' ':
			to = fmt.Appendf(to, `\u%04x`, c)
		default:
			to = append(to, c)
		}
	}
	return append(to, '"')
}
