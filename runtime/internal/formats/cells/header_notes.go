package cells

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

// Note says what was left out above the data, and what looks wrong with the header. regular tells whether
// the format would take a row as one of this table's.
func (h Head) Note(table *formats.Table, place string, regular func(Row) bool) {
	if len(h.Headings) == 0 {
		return
	}
	header, preamble := h.Headings[0], h.Above[h.titles:]
	switch {
	case len(preamble) > 0 && all(preamble, regular):
		table.Warn("Left out %s above the header on %s %d: %s. %s",
			formats.Count(int64(len(h.Above)), place), place, header.Place, quoted(h.Above),
			choice("skip", preamble[0].Place-1, header.Place-1, append(slices.Clone(preamble[1:]), header)))
	case len(h.Above) > 0:
		say := table.Note
		if rolesIn(preamble, 0).values() > 1 {
			// That may be the table that was wanted.
			say = table.Warn
		}
		say("Skipped %s above the header on %s %d: %s; skip() overrides this.",
			formats.Count(int64(len(h.Above)), "title "+place), place, header.Place, quoted(h.Above))
	}
	if cell := header.firstText(); cell.Form != Literal && profileOf(cell).Typed() && h.layout.HeaderRows < 2 {
		table.Warn("The names on %s %d look like data; if they are, add has_header(false).", place, header.Place)
	}
	h.noteHeadings(table, place)
}

func (h Head) noteHeadings(table *formats.Table, place string) {
	last := h.Headings[len(h.Headings)-1]
	switch {
	case h.Questionnaire && h.layout.HeaderRows == 0:
		table.Warn("It is a questionnaire's export, so %s %d gave the labels and %[1]s %[3]d was left out. %s",
			place, h.Headings[1].Place, last.Place, choice("header_rows", 1, 3, h.Headings[1:]))
	case h.layout.HeaderRows > 1 && !h.Questionnaire && !last.couldName():
		table.Note("Read %s %d as headings, not as data: %s.", place, last.Place, quoted([]Row{last}))
	case h.layout.HeaderRows != 0:
	case len(h.Above) > 0 && headsGroups(h.Above[len(h.Above)-1], last):
		table.Warn("The headings seem to start on %s %d. If so, add header_rows(2), which takes names from it and labels from the next.",
			place, h.Above[len(h.Above)-1].Place)
	default:
		if more := countLabelRows(last, h.sample); more > 0 {
			table.Warn("The headings seem to go on to %s %d: %s. If so, add header_rows(%d), which makes labels of all but the first.",
				place, h.sample[more-1].Place, quoted(h.sample[more-1:more]), 1+more)
		}
	}
}

// headsGroups is spans, but for a title that is merely off to one side.
func headsGroups(upper, lower Row) bool {
	return spans(upper, lower) && (repeats(lower) || upper.filled() > 1 && upper.indent() > lower.indent())
}

// countLabelRows counts the rows under a header that look like more of it: descriptions, units or subheadings.
func countLabelRows(header Row, below []Row) (count int) {
	const most = 3
	for n := 1; n <= min(most, (len(below)+1)/2, len(below)-1) && !below[n-1].AfterBlank; n++ {
		row, grouped := below[n-1], header.filled() < below[n-1].Reach()
		switch {
		case grouped && onlyYears(row, below[n]) && spans(header, row), row.couldName() && labelsValues(row, first(20, below[n:]), grouped):
			count = n
		case !row.couldName():
			return count
		}
	}
	return count
}

// labelsValues reports whether a row has words that come only once, over columns of values. Under a header that
// groups its columns, years may be such words.
func labelsValues(row Row, data []Row, grouped bool) bool {
	clean, mixed := 0, 0
	for i, cell := range row.Cells {
		counts, role := rolesIn(data, i), roleOf(cell)
		switch {
		case role == silent || counts.values() == 0:
		case role == year && (!grouped || counts[year] > 0), slices.ContainsFunc(data, func(r Row) bool { return r.at(i).Text == cell.Text }):
			return false
		case role == word && isDigit(cell.Text[0]):
		case counts[word] == 0:
			clean++
		case roleOf(data[0].at(i)) >= year:
			mixed++
		}
	}
	return clean > 0 || mixed > 1
}

// onlyYears reports whether a row holds only years, two or more, over values that are not years.
func onlyYears(row, next Row) bool {
	for i, cell := range row.Cells {
		if cell.Text != "" && (roleOf(cell) != year || roleOf(next.at(i)) == year) {
			return false
		}
	}
	return row.filled() > 1
}
