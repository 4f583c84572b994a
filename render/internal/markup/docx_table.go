package markup

import (
	"bufio"
	"fmt"
	"slices"
	"strings"
)

// Lengths are in points, of 10-point type.
const (
	// wordGap is a cell's two margins.
	wordGap = 8
	// narrowestNotes keeps the notes of a small table from being a few words to the line.
	narrowestNotes = 150
)

const wordRule = `<w:tcBorders><w:%s w:val="single" w:sz="4" w:space="0" w:color="auto"/></w:tcBorders>`

// wordTable writes one table with its caption and notes.
type wordTable struct {
	grid
	needs columnWidths
	page  wordPage
	// shares are the widths that the columns are given, without their margins.
	shares []int
	out    *bufio.Writer
}

// printf leaves an error to the writer, which keeps it for Flush.
func (t wordTable) printf(format string, values ...any) { _, _ = fmt.Fprintf(t.out, format, values...) }

func (t wordTable) write(page wordPage) {
	t.page, t.shares = page, t.needs.within(page.room(), wordGap)
	if t.title != "" {
		t.printf("%s", wordParagraph{style: "Caption", text: t.title})
	}
	if len(t.columns) > 0 {
		t.printf(`<w:tbl><w:tblPr><w:tblStyle w:val="JournalTable"/><w:tblW w:w="%d" w:type="dxa"/><w:tblLayout w:type="fixed"/>`+
			`<w:tblLook w:val="0620"/></w:tblPr><w:tblGrid>`, t.twipsOf(span{count: len(t.columns)}))
		for c := range t.columns {
			t.printf(`<w:gridCol w:w="%d"/>`, t.twipsOf(span{first: c, count: 1}))
		}
		t.printf(`</w:tblGrid>`)
		t.writeHead()
		t.writeBody()
		t.printf(`</w:tbl>`)
	}
	spare := page.twips(max(0, page.room()-max(totalWidth(t.shares, wordGap), narrowestNotes)))
	for i, note := range t.notes {
		t.printf("%s", wordParagraph{style: "TableNote", text: note, keepNext: i+1 < len(t.notes), right: spare})
	}
}

func (t wordTable) twipsOf(s span) (twips int) {
	for _, share := range t.shares[s.first : s.first+s.count] {
		twips += t.page.twips(share + wordGap)
	}
	return twips
}

func (t wordTable) writeCell(s span, properties string, p wordParagraph) {
	if s.count > 1 {
		properties = fmt.Sprintf(`<w:gridSpan w:val="%d"/>`, s.count) + properties
	}
	t.printf(`<w:tc><w:tcPr><w:tcW w:w="%d" w:type="dxa"/>%s</w:tcPr>%s</w:tc>`, t.twipsOf(s), properties, p)
}

func (t wordTable) writeHead() {
	const repeated, low = `<w:tr><w:trPr><w:cantSplit/><w:tblHeader/></w:trPr>`, `<w:vAlign w:val="bottom"/>`
	for _, row := range t.spans {
		t.printf(repeated)
		for _, s := range row {
			p := wordParagraph{style: "TableSpanner", text: s.text, align: centred}
			if s.text == "" {
				p.style = "TableHeading"
			}
			t.writeCell(s, low, p)
		}
		t.printf(`</w:tr>`)
	}
	t.printf(repeated)
	for c, column := range t.columns {
		t.writeCell(span{first: c, count: 1}, fmt.Sprintf(wordRule, "bottom")+low, wordParagraph{style: "TableHeading", text: column.header.text, align: column.align})
	}
	t.printf(`</w:tr>`)
}

func (t wordTable) writeBody() {
	rows, reaches, short := slices.Concat(t.body, t.totals), t.reaches(figureWidth), t.height(t.shares) <= pageRows
	for r, row := range rows {
		// A page does not end within a short table, before the notes or the foot, or above a paper's row that has no name of its own.
		keep := len(t.notes) > 0
		if r+1 < len(rows) {
			keep = short || r+1 >= len(t.body) || t.paper && (rows[r+1][0].text == "" || rows[r+1][0].indent > row[0].indent)
		}
		t.printf(`<w:tr>`)
		// Word would cut off a row that is taller than the page and may not split.
		if lines(row, t.shares) <= pageRows {
			t.printf(`<w:trPr><w:cantSplit/></w:trPr>`)
		}
		rule := ""
		if r == len(t.body) {
			rule = fmt.Sprintf(wordRule, "top")
		}
		for c, cell := range row {
			p := t.paragraphOf(cell.typeset(), c, reaches[c])
			p.keepNext = keep
			t.writeCell(span{first: c, count: 1}, rule, p)
		}
		t.printf(`</w:tr>`)
	}
}

func (t wordTable) paragraphOf(c cell, column int, r reach) wordParagraph {
	p := wordParagraph{style: "TableText", text: c.text, align: t.columns[column].align}
	switch {
	case c.pointed:
		twips := func(figures int) int { return figures * t.page.size / 50 }
		// The spare room is shared as a wider face would need it.
		block := min(t.page.twips(r.before+r.after)/100, t.page.twips(t.shares[column]))
		point := (t.page.twips(t.shares[column])-block)/2 + block*r.before/max(1, r.before+r.after)
		p.align = flushLeft
		// A decimal tab would take the point of the second number in 301 (25.0), and programs differ on one that has none.
		if before, after := c.halves(); after == "" || strings.HasPrefix(after, ".") {
			p.decimalTab = point
		} else {
			p.left = point - twips(figureWidth(before))
		}
	case c.indent > 0:
		p.style = "TableLevel"
	}
	return p
}
