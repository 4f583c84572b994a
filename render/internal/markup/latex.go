package markup

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/render/internal/display"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Lengths are in points.
const (
	// pageWidth is the text width of nbconvert's PDF.
	pageWidth     = 468
	widestColumn  = 190
	columnPadding = 12
	// pageRows is the most lines that are kept together in a tabular, which a paper can put in a float.
	pageRows = 30
)

// LaTeX writes a block for a document that loads booktabs and longtable. A table that
// is too wide for the page continues in further panels, each with the key columns.
// A chart gives its numbers.
func LaTeX(block result.Block) string { return blockLaTeX(block, cellLimit) }

func blockLaTeX(block result.Block, limit int) string {
	var body string
	switch b := block.(type) {
	case result.Note:
		body = paragraphs(``, display.Lines(Text(b)))
	case result.Listing:
		body = paragraphs(`\ttfamily\small`, display.Lines(b.Text))
	default:
		body = gridLaTeX(layOut(tableOf(block), limit))
	}
	// A table holds on to its notes, so without the penalty no page could end between two tables.
	return "\\par\\smallskip\\begingroup\\parskip=0pt\\relax\n" + fontChoices(body) + body + "\\endgroup\\penalty0\\medskip\n"
}

func paragraphs(font string, lines []string) string {
	var out strings.Builder
	for _, line := range lines {
		fmt.Fprintf(&out, "{\\raggedright\\noindent%s\\strut %s\\par}\n", font, escapeLaTeX(line))
	}
	return out.String()
}

func gridLaTeX(g grid) string {
	var out strings.Builder
	if g.title != "" {
		out.WriteString(paragraphs(`\bfseries`, []string{g.title}) + "\\nopagebreak\n")
	}
	widths := g.measure(func(text string) int { return min(points(text), widestColumn) }, columnPadding)
	for i, columns := range panels(g, widths) {
		if i > 0 {
			out.WriteString("\\penalty0\\medskip\n")
		}
		out.WriteString(panelLaTeX(g, columns))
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

func panelLaTeX(g grid, columns []int) string {
	var alignment, head, body strings.Builder
	for _, c := range columns {
		alignment.WriteByte(g.columns[c].align[0])
	}
	lines := 0
	writeRows := func(out *strings.Builder, rows ...[]cell) {
		for _, row := range rows {
			cells, height := make([]string, len(columns)), 1
			for i, c := range columns {
				cells[i], height = cellLaTeX(row[c]), max(height, 1+points(row[c].text)/widestColumn)
			}
			out.WriteString(strings.Join(cells, " & ") + " \\\\\n")
			lines += height
		}
	}
	head.WriteString("\\toprule\n")
	for _, row := range g.spans {
		head.WriteString(spansLaTeX(row, columns))
	}
	writeRows(&head, g.headers())
	head.WriteString("\\midrule\n")
	writeRows(&body, g.body...)
	if len(g.totals) > 0 {
		body.WriteString("\\midrule\n")
		writeRows(&body, g.totals...)
	}
	if lines > pageRows {
		return fmt.Sprintf("{\\small\\LTpre=2pt\\LTpost=2pt\n\\begin{longtable}[l]{%s}\n%s\\endhead\n\\bottomrule\n\\endfoot\n%s\\end{longtable}}\n",
			&alignment, &head, &body)
	}
	return fmt.Sprintf("{\\small\\noindent\\begin{tabular}{%s}\n%s%s\\bottomrule\n\\end{tabular}\\par}\\nopagebreak\\smallskip\n",
		&alignment, &head, &body)
}

func spansLaTeX(row []span, columns []int) string {
	var cells []string
	var rules strings.Builder
	at := 1
	for _, s := range row {
		count := 0
		for _, c := range columns {
			if s.first <= c && c < s.first+s.count {
				count++
			}
		}
		if count == 0 {
			continue
		}
		cells = append(cells, fmt.Sprintf(`\multicolumn{%d}{c}{%s}`, count, cellLaTeX(cell{text: s.text})))
		if s.text != "" {
			fmt.Fprintf(&rules, `\cmidrule(lr){%d-%d}`, at, at+count-1)
		}
		at += count
	}
	if rules.Len() == 0 {
		return ""
	}
	return strings.Join(cells, " & ") + " \\\\\n" + rules.String() + "\n"
}

func cellLaTeX(cell cell) string {
	text := escapeLaTeX(cell.text)
	switch {
	case cell.number && strings.HasPrefix(text, "-"):
		return "$-$" + text[1:]
	case points(cell.text) > widestColumn && !cell.number:
		return fmt.Sprintf(`\parbox[t]{%dpt}{\raggedright %s\strut}`, widestColumn, text)
	}
	return text
}
