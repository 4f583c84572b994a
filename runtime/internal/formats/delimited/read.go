// Package delimited reads and writes CSV and TSV.
//
// A file is read twice by one scanner, in parallel blocks: first to profile every cell, then to convert.
// The start of the file decides only the delimiter and the header, and every later row must agree with both.
package delimited

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/cells"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Options are the user's choices. The zero value leaves everything to the file.
type Options struct {
	Cells     cells.Options
	Delimiter byte
	// Tabs makes the tab the delimiter of a file that shows no other.
	Tabs     bool
	NoHeader bool
	// Skip, unless nil, is the number of lines above the table.
	Skip     *int
	Encoding encoding.Encoding
}

// Opener gives a file's bytes from the start, each time that it is called.
type Opener func() (io.Reader, error)

type file struct {
	*layout
	open      Opener
	options   Options
	blockSize int
	// rows counts the rows of each block, and kept those that come before any trailing rows of bare separators.
	rows []int
	kept int
}

// Read profiles a whole file. The table's rows read it again.
func Read(ctx context.Context, open Opener, o Options) (*formats.Table, error) {
	return (&file{open: open, options: o, blockSize: blockSize}).read(ctx)
}

func (f *file) read(ctx context.Context) (*formats.Table, error) {
	if err := f.readStart(); err != nil {
		return nil, err
	}
	whole, err := f.profile(ctx)
	if err != nil {
		return nil, err
	}
	table := &formats.Table{}
	if f.options.Delimiter == 0 && f.delimiter != ',' && (f.delimiter != '\t' || !f.options.Tabs) {
		table.Note("Cells are separated by %q.", string(f.delimiter))
	}
	names, header := f.header.Names(f.width), &f.header
	if f.options.NoHeader {
		names, header = cells.NumberedNames(f.width), nil
	}
	f.kept = whole.rows - whole.trailing
	cells.NoteLayout(table, "line", f.titles, header, whole.last, whole.blanks+int64(whole.trailing))
	if n := whole.separators - whole.trailing; n > 0 {
		table.Note("Kept %s in which every value is missing.", formats.Count(int64(n), "row"))
	}
	if f.width == 1 && whole.blanks > 0 {
		table.Warn(`In a file of one column, an empty line could be a missing value. To keep it as one, write "" there.`)
	}
	o := f.options.Cells
	o.Place, o.Delimiter = "line", f.delimiter
	o.QuotesAll = !slices.ContainsFunc(f.header.Cells, func(c cells.Cell) bool { return c.Form == cells.Bare })
	readers, err := cells.Decide(table, names, whole.profiles, o)
	table.Rows = func(yield func(*plan.Batch) error) error { return f.convert(ctx, table, readers, yield) }
	return table, err
}

func (f *file) blocks() (*blocks, error) {
	raw, err := f.open()
	if err != nil {
		return nil, err
	}
	b := &blocks{from: formats.Decode(raw, f.options.Encoding), size: f.blockSize}
	if f.layout != nil {
		b.dialect = f.dialect
		_, err = io.CopyN(io.Discard, b.from, int64(f.offset))
	}
	return b, err
}

func (f *file) readStart() error {
	b, err := f.blocks()
	if err != nil {
		return err
	}
	// This holds the header of the widest file, and a few rows.
	if err := b.fill(8 << 20); err != nil {
		return err
	}
	start := string(b.buffer)
	if f.layout, err = findLayout(start, b.ended, &f.options); err != nil {
		return err
	}
	if line := f.badLine(start[:f.offset]); line > 0 || strings.Contains(start[:f.offset], "\x00") {
		return formats.BadText(fmt.Sprintf("line %d", max(line, 1)), f.options.Encoding)
	}
	return nil
}

// badLine gives the first line that is not text, or 0.
func (f *file) badLine(text string) int64 {
	if f.options.Encoding == nil && utf8.ValidString(text) {
		return 0
	}
	if at := strings.IndexRune(text, utf8.RuneError); at >= 0 {
		return countLines(text[:at]) + 1
	}
	return 0
}

// summary describes a block, or the blocks so far.
type summary struct {
	profiles []cells.Profile
	// Of the rows, separators hold nothing else, and trailing are those of them that come last.
	rows, separators, trailing int
	lines, blanks              int64
	last                       cells.Row
	badLine                    int64
	err                        *lineError
}

