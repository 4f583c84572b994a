package markup

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/render/internal/display"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Lengths are in points, of 10-point type.
const (
	// pageWidth is the text width of nbconvert's PDF.
	pageWidth     = 468
	columnPadding = 12
	// A table's headers wrap past usualWidth, and its cells past shrunkWidth, which smaller type brings to the same.
	usualWidth, shrunkWidth = 400, 520
	// legibleWidth fills a page in type of about 7 points.
	legibleWidth = 640
	// widestBox is near the greatest length that TeX has, in a class of 12 points.
	widestBox = 14000
	// A notebook keeps so many lines together, and a file, which may go in a float, as many as a page can hold.
	pageRows, floatRows = 30, 55
)

// LaTeX writes a block for a document that loads booktabs and longtable. A table that is too wide for the page
// continues in further panels, each with the key columns; a paper's table first tries smaller type.
// A chart gives its numbers.
func LaTeX(block result.Block) string {
	if table := tableOf(block); table != nil {
		g := layOut(table, cellLimit).inLevels()
		widths := g.widths(widestColumn, columnPadding)
		if g.paper && totalWidth(widths.allWrapped, columnPadding/2) <= legibleWidth {
			return groupLaTeX(wholeLaTeX(g, widths, pageRows))
		}
		return groupLaTeX(panelsLaTeX(g, widths.unwrapped))
	}
	font := ``
	if _, isListing := block.(result.Listing); isListing {
		font = `\ttfamily\small`
	}
	return groupLaTeX(paragraphs(font, display.Lines(Text(block))))
}

// writeLaTeX writes a fragment in which each table is whole.
func writeLaTeX(w io.Writer, blocks []result.Block) error {
	var body strings.Builder
	for _, block := range blocks {
		table := tableOf(block)
		if table == nil || len(table.Columns) == 0 {
			body.WriteString(LaTeX(block))
			continue
		}
		g := layOut(table, uncut).inLevels()
		widths := g.widths(widestColumn, columnPadding)
		if totalWidth(widths.allWrapped, columnPadding) > widestBox {
			return fmt.Errorf("a table of %d such columns is wider than LaTeX can set; save fewer, or save it as .xlsx or .html", len(g.columns))
		}
		body.WriteString(groupLaTeX(wholeLaTeX(g, widths, floatRows)))
	}
	_, err := io.WriteString(w, "% Needs \\usepackage{booktabs,longtable}. With graphicx, a table that is still too wide in small type is scaled.\n"+body.String())
	return err
}

func groupLaTeX(body string) string {
	// A table holds on to its notes, so without the penalty no page could end between two tables.
	return "\\par\\smallskip\\begingroup\\parskip=0pt\\relax\n" + fontChoices(body) + symbolChoices(body) + body + "\\endgroup\\penalty0\\medskip\n"
}

func paragraphs(font string, lines []string) string {
	var out strings.Builder
	for _, line := range lines {
		fmt.Fprintf(&out, "{\\raggedright\\noindent%s\\strut %s\\par}\n", font, escapeLaTeX(line))
	}
	return out.String()
}

func panelsLaTeX(g grid, widths []int) string {
	var out strings.Builder
	if g.title != "" {
		out.WriteString(paragraphs(`\bfseries`, []string{g.title}) + "\\nopagebreak\n")
	}
	long := g.height(widths) > pageRows
	for i, columns := range panels(g, widths) {
		if i > 0 {
			out.WriteString("\\penalty0\\medskip\n")
		}
		if t := (tabular{g, widths, columns}); long {
			out.WriteString(`{\small` + t.long() + "}\n")
		} else {
			out.WriteString(`{\small\noindent` + t.short() + "\\par}\\nopagebreak\\smallskip\n")
		}
	}
	return out.String() + paragraphs(`\footnotesize`, g.notes)
}

// panels divides the columns into runs that fit the page.
func panels(g grid, widths []int) [][]int {
	var keys []int
	keysWidth := 0
	for c := 0; c < len(g.columns) && g.columns[c].key && keysWidth+widths[c] < pageWidth/2; c++ {
		keys, keysWidth = append(keys, c), keysWidth+widths[c]+columnPadding
	}
	var all [][]int
	panel, used := slices.Clone(keys), keysWidth
	for c := len(keys); c < len(widths); c++ {
		if len(panel) > len(keys) && used+widths[c]+columnPadding > pageWidth {
			all, panel, used = append(all, panel), slices.Clone(keys), keysWidth
		}
		panel, used = append(panel, c), used+widths[c]+columnPadding
	}
	if len(panel) > 0 {
		all = append(all, panel)
	}
	return all
}
