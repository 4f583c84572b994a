package chart

import (
	"image/color"
	"strings"

	"github.com/tabdat/tabdat-jupyter/render/internal/display"
)

const (
	titleSize   = 15
	textSize    = 12
	smallSize   = 11
	lineSpacing = 1.25
	// longestLabel, in terminal cells, is where a label stops being one and is cut.
	longestLabel = 400
)

type style struct {
	size float64
	ink  color.NRGBA
	bold bool
	// upright text runs from bottom to top.
	upright bool
}

func (st style) height(lines int) float64 { return float64(lines) * st.size * lineSpacing }

// label is one line of text and the room that it takes.
type label struct {
	text string
	box
	style
	// held is the point, as a fraction of its length, by which it was placed.
	held float64
}

// anchor says which point of a text is placed, in fractions of its width and height.
type anchor struct{ x, y float64 }

var (
	centred   = anchor{0.5, 0.5}
	topLeft   = anchor{0, 0}
	topMid    = anchor{0.5, 0}
	bottomMid = anchor{0.5, 1}
	leftMid   = anchor{0, 0.5}
	rightMid  = anchor{1, 0.5}
)

func (s *scene) measure(text string, st style) float64 {
	return s.fonts.shape(text, st.bold).width * st.size
}

func (s *scene) widest(lines []string, st style) float64 {
	width := 0.0
	for _, line := range lines {
		width = max(width, s.measure(line, st))
	}
	return width
}

// write places lines of text by their anchor, which is taken before upright text is turned.
func (s *scene) write(lines []string, at point, a anchor, st style) {
	// A passage that is read from the right keeps its place, but its lines begin together at its right.
	held, indent := a.x, 0.0
	if a.x == 0 && len(lines) > 1 && display.RightToLeft(lines[0]) {
		held, indent = 1, s.widest(lines, st)
	}
	for i, line := range lines {
		length := s.measure(line, st)
		along, across := indent-held*length, st.height(i)-a.y*st.height(len(lines))
		room := box{at.x + along, at.y + across, at.x + along + length, at.y + across + st.height(1)}
		if st.upright {
			room = box{at.x + across, at.y - along - length, at.x + across + st.height(1), at.y - along}
		}
		s.labels = append(s.labels, label{line, room, st, held})
	}
}

// unmarked drops marks of direction, which wrap adds and which display.Line would spell out.
var unmarked = strings.NewReplacer(display.LeftMark, "", display.RightMark, "")

func legible(text string) string {
	return display.Cut(display.Line(unmarked.Replace(text)), longestLabel)
}
