package chart

import (
	"image/color"
	"math"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/render/internal/display"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

const (
	defaultWidth  = 640
	defaultHeight = 400
	// pixelRatio is how many of a PNG's pixels make one CSS pixel.
	pixelRatio = 2
	// seam is how far a tile reaches under the next, or a viewer of SVG or PDF shows a line between them.
	seam = 0.5

	titleSize   = 15
	textSize    = 12
	smallSize   = 11
	lineSpacing = 1.25
	// longestLabel, in terminal cells, is where a label stops being one and is cut.
	longestLabel = 400
)

type point struct{ x, y float64 }

type box struct{ left, top, right, bottom float64 }

func (b box) width() float64  { return b.right - b.left }
func (b box) height() float64 { return b.bottom - b.top }
func (b box) centre() point   { return point{(b.left + b.right) / 2, (b.top + b.bottom) / 2} }

// corners fall on a PNG's pixels, so that edges are sharp.
func (b box) corners() []point {
	l, t, r, bottom := snap(b.left), snap(b.top), snap(b.right), snap(b.bottom)
	return []point{{l, t}, {r, t}, {r, bottom}, {l, bottom}}
}

func snap(v float64) float64 { return math.Round(v*pixelRatio) / pixelRatio }

func boxOf(a, b point) box { return box{min(a.x, b.x), min(a.y, b.y), max(a.x, b.x), max(a.y, b.y)} }

// shape is a filled polygon, or a line through its points when it has a width.
type shape struct {
	points []point
	colour color.NRGBA
	width  float64
}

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

// scene is a chart as shapes, with labels on top of them.
type scene struct {
	chart         *result.Chart
	fonts         *fonts
	width, height float64
	shapes        []shape
	labels        []label
}

func newScene(c *result.Chart, fonts *fonts) *scene {
	s := &scene{chart: c, fonts: fonts, width: defaultWidth, height: defaultHeight}
	if c.Width > 0 {
		s.width = float64(c.Width)
	}
	if c.Height > 0 {
		s.height = float64(c.Height)
	}
	return s
}

func (s *scene) fill(colour color.NRGBA, points ...point) {
	s.shapes = append(s.shapes, shape{points: points, colour: colour})
}

// stroke draws a long line in pieces that share a segment: a rasterizer's time grows with the
// square of the number of times that one path crosses a row of pixels.
func (s *scene) stroke(colour color.NRGBA, width float64, points ...point) {
	const piece = 32
	for ; len(points) > piece; points = points[piece-2:] {
		s.shapes = append(s.shapes, shape{points[:piece], colour, width})
	}
	s.shapes = append(s.shapes, shape{points, colour, width})
}

// rule draws a sharp horizontal or vertical line.
func (s *scene) rule(colour color.NRGBA, width float64, from, to point) {
	b := boxOf(from, to)
	if from.x == to.x {
		b.left, b.right = b.left-width/2, b.right+width/2
	} else {
		b.top, b.bottom = b.top-width/2, b.bottom+width/2
	}
	s.fill(colour, b.corners()...)
}

// marker draws the point of a series. Its shape tells series apart where colour cannot.
func (s *scene) marker(series int, colour color.NRGBA, at point, radius float64) {
	shapes := [...]struct {
		sides      int
		turn, size float64
	}{{16, 0, 1}, {3, -0.25, 1.4}, {4, 0.125, 1.2}, {4, 0, 1.25}, {3, 0.25, 1.4}}
	form := shapes[series%len(shapes)]
	points := make([]point, form.sides)
	for i := range points {
		sin, cos := math.Sincos(2 * math.Pi * (form.turn + float64(i)/float64(form.sides)))
		points[i] = point{at.x + cos*radius*form.size, at.y + sin*radius*form.size}
	}
	s.fill(colour, points...)
}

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
