// Package cells turns columns of text, from a CSV file, a sheet or JSON, into typed columns.
//
// A Profile counts the kinds of cell in a whole column; Decide picks the one type that holds them all,
// or else text; a Reader converts. No type comes from a sample: a Reader that was chosen from part of a
// column profiles as it converts, and its values count only if they Agree with the decision on the whole.
package cells

import "slices"

// Cell is one value as a file spells it.
type Cell struct {
	Text string
	Form Form
	// Style, unless 0, is the sheet's own number for how the cell is shown; see Options.Shown.
	Style uint16
}

// Form is what a file says about a cell, beyond its text.
type Form uint8

const (
	// Bare says nothing. An empty bare cell is missing.
	Bare Form = iota
	// Quoted may be of any type, as some programs quote every cell.
	Quoted
	// Literal is text by the file's own account, as a JSON string is.
	Literal
)

// Options are the user's choices, and what the format implies.
type Options struct {
	// Markers, unless nil, are the only texts that mean missing.
	Markers []string
	// Decimal is '.', ',' or 0 when the cells must show which.
	Decimal byte
	Dates   *DateFormat
	// Text names the columns that stay text.
	Text []string

	// Delimiter is that of a CSV file. It hints at the decimal mark.
	Delimiter byte
	// QuotesAll is set when quotes say nothing, because every cell has them.
	QuotesAll bool
	// LiteralDates is set for a format that has no dates but strings.
	LiteralDates bool
	// Points is set when the file's writer is known to use a decimal point.
	Points bool
	// TypedNumbers is set for a format in which only a Literal can be a code that looks like a number.
	TypedNumbers bool
	// Shown, unless nil, gives a cell as its Style shows it, and a remark for a column that is not read so.
	Shown func(Cell) (text, remark string)
	// Place is the word for a position in the file: line, row or record.
	Place string
}

var usualMarkers = [...]string{"NA", "N/A", "#N/A", "NULL", ".", "n/a", "na", "null", `\N`}

// markerSet has a bit for each of usualMarkers.
type markerSet uint16

func markerOf(text string) markerSet {
	if len(text) > len("NULL") {
		return 0
	}
	switch text[0] {
	case 'N', 'n', '#', '.', '\\':
		if i := slices.Index(usualMarkers[:], text); i >= 0 {
			return 1 << i
		}
	}
	return 0
}

func (s markerSet) texts() (texts []string) {
	for i, text := range usualMarkers {
		if s&(1<<i) != 0 {
			texts = append(texts, text)
		}
	}
	return texts
}

// kind is what a cell could be. Each cell that holds a value has exactly one.
type kind uint8

const (
	other       kind = iota
	whole            // 12
	long             // a whole number past int64
	identifier       // 007, +4930123456, or more digits than any type holds
	point            // 1.5, 1e9, 1,234.5
	comma            // 1,5 or 1.234,5
	pointOrMark      // 1.234, where the point could separate thousands
	commaOrMark      // 1,234
	pointMarks       // 1.234.567
	commaMarks       // 1,234,567
	nonFinite        // NaN, Inf
	amount           // $5, 12%
	boolean
	date       // the year comes first, or the month has its name
	dayFirst   // 25/04/2024
	monthFirst // 04/25/2024
	eitherWay  // 01/02/2024
	shortYear  // 01/02/24
	kinds
)

// kindSet has a bit for each kind.
type kindSet uint32

const (
	anyMark    kindSet = 1<<whole | 1<<long | 1<<nonFinite | 1<<pointOrMark | 1<<commaOrMark
	withPoint          = anyMark | 1<<point | 1<<commaMarks
	withComma          = anyMark | 1<<comma | 1<<pointMarks
	anyNumber          = withPoint | withComma
	orderedDay kindSet = 1<<dayFirst | 1<<monthFirst | 1<<eitherWay
	anyDate            = 1<<date | orderedDay
)

func isDigit(c byte) bool { return c-'0' < 10 }

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
