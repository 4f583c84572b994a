package chart

import (
	"image/color"
	"math"

	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

const (
	defaultWidth  = 640
	defaultHeight = 400
	// pixelRatio is how many of a PNG's pixels make one CSS pixel.
	pixelRatio = 2
	// seam is how far a tile reaches under the next, or a viewer of SVG or PDF shows a line between them.
	seam = 0.5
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
