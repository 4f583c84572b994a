// Package jsonfile reads and writes tables as JSON and JSON Lines.
//
// Numbers are typed from their digits, so none is rounded. A nested value is kept as its JSON text.
package jsonfile

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/cells"
)

// Options are the user's choices.
type Options struct {
	Cells cells.Options
	// Lines makes each value at the top a row, even if there is only one.
	Lines bool
	// NoHeader is for rows that are arrays, of which the first otherwise holds names.
	NoHeader bool
	Encoding encoding.Encoding
}

// Read takes a run of objects or of arrays, an array of either, an object that holds one such array, or an object of columns.
func Read(ctx context.Context, from io.Reader, options Options) (*formats.Table, error) {
	text, o := options.Encoding, options.Cells
	data, err := io.ReadAll(formats.Decode(from, text))
	if err != nil {
		return nil, err
	}
	if text != nil || !utf8.Valid(data) {
		if at := bytes.IndexRune(data, utf8.RuneError); at >= 0 {
			return nil, formats.BadText(fmt.Sprintf("line %d", lineAt(data, at)), text)
		}
	}
	values, err := topValues(ctx, data)
	if err != nil {
		return nil, err
	}
	b := builder{table: &formats.Table{}, positions: map[string]int{}, nested: map[int]bool{}, noHeader: options.NoHeader}
	if len(values) == 1 && (!options.Lines || values[0][0] == '[') {
		err = b.document(ctx, values[0])
	} else {
		err = b.records(ctx, values)
	}
	if err != nil {
		return nil, err
	}
	if b.noHeader && !b.fromArrays {
		return nil, formats.Errorf("has_header(false) is for rows that are arrays, and these have keys")
	}
	var nested []string
	for i, name := range b.names {
		if b.nested[i] {
			nested = append(nested, name)
		}
	}
	if len(nested) > 0 {
		b.table.Note("Nested values in %s were kept as JSON text.", formats.List(nested))
	}
	o.Place, o.LiteralDates, o.TypedNumbers, o.Decimal = "record", true, true, '.'
	return b.table, cells.Fill(b.table, cells.Named(b.names), b.rows, o)
}

func lineAt(data []byte, offset int) int {
	return 1 + bytes.Count(data[:min(offset, len(data))], []byte("\n"))
}

// topValues checks the syntax, and gives the text of each value at the top.
func topValues(ctx context.Context, data []byte) ([]value, error) {
	all := value(data)
	var values []value
	for rest := all.trimmed(); rest != "" && ctx.Err() == nil; {
		start, n := len(all)-len(rest), max(1, rest.length())
		if !json.Valid(data[start : start+n]) {
			err := json.NewDecoder(bytes.NewReader(data[start:])).Decode(new(json.RawMessage))
			if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
				at := start + int(syntax.Offset) - 1
				fault := formats.Errorf("line %d is not JSON: %v", lineAt(data, at), err)
				if bytes.HasPrefix(data[at:], []byte("NaN")) || bytes.HasPrefix(data[at:], []byte("Infinity")) {
					fault.Hint = "JSON has no NaN or Infinity, though Python's json module writes them; write null, as pandas's to_json does"
				}
				return nil, fault
			} else if err == nil {
				return nil, formats.Errorf("line %d is not JSON", lineAt(data, start))
			}
			return nil, formats.Errorf("it is cut short: the value that starts on line %d never ends", lineAt(data, start))
		}
		values, rest = append(values, rest[:n]), rest[n:].trimmed()
	}
	if len(values) == 0 && ctx.Err() == nil {
		return nil, formats.Errorf("it is empty")
	}
	return values, ctx.Err()
}

type builder struct {
	table     *formats.Table
	names     []string
	positions map[string]int
	nested    map[int]bool
	rows      []cells.Row
	// slots counts the cells of rows, and given those that the file spelled out.
	slots, given         int
	noHeader, fromArrays bool
}

