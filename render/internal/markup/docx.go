package markup

import (
	"archive/zip"
	"bufio"
	_ "embed"
	"encoding/xml"
	"fmt"
	"io"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Word refuses a file whose elements are not in the order of its schema (ECMA-376, wml.xsd), where LibreOffice does not mind.

// Lengths are in twentieths of a point.
const (
	a4Short, a4Long = 11906, 16838
	widestPage      = 31680
	inch            = 1440
	wordColumns     = 63
)

const (
	wordNamespace = `xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"`
	wordType      = "application/vnd.openxmlformats-officedocument.wordprocessingml."
	contentTypes  = `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">` +
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
		`<Default Extension="xml" ContentType="application/xml"/>` +
		`<Override PartName="/word/document.xml" ContentType="` + wordType + `document.main+xml"/>` +
		`<Override PartName="/word/styles.xml" ContentType="` + wordType + `styles+xml"/>` +
		`<Override PartName="/word/settings.xml" ContentType="` + wordType + `settings+xml"/></Types>`
	relationships = `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">%s</Relationships>`
	relationship  = `<Relationship Id="%s" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/%[1]s" Target="%s"/>`
	// Word joins tables that nothing parts. Nor can a document end in one, but a line of full height could spill onto a blank page.
	betweenTables  = `<w:p/>`
	afterLastTable = `<w:p><w:pPr><w:spacing w:line="20" w:lineRule="exact"/><w:rPr><w:vanish/></w:rPr></w:pPr></w:p>`
	// Without this Word opens the file in its compatibility mode.
	wordSettings = `<w:settings ` + wordNamespace + `><w:compat>` +
		`<w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat></w:settings>`
)

// wordStyles takes the sizes of the cells and of the notes, in half points, a cell's margin, and a level's indent.
//
//go:embed docx_styles.xml
var wordStyles string

// wordPage is the paper and the type of a whole file, whose tables then share their styles.
type wordPage struct {
	width, height, margin int
	// size is that of the cells' type, in points.
	size int
}

// twips converts points of 10-point type. It adds a seventh, so that no number breaks in a face that is wider than Times.
func (p wordPage) twips(points int) int { return points * 16 * p.size / 7 }

// room is the width between the margins, in points of 10-point type.
func (p wordPage) room() int { return (p.width - 2*p.margin) * 7 / p.twips(7) }

// pageFor gives the first page that holds every table. Smaller type comes before wrapped cells, and those before a turned page.
func pageFor(tables []wordTable) (wordPage, error) {
	var unwrapped, least int
	for _, t := range tables {
		unwrapped, least = max(unwrapped, totalWidth(t.needs.headersWrapped, wordGap)), max(least, totalWidth(t.needs.allWrapped, wordGap))
	}
	upright := func(size int) wordPage { return wordPage{a4Short, a4Long, inch, size} }
	if unwrapped > upright(10).room() && unwrapped <= upright(9).room() {
		return upright(9), nil
	}
	turned := func(size, margin int) wordPage { return wordPage{a4Long, a4Short, margin, size} }
	pages := []wordPage{upright(10), upright(9), upright(8), turned(10, inch), turned(9, inch), turned(8, inch/2), turned(7, inch/2)}
	for _, size := range []int{7, 6, 5} {
		page := turned(size, inch/2)
		page.width = min(page.twips(least+1)+2*page.margin, widestPage)
		pages = append(pages, page)
	}
	if i := slices.IndexFunc(pages, func(p wordPage) bool { return least <= p.room() }); i >= 0 {
		return pages[i], nil
	}
	return wordPage{}, fmt.Errorf("the table is too wide for Word's largest page, of %d inches; save fewer columns, or save it as .xlsx or .html", widestPage/inch)
}

// writeDOCX writes a Word document of the tables. It holds no time, so the same tables give the same bytes.
func writeDOCX(w io.Writer, tables []*result.Table) error {
	laid := make([]wordTable, len(tables))
	for i, table := range tables {
		g := layOut(table, uncut).inLevels()
		if len(g.columns) > wordColumns {
			return fmt.Errorf("a table in Word has at most %d columns, and this one has %d; save fewer, or save it as .xlsx or .html", wordColumns, len(g.columns))
		}
		laid[i] = wordTable{grid: g, needs: g.widths(uncut, wordGap)}
	}
	page, err := pageFor(laid)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(w)
	var part io.Writer
	for _, p := range [][2]string{
		{"[Content_Types].xml", contentTypes},
		{"_rels/.rels", fmt.Sprintf(relationships, fmt.Sprintf(relationship, "officeDocument", "word/document.xml"))},
		{"word/_rels/document.xml.rels", fmt.Sprintf(relationships, fmt.Sprintf(relationship, "styles", "styles.xml")+fmt.Sprintf(relationship, "settings", "settings.xml"))},
		{"word/styles.xml", fmt.Sprintf(wordStyles, 2*page.size, 2*page.size-2, page.twips(wordGap/2), page.twips(points("00")))},
		{"word/settings.xml", wordSettings},
		{"word/document.xml", `<w:document ` + wordNamespace + `><w:body>`},
	} {
		if part, err = archive.Create(p[0]); err != nil {
			return err
		}
		if _, err = io.WriteString(part, xml.Header+p[1]); err != nil {
			return err
		}
	}
	body := bufio.NewWriter(part)
	for i, t := range laid {
		t.out = body
		t.write(page)
		if i+1 < len(laid) {
			t.printf(betweenTables)
		} else if len(t.notes) == 0 {
			t.printf(afterLastTable)
		}
	}
	orientation := "portrait"
	if page.width > page.height {
		orientation = "landscape"
	}
	_, _ = fmt.Fprintf(body, `<w:sectPr><w:pgSz w:w="%d" w:h="%d" w:orient="%s"/><w:pgMar w:top="%[4]d" w:right="%[4]d" w:bottom="%[4]d" w:left="%[4]d" `+
		`w:header="360" w:footer="360" w:gutter="0"/></w:sectPr></w:body></w:document>`, page.width, page.height, orientation, page.margin)
	if err := body.Flush(); err != nil {
		return err
	}
	return archive.Close()
}
