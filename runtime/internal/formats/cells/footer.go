package cells

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

var (
	remarkStart = regexp.MustCompile(`(?i)^((data )?(sources?|notes?|footnotes?|quellen?|fuentes?|fontes?)\s*\d*\s*:|` +
		`(data from|last (updated?|modified|revised)|end of (report|file|data|statement))\b|` +
		// The word or the sign alone is a value, as it is beside patents and trademarks.
		`(copyright\b|©).*[\pL\d]|` +
		`(generated|exported|downloaded|extracted|created|printed|retrieved|accessed|data extracted)( (on|at|by|from)\b|\s*:)|` +
		`\(?\d+ (rows?|records?|row\(s\))( affected| selected| exported)?\)?\.?$)`)
	balance = regexp.MustCompile(`(?i)^((opening|beginning|starting|closing|ending|final|end) balance|balance (brought|carried) forward|` +
		`(anfangs|end|schluss)saldo|(alter|neuer) (saldo|kontostand))\b`)
	// noteStart also starts some values, so it counts only in a row that holds nothing else.
	noteStart = regexp.MustCompile(`(?i)^([*†‡#]+ ?\pL|[-_=]{3,}$|(\(\w\)|\[\w\]|\d[/)]) \pL+ \pL)`)
	noteWord  = regexp.MustCompile(`(?i)^(sources?|notes?|footnotes?)$`)
	total     = regexp.MustCompile(`(?i)^((grand )?totals?|sum)[: ]*$`)
)

// isLabelled reports whether a row says that it is about the table, not of it.
func isLabelled(row Row) bool {
	text := trim(row.firstText().Text)
	return remarkStart.MatchString(text) || balance.MatchString(text) || row.filled() == 1 && noteStart.MatchString(text) ||
		row.filled() <= 2 && noteWord.MatchString(text) && row.couldName() || row.filled() == 2 && strings.HasSuffix(text, ":")
}

// body is what a table's rows are like, by its first few.
type body struct {
	rows    []Row
	filled  int
	regular func(Row) bool
}

func (h Head) body(regular func(Row) bool) body {
	rows := first(20, h.sample)
	if len(rows) > 1 {
		if end := slices.IndexFunc(rows[1:], func(r Row) bool { return r.AfterBlank || isLabelled(r) }); end >= 0 {
			rows = rows[:1+end]
		}
	}
	filled := []int{0}
	for _, row := range rows {
		filled = append(filled, row.filled())
	}
	slices.Sort(filled)
	return body{rows, filled[(len(filled)+1)/2%len(filled)], regular}
}

// holds reports whether a row has a cell of one of those roles in a column of values.
func (b body) holds(row Row, wanted ...role) bool {
	for i, cell := range row.Cells {
		if slices.Contains(wanted, roleOf(cell)) && rolesIn(b.rows, i).mostlyValues() {
			return true
		}
	}
	return false
}

// isProse reports whether a row starts with a sentence, in a column that has none.
func (b body) isProse(row Row) bool {
	words := len(strings.Fields(row.firstText().Text))
	return words >= 3 && !slices.ContainsFunc(b.rows, func(r Row) bool {
		return r.filled() >= b.filled && len(strings.Fields(r.at(row.indent()).Text))*2 > words
	})
}

// couldBeAside reports whether a row lacks what makes the others data.
func (b body) couldBeAside(row Row) bool {
	if isLabelled(row) || row.filled() < b.filled && strings.HasPrefix(strings.ToLower(row.firstText().Text), "total") {
		return true
	}
	sparse := row.filled() < b.filled && (row.filled() <= 2 || row.filled()*2 <= b.filled)
	return !b.holds(row, year, value) && (sparse || b.holds(row, word) || !b.regular(row) && b.isProse(row))
}

// startsFooter needs a sign besides sparseness, since the last rows of data may be sparse, or cut short.
func (b body) startsFooter(before, from []Row) bool {
	row := from[0]
	if row.AfterBlank && (len(before) == 1 || !before[len(before)-1].AfterBlank) {
		return slices.ContainsFunc(from, func(r Row) bool {
			return isLabelled(r) || b.filled > 1 && (b.isProse(r) || r.filled() == 1 && roleOf(r.firstText()) == word && (b.holds(r, word) || !b.regular(r)))
		})
	}
	if isLabelled(row) {
		unlike := row.filled() < b.filled || !b.regular(row) || b.holds(row, word) || balance.MatchString(row.firstText().Text)
		amongItsLike := b.regular(row) && !b.holds(row, word) && slices.ContainsFunc(before, isLabelled)
		return b.filled > 1 && unlike && !amongItsLike
	}
	return b.filled > 1 && row.filled() == 1 && b.isProse(row) && b.holds(row, word)
}

// Foot is the rows under a table, which are left out.
type Foot []Row

// String quotes the first few.
func (f Foot) String() string { return quoted(f) }

// FindFoot looks at the last rows under this head. regular tells whether the format would take a row as one of the table's.
func (h Head) FindFoot(rows []Row, regular func(Row) bool) (Foot, error) {
	if n := h.layout.Footer; n != nil {
		if *n > len(rows) {
			return nil, formats.Errorf("footer(%d) is more than the %s that could be under the table", *n, formats.Count(int64(len(rows)), "row"))
		}
		return rows[len(rows)-*n:], nil
	}
	rows = rows[max(0, len(rows)-SampleRows):]
	b, at := h.body(regular), len(rows)
	for at > 1 && b.couldBeAside(rows[at-1]) {
		at--
	}
	for at < len(rows) && !b.startsFooter(rows[:at], rows[at:]) {
		at++
	}
	return rows[at:], nil
}

// NoteFoot says what was left out under the table. It warns if that could have been read as rows, as a script may expect it to be.
func (h Head) NoteFoot(table *formats.Table, place string, foot Foot, regular func(Row) bool) {
	if len(foot) == 0 {
		return
	}
	count := formats.Count(int64(len(foot)), place)
	if h.layout.Footer == nil && all(foot, regular) {
		table.Warn("Left out %s under the table: %s. %s", count, foot, choice("footer", 0, int64(len(foot)), foot))
	} else {
		table.Note("Left out %s under the table: %s.", count, foot)
	}
}

// NoteRows counts the blank rows among the data, and warns of a last row that sums up the others.
func NoteRows(table *formats.Table, place string, last Row, blanks int64) {
	if blanks > 0 {
		table.Note("Skipped %s.", formats.Count(blanks, "empty "+place))
	}
	if label := last.firstText().Text; total.MatchString(label) {
		table.Warn("The last %s, %d, starts with %s. It was kept; drop it if it is a row of totals.", place, last.Place, formats.Excerpt(label))
	} else if at := slices.IndexFunc(last.Cells, func(c Cell) bool { return balance.MatchString(c.Text) }); at >= 0 {
		table.Warn("The last %s, %d, says %s. It was kept; drop it if it is no entry of its own.", place, last.Place, formats.Excerpt(last.Cells[at].Text))
	}
}
