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
		g := layOut(table, cellLimit)
		widths := g.widths(widestColumn, columnPadding)
		if g.paper && totalWidth(widths.allWrapped, columnPadding/2) <= shrunkWidth {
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
		g := layOut(table, uncut)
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

// Only TeX knows the page and the font, so it tries each size of type on \tabdatTable, and leaves the last in \tabdatBox.
const (
	tooLarge    = `\ifnum0\ifdim\wd\tabdatBox>\linewidth1\fi\ifdim\dimexpr\ht\tabdatBox+\dp\tabdatBox>0.85\textheight1\fi>0 `
	chooseSizes = `\ifdefined\tabdatBox\else\newsavebox\tabdatBox\fi
\let\tabdatNotes\footnotesize\small\sbox\tabdatBox\tabdatTable
` + tooLarge + `\let\tabdatNotes\scriptsize\footnotesize\tabcolsep=4pt\sbox\tabdatBox\tabdatTable\fi
` + tooLarge + `\scriptsize\tabcolsep=3pt\sbox\tabdatBox\tabdatTable\fi
`
	scaleToLine = `\ifdefined\resizebox\ifdim\wd\tabdatBox>\linewidth\sbox\tabdatBox{\resizebox{\linewidth}{!}{\usebox\tabdatBox}}\fi\fi
`
	// Notes are as wide as the table, unless that is a few words.
	openNotes = `\begin{minipage}{\ifdim\wd\tabdatBox<12em 12em\else\wd\tabdatBox\fi}`
)

// wholeLaTeX sets all the columns side by side. A float's \centering reaches the title and the table.
func wholeLaTeX(g grid, needs columnWidths, mostLines int) string {
	room := min(max(usualWidth, totalWidth(needs.headersWrapped, columnPadding)), shrunkWidth)
	t := tabular{grid: g, widths: needs.within(room, columnPadding)}
	for c := range g.columns {
		t.shown = append(t.shown, c)
	}
	title, notes := "", paragraphs(`\tabdatNotes`, g.notes)
	if g.title != "" {
		title = "{\\noindent\\bfseries\\strut " + escapeLaTeX(g.title) + "\\par}\\nopagebreak\\smallskip\n"
	}
	if g.height(t.widths) > mostLines {
		// A longtable goes in no box, so a blank of its estimated width stands in for it.
		blank := fmt.Sprintf("\\def\\tabdatTable{\\hskip%s\\hskip%d\\tabcolsep}%%\n", ems(totalWidth(t.widths, 0)), 2*len(t.widths))
		return title + blank + chooseSizes + t.long() + "\\ifdim\\wd\\tabdatBox>\\linewidth\\wd\\tabdatBox=\\linewidth\\fi\n" +
			"\\noindent" + openNotes + "\n" + notes + "\\end{minipage}\\par\n"
	}
	boxed := `\usebox\tabdatBox`
	if notes != "" {
		boxed = openNotes + boxed + "\\par\\smallskip\n" + notes + `\end{minipage}`
	}
	return title + "\\def\\tabdatTable{%\n" + t.short() + "}%\n" + chooseSizes + scaleToLine + `\noindent` + boxed + "\\par\n"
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
