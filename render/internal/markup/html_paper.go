package markup

import (
	"fmt"
	"html"
	"strings"
)

// A paper's table holds its own title and notes, so that they wrap to its width and are copied with it.

func captionHTML(title string) string {
	if title == "" {
		return ""
	}
	return `<caption style="caption-side:top;text-align:left;color:inherit;padding:3px 0;font-weight:600">` + escapeHTML(title) + "</caption>"
}

// notesRowHTML carries the bottom rule. Its box has no width of its own, so that the notes wrap to the table's.
func notesRowHTML(g grid) string {
	var notes strings.Builder
	for _, note := range g.notes {
		writePassage(&notes, asideStyle+";margin:0", note)
	}
	return fmt.Sprintf(`%s<td class="tabdat-notes" colspan="%d" style="padding:3px 0;text-align:left;border-top:%s;border-bottom:hidden"><div style="width:0;min-width:100%%">%s</div></td></tr>`,
		plainRow, len(g.columns), thickRule, &notes)
}

// contentsHTML turns each cell's text into HTML. A number that lines up is two boxes, which meet at its point.
// The filter that takes Quarto's tables to Word looks for those.
func contentsHTML(g grid) func(column int, c cell) cell {
	const box = `<span style="display:inline-block;min-width:%.2fem;text-align:%s">%s</span>`
	// The sanitizer has no unit for a digit's width, so a point of the estimate is as much as the widest usual face needs.
	const em = 0.12
	boxes := g.reaches(points)
	return func(column int, c cell) cell {
		if g.paper {
			c = c.typeset()
		}
		if !c.pointed {
			c.text = strings.Repeat("\u2003", c.indent) + escapeHTML(c.text)
			return c
		}
		before, after := c.halves()
		c.text = fmt.Sprintf(box+box, float64(boxes[column].before)*em, flushRight, html.EscapeString(before),
			float64(boxes[column].after)*em, flushLeft, html.EscapeString(after))
		return c
	}
}
