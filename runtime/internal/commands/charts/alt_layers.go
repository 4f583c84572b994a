package charts

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// holding widens an extent to hold those of some values that are finite.
func (e extent) holding(values ...float64) extent {
	for _, v := range values {
		if figure.Finite(v) {
			e = e.with(extent{v, v})
		}
	}
	return e
}

// ranges says how far the layers reach on each axis.
func (d *description) ranges() {
	x, y := nowhere(), nowhere()
	for _, panel := range d.Panels {
		layers, _ := panel.Marks.(figure.Layers)
		for _, layer := range layers {
			layer = d.seen(layer)
			if x, y = x.holding(layer.X...), y.holding(layer.Y...); layer.Sideways {
				x = x.holding(layer.High...)
			} else {
				y = y.holding(layer.High...)
			}
		}
	}
	if !x.empty() && !y.empty() {
		d.sentences = append(d.sentences, fmt.Sprintf("%s runs from %s to %s, and %s from %s to %s", d.xTitle, d.place(x.low), d.place(x.high), d.yTitle, d.value(y.low), d.value(y.high)))
	}
}

// seen keeps the points of a layer that are in the picture.
func (d *description) seen(layer figure.Layer) figure.Layer {
	whole := layer
	layer.X, layer.Y, layer.High = nil, nil, nil
	for i, x := range whole.X {
		if ranges := layer.Mark.Ranges(); d.X.Shows(x) && (ranges || d.Y.Shows(whole.Y[i])) {
			if layer.X, layer.Y = append(layer.X, x), append(layer.Y, whole.Y[i]); ranges {
				layer.High = append(layer.High, whole.High[i])
			}
		}
	}
	return layer
}

func (d *description) layer(layer figure.Layer) string {
	gaps := len(slices.DeleteFunc(slices.Clone(layer.X), func(x float64) bool { return !math.IsNaN(x) }))
	layer = d.seen(layer)
	at := func(i int) string { return "at " + d.place(layer.X[i]) }
	switch {
	case layer.X == nil:
		return ""
	case layer.Mark == figure.Cells:
		return "a cloud of points" + d.trend(d.centres(layer.Grid))
	case layer.Mark == figure.Points && layer.Hollow && len(layer.X) == 1:
		return "a hollow point, " + course(false, layer.Y, d.value, at)
	case layer.Mark == figure.Points:
		return wording.Plural(len(layer.X), "point") + ", " + course(false, layer.Y, d.value, at) + d.trend(layer.X, layer.Y, nil)
	case layer.Sideways:
		return wording.Plural(len(layer.X), "range")
	case layer.Mark == figure.Caps && d.Y.Rules != nil:
		return d.sides(layer.Y, layer.High)
	case layer.Mark.Ranges():
		covered, what := nowhere().holding(layer.Y...).holding(layer.High...), "a band"
		if layer.Mark == figure.Caps {
			what = wording.Plural(len(layer.X), "range")
		}
		return what + " between " + d.value(covered.low) + " and " + d.value(covered.high)
	}
	facts := course(true, layer.Y, d.value, at)
	if layer.Mark == figure.Fit {
		facts = "the fit " + facts
	}
	if gaps > 0 {
		facts += ", with " + wording.Plural(gaps, "gap")
	}
	return facts
}

// centres gives a grid's cells as weighted points.
func (d *description) centres(grid *figure.Grid) (x, y, weights []float64) {
	columns := len(grid.XEdges) - 1
	for cell := range grid.Amounts {
		x, y = append(x, grid.XEdges[cell%columns]), append(y, grid.YEdges[cell/columns])
	}
	return x, y, grid.Amounts
}

// trend tells the direction of points in the picture, where their correlation is beyond what chance would give.
func (d *description) trend(x, y, weights []float64) string {
	if len(x) < 3 {
		return ""
	}
	count, places := float64(len(x)), [2][]float64{slices.Clone(x), slices.Clone(y)}
	for i, along := range []figure.Axis{d.X, d.Y} {
		for j := 0; along.Log && j < len(x); j++ {
			places[i][j] = math.Log10(places[i][j])
		}
	}
	if weights != nil {
		// Only a grid has weights, and it has thousands of points whatever their scale.
		count, weights = mostPoints, floats.ScaleTo(make([]float64, len(weights)), mostPoints/floats.Sum(weights), weights)
	}
	switch r, clear := stat.Correlation(places[0], places[1], weights), min(max(2/math.Sqrt(count), 0.1), 0.9); {
	case r > clear:
		return "; " + d.yTitle + " tends to rise with " + d.xTitle
	case r < -clear:
		return "; " + d.yTitle + " tends to fall as " + d.xTitle + " rises"
	}
	return "; no clear rise or fall"
}
