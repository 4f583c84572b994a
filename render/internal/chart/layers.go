package chart

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
)

const (
	lineWidth = 1.75
	// laneWidth parts the marks of series that share a place.
	laneWidth = 12
	// largestPoint is the radius of the heaviest of weighted points.
	largestPoint = 13
)

// layered draws layers on two axes of values.
type layered struct {
	*scene
	x, y *axis
	// heaviest is the greatest weight of a point in any panel.
	heaviest float64
	// crowded is true when there are so many points that they would hide a line.
	crowded bool
}

func (s *scene) layers(panels []figure.Layers) plot {
	l, all := layered{scene: s, x: valueAxis(s.chart.XTitle, s.figure.X), y: valueAxis(s.chart.YTitle, s.figure.Y)}, slices.Concat(panels...)
	for _, layer := range all {
		// A fit that comes near 0 would stretch a logarithmic axis without end.
		if layer.Mark != figure.Fit || !l.y.Log || !l.y.covered {
			l.cover(layer)
		}
	}
	shades := shadesOf(panels)
	sample := swatch{swatchHeight, func(series int, room box) { l.drawSample(all, series, room) }}
	if slices.ContainsFunc(all, func(layer figure.Layer) bool { return layer.Mark != figure.Points && layer.Mark != figure.Cells }) {
		sample.width = 24
	}
	return plot{x: l.x, y: l.y, swatch: sample, ramp: shades.ramp(), solid: l.crowded, clipped: slices.ContainsFunc(all, unbounded), draw: func(panel int, area box) {
		l.drawCells(shades, panels[panel])
		for rest := panels[panel]; len(rest) > 0; {
			end := 1
			for end < len(rest) && rest[end].Depth == rest[0].Depth {
				end++
			}
			for _, layer := range rest[:end] {
				l.drawStrokes(layer, area)
			}
			l.drawPoints(rest[:end])
			rest = rest[end:]
		}
	}}
}

// unbounded reports whether a range is infinite, and so runs to the edge.
func unbounded(layer figure.Layer) bool {
	infinite := func(v float64) bool { return math.IsInf(v, 0) }
	return layer.Mark.Ranges() && (slices.ContainsFunc(layer.Y, infinite) || slices.ContainsFunc(layer.High, infinite))
}

// cover fits the vertical axis to that part of a layer which the horizontal one shows.
func (l *layered) cover(layer figure.Layer) {
	l.crowded = l.crowded || layer.Mark == figure.Cells || layer.Mark == figure.Points && len(layer.X) > 100
	if layer.Grid != nil {
		l.x.cover(layer.Grid.XEdges...)
		l.y.cover(layer.Grid.YEdges...)
		return
	}
	l.x.cover(layer.X...)
	for i, x := range layer.X {
		if layer.Sideways {
			l.x.cover(layer.High[i])
			l.y.cover(layer.Y[i])
		} else if l.x.Shows(x) {
			if l.y.cover(layer.Y[i]); layer.Mark.Ranges() {
				l.y.cover(layer.High[i])
			}
		}
	}
	aside := math.Abs(layer.Lane) * laneWidth
	if layer.Weights != nil {
		l.heaviest = max(l.heaviest, slices.Max(layer.Weights))
		l.y.spareLow, l.y.spareHigh, aside = endPadding+labelGap, endPadding+labelGap, labelGap
	}
	l.x.spareLow = max(l.x.spareLow, endPadding+aside)
	l.x.spareHigh = l.x.spareLow
}

func colourOf(layer figure.Layer) color.NRGBA {
	return *cmp.Or(layer.Colour, new(seriesColour(layer.Tone)))
}

// faded is a layer's colour at that opacity, unless it was given one of its own.
func faded(layer figure.Layer, opacity float64) color.NRGBA {
	if colour := colourOf(layer); colour.A < 0xff {
		return colour
	}
	return translucent(colourOf(layer), opacity)
}

func (l *layered) at(layer figure.Layer, x, y float64) point {
	return point{l.x.at(x) + layer.Lane*laneWidth, l.y.at(y)}
}

// runs gives the positions of a layer's points, parted wherever one has no place. An end of a range may lie beyond all places.
func (l *layered) runs(layer figure.Layer) (runs [][]int) {
	broken := true
	for i, x := range layer.X {
		placed := l.x.Holds(x) && l.y.Holds(layer.Y[i])
		if layer.Mark.Ranges() {
			placed = (l.x.Holds(x) || layer.Sideways && figure.Finite(x)) && !math.IsNaN(layer.Y[i]) && !math.IsNaN(layer.High[i])
		}
		if placed && broken {
			runs = append(runs, nil)
		}
		if broken = !placed; placed {
			runs[len(runs)-1] = append(runs[len(runs)-1], i)
		}
	}
	return runs
}

