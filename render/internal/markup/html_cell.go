package markup

import (
	"fmt"
	"html"
)

// contentsHTML turns each cell's text into HTML. A number that lines up is two boxes, which meet at its point.
// Quarto drops the styles on the way to Word, and the hidden spaces then do that work.
func contentsHTML(g grid) func(column int, c cell) cell {
	const box = `<span style="display:inline-block;min-width:%.2fem;text-align:%s">%s</span>`
	// The sanitizer has no unit for a digit's width, so a point of the estimate is as much as the widest usual face needs.
	const em = 0.13
	hidden := func(width int) string {
		if blank := figureSpaces(width); blank != "" {
			return `<span style="display:none">` + blank + "</span>"
		}
		return ""
	}
	boxes, figures := g.reaches(points), g.reaches(figureWidth)
	return func(column int, c cell) cell {
		if !c.pointed {
			c.text = escapeHTML(c.text)
			return c
		}
		left, right := figures[column].padding(c, figureWidth, hidden)
		before, after := c.typeset().halves()
		c.text = fmt.Sprintf(box+box, float64(boxes[column].before)*em, flushRight, left+html.EscapeString(before),
			float64(boxes[column].after)*em, flushLeft, html.EscapeString(after)+right)
		return c
	}
}
