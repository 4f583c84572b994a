package chart

import (
	"image/color"
	"math"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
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

func (b box) holds(p point) bool {
	return b.left <= p.x && p.x <= b.right && b.top <= p.y && p.y <= b.bottom
}

func (b box) grown(by float64) box { return box{b.left - by, b.top - by, b.right + by, b.bottom + by} }

func (b box) moved(by point) box {
	return box{b.left + by.x, b.top + by.y, b.right + by.x, b.bottom + by.y}
}

// towards gives the point at that share of the way to another.
func (p point) towards(q point, share float64) point {
	return point{p.x + share*(q.x-p.x), p.y + share*(q.y-p.y)}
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
	// figure is what the chart's Marks hold, if that is one, and columns the number of its panels that stand side by side.
	figure  figure.Figure
	columns int
	// asked is what the neighbours in a combined chart ask of this one, and taken what it came to.
	asked, taken alignment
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

// dashed is stroke in a pattern of dashes and spaces, which are measured in the line's widths.
func (s *scene) dashed(colour color.NRGBA, width float64, pattern []float64, points ...point) {
	if len(pattern) < 2 {
		s.stroke(colour, width, points...)
		return
	}
	// A line that runs far out of the picture would have countless dashes there.
	for _, run := range (box{0, 0, s.width, s.height}).cutLine(points) {
		turn, left, dash := 0, pattern[0]*width, []point{run[0]}
		for i, to := range run[1:] {
			length := math.Hypot(to.x-run[i].x, to.y-run[i].y)
			for ; left < length; left += pattern[turn%len(pattern)] * width {
				end := run[i].towards(to, left/length)
				if turn%2 == 0 {
					s.stroke(colour, width, append(dash, end)...)
				}
				turn, dash = turn+1, []point{end}
			}
			left, dash = left-length, append(dash, to)
		}
		if turn%2 == 0 {
			s.stroke(colour, width, dash...)
		}
	}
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

// outlined is marker, hollow if that is asked for.
func (s *scene) outlined(hollow bool, series int, colour color.NRGBA, at point, radius float64) {
	if !hollow {
		s.marker(series, colour, at, radius)
		return
	}
	s.marker(series, translucent(white, float64(colour.A)/0xff), at, radius)
	corners := s.shapes[len(s.shapes)-1].points
	s.stroke(colour, 1.25, append(corners, corners[:2]...)...)
}
