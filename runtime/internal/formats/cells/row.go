package cells

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

// Row is a line of a file or a row of a sheet that is not blank.
type Row struct {
	Cells []Cell
	// Place is its line or row number.
	Place int64
	// AfterBlank is set when the row above is blank.
	AfterBlank bool
	// Separators counts the lines just above it that hold only separators. Within a table they are rows of missing values.
	Separators int
}

// Blank reports whether cells hold nothing, not even a pair of quotes.
func Blank(cells []Cell) bool {
	for _, cell := range cells {
		if cell != (Cell{}) {
			return false
		}
	}
	return true
}

// Void reports whether no cell has any text. A writer marks a row of missing values by
// giving it one empty text, so that it is not taken for a blank line.
func Void(cells []Cell) bool {
	for _, cell := range cells {
		if cell.Text != "" {
			return false
		}
	}
	return true
}

// Reach counts the cells up to the last that has text.
func (r Row) Reach() int {
	n := len(r.Cells)
	for n > 0 && r.Cells[n-1].Text == "" {
		n--
	}
	return n
}

func (r Row) at(column int) Cell {
	if column < len(r.Cells) {
		return r.Cells[column]
	}
	return Cell{}
}

func (r Row) texts() (texts []string) {
	for _, cell := range r.Cells {
		if cell.Text != "" {
			texts = append(texts, cell.Text)
		}
	}
	return texts
}

func (r Row) filled() (n int) {
	for _, cell := range r.Cells {
		if cell.Text != "" {
			n++
		}
	}
	return n
}

// indent counts the empty cells before the first text.
func (r Row) indent() int {
	return max(0, slices.IndexFunc(r.Cells, func(c Cell) bool { return c.Text != "" }))
}

func (r Row) firstText() Cell { return r.at(r.indent()) }

// quoted gives the start of each of the first few rows, for a note.
func quoted(rows []Row) string {
	excerpts := make([]string, len(rows))
	for i, row := range rows {
		excerpts[i] = formats.Excerpt(strings.Join(row.texts(), " "))
	}
	return formats.List(excerpts)
}

// choice ends a warning that those rows were left out, by the values of an option that keep them and that do not.
func choice(option string, keep, leave int64, rows []Row) string {
	n := int64(len(rows))
	for _, row := range rows {
		n += int64(row.Separators)
	}
	return fmt.Sprintf("%s(%d) keeps all that, as %s; %[1]s(%[4]d) leaves it out with no warning.", option, keep, formats.Count(n, "more row"), leave)
}

func profileOf(cell Cell) *Profile {
	var p Profile
	p.Add(cell, 0, &Options{})
	return &p
}

// role is what a cell tells of the row that it is in. No type is taken from it.
type role uint8

const (
	// silent is an empty cell, a marker of a missing value, or a sign such as -.
	silent role = iota
	word
	// year may be a value or a heading.
	year
	value
)

func roleOf(cell Cell) role {
	// Its start tells enough of a long cell, which under the wrong delimiter is a whole line.
	const enough = 100
	cell.Text = cell.Text[:min(enough, len(cell.Text))]
	switch p, text := profileOf(cell), trim(cell.Text); {
	case p.values() == 0:
		return silent
	case p.has(1<<whole) && len(text) == len("2024") && text >= "1500" && text < "2200":
		return year
	case !p.IsText():
		return value
	case strings.ContainsFunc(text, unicode.IsLetter):
		return word
	case strings.ContainsFunc(text, unicode.IsDigit):
		return value
	}
	return silent
}

// roles counts the cells of each role in one column.
type roles [value + 1]int

func rolesIn(rows []Row, column int) (counts roles) {
	for _, row := range rows {
		counts[roleOf(row.at(column))]++
	}
	return counts
}

func (r roles) values() int { return r[year] + r[value] }

func (r roles) mostlyValues() bool { return r.values() > 0 && r.values() >= r[word] }

// couldName reports whether a row has words, and no value but years.
func (r Row) couldName() bool {
	return !slices.ContainsFunc(r.Cells, func(c Cell) bool { return roleOf(c) == value }) &&
		slices.ContainsFunc(r.Cells, func(c Cell) bool { return roleOf(c) == word })
}

func first(n int, rows []Row) []Row { return rows[:min(n, len(rows))] }

func all(rows []Row, are func(Row) bool) bool {
	return !slices.ContainsFunc(rows, func(row Row) bool { return !are(row) })
}
