package delimited

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/cells"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

const (
	// stripCells fit in the processor's cache.
	stripCells = 2048
	// fewestStripRows repay the cost of turning to each column of a wide file.
	fewestStripRows = 16
)

// block is a run of whole records, and what was read from them. All its texts are views of its own memory.
type block struct {
	bytes []byte
	summary
	badLine int64
	fault   *lineError
	// misfit is set by a cell that is not of its column's type.
	misfit error
	values formats.Builder

	strip     cells.Strip
	undoubled []byte
}

// profileBlock profiles every cell, and converts it too unless d is nil.
func (f *file) profileBlock(b *block, d *decision) {
	profiles := slices.Grow(b.profiles[:0], f.width)[:f.width]
	clear(profiles)
	b.badLine = f.badLine(view(b.bytes))
	f.readBlock(b, d, profiles)
}

// readBlock converts unless d is nil, and profiles unless profiles is nil.
func (f *file) readBlock(b *block, d *decision, profiles []cells.Profile) {
	b.summary, b.fault, b.misfit = summary{profiles: profiles}, nil, nil
	if d != nil {
		b.values.Reset(d.Schema)
	}
	strip, stripRows := &b.strip, max(fewestStripRows, stripCells/f.width)
	*strip = cells.Strip{Width: f.width, Text: view(b.bytes), Cells: strip.Cells[:0], Places: strip.Places[:0]}
	s := scanner{dialect: f.dialect, text: strip.Text, undoubled: b.undoubled[:0]}
	for {
		// The scanner writes a record straight into the strip.
		strip.Cells = slices.Grow(strip.Cells, f.width)
		if s.cells = strip.Cells[len(strip.Cells):]; !s.next() {
			break
		}
		switch {
		case f.skips(s.cells):
			b.blanks++
			continue
		case len(s.cells) != f.width:
			b.fault = f.ragged(&s)
			return
		case cells.Void(s.cells):
			f.readStrip(b, d)
			if !f.readVoid(b, d, s.cells) {
				continue
			}
		default:
			b.rows++
			strip.Cells, strip.Places = strip.Cells[:len(strip.Cells)+f.width], append(strip.Places, s.line)
			if len(strip.Places) == stripRows {
				f.readStrip(b, d)
			}
		}
		b.lastRecord, b.lastLine, b.trailing = s.text[s.start:s.at], s.line, 0
	}
	f.readStrip(b, d)
	b.lines, b.fault, b.undoubled = s.lines, s.err, s.undoubled
}

// readVoid reads a record with no text as a row of missing values, and reports whether it holds more than separators.
func (f *file) readVoid(b *block, d *decision, record []cells.Cell) bool {
	if d != nil {
		b.values.SetMissingRows(b.rows, 1)
	}
	if b.rows++; cells.Blank(record) {
		b.separators++
		b.trailing++
		return false
	}
	for i := range b.profiles {
		b.profiles[i].Add(record[i], 0, &f.options.Cells)
	}
	return true
}

// readStrip empties the strip, which holds the block's latest rows.
func (f *file) readStrip(b *block, d *decision) {
	strip, rows := &b.strip, len(b.strip.Places)
	var window plan.Vector
	for source, column := 0, 0; source < f.width && rows > 0; source++ {
		var profile *cells.Profile
		if b.profiles != nil {
			profile = &b.profiles[source]
		}
		if d != nil && column < len(d.readers) && d.readers[column].Source == source {
			b.values.Window(&window, column, b.rows-rows, rows)
			b.misfit = cmp.Or(b.misfit, d.readers[column].ReadColumn(&window, strip, profile))
			column++
		} else if profile != nil {
			profile.AddColumn(strip, source, &f.options.Cells)
		}
	}
	strip.Cells, strip.Places = strip.Cells[:0], strip.Places[:0]
}

// skips reports whether a record is a blank line. A full row of bare separators is a row of missing values.
func (f *file) skips(record []cells.Cell) bool {
	return (len(record) == 1 || len(record) != f.width) && cells.Blank(record)
}

func (f *file) ragged(s *scanner) *lineError {
	hint := fmt.Sprintf("a cell that holds %q needs quotes; delimiter() names another separator, and skip() and footer() pass over lines above and under the table",
		f.separators()[:1])
	switch f.delimiter {
	case ' ':
		hint = "delimiter(spaces) takes a run of spaces for one; " + hint
	case Spaces:
		hint = "an empty cell, or one that holds a space, needs quotes; fixed() reads columns by their places"
	}
	return &lineError{
		line: s.line,
		fault: fmt.Sprintf("has %s, but line %d has %d: %s", formats.Count(int64(len(s.cells)), "cell"), f.header.Place,
			len(f.header.Cells), formats.Excerpt(strings.TrimRight(s.text[s.start:s.at], "\r\n"))),
		hint: hint,
	}
}
