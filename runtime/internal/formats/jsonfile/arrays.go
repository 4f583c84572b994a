package jsonfile

import (
	"context"
	"slices"
	"strconv"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/cells"
)

func (v value) isArrayOf(start byte) bool { return v[0] == '[' && v[1:].trimmed()[0] == start }

// couldName reports whether a value is an array of strings.
func (v value) couldName() bool {
	return v.isArrayOf('"') && !slices.ContainsFunc(v.elements(), func(name value) bool { return name[0] != '"' })
}

// headedArrays reads [["id", "x"], [1, 2]].
func (b *builder) headedArrays(ctx context.Context, rows []value) error {
	if b.noHeader {
		return b.arrays(ctx, "", rows)
	}
	if !rows[0].couldName() {
		return formats.Errorf("its rows are arrays, and the first, %s, is not one of names", formats.Excerpt(string(rows[0]))).
			WithHint("if it is a row of data, add has_header(false)")
	}
	return b.arrays(ctx, rows[0], rows[1:])
}

// arrays reads rows under a header, unless that is "". A short row ends in missing values, as Google Sheets writes it.
func (b *builder) arrays(ctx context.Context, header value, rows []value) error {
	if header != "" {
		for _, name := range header.members() {
			b.names = append(b.names, name.name())
		}
	}
	for n, row := range rows {
		if n%4096 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if row[0] != '[' {
			return formats.Errorf("record %d is %s, but those before it are arrays", n+1, formats.Excerpt(string(row)))
		}
		members := row.elements()
		for header == "" && len(b.names) < len(members) {
			b.names = append(b.names, "v"+strconv.Itoa(len(b.names)+1))
		}
		if len(members) > len(b.names) {
			return formats.Errorf("record %d has %d values, but the header has %s", n+1, len(members), formats.Count(int64(len(b.names)), "name"))
		}
		b.rows = append(b.rows, cells.Row{Cells: make([]cells.Cell, len(members)), Place: int64(n + 1)})
		for i, member := range members {
			if err := b.store(&b.rows[n].Cells[i], i, member); err != nil {
				return err
			}
		}
	}
	b.fromArrays = true
	return formats.CheckWidth(len(b.names))
}

// name reads a heading, which pandas may write as a number, and some services as an object.
func (v value) name() string {
	if v[0] == '{' {
		for key, member := range v.members() {
			if key == "name" {
				return member.name()
			}
		}
	}
	if v[0] == '"' {
		return v.unquoted()
	}
	return string(v)
}

// wrappedArrays reads {"columns": ["x"], "data": [[1]]} and {"values": [["x"], [1]]}, and reports whether it found either.
func (b *builder) wrappedArrays(ctx context.Context, top value) (found bool, err error) {
	var key string
	var header, rows, index value
	for name, member := range top.members() {
		switch {
		case (name == "data" || name == "values" || name == "rows") && member.isArrayOf('['):
			key, rows = name, member
		case (name == "columns" || name == "header" || name == "headers" || name == "fields") && member[0] == '[':
			header = member
		case name == "index" && member[0] == '[':
			index = member
		}
	}
	if rows == "" || header == "" && !b.noHeader && !rows.elements()[0].couldName() {
		return false, nil
	}
	b.table.Note("Read the rows under %s, and nothing else in the file.", formats.Excerpt(key))
	if header == "" {
		return true, b.headedArrays(ctx, rows.elements())
	}
	if index != "" {
		for row, label := range index.elements() {
			if string(label) != strconv.Itoa(row) {
				b.table.Warn(`The values under "index" name the rows, and were not kept.`)
				break
			}
		}
	}
	return true, b.arrays(ctx, header, rows.elements())
}
