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
	g.spans = nil
	widths := g.measure(func(text string) int { return min(display.Width(escapeMarkdown(text)), cellLimit) }, 0)
	rule := make([]cell, len(widths))
	for c := range widths {
		widths[c] = max(widths[c], display.Width(escapeMarkdown(headers[c].text)), len(":--"))
		if dashes := strings.Repeat("-", widths[c]-1); g.columns[c].right {
			rule[c].text = dashes + ":"
		} else {
			rule[c].text = ":" + dashes
		}
	}
	var out strings.Builder
	for _, row := range slices.Concat([][]cell{headers, rule}, g.body, g.totals) {
		for c, cell := range row {
			out.WriteString("| " + pad(escapeMarkdown(cell.text), widths[c], g.columns[c].right) + " ")
		}
		out.WriteString("|\n")
	}
	return out.String()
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
