// Package delimited reads and writes CSV and TSV.
//
// A file is read in parallel blocks. Its start decides only the delimiter and the header, and every later row
// must agree with both. The first block also gives a guess at the types, by which cells are converted while they
// are profiled. If the profile of the whole file decides otherwise, the table is revised and read a second time.
package delimited

import (
	"cmp"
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
	Tabs bool
	// Fields, unless nil, are the columns of a file that has neither a delimiter nor a header.
	Fields []Field
	cells.Layout
	Encoding encoding.Encoding
}

// Opener gives a file's bytes from the start, each time that it is called.
type Opener func() (io.Reader, error)

type file struct {
	*layout
	open      Opener
	options   Options
	blockSize int
}

// Read profiles the start of a file. The table's rows read all of it, and may end in formats.ErrRevised.
func Read(ctx context.Context, open Opener, o Options) (*formats.Table, error) {
	return (&file{open: open, options: o, blockSize: blockSize}).read(ctx)
}

func (f *file) read(ctx context.Context) (*formats.Table, error) {
	if o := &f.options; o.Fields != nil {
		o.NoHeader, o.Footer = true, cmp.Or(o.Footer, new(0))
	}
	if err := f.readStart(); err != nil {
		return nil, err
	}
	seen, whole, err := f.profileFirstBlock()
	if err != nil {
		return nil, err
	}
	if !whole {
		if guess, err := f.decide(seen); err == nil {
			table := &formats.Table{Schema: guess.Schema}
			table.Rows = func(yield func(*plan.Batch) error) error { return f.tryGuess(ctx, table, guess, yield) }
			return table, nil
		}
		// A column with no name may have its first value further on.
		if seen, err = f.profile(ctx); err != nil {
			return nil, err
		}
	}
	final, err := f.conclude(ctx, seen)
	if err != nil {
		return nil, err
	}
	return &formats.Table{Schema: final.Schema, Notes: final.Notes, Rows: f.rows(ctx, final, seen.rows)}, nil
}

// decision is how to read the blocks that a summary describes. Its table has no rows.
type decision struct {
	formats.Table
	readers []cells.Reader
}

func (f *file) decide(seen *summary) (d *decision, err error) {
	d = &decision{}
	if f.options.Delimiter == 0 && f.fields == nil && f.delimiter != ',' && (f.delimiter != '\t' || !f.options.Tabs) {
		d.Note("Cells are separated by %q.", string(f.delimiter))
	}
	columns := f.head.Columns(f.width)
	for i, field := range f.fields {
		columns[i].Name = field.Name
	}
	if f.aligned > 1 {
		d.Warn("It was read as one column. If spaces separate %d columns, add delimiter(spaces).", f.aligned)
	}
	last := scanner{dialect: f.dialect, text: seen.lastRecord}
	last.next()
	f.head.Note(&d.Table, "line", f.regular)
	f.head.NoteFoot(&d.Table, "line", seen.foot, f.regular)
	cells.NoteRows(&d.Table, "line", cells.Row{Cells: last.cells, Place: seen.lastLine}, seen.blanks+int64(seen.trailing))
	if n := seen.separators - seen.trailing; n > 0 {
		d.Note("Kept %s in which every value is missing.", formats.Count(int64(n), "row"))
	}
	if f.width == 1 && seen.blanks > 0 {
		d.Warn(`In a file of one column, an empty line could be a missing value. To keep it as one, write "" there.`)
	}
	o := f.options.Cells
	o.Place, o.Delimiter, o.Points = "line", f.delimiter, f.head.Questionnaire
	o.QuotesAll = !slices.ContainsFunc(f.header.Cells[:f.header.Reach()], func(c cells.Cell) bool { return c.Form == cells.Bare })
	d.readers, err = cells.Decide(&d.Table, columns, seen.profiles, o)
	return d, err
}

// conclude decides on the whole file, and reads it again if two texts may have become one number.
func (f *file) conclude(ctx context.Context, seen *summary) (*decision, error) {
	d, err := f.decide(seen)
	if err != nil {
		return nil, err
	}
	twins := cells.FindTwins(&d.Table, d.readers, seen.profiles)
	if !twins.Searching() {
		return d, nil
	}
	source, err := f.blocks()
	var bytes []byte
	for lines := f.lines; err == nil && twins.Searching(); err = cmp.Or(err, ctx.Err()) {
		bytes, err = source.next(bytes)
		s := scanner{dialect: f.dialect, text: view(bytes), lines: lines}
		for twins.Searching() && s.next() {
			twins.Add(cells.Row{Cells: s.cells, Place: s.line})
		}
		lines = s.lines
	}
	if twins.Warn(); err == io.EOF {
		return d, nil
	}
	return d, err
}

func (f *file) blocks() (*blocks, error) {
	raw, err := f.open()
	if err != nil {
		return nil, err
	}
	b := &blocks{from: formats.Decode(raw, f.options.Encoding), size: f.blockSize}
	if f.layout != nil {
		b.dialect, b.reserve, b.findFooter = f.dialect, f.footerReserve(), f.findFooter
		_, err = io.CopyN(io.Discard, b.from, int64(f.offset))
	}
	return b, err
}

func (f *file) readStart() error {
	b, err := f.blocks()
	if err != nil {
		return err
	}
	var buffer []byte
	// The greater size holds the header of the widest file, and a few rows.
	for _, size := range []int{f.blockSize / 4, 8 << 20} {
		if buffer, err = b.fill(buffer, size); err != nil {
			return err
		}
		if f.layout, err = findLayout(view(buffer), b.ended, &f.options); b.ended || err == nil && f.settled {
			break
		}
	}
	if err != nil {
		return err
	}
	start := view(buffer)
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
