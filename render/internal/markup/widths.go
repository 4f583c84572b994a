package markup

import (
	"slices"
	"strings"
)

// Lengths are in points, of 10-point type.
const (
	// widestColumn is the width past which even one word is broken.
	widestColumn = 190
	// narrowestProse is the least that a cell's text is wrapped to.
	narrowestProse = 90
)

// columnWidths are what a table needs on a page, the more of it is wrapped. Numbers never are.
type columnWidths struct {
	unwrapped, headersWrapped, allWrapped []int
}

// widths takes the most that a column may have, and the gap between two.
func (g grid) widths(widest, gap int) columnWidths {
	measure := func(g grid) []int { return g.measure(func(text string) int { return min(points(text), widest) }, gap) }
	w := columnWidths{unwrapped: measure(g)}
	g.columns, g.spans = slices.Clone(g.columns), slices.Clone(g.spans)
	for c := range g.columns {
		g.columns[c].header.text = wrappedTo(0, g.columns[c].header.text)
	}
	for r := range g.spans {
		g.spans[r] = slices.Clone(g.spans[r])
		for i, s := range g.spans[r] {
			g.spans[r][i].text = wrappedTo(0, s.text)
		}
	}
	w.headersWrapped = measure(g)
	w.allWrapped = measure(g.withCells(func(_ int, c cell) cell {
		if !c.number {
			c.text = wrappedTo(narrowestProse, c.text)
		}
		return c
	}))
	return w
}

// wrappedTo gives a stand-in for the widest line of a text that is wrapped to a width, or to its longest word.
func wrappedTo(width int, text string) string {
	if points(text) <= width {
		return text
	}
	// Chinese and Japanese break between any two characters.
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ' ' || scriptOf(r) == cjk }) {
		width = max(width, points(word)*8/7) // The smallest types are drawn wide.
	}
	digit := points("0")
	if width = min(max(width, 4*digit), widestColumn) + digit - 1; points(text) <= width {
		return text
	}
	return strings.Repeat("0", width/digit)
}

// within gives widths that wrap as little as the room allows, headers first. They pass it if even allWrapped does.
func (w columnWidths) within(room, gap int) []int {
	narrow, wide := w.headersWrapped, w.unwrapped
	if totalWidth(narrow, gap) > room {
		narrow, wide = w.allWrapped, narrow
	}
	spare, wanted := max(0, room-totalWidth(narrow, gap)), totalWidth(wide, gap)-totalWidth(narrow, gap)
	if spare >= wanted {
		return wide
	}
	// The columns that lack least are served first, so that few of them wrap.
	widths, order := slices.Clone(narrow), make([]int, len(narrow))
	for c := range order {
		order[c] = c
	}
	lack := func(c int) int { return max(0, wide[c]-narrow[c]) }
	slices.SortStableFunc(order, func(a, b int) int { return lack(a) - lack(b) })
	for i, c := range order {
		given := min(lack(c), spare/(len(order)-i))
		widths[c], spare = widths[c]+given, spare-given
	}
	return widths
}

func totalWidth(widths []int, gap int) int { return span{count: len(widths)}.width(widths, gap) + gap }

// lines estimates how many a row takes.
func lines(row []cell, widths []int) int {
	most := 1
	for c, cell := range row {
		if cell.wraps(widths[c]) {
			most = max(most, 1+points(cell.text)/widths[c])
		}
	}
	return most
}

func (c cell) wraps(width int) bool { return !c.number && c.indent*points("00")+points(c.text) > width }

// height estimates the lines of the whole table, without its title and notes.
func (g grid) height(widths []int) int {
	height := len(g.spans)
	for _, row := range slices.Concat([][]cell{g.headers()}, g.body, g.totals) {
		height += lines(row, widths)
	}
	return height
}
