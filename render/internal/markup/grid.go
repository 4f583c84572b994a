// Package markup writes results as text, HTML, LaTeX, Markdown, Word, JSON, CSV and Excel.
// It alone rounds, aligns and escapes, and it knows no command.
//
// Users' text stays text in every format. Formats that are read by people round numbers
// and may cut long text; JSON, CSV and Excel keep every digit and character, but in the cells of a paper's table.
package markup

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/datum"
	"github.com/tabdat/tabdat-jupyter/internal/numeral"
	"github.com/tabdat/tabdat-jupyter/render/internal/display"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

const (
	// missingMark stands for a missing value outside a key column.
	missingMark = "."
	// cellLimit is the most terminal cells that a display gives to one value or header.
	cellLimit = 80
	// uncut is the limit for files, which keep all of their text.
	uncut = 1 << 30
)

// grid is a table as people read it, in text that is not yet escaped or padded.
type grid struct {
	title string
	// spans holds the rows of spanning headers, outermost first.
	spans   [][]span
	columns []gridColumn
	body    [][]cell
	totals  [][]cell
	notes   []string
	// paper is true for a table such as table1's, which is read as a whole.
	paper bool
}

type gridColumn struct {
	header     cell
	align      alignment
	key, total bool
}

// alignment is spelled as in CSS, Excel and Word.
type alignment string

const (
	flushLeft  alignment = "left"
	flushRight alignment = "right"
	centred    alignment = "center"
)

// span is a header over count columns, starting at first. One with no text fills a gap.
type span struct {
	text         string
	first, count int
}

type cell struct {
	text string
	// full is the text before it was cut, and empty when it was not.
	full    string
	missing bool
	number  bool
	// pointed is true for a number that lines up on the byte at point.
	pointed bool
	point   int
	// indent counts levels, each as wide as two digits.
	indent int
}

func layOut(table *result.Table, limit int) grid {
	g := grid{
		title:  display.Line(table.Title),
		spans:  spansOf(table.Columns),
		body:   emptyCells(len(table.Rows), len(table.Columns)),
		totals: emptyCells(len(table.Totals), len(table.Columns)),
	}
	for _, row := range g.spans {
		for i := range row {
			row[i].text = textCell(row[i].text, limit).text
		}
	}
	for _, note := range table.Notes {
		g.notes = append(g.notes, display.Lines(note)...)
	}
	rows, cells := display.ForReaders(table), slices.Concat(g.body, g.totals)
	g.paper = slices.ContainsFunc(rows, func(row []result.Value) bool { return slices.ContainsFunc(row, isPaperCell) })
	for c, column := range table.Columns {
		values := make([]result.Value, len(rows))
		for r, row := range rows {
			values[r] = display.InPrint(valueAt(row, c))
		}
		digits := display.DigitsFor(column.Format, values)
		format, _ := numeral.Parse(column.NumberFormat)
		right := column.Format != result.Data
		for r, value := range values {
			ours := g.paper && c < len(rows[r]) && isPaperCell(rows[r][c])
			switch text, formatted := format.Text(value); {
			case formatted:
				cells[r][c] = cell{text: text, number: true}
			case ours:
				cells[r][c] = cell{text: result.Text(value)}
			case value != nil || r < len(table.Rows): // A margin has nothing to say in some columns; that is not a missing value.
				cells[r][c] = cellOf(value, column.Key, digits, limit)
			}
			if g.paper && !column.Key {
				cells[r][c].findPoint(ours)
			}
			right = right || cells[r][c].number
		}
		align := flushLeft
		if right && g.paper && !column.Key {
			align = centred
		} else if right && !format.Left {
			align = flushRight
		}
		g.columns = append(g.columns, gridColumn{textCell(headerOf(column), limit), align, column.Key, column.Total})
	}
	return g
}

func emptyCells(rows, columns int) [][]cell {
	cells := make([][]cell, rows)
	for r := range cells {
		cells[r] = make([]cell, columns)
	}
	return cells
}

func valueAt(row []result.Value, column int) result.Value {
	if column < len(row) {
		return row[column]
	}
	return nil
}

func headerOf(column result.Column) string {
	if column.Header != "" {
		return column.Header
	}
	return column.Name
}

func cellOf(value result.Value, key bool, digits display.Digits, limit int) cell {
	marker := missingMark
	if key {
		marker = datum.MissingLabel
	}
	switch v := value.(type) {
	case nil:
		return cell{text: marker, missing: true}
	case result.Formatted:
		return cellOf(v.Value, key, display.DigitsFor(v.Format, []result.Value{v.Value}), limit)
	case int64, result.Decimal:
		return cell{text: digits.Exact(result.Text(v)), number: true}
	case float64:
		// Rounding could make two categories look like one.
		if key && !digits.Keeps(v) {
			return cell{text: result.Text(v), number: true}
		}
		return cell{text: digits.Float(v), number: true}
	case result.Labelled:
		if v.Code == nil || v.Label != marker {
			label := textCell(v.Label, limit)
			label.missing = v.Code == nil
			return label
		}
	}
	return textCell(datum.Distinguish(result.Text(value), marker), limit)
}

func textCell(text string, limit int) cell {
	line := display.Line(text)
	if len(line) > limit {
		if short := display.Cut(line, limit); short != line {
			return cell{text: short, full: line}
		}
	}
	return cell{text: line}
}

func spansOf(columns []result.Column) [][]span {
	depth := 0
	for _, column := range columns {
		depth = max(depth, len(column.Groups))
	}
	rows := make([][]span, depth)
	for level := range rows {
		var previous []string
		for c, column := range columns {
			// A column with fewer headers, such as a margin, has them next to its own.
			own := level + 1 - (depth - len(column.Groups))
			if own < 1 {
				rows[level], previous = append(rows[level], span{"", c, 1}), nil
				continue
			}
			path := column.Groups[:own]
			if slices.Equal(path, previous) {
				rows[level][len(rows[level])-1].count++
			} else {
				rows[level] = append(rows[level], span{path[own-1], c, 1})
			}
			previous = path
		}
	}
	return rows
}

func (g grid) headers() []cell {
	headers := make([]cell, len(g.columns))
	for c, column := range g.columns {
		headers[c] = column.header
	}
	return headers
}

// withCells gives a copy in which each cell beneath the headers is changed.
func (g grid) withCells(change func(column int, c cell) cell) grid {
	changed := func(rows [][]cell) [][]cell {
		cells := emptyCells(len(rows), len(g.columns))
		for r, row := range rows {
			for c, cell := range row {
				cells[r][c] = change(c, cell)
			}
		}
		return cells
	}
	g.body, g.totals = changed(g.body), changed(g.totals)
	return g
}

// measure gives each column's width, with room for the headers that span it.
func (g grid) measure(widthOf func(string) int, gap int) []int {
	widths := make([]int, len(g.columns))
	for c, r := range g.reaches(widthOf) {
		widths[c] = max(r.before+r.after, 1)
	}
	level := widthOf("00")
	for _, row := range slices.Concat([][]cell{g.headers()}, g.body, g.totals) {
		for c, cell := range row {
			widths[c] = max(widths[c], cell.indent*level+widthOf(cell.text))
		}
	}
	for _, row := range slices.Backward(g.spans) {
		for _, s := range row {
			for i := range widthOf(s.text) - s.width(widths, gap) {
				widths[s.first+i%s.count]++
			}
		}
	}
	return widths
}

func (s span) width(widths []int, gap int) int {
	total := -gap
	for _, width := range widths[s.first : s.first+s.count] {
		total += width + gap
	}
	return total
}