func (f *file) profile(ctx context.Context) (*summary, error) {
	b, err := f.blocks()
	if err != nil {
		return nil, err
	}
	whole := &summary{profiles: make([]cells.Profile, f.width), lines: f.lines}
	return whole, eachBlock(ctx, b, f.profileBlock, func(part *summary) error {
		if part.badLine > 0 {
			return formats.BadText(fmt.Sprintf("line %d", whole.lines+part.badLine), f.options.Encoding)
		}
		if part.err != nil {
			return part.err.placed(whole.lines)
		}
		for i := range part.profiles {
			whole.profiles[i].Merge(&part.profiles[i], whole.lines)
		}
		whole.rows, whole.separators, whole.trailing = whole.rows+part.rows, whole.separators+part.separators, whole.trailing+part.trailing
		if part.rows > part.separators {
			whole.trailing = part.trailing
			whole.last = cells.Row{Cells: part.last.Cells, Place: whole.lines + part.last.Place}
		}
		whole.lines, whole.blanks = whole.lines+part.lines, whole.blanks+part.blanks
		f.rows = append(f.rows, part.rows)
		return nil
	})
}

func (f *file) profileBlock(_ int, text string) *summary {
	part := &summary{profiles: make([]cells.Profile, f.width), badLine: f.badLine(text)}
	s := scanner{dialect: f.dialect, text: text}
	lastStart := 0
	for s.next() {
		if f.skips(s.cells) {
			part.blanks++
			continue
		}
		if part.rows++; cells.Blank(s.cells) {
			part.separators++
			part.trailing++
			continue
		}
		if len(s.cells) != f.width {
			part.err = f.ragged(&s)
			return part
		}
		for i, cell := range s.cells {
			part.profiles[i].Add(cell, s.line, &f.options.Cells)
		}
		lastStart, part.last.Place, part.trailing = s.start, s.line, 0
	}
	part.lines, part.err = s.lines, s.err
	s.at = lastStart
	s.next()
	part.last.Cells = s.cells
	return part
}

// skips reports whether a record is a blank line. A full row of bare separators is a row of missing values.
func (f *file) skips(record []cells.Cell) bool {
	return (len(record) == 1 || len(record) != f.width) && cells.Blank(record)
}

func (f *file) ragged(s *scanner) *lineError {
	return &lineError{
		line: s.line,
		fault: fmt.Sprintf("has %s, but line %d has %d: %s", formats.Count(int64(len(s.cells)), "cell"), f.header.Place,
			len(f.header.Cells), formats.Excerpt(strings.TrimRight(s.text[s.start:s.at], "\r\n"))),
		hint: fmt.Sprintf("a cell that holds %q needs quotes; delimiter() names another separator, and skip() passes over lines above the header",
			string(f.delimiter)),
	}
}

func (f *file) convert(ctx context.Context, table *formats.Table, readers []cells.Reader, yield func(*plan.Batch) error) error {
	b, err := f.blocks()
	if err != nil {
		return err
	}
	type converted struct {
		batch *plan.Batch
		err   error
	}
	changed := formats.Errorf("it changed while it was being read")
	seen, left := 0, f.kept
	err = eachBlock(ctx, b, func(index int, text string) converted {
		if index >= len(f.rows) {
			return converted{err: changed}
		}
		batch := formats.NewBatch(table.Schema, f.rows[index])
		s := scanner{dialect: f.dialect, text: text}
		row := 0
		for s.next() {
			if f.skips(s.cells) {
				continue
			}
			if cells.Void(s.cells) {
				clear(s.cells)
			}
			if row == batch.Rows || len(s.cells) != f.width {
				return converted{err: changed}
			}
			if err := cells.SetRow(batch, row, readers, s.cells); err != nil {
				return converted{err: err}
			}
			row++
		}
		if row < batch.Rows {
			return converted{err: changed}
		}
		return converted{batch: batch}
	}, func(c converted) error {
		if seen++; c.err != nil || min(left, c.batch.Rows) == 0 {
			return c.err
		}
		formats.Shorten(c.batch, min(left, c.batch.Rows))
		left -= c.batch.Rows
		return yield(c.batch)
	})
	if err == nil && seen < len(f.rows) {
		return changed
	}
	return err
}
