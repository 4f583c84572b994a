package cells

import (
	"regexp"
	"slices"
	"strings"
)

// countTitles gives the index of the row that names the columns. Rows above it are titles only if it is much
// fuller than they are, starts with a word, and either follows a blank row or has a word above a value.
func countTitles(rows []Row, width int) int {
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
		for _, row := range first(5, below) {
			column.Add(row.at(i), 0, &Options{})
		}
		found = found || p.IsText() && column.Typed()
	}
	return found
}

// The most rows of several cells in a summary table, and in a list of keys and values.
const (
	longestSummary  = 12
	longestMetadata = 40
)

// preamble describes the rows above one that may be a header.
type preamble struct {
	rows []Row
	// tabular counts the rows that are neither comments nor single texts, and reach is the widest of them.
	tabular, reach int
	// unkeyed is set by a row of those that does not start with a word.
	unkeyed bool
}

// countPreamble counts the rows of metadata, comments or small tables that stand above a table's own header.
func countPreamble(rows []Row) (count int) {
	var p preamble
	for at := 1; at < len(rows)-1 && p.tabular <= longestMetadata; at++ {
		p.rows = rows[:at]
		if row := rows[at-1]; row.filled() > 1 && !isComment(row) {
			p.tabular, p.reach = p.tabular+1, max(p.reach, row.Reach())
			p.unkeyed = p.unkeyed || roleOf(row.firstText()) != word
		}
		if p.endsAt(rows[at], rows[at+1:]) {
			count = at
		}
	}
	return count
}

func isComment(row Row) bool {
	text := row.firstText().Text
	return text == "#" && row.filled() == 1 || strings.HasPrefix(text, "# ") || strings.HasPrefix(text, "##")
}

func (p *preamble) endsAt(header Row, below []Row) bool {
	reach := 0
	for _, row := range first(5, below) {
		reach = max(reach, row.Reach())
	}
	narrower, apart := p.reach < min(reach, header.Reach()), header.AfterBlank && !below[0].AfterBlank
	if !narrower && !apart || !p.couldBeUnder(header, below[0]) {
		return false
	}
	labelled := slices.ContainsFunc(p.rows, isLabelled)
	short := p.tabular <= min(longestSummary, max(2, len(below)+1))
	if narrower {
		above := p.rows[len(p.rows)-1]
		commented := p.tabular == 0 && isComment(above) && len(above.Cells) != len(header.Cells)
		return (short || !p.unkeyed) && (apart || commented || isLabelled(above) && !isComment(above) || headsValues(header, below))
	}
	return (short || labelled && !p.unkeyed) && headsValues(header, below) &&
		(labelled || p.reach != header.Reach() || differ(p.rows[1:], first(5, below), p.reach) || standsAlone(header, below))
}

// couldBeUnder rules out what is no header, a lower row of one, and a repeat of one.
func (p *preamble) couldBeUnder(header, next Row) bool {
	above := p.rows[len(p.rows)-1]
	subheading := spans(above, header) && (repeats(header) || p.tabular > 0 && header.indent() > above.indent())
	return header.filled() > 1 && next.Reach() <= header.Reach() && header.couldName() && !isComment(header) && !subheading &&
		!slices.ContainsFunc(p.rows, func(row Row) bool { return slices.Equal(row.texts(), header.texts()) })
}

var wordForMissing = regexp.MustCompile(`(?i)^(unknown|missing|none|nil|n\W?[ad]\W?|(no|not) .*)$`)

// standsAlone rules out a row of data that starts one of several groups, or that has a word in place of a value.
func standsAlone(header Row, below []Row) bool {
	return !slices.ContainsFunc(header.texts(), wordForMissing.MatchString) &&
		!slices.ContainsFunc(below, func(r Row) bool { return r.AfterBlank && !isLabelled(r) })
}

// differ reports whether some column holds values in one run of rows, and words in the other.
func differ(these, those []Row, width int) bool {
	for i := range width {
		a, b := rolesIn(these, i), rolesIn(those, i)
		if a[word] > 0 && b[word] == 0 && b.values() > 0 || b[word] > 0 && a[word] == 0 && a.values() > 0 {
			return true
		}
	}
	return false
}
