package delimited

import (
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/cells"
)

// layout is where a file's table starts and how its cells are separated.
type layout struct {
	*dialect
	head cells.Head
	// header is the widest heading, or the first row if there is none.
	header cells.Row
	width  int
	// offset and lines count what stands before the first row of data.
	offset int
	lines  int64
	// doubts counts the sampled rows that are not rows of this table.
	doubts int
	// aligned is the number of columns that a file of one seems to have, between spaces.
	aligned int
	// settled is set when every delimiter that was tried had a full sample, so that more text would change nothing.
	settled bool
}

// findLayout reads the start of a file, which is all of it when whole is set.
func findLayout(start string, whole bool, o *Options) (*layout, error) {
	offset, lines := 0, int64(0)
	delimiter := o.Delimiter
	if named, rest, ok := separatorLine(start); ok {
		if delimiter == 0 {
			delimiter = named
		}
		offset, lines = len(start)-len(rest), 1
	}
	for ; o.Skip != nil && lines < int64(*o.Skip); lines++ {
		n := strings.IndexAny(start[offset:], "\r\n")
		if n < 0 {
			return nil, formats.Errorf("skip(%d) leaves nothing to read", *o.Skip)
		}
		offset = afterLineEnd(start, offset+n)
	}
	settled := true
	try := func(d *dialect) (*layout, error) {
		s := scanner{dialect: d, text: start, at: offset, lines: lines}
		if !whole {
			s.text = start[:offset+s.wholeRecords(start[offset:])]
		}
		l, err := sample(&s, o)
		settled = settled && err == nil && l.settled
		return l, err
	}
	if o.Fields != nil {
		return try(&dialect{fields: o.Fields})
	}
	if delimiter != 0 {
		return try(newDialect(delimiter))
	}
	usual := byte(',')
	if o.Tabs {
		usual = '\t'
	}
	best, err := try(newDialect(usual))
	// Commas occur within the cells of other dialects far more often than the reverse, so they lose a tie.
	for _, delimiter := range []byte{'|', ',', ';', '\t'} {
		l, failure := try(newDialect(delimiter))
		if failure == nil && l.width > 1 && (err != nil || best.width == 1 ||
			l.doubts < best.doubts || l.doubts == best.doubts && delimiter != '|') {
			best, err = l, nil
		}
	}
	if err == nil {
		best.settled = settled
	}
	return best, err
}

// separatorLine reads the line by which a file tells Excel its delimiter.
func separatorLine(text string) (delimiter byte, rest string, ok bool) {
	end := strings.IndexAny(text, "\r\n")
	if end < 0 {
		return 0, "", false
	}
	line := strings.Trim(text[:end], `"`)
	if len(line) != len("sep=;") || !strings.EqualFold(line[:4], "sep=") {
		return 0, "", false
	}
	return line[4], text[afterLineEnd(text, end):], true
}

func sample(s *scanner, o *Options) (*layout, error) {
	rows, extents := s.rows(cells.SampleRows)
	if len(rows) == 0 {
		if s.err != nil {
			return nil, s.err.placed(0)
		}
		return nil, formats.Errorf("it is empty")
	}
	head := cells.FindHead(rows, usualWidth(rows), o.Layout)
	l := &layout{dialect: s.dialect, head: head, header: rows[0], offset: extents[0].start, lines: rows[0].Place - 1,
		doubts: len(head.Above), settled: len(rows) == cells.SampleRows}
	if !o.NoHeader {
		l.header = slices.MaxFunc(head.Headings, func(a, b cells.Row) int { return len(a.Cells) - len(b.Cells) })
		l.offset, l.lines = extents[head.Size()-1].end, extents[head.Size()-1].lines
	}
	l.width = len(l.header.Cells)
	below := rows[head.Size():]
	if !l.settled {
		// A footer() that is too large is refused when the rows are read.
		foot, _ := head.FindFoot(below, l.regular)
		below = below[:len(below)-len(foot)]
	}
	if !o.NoHeader && len(below) > 0 {
		// Some programs end the header with a delimiter and not the rows, or the reverse.
		usual := usualWidth(below)
		if l.header.Reach() <= usual && !slices.ContainsFunc(below, func(r cells.Row) bool { return r.Reach() > l.width }) {
			l.width = usual
		}
	}
	for _, row := range below {
		if len(row.Cells) != l.width {
			l.doubts++
		}
	}
	if s.err != nil {
		l.doubts++
	}
	if l.width == 1 && o.Delimiter == 0 && o.Fields == nil {
		l.aligned = countAligned(l.header, below)
	}
	return l, nil
}

// extent is where a record lies, and the number of line ends up to its own.
type extent struct {
	start, end int
	lines      int64
}

// rows reads at most that many records that are not blank.
func (s *scanner) rows(most int) (rows []cells.Row, extents []extent) {
	for row := (cells.Row{}); len(rows) < most && s.next(); {
		if cells.Blank(s.cells) {
			if row.AfterBlank = true; len(s.cells) > 1 {
				row.Separators++
			}
			continue
		}
		row.Cells, row.Place = slices.Clone(s.cells), s.line
		rows, extents, row = append(rows, row), append(extents, extent{s.start, s.at, s.lines}), cells.Row{}
	}
	return rows, extents
}

// usualWidth gives the most frequent number of cells, and the greater of two that tie.
func usualWidth(rows []cells.Row) (width int) {
	counts := map[int]int{}
	for _, row := range rows {
		n := len(row.Cells)
		if counts[n]++; counts[n] > counts[width] || counts[n] == counts[width] && n > width {
			width = n
		}
	}
	return width
}
