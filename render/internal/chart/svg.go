package chart

import (
	"bytes"
	"fmt"
	"html"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/tabdat/tabdat-jupyter/render/internal/display"
)

func (s *scene) svg(alt string) ([]byte, error) {
	canvas := vgsvg.New(length(s.width), length(s.height))
	s.paintShapes(canvas)
	var file bytes.Buffer
	if _, err := canvas.WriteTo(&file); err != nil {
		return nil, err
	}
	// vgsvg has no way to give a title, a background, several fonts or an anchor.
	const rootEnd, end = `xlink">`, "</svg>"
	opening := `xlink" role="img" xml:space="preserve" stroke-linejoin="round"><title>` + html.EscapeString(display.Line(alt)) +
		`</title><rect width="100%" height="100%" fill="#fff"/>`
	var texts strings.Builder
	// The direction is stated, or a right-to-left page around the picture would turn the anchors.
	fmt.Fprintf(&texts, "<g transform=\"scale(%g)\" direction=\"ltr\">\n", cssPixel.Points())
	for _, l := range s.labels {
		texts.WriteString(s.svgText(l))
	}
	data := bytes.Replace(file.Bytes(), []byte(rootEnd), []byte(opening), 1)
	return bytes.Replace(data, []byte(end), []byte(texts.String()+"</g>\n"+end), 1), nil
}

// svgText writes a label as text, which stays editable. The viewer shapes it, perhaps in a
// font of other widths, so it is held by the end that lines up with something.
func (s *scene) svgText(l label) string {
	line := s.fonts.shape(l.text, l.bold)
	held, anchor := 0.5, "middle"
	switch l.held {
	case 0:
		held, anchor = 0, "start"
	case 1:
		held, anchor = 1, "end"
	}
	at := l.pen(held*line.width*l.size, 0)
	var more string
	if l.bold {
		more += ` font-weight="bold"`
	}
	if l.upright {
		more += fmt.Sprintf(` transform="rotate(-90 %.2f %.2f)"`, at.x, at.y)
	}
	if l.ink.A < 255 {
		more += fmt.Sprintf(` fill-opacity="%.3f"`, float64(l.ink.A)/255)
	}
	return fmt.Sprintf(`<text x="%.2f" y="%.2f" text-anchor="%s" font-family="%s" font-size="%g" fill="#%02x%02x%02x"%s>%s</text>`+"\n",
		at.x, at.y, anchor, html.EscapeString(s.fonts.families(line)), l.size, l.ink.R, l.ink.G, l.ink.B, more, html.EscapeString(display.Ordered(l.text)))
}

// families names the fonts that a line was measured in. Arial and Helvetica have the same widths as the built-in one.
func (f *fonts) families(line shapedLine) string {
	var system []string
	for key, face := range f.system {
		if slices.ContainsFunc(line.glyphs, func(g glyph) bool { return g.face == face }) {
			system = append(system, fmt.Sprintf("%q,", key.font.Family))
		}
	}
	slices.Sort(system)
	return "Liberation Sans,Arial,Helvetica," + strings.Join(system, "") + "sans-serif"
}
