package markup

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/render/internal/display"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Markdown writes a block with tables as pipe tables, in which a spanning header becomes
// a prefix of those beneath it. Text is never cut. A chart gives its numbers.
func Markdown(block result.Block) string {
	switch b := block.(type) {
	case result.Note:
		return markdownParagraphs(display.Lines(Text(b)))
	case result.Listing:
		return "    " + strings.Join(display.Lines(b.Text), "\n    ") + "\n"
	}
	g := layOut(tableOf(block), uncut)
	var parts []string
	if title := strings.TrimSpace(g.title); title != "" {
		parts = append(parts, "**"+escapeMarkdown(title)+"**\n")
	}
	if len(g.columns) > 0 {
		parts = append(parts, pipeTable(g))
	}
	if len(g.notes) > 0 {
		parts = append(parts, markdownParagraphs(g.notes))
	}
	return strings.Join(parts, "\n")
}

func pipeTable(g grid) string {
	headers := g.headers()
	for _, row := range slices.Backward(g.spans) {
		for _, s := range row {
			for c := s.first; c < s.first+s.count && s.text != ""; c++ {
				headers[c].text = s.text + ": " + headers[c].text
			}
		}
	}
	if g.paper {
		g = g.withCells(func(_ int, c cell) cell { return c.typeset() })
	}
	reaches := g.reaches(figureWidth)
	g = g.withCells(func(column int, c cell) cell { return markdownCell(c, reaches[column]) }).monospaced()
	g.spans = nil
	widths := g.measure(func(text string) int { return min(display.Width(text), cellLimit) }, 0)
	rule := make([]cell, len(widths))
	for c := range widths {
		headers[c].text = escapeMarkdown(headers[c].text)
		widths[c] = max(widths[c], display.Width(headers[c].text), len(":--"))
		ends := map[alignment]string{flushLeft: ":-", flushRight: "-:", centred: "::"}[g.columns[c].align]
		rule[c].text = ends[:1] + strings.Repeat("-", widths[c]-len(ends)) + ends[1:]
	}
	var out strings.Builder
	for _, row := range slices.Concat([][]cell{headers, rule}, g.body, g.totals) {
		for c, cell := range row {
			out.WriteString("| " + pad(cell.text, widths[c], g.columns[c].align) + " ")
		}
		out.WriteString("|\n")
	}
	return out.String()
}

// markdownCell escapes a cell, and places it with spaces that Markdown does not drop.
func markdownCell(c cell, r reach) cell {
	if !c.pointed {
		return cell{text: escapeMarkdown(c.text)}
	}
	left, right := r.padding(c, figureWidth, figureSpaces)
	before, after := c.halves()
	before = left + escapeMarkdown(before)
	return cell{text: before + escapeMarkdown(after) + right, pointed: true, point: len(before)}
}

func markdownParagraphs(lines []string) string {
	listMarker := regexp.MustCompile(`^(\d*)([-+.)])( |-|$)`)
	paragraphs := make([]string, len(lines))
	for i, line := range lines {
		paragraphs[i] = listMarker.ReplaceAllString(escapeMarkdown(strings.TrimSpace(line)), `$1\$2$3`) + "\n"
	}
	return strings.Join(paragraphs, "\n")
}

func escapeMarkdown(text string) string {
	var out strings.Builder
	for _, r := range text {
		if strings.ContainsRune("\\`*_[]<>|&$~^#@", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
