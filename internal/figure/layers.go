package figure

import "image/color"

// Layers are drawn on two axes of values, each over those before it.
type Layers []Layer

// Mark is a way to draw a run of points.
type Mark int

const (
	// Points marks each point.
	Points Mark = iota
	// Line joins them in order, and breaks where one is absent. A point that stands alone is marked.
	Line
	// Connected does both.
	Connected
	// Fit is a Line that stays clear over a crowd of points.
	Fit
	// Caps draws a capped stroke from each Y to its High.
	Caps
	// Band fills the area between Y and High, and breaks as a Line does.
	Band
	// Cells stands in for too many Points, with their Grid. X and Y then hold the least and the greatest.
	Cells
)

// Ranges reports whether the mark has two values at each place.
func (m Mark) Ranges() bool { return m == Caps || m == Band }

// Layer is one series' marks in a panel.
type Layer struct {
	Mark Mark
	// Series is its position among the Figure's, and Tone that of its colour and its marker in the palette.
	Series, Tone int
	// Depth is equal in neighbours that take turns point by point, so that no group buries another.
	Depth int
	Style
	X, Y, High []float64
	// Curve is true when the points only trace a formula, and are no values of their own.
	Curve bool
	// Weights, unless nil, are what the areas of Points stand for.
	Weights []float64
	// Sideways Caps run from each X to its High.
	Sideways bool
	// Lane moves the marks aside by so many markers' widths, clear of another series at the same places.
	Lane float64
	Grid *Grid
}

// Grid counts points in cells that are evenly spaced on their axes. All the grids of a Figure have the same edges.
type Grid struct {
	XEdges, YEdges []float64
	// Amounts go row by row, from the lowest y and the lowest x.
	Amounts []float64
	// Weighted is true when they are sums of weights.
	Weighted bool
}

// Style departs from the look that a layer or a rule would have.
type Style struct {
	// Colour is the palette's if nil.
	Colour *color.NRGBA
	// Dashes has the lengths of a dash, a space and so on, in widths of the line. A line of one length is solid.
	Dashes []float64
	// Hollow draws markers as outlines.
	Hollow bool
}