func (b *builder) document(ctx context.Context, top value) error {
	if top[0] == '[' {
		return b.records(ctx, top.elements())
	}
	if top[0] != '{' {
		return formats.Errorf("it holds one value, %s, and no table", formats.Excerpt(string(top)))
	}
	if found, err := b.wrappedArrays(ctx, top); found {
		return err
	}
	var tables []string
	var records []value
	arrays, objects, members := 0, 0, 0
	for name, member := range top.members() {
		members++
		switch member[0] {
		case '{':
			objects++
		case '[':
			if arrays++; member.isArrayOf('{') {
				tables, records = append(tables, name), member.elements()
			}
		}
	}
	switch {
	case len(tables) == 1:
		b.table.Note("Read the rows under %s, and nothing else in the file.", formats.Excerpt(tables[0]))
		return b.records(ctx, records)
	case len(tables) > 1:
		return formats.Errorf("it holds several tables: %s", formats.List(tables)).WithHint("put each in a file of its own")
	case arrays == members || objects == members:
		b.table.Note("Read each key at the top as a column.")
		return b.columns(top, arrays == members)
	}
	return b.records(ctx, []value{top})
}

func (b *builder) records(ctx context.Context, records []value) error {
	if len(records) > 0 && records[0][0] == '[' {
		return b.headedArrays(ctx, records)
	}
	for n, record := range records {
		if n%4096 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if record[0] != '{' {
			return formats.Errorf("record %d is %s, not an object", n+1, formats.Excerpt(string(record))).
				WithHint(`a table is written [{"id": 1}, {"id": 2}], or with one such object on each line`)
		}
		b.rows = append(b.rows, cells.Row{Place: int64(n + 1)})
		for name, member := range record.members() {
			if err := b.set(n, name, member); err != nil {
				return err
			}
		}
	}
	return nil
}

// columns reads {"x": [1, 2]}, or pandas's {"x": {"0": 1, "1": 2}}.
func (b *builder) columns(top value, arrays bool) error {
	rowOf := map[string]int{}
	for name, column := range top.members() {
		count := 0
		for key, member := range column.members() {
			if count++; arrays {
				key = fmt.Sprint(count)
			}
			row, known := rowOf[key]
			if !known {
				row, rowOf[key] = len(b.rows), len(b.rows)
				b.rows = append(b.rows, cells.Row{Place: int64(row + 1)})
				if !arrays && key != fmt.Sprint(row) {
					b.table.Warn("The keys within each column name the rows, and were not kept.")
				}
			}
			if err := b.set(row, name, member); err != nil {
				return err
			}
		}
		if arrays && (count != len(b.rows) || b.given != count*len(b.names)) {
			return formats.Errorf("its column %s has %s, unlike those before it", name, formats.Count(int64(count), "value"))
		}
	}
	return nil
}

func (b *builder) set(n int, name string, member value) error {
	position, known := b.positions[name]
	if !known {
		position, b.positions[name], b.names = len(b.names), len(b.names), append(b.names, name)
	}
	row := &b.rows[n]
	if lacking := len(b.names) - len(row.Cells); position >= len(row.Cells) {
		row.Cells, b.slots = append(row.Cells, make([]cells.Cell, lacking)...), b.slots+lacking
	}
	if b.given++; b.slots > 1<<24+100*b.given {
		return formats.Errorf("its records share too few keys to be a table: %d keys by record %d", len(b.names), n+1).PastLimit()
	}
	cell := &row.Cells[position]
	if *cell != (cells.Cell{}) {
		return formats.Errorf("record %d has two values for %s", n+1, formats.Excerpt(name))
	}
	return cmp.Or(b.store(cell, position, member), formats.CheckWidth(len(b.names)))
}

func (b *builder) store(cell *cells.Cell, position int, member value) error {
	switch member[0] {
	case 'n':
	case '"':
		*cell = cells.Cell{Text: member.unquoted(), Form: cells.Literal}
	case '{', '[':
		var compact bytes.Buffer
		err := json.Compact(&compact, []byte(member))
		*cell, b.nested[position] = cells.Cell{Text: compact.String(), Form: cells.Literal}, true
		return err
	default:
		cell.Text = string(member)
	}
	return nil
}