// drawStrokes draws all of a layer but its Points.
func (l *layered) drawStrokes(layer figure.Layer, area box) {
	if layer.Mark == figure.Points || layer.Mark == figure.Cells {
		return
	}
	for _, run := range l.runs(layer) {
		var lower, upper []point
		for _, i := range run {
			if lower = append(lower, l.at(layer, layer.X[i], layer.Y[i])); layer.Sideways {
				upper = append(upper, l.at(layer, layer.High[i], layer.Y[i]))
			} else if layer.Mark.Ranges() {
				upper = append(upper, l.at(layer, layer.X[i], layer.High[i]))
			}
		}
		width := lineWidth
		if float64(len(layer.X)) > area.width() && !layer.Curve {
			width = 1
		}
		l.drawRun(layer, width, lower, upper)
		for n, i := range run {
			alone := len(run) == 1 && layer.Mark == figure.Line
			if (alone || layer.Mark == figure.Connected) && l.x.Shows(layer.X[i]) && l.y.Shows(layer.Y[i]) {
				l.outlined(layer.Hollow, layer.Tone, colourOf(layer), lower[n], 3)
			}
		}
	}
}

func (l *layered) drawRun(layer figure.Layer, width float64, lower, upper []point) {
	colour := colourOf(layer)
	switch {
	case layer.Mark == figure.Caps || layer.Mark == figure.Band && len(lower) == 1:
		reach := point{3.5, 0}
		if layer.Sideways {
			reach = point{0, 3.5}
		}
		for i, from := range lower {
			l.rule(colour, 1.5, from, upper[i])
			for _, end := range []point{from, upper[i]} {
				l.rule(colour, 1.5, point{end.x - reach.x, end.y - reach.y}, point{end.x + reach.x, end.y + reach.y})
			}
		}
	case layer.Mark == figure.Band:
		slices.Reverse(upper)
		l.fill(faded(layer, 0.22), append(lower, upper...)...)
	case len(lower) == 1:
	case layer.Mark == figure.Fit:
		if layer.Colour == nil {
			colour = mix(colour, ink, 0.2)
		}
		if l.crowded {
			l.stroke(translucent(white, 0.8), 4, lower...)
		}
		l.dashed(colour, 2, layer.Dashes, lower...)
	default:
		l.dashed(colour, width, layer.Dashes, lower...)
	}
}

// drawPoints has the layers of Points take turns, so that the last does not bury the others.
func (l *layered) drawPoints(layers figure.Layers) {
	layers = slices.DeleteFunc(slices.Clone(layers), func(layer figure.Layer) bool { return layer.Mark != figure.Points })
	longest, count := 0, 0
	for _, layer := range layers {
		longest, count = max(longest, len(layer.X)), count+len(layer.X)
	}
	// Points shrink and fade as they crowd.
	crowding := min(max(math.Log10(float64(count)+1)-2, 0)/2, 1)
	for n := range longest {
		for _, layer := range layers {
			if n >= len(layer.X) || !l.x.Shows(layer.X[n]) || !l.y.Shows(layer.Y[n]) {
				continue
			}
			radius, opacity := 3.5-1.8*crowding, 0.85-0.45*crowding
			if layer.Weights != nil {
				radius, opacity = max(largestPoint*(1-0.6*crowding)*math.Sqrt(layer.Weights[n]/l.heaviest), 1), opacity*0.65
			} else if count <= 50 {
				opacity = 1
			}
			l.outlined(layer.Hollow, layer.Tone, faded(layer, opacity), l.at(layer, layer.X[n], layer.Y[n]), radius)
		}
	}
}

// drawSample shows each of the ways in which a series is drawn.
func (l layered) drawSample(all figure.Layers, series int, room box) {
	l.crowded = false
	var shown []figure.Mark
	middle := room.centre()
	for _, layer := range all {
		if layer.Series != series || slices.Contains(shown, layer.Mark) {
			continue
		}
		switch shown = append(shown, layer.Mark); layer.Mark {
		case figure.Cells:
			l.fill(colourOf(layer), boxOf(middle, middle).grown(swatchHeight/2).corners()...)
		case figure.Band:
			l.fill(faded(layer, 0.22), room.corners()...)
		case figure.Caps:
			layer.Sideways = false
			l.drawRun(layer, lineWidth, []point{{middle.x, room.bottom + 1}}, []point{{middle.x, room.top - 1}})
		case figure.Line, figure.Connected, figure.Fit:
			l.drawRun(layer, lineWidth, []point{{room.left, middle.y}, {room.right, middle.y}}, nil)
		}
		if layer.Mark == figure.Points || layer.Mark == figure.Connected {
			l.outlined(layer.Hollow, layer.Tone, colourOf(layer), middle, 4)
		}
	}
}
