package markup

import (
	"fmt"
	"html"
	"strings"

	"github.com/tabdat/tabdat-jupyter/render/internal/display"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Styles are inline and name no text colour. That is what an untrusted notebook's
// sanitizer keeps, and it lets the theme choose the ink.
const (
	// The classes keep MathJax from reading "$5 and $6" as mathematics.
	htmlOpen     = `<div class="tabdat tex2jax_ignore mathjax_ignore">`
	cellStyle    = "padding:3px 10px;white-space:pre;text-align:"
	plainRow     = `<tr style="background:rgba(0,0,0,0)">`
	stripedRow   = `<tr style="background:linear-gradient(rgba(128,128,128,0.09),rgba(128,128,128,0.09))">`
	thinRule     = "1px solid"
	thickRule    = "2px solid"
	tableStyle   = "border-collapse:collapse;margin:3px 0;font-size:13px;border-top:" + thickRule + ";border-bottom:" + thickRule
	passageStyle = "white-space:pre-wrap;margin:3px 0"
	asideStyle   = passageStyle + ";opacity:0.75;font-size:12px"
	warningStyle = passageStyle + ";padding:3px 8px;background:rgba(230,159,0,0.2)"
)

// A long or wide table scrolls within a box, to whose edges its headers stick. The sanitizer
// removes position:sticky, so the JupyterLab extension has the same rules for these classes.
const (
	longTable, wideTable = 30, 6

	plainBox = `<div style="overflow-x:auto">`
	// On paper the box must not cut the table.
	longBox = `<style>@media print{.tabdat-box{max-height:none!important}}</style>` +
		`<div class="tabdat-box" tabindex="0" style="max-height:600px;overflow:auto;width:fit-content;max-width:100%;isolation:isolate">`
	stuck     = "position:sticky;background-color:var(--jp-layout-color0,var(--bs-body-bg,Canvas))"
	stuckHead = `<thead class="tabdat-head" style="` + stuck + `;top:-1px;z-index:1;box-shadow:0 1px">`
	stuckSpan = `<span class="tabdat-span" style="position:sticky;left:0;right:0">`
	stuckKey  = ` class="tabdat-key"`
	// The stripe is an image, so that a cell can inherit it and still hide what scrolls beneath.
	stuckKeyStyle = ";" + stuck + ";background-image:inherit;left:0"
)

// HTML writes a block as a fragment that needs no style sheet. A chart gives its numbers.
func HTML(block result.Block) string { return blockHTML(block, cellLimit) }

func blockHTML(block result.Block, limit int) string {
	var page strings.Builder
	page.WriteString(htmlOpen)
	switch b := block.(type) {
	case result.Note:
		style := map[result.Tone]string{result.Plain: passageStyle, result.Quiet: asideStyle, result.Warning: warningStyle}
		writePassage(&page, style[b.Tone], Text(b))
	case result.Listing:
		page.WriteString("<pre>" + html.EscapeString(Text(b)) + "</pre>")
	default:
		writeGridHTML(&page, layOut(tableOf(block), limit).inLevels())
	}
	page.WriteString("</div>")
	return page.String()
}

func writePassage(page *strings.Builder, style, text string) {
	if text != "" {
		fmt.Fprintf(page, `<div style="%s">%s</div>`, style, escapeHTML(text))
	}
}

func writeGridHTML(page *strings.Builder, g grid) {
	table, lastRow := `<table style="`+tableStyle+`">`, ""
	if g.paper {
		if table += captionHTML(g.title); len(g.notes) > 0 {
			lastRow = notesRowHTML(g)
		}
		g.title, g.notes = "", nil
	}
	// A caption would wrap to the width of a narrow table.
	writePassage(page, passageStyle+";font-weight:600", g.title)
	if len(g.columns) > 0 {
		box, head := plainBox, "<thead>"
		if len(g.body) > longTable {
			box, head = longBox, stuckHead
		}
		page.WriteString(box + table + head)
		writeHeadHTML(page, g)
		g = g.withCells(contentsHTML(g))
		page.WriteString("<tbody>")
		for r, row := range g.body {
			page.WriteString([]string{plainRow, stripedRow}[r%2])
			writeRowHTML(page, g, row, false, "")
		}
		page.WriteString("</tbody>")
		writeFootHTML(page, g, lastRow)
		page.WriteString("</table></div>")
	}
	writePassage(page, asideStyle, strings.Join(g.notes, "\n"))
}

func writeHeadHTML(page *strings.Builder, g grid) {
	for _, row := range g.spans {
		page.WriteString(plainRow)
		for _, s := range row {
			if s.text == "" {
				fmt.Fprintf(page, `<td colspan="%d"></td>`, s.count)
				continue
			}
			text := escapeHTML(s.text)
			if s.count > wideTable {
				text = stuckSpan + text + "</span>"
			}
			// The rule is on an inner box, so that those of neighbours do not join.
			fmt.Fprintf(page, `<th scope="colgroup" colspan="%d" style="padding:3px 6px 0;white-space:pre;text-align:center;font-weight:600"><div style="padding:0 4px 3px;border-bottom:%s">%s</div></th>`,
				s.count, thinRule, text)
		}
		page.WriteString("</tr>")
	}
	page.WriteString(plainRow)
	for c, column := range g.columns {
		class, style := stickingOf(g, c)
		column.header.text = escapeHTML(column.header.text)
		writeCellHTML(page, "th", ` scope="col"`+class, column.header, column.align, ";font-weight:600;border-bottom:"+thinRule+style)
	}
	page.WriteString("</tr></thead>")
}

func writeFootHTML(page *strings.Builder, g grid, lastRow string) {
	if len(g.totals) == 0 && lastRow == "" {
		return
	}
	page.WriteString("<tfoot>")
	rule := ";border-top:" + thinRule
	for _, row := range g.totals {
		page.WriteString(plainRow)
		writeRowHTML(page, g, row, !g.paper, rule)
		rule = ""
	}
	page.WriteString(lastRow + "</tfoot>")
}

func writeRowHTML(page *strings.Builder, g grid, row []cell, total bool, rule string) {
	for c, cell := range row {
		column := g.columns[c]
		tag, scope, style := "td", "", rule
		if column.key {
			tag, scope = "th", ` scope="row"`
		}
		if total || column.total {
			style += ";font-weight:600"
		} else if column.key {
			style += ";font-weight:normal"
		}
		class, sticking := stickingOf(g, c)
		writeCellHTML(page, tag, scope+class, cell, column.align, style+sticking)
	}
	page.WriteString("</tr>")
}

// stickingOf gives the attribute and the style that keep a wide table's first column in view, if it names the rows.
// A second could stick only beside the first, whose width the browser alone knows.
func stickingOf(g grid, column int) (class, style string) {
	if column == 0 && g.columns[0].key && len(g.columns) > wideTable {
		return stuckKey, stuckKeyStyle
	}
	return "", ""
}

// tooltipLimit keeps a cell of a megabyte out of the notebook.
const tooltipLimit = 1000

// writeCellHTML takes a cell whose text is HTML already.
func writeCellHTML(page *strings.Builder, tag, attributes string, cell cell, align alignment, style string) {
	switch {
	case cell.missing:
		attributes, style = attributes+` title="missing"`, style+";font-style:italic;opacity:0.7"
	case cell.full != "":
		attributes += ` title="` + html.EscapeString(display.Cut(cell.full, tooltipLimit)) + `"`
	}
	fmt.Fprintf(page, `<%s%s style="%s%s%s">%s</%[1]s>`, tag, attributes, cellStyle, align, style, cell.text)
}
