package delimited

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/cells"
)

// dialect is how a file separates its cells.
type dialect struct {
	delimiter byte
	// ends marks the bytes that end a bare cell, and pads those that may surround any cell.
	ends, pads [256]bool
}

func newDialect(delimiter byte) *dialect {
	d := &dialect{delimiter: delimiter}
	d.pads[' '], d.pads['\t'] = true, true
	d.ends['\n'], d.ends['\r'] = true, true
	d.ends[delimiter], d.pads[delimiter] = true, false
	return d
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
}

func (s *scanner) next() bool {
	text, i := s.text, s.at
	if i >= len(text) {
		return false
	}
	s.start, s.line = i, s.lines+1
	row := s.cells[:0]
	ends, pads := &s.ends, &s.pads
	for {
		for i < len(text) && pads[text[i]] {
			i++
		}
		var cell cells.Cell
		if i < len(text) && text[i] == '"' {
			if cell, i = s.quoted(i); s.err != nil {
				return false
			}
		}
		if cell.Form == cells.Bare {
			start := i
			for i = skipPlain(text, i, s.delimiter); i < len(text) && !ends[text[i]]; {
				i++
			}
			end := i
			for end > start && pads[text[end-1]] {
				end--
			}
			cell.Text = text[start:end]
		}
		row = append(row, cell)
		if i == len(text) || text[i] != s.delimiter {
			break
		}
		if i++; len(row) > formats.MaxColumns {
			s.err = &lineError{line: s.line, fault: fmt.Sprintf("has more than %d cells", formats.MaxColumns)}
			return false
		}
	}
	s.cells, s.at = row, afterLineEnd(text, i)
	s.lines++
	return true
}

// skipPlain passes over bytes that cannot end a cell, eight at a time, which spares a mispredicted branch for each cell.
// Subtracting from each byte of a word borrows, and so sets the high bit, first in the lowest byte that is too small.
func skipPlain(text string, i int, delimiter byte) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; i+8 <= len(text); i += 8 {
		word := binary.LittleEndian.Uint64([]byte(text[i : i+8]))
		others := word ^ ones*uint64(delimiter)
		if stops := ((others-ones)&^others | (word-ones*('\r'+1))&^word) & highs; stops != 0 {
			return i + bits.TrailingZeros64(stops)/8
		}
	}
	return i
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
		if strings.ContainsAny(inside, "\r\n"+string(s.delimiter)) || strings.HasSuffix(inside, `\`) {
			s.err = &lineError{s.lines + 1, "has text after a closing quote: " + formats.Excerpt(text[open:min(len(text), next+20)]),
				`a quote within a quoted cell is written ""`}
		}
		return cell, open
	}
	s.lines += countLines(inside)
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

func countLines(text string) (n int64) {
	for i := skipPlain(text, 0, '\n'); i < len(text); i++ {
		if c := text[i]; c <= '\r' && (c == '\n' || c == '\r' && (i+1 == len(text) || text[i+1] != '\n')) {
			n++
		}
	}
	return n
}
