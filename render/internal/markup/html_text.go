package markup

import (
	"html"
	"strings"

	"github.com/tabdat/tabdat-jupyter/render/internal/display"
)

// Elements stand in for the marks of direction, which would be copied unseen along with a cell's text.
var isolates = strings.NewReplacer(display.RightIsolate, `<span dir="rtl">`, display.LeftIsolate, `<span dir="ltr">`, display.EndIsolate, "</span>")

// escapeHTML keeps text as text, and each right-to-left label in it from reordering what stands around it.
func escapeHTML(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = isolates.Replace(html.EscapeString(display.Ordered(display.Line(line))))
	}
	return strings.Join(lines, "\n")
}
