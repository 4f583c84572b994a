package cells

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

// Row is a line of a file or a row of a sheet that is not blank.
type Row struct {
	Cells []Cell
	// Place is its line or row number.
	Place int64
	// AfterBlank is set when the row above is blank.
	AfterBlank bool
}

// SampleRows is how many rows are enough to find a header. No type is taken from them.
const SampleRows = 200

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

func (r Row) filled() (n int) {
	for _, cell := range r.Cells {
		if cell.Text != "" {
			n++
		}
	}
	return n
}

// Names gives a header's names, for a table of that width.
func (r Row) Names(width int) []string {
	names := make([]string, width)
	for i, cell := range r.Cells[:min(width, len(r.Cells))] {
		if names[i] = cell.Text; cell.Form != Quoted {
			names[i] = strings.TrimSpace(cell.Text)
		}
	}
	return names
}

func profileOf(cell Cell) *Profile {
	var p Profile
	p.Add(cell, 0, &Options{})
	return &p
}

func (r Row) firstText() Cell {
	if i := slices.IndexFunc(r.Cells, func(c Cell) bool { return c.Text != "" }); i >= 0 {
		return r.Cells[i]
	}
	return Cell{}
}

// FindHeader gives the index of the row that names the columns. Rows above it are titles only if it is much
// fuller than they are, starts with a word, and either follows a blank row or has a word above a value.
func FindHeader(rows []Row, width int) int {
	fullest := 0
	for _, row := range rows {
		if len(row.Cells) <= width {
			fullest = max(fullest, row.filled())
		}
	}
	at := slices.IndexFunc(rows, func(row Row) bool {
		n := row.filled()
		unnamedIndex := n == fullest-1 && len(row.Cells) > 0 && row.Cells[0].Text == ""
		return n*2 > fullest || unnamedIndex
	})
	if at <= 0 || !profileOf(rows[at].firstText()).IsText() {
		return 0
	}
	header := rows[at]
	if header.AfterBlank && rows[0].filled() == 1 || headsValues(header, rows[at+1:]) {
		return at
	}
	return 0
}

// headsValues reports whether a row has a word above a column of numbers or dates, and nothing but words and years.
func headsValues(header Row, below []Row) (found bool) {
	for i, cell := range header.Cells {
		p := profileOf(cell)
		if p.Typed() && (len(cell.Text) != len("2024") || !p.has(1<<whole)) {
			return false
		}
		var column Profile
		for _, row := range below[:min(len(below), 5)] {
			if i < len(row.Cells) {
				column.Add(row.Cells[i], 0, &Options{})
			}
		}
		found = found || p.IsText() && column.Typed()
	}
	return found
}

// NoteLayout says which rows were skipped, and warns of a header that looks like data and of a row of totals.
func NoteLayout(table *formats.Table, place string, titles []Row, header *Row, last Row, blanks int64) {
	if len(titles) > 0 {
		table.Note("Skipped %s above the header on %s %d, starting %s; skip() overrides this.",
			formats.Count(int64(len(titles)), "title "+place), place, header.Place, formats.Excerpt(titles[0].firstText().Text))
	}
	if header != nil && header.firstText().Form != Literal && profileOf(header.firstText()).Typed() {
		table.Warn("The names on %s %d look like data; if they are, add has_header(false).", place, header.Place)
	}
	if blanks > 0 {
		table.Note("Skipped %s.", formats.Count(blanks, "empty "+place))
	}
	switch label := last.firstText().Text; strings.ToLower(strings.TrimRight(label, ": ")) {
	case "total", "totals", "grand total", "sum":
		table.Warn("The last %s, %d, starts with %s. It was kept; drop it if it is a row of totals.", place, last.Place, formats.Excerpt(label))
	}
}

// NumberedNames gives v1, v2 and so on, for a file without a header.
func NumberedNames(width int) []string {
	names := make([]string, width)
	for i := range names {
		names[i] = "v" + strconv.Itoa(i+1)
	}
	return names
}
