package chart

import (
	"image/color"
	"slices"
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
	width := 0.0
	for _, r := range text {
		width += s.fonts.glyph(r, st.bold).advance
	}
	return width * st.size / em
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
	for i, line := range lines {
		length := s.measure(line, st)
		along, across := -a.x*length, st.height(i)-a.y*st.height(len(lines))
		room := box{at.x + along, at.y + across, at.x + along + length, at.y + across + st.height(1)}
		if st.upright {
			room = box{at.x + across, at.y - along - length, at.x + across + st.height(1), at.y - along}
		}
		s.labels = append(s.labels, label{line, room, st})
	}
}

func legible(text string) string { return display.Cut(display.Line(text), longestLabel) }

// wrap breaks text into lines no wider than width, between words where it can.
func (s *scene) wrap(text string, width float64, st style) []string {
	var lines []string
	rest := []rune(legible(text))
	for len(rest) > 0 {
		fits, used := 1, s.measure(string(rest[0]), st)
		for ; fits < len(rest); fits++ {
			if used += s.measure(string(rest[fits]), st); used > width {
				break
			}
		}
		end := fits
		if fits < len(rest) && rest[fits] != ' ' {
			for i, r := range slices.Backward(rest[:fits]) {
				if r == ' ' && i > 0 {
					end = i
					break
				}
			}
		}
		lines = append(lines, string(rest[:end]))
		rest = []rune(strings.TrimPrefix(string(rest[end:]), " "))
	}
	return lines
}
