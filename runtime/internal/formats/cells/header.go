package cells

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Layout is what the user says of the rows around a table. The zero value leaves everything to the file.
type Layout struct {
	NoHeader bool
	// Skip, unless nil, is the number of lines above the table. A format passes over them itself.
	Skip *int
	// HeaderRows, unless 0, is the number of rows of names and labels.
	HeaderRows int
	// Footer, unless nil, is the number of rows with text under the table.
	Footer *int
}

// SampleRows is how many rows are enough to find a header, or a footer. No type is taken from them.
const SampleRows = 200

// Head is what stands above the data.
type Head struct {
	// Above are left out. Headings name the columns and then label them; there are none without a header.
	Above, Headings []Row
	// Questionnaire is set for the export of a survey, whose last heading holds its program's own codes.
	Questionnaire bool

	layout Layout
	// titles counts the first rows of Above, which could be nothing else. The others could be the start of the table.
	titles int
	sample []Row
}

// FindHead looks at a table's first rows, most of which have that many cells.
func FindHead(rows []Row, width int, layout Layout) Head {
	h := Head{layout: layout, sample: rows}
	if layout.NoHeader {
		return h
	}
	at, count := 0, max(1, layout.HeaderRows)
	if layout.Skip == nil {
		h.titles = countTitles(rows, width)
		at = h.titles + countPreamble(rows[h.titles:])
		at = firstHeading(rows, at, count)
	}
	end := at + 1
	// A blank row may be one of the headings, and must not cost a row of data.
	for end < min(at+count, len(rows)) && (!rows[end].AfterBlank || rows[end].couldName()) {
		end++
	}
	if h.Questionnaire = layout.HeaderRows != 1 && at+2 < len(rows) && importCodes.MatchString(rows[at+2].firstText().Text); h.Questionnaire {
		end = max(end, at+3)
	}
	h.Above, h.Headings, h.sample, h.titles = rows[:at], rows[at:end], rows[end:], min(h.titles, at)
	return h
}

var importCodes = regexp.MustCompile(`^\{\s*["']ImportId["']`)

// Size counts the rows that are not data.
func (h Head) Size() int { return len(h.Above) + len(h.Headings) }

// firstHeading moves up from the fullest of that many headings, since those above it may be as sparse as titles.
func firstHeading(rows []Row, at, count int) int {
	for highest := max(0, at-count+1); at > highest && !rows[at].AfterBlank; at-- {
		if last := at + count - 1; !spans(rows[at-1], rows[at]) && last < len(rows) && rows[last].couldName() {
			break
		}
	}
	return at
}

// spans reports whether a row's cells look like headings over groups of those in the row below.
func spans(upper, lower Row) bool {
	if lower.AfterBlank || upper.filled() == 1 && upper.indent() <= lower.indent() {
		return false
	}
	for i := range upper.Reach() {
		if (upper.Cells[i].Text == "") != (lower.at(i).Text == "") {
			return true
		}
	}
	return upper.filled() < lower.filled() && repeats(lower)
}

func repeats(row Row) bool {
	texts := row.texts()
	slices.Sort(texts)
	return len(slices.Compact(texts)) < row.filled()
}

// Column is what a header says of one column.
type Column struct {
	Name, Label string
	// Headed is set when a heading has text in this very column.
	Headed bool
}

// Named gives columns that have only names.
func Named(names []string) []Column {
	columns := make([]Column, len(names))
	for i, name := range names {
		columns[i] = Column{Name: name, Headed: name != ""}
	}
	return columns
}

// Columns reads the headings of a table of that width. Where there are several, an empty one takes the text on its left,
// unless a heading above it has begun another group.
func (h Head) Columns(width int) []Column {
	columns, headings := make([]Column, width), h.Headings
	if h.Questionnaire {
		headings = headings[:2]
	}
	texts := make([]string, len(headings))
	for i := range columns {
		c := &columns[i]
		if len(headings) == 0 {
			*c = Column{Name: "v" + strconv.Itoa(i+1), Headed: true}
		}
		for level, row := range headings {
			cell := row.at(i)
			if cell.Form != Quoted {
				cell.Text = strings.TrimSpace(cell.Text)
			}
			if c.Headed = c.Headed || cell.Text != ""; c.Headed || len(headings) == 1 {
				texts[level] = cell.Text
			}
			if c.Name == "" {
				c.Name = texts[level]
			} else {
				c.Label = strings.Join(strings.Fields(c.Label+" "+texts[level]), " ")
			}
		}
	}
	return columns
}
