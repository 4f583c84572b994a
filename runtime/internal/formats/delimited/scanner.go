package delimited

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/cells"
)

// dialect is how a file separates its cells.
type dialect struct {
	delimiter byte
	// ends marks the bytes that end a bare cell, and pads those that may surround any cell.
	ends, pads [256]bool
	// usual is set for a delimiter that shortCells can find.
	usual bool
	// fields, unless nil, stand in for a delimiter. Quotes are then plain text.
	fields []Field
}

func newDialect(delimiter byte) *dialect {
	if delimiter == Spaces {
		return spacedDialect()
	}
	d := &dialect{delimiter: delimiter, usual: delimiter < utf8.RuneSelf && delimiter != '"'}
	d.pads[' '], d.pads['\t'] = true, true
	d.ends['\n'], d.ends['\r'] = true, true
	d.ends[delimiter], d.pads[delimiter] = true, false
	return d
}

func (d *dialect) separators() string {
	if d.delimiter == Spaces {
		return " \t"
	}
	return string(d.delimiter)
}

// lineError is a fault on a line, which counts from the start of a block until the blocks before it are known.
type lineError struct {
	line        int64
	fault, hint string
}

func (e *lineError) placed(linesBefore int64) error {
	return &formats.Error{Message: fmt.Sprintf("line %d %s", e.line+linesBefore, e.fault), Hint: e.hint}
}

// scanner reads the records of a block. Quotes count only at the start of a cell, so 5" pipe is plain text.
type scanner struct {
	*dialect
	text string
	// at is the next byte, and lines the number of line ends before it.
	at    int
	lines int64
	// start, line and cells describe the latest record.
	start int
	line  int64
	cells []cells.Cell
	err   *lineError
	// undoubled holds the texts of the cells in which "" stood for a quote.
	undoubled []byte
	// feed and carriage are the next LF and CR, or the end of the text, as lineEnd last found them.
	feed, carriage int
}

func (s *scanner) next() bool {
	text, i := s.text, s.at
	if i >= len(text) {
		return false
	}
	// A record is seldom much longer than the one before it.
	reach := i - s.start + 4
	s.start, s.line = i, s.lines+1
	row, ended := s.cells[:0], true
	switch {
	case s.fields != nil:
		row, i = s.fixedCells(row, i)
	case s.delimiter == Spaces:
		row, i = s.spacedCells(row, i)
	default:
		ended = false
	}
	for !ended && len(row) <= formats.MaxColumns {
		n := 0
		if s.usual && i+len(window{}) <= len(text) {
			n, i, ended = s.shortCells(text, i, reach, row[len(row):min(cap(row), formats.MaxColumns+1)])
		}
		if row = row[:len(row)+n]; n == 0 {
			var cell cells.Cell
			if cell, i = s.cell(i); s.err != nil {
				return false
			}
			if row, ended = append(row, cell), i == len(text) || text[i] != s.delimiter; !ended {
				i++
			}
		}
	}
	if len(row) == 0 {
		row = append(row, cells.Cell{})
	} else if len(row) > formats.MaxColumns {
		s.err = &lineError{line: s.line, fault: fmt.Sprintf("has more than %d cells", formats.MaxColumns)}
	}
	if s.err != nil {
		return false
	}
	s.cells, s.at = row, afterLineEnd(text, i)
	s.lines++
	return true
}

// cell reads any cell, and gives the place of the byte that ends it.
func (s *scanner) cell(start int) (cell cells.Cell, next int) {
	text := s.text
	for start < len(text) && s.pads[text[start]] {
		start++
	}
	if start < len(text) && text[start] == '"' {
		if cell, next = s.quoted(start); s.err != nil || cell.Form == cells.Quoted {
			return cell, next
		}
	}
	next = find(text[:s.lineEnd(start)], start, s.delimiter)
	end := next
	for end > start && s.pads[text[end-1]] {
		end--
	}
	return cells.Cell{Text: text[start:end]}, next
}

// lineEnd gives the first CR or LF from a place on. No place may be before the last that it was given.
func (s *scanner) lineEnd(from int) int {
	if s.feed <= from {
		s.feed = find(s.text, from, '\n')
	}
	if s.carriage <= from {
		s.carriage = find(s.text, from, '\r')
	}
	return min(s.feed, s.carriage)
}

// find gives the length of the text if the byte is not there.
func find(text string, from int, c byte) int {
	if n := strings.IndexByte(text[from:], c); n >= 0 {
		return from + n
	}
	return len(text)
}

func afterLineEnd(text string, i int) int {
	if i+1 < len(text) && text[i] == '\r' && text[i+1] == '\n' {
		i++
	}
	return min(i+1, len(text))
}

// quoted reads the cell whose quote is at open. It leaves a cell such as "Big" Joe to be read as bare.
func (s *scanner) quoted(open int) (cell cells.Cell, next int) {
	text := s.text
	end, doubled := closingQuote(text, open)
	if end < 0 {
		s.err = &lineError{s.lines + 1, "opens a quote that never closes", `the file may be cut short; a quote within a quoted cell is written ""`}
		return cell, open
	}
	inside := text[open+1 : end]
	for next = end + 1; next < len(text) && s.pads[text[next]]; {
		next++
	}
	if next < len(text) && !s.ends[text[next]] {
		if strings.ContainsAny(inside, "\r\n"+s.separators()) || strings.HasSuffix(inside, `\`) {
			s.err = &lineError{s.lines + 1, "has text after a closing quote: " + formats.Excerpt(text[open:min(len(text), next+20)]),
				`a quote within a quoted cell is written ""`}
		}
		return cell, open
	}
	if s.lineEnd(open) < end {
		s.lines += countLines(inside)
	}
	if doubled {
		inside = s.undouble(inside)
	}
	return cells.Cell{Text: inside, Form: cells.Quoted}, next
}

func (s *scanner) undouble(inside string) string {
	start := len(s.undoubled)
	for n := strings.IndexByte(inside, '"'); n >= 0; n = strings.IndexByte(inside, '"') {
		s.undoubled, inside = append(s.undoubled, inside[:n+1]...), inside[n+2:]
	}
	s.undoubled = append(s.undoubled, inside...)
	return view(s.undoubled[start:])
}

// closingQuote gives -1 if the quote at open does not close.
func closingQuote(text string, open int) (end int, doubled bool) {
	for end = open + 1; ; end, doubled = end+2, true {
		n := strings.IndexByte(text[end:], '"')
		if n < 0 {
			return -1, false
		}
		if end += n; end+1 == len(text) || text[end+1] != '"' {
			return end, doubled
		}
	}
}

func countLines(text string) int64 {
	return int64(strings.Count(text, "\n") + strings.Count(text, "\r") - strings.Count(text, "\r\n"))
}
