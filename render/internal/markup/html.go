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
	stripedRow   = `<tr style="background:rgba(128,128,128,0.09)">`
	thinRule     = "1px solid"
	thickRule    = "2px solid"
	passageStyle = "white-space:pre-wrap;margin:3px 0"
	asideStyle   = passageStyle + ";opacity:0.75;font-size:12px"
	warningStyle = passageStyle + ";padding:3px 8px;background:rgba(230,159,0,0.2)"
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
		writeGridHTML(&page, layOut(tableOf(block), limit))
	}
	page.WriteString("</div>")
	return page.String()
}

func writePassage(page *strings.Builder, style, text string) {
	if text != "" {
		fmt.Fprintf(page, `<div style="%s">%s</div>`, style, html.EscapeString(text))
	}
}

func writeGridHTML(page *strings.Builder, g grid) {
	// A caption would wrap to the width of a narrow table.
	writePassage(page, passageStyle+";font-weight:600", g.title)
	if len(g.columns) > 0 {
		fmt.Fprintf(page, `<div style="overflow-x:auto"><table style="border-collapse:collapse;margin:3px 0;font-size:13px;border-top:%s;border-bottom:%[1]s">`, thickRule)
		writeHeadHTML(page, g)
		page.WriteString("<tbody>")
		for r, row := range g.body {
			page.WriteString([]string{plainRow, stripedRow}[r%2])
			writeRowHTML(page, g, row, false, "")
		}
		page.WriteString("</tbody>")
		writeTotalsHTML(page, g)
		page.WriteString("</table></div>")
	}
	writePassage(page, asideStyle, strings.Join(g.notes, "\n"))
}

func writeHeadHTML(page *strings.Builder, g grid) {
	page.WriteString("<thead>")
	for _, row := range g.spans {
		page.WriteString(plainRow)
		for _, s := range row {
			if s.text == "" {
				fmt.Fprintf(page, `<td colspan="%d"></td>`, s.count)
				continue
			}
			// The rule is on an inner box, so that those of neighbours do not join.
			fmt.Fprintf(page, `<th scope="colgroup" colspan="%d" style="padding:3px 6px 0;white-space:pre;text-align:center;font-weight:600"><div style="padding:0 4px 3px;border-bottom:%s">%s</div></th>`,
				s.count, thinRule, html.EscapeString(s.text))
		}
		page.WriteString("</tr>")
	}
	page.WriteString(plainRow)
	for _, column := range g.columns {
		writeCellHTML(page, "th", ` scope="col"`, column.header, column.right, ";font-weight:600;border-bottom:"+thinRule)
	}
	page.WriteString("</tr></thead>")
}

func writeTotalsHTML(page *strings.Builder, g grid) {
	if len(g.totals) == 0 {
		return
	}
	page.WriteString("<tfoot>")
	rule := ";border-top:" + thinRule
	for _, row := range g.totals {
		page.WriteString(plainRow)
		writeRowHTML(page, g, row, true, rule)
		rule = ""
	}
	page.WriteString("</tfoot>")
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
		writeCellHTML(page, tag, scope, cell, column.right, style)
	}
	page.WriteString("</tr>")
}

// tooltipLimit keeps a cell of a megabyte out of the notebook.
const tooltipLimit = 1000

func writeCellHTML(page *strings.Builder, tag, attributes string, cell cell, right bool, style string) {
	align := "left"
	if right {
		align = "right"
	}
	switch {
	case cell.missing:
		attributes, style = attributes+` title="missing"`, style+";font-style:italic;opacity:0.7"
	case cell.full != "":
		attributes += ` title="` + html.EscapeString(display.Cut(cell.full, tooltipLimit)) + `"`
	}
	fmt.Fprintf(page, `<%s%s style="%s%s%s">%s</%[1]s>`, tag, attributes, cellStyle, align, style, html.EscapeString(cell.text))
}
