// Package figure holds the Marks of a result.Chart: a Figure, several charts Combined, or a Flow.
// In all of them NaN stands for a value that is absent.
package figure

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Figure is one or more panels of the same kind of marks, which share their axes and their legend.
type Figure struct {
	// Kind names the chart in alt text, as in "Bar chart".
	Kind string
	// Of marks that have categories, Y is the axis of values, whichever way it runs.
	X, Y   Axis
	Panels []Panel
	// Columns is how many panels stand side by side, or 0 for a number that suits them.
	Columns int
	// Series has the names of the series, and Legend the positions of those that the legend lists.
	Series []string
	Legend []int
}

// Panel has the marks of one facet.
type Panel struct {
	Title string
	// Marks is Bars, a Histogram, Boxes, a Heatmap, Intervals or Layers.
	Marks any
	// AtRisk, unless nil, has for each series a count to write beneath each of X.Ticks. A series that the panel lacks has none.
	AtRisk [][]int64
}

// Name gives the series their names. The legend lists those that are not empty.
func (f *Figure) Name(series ...string) {
	f.Series, f.Legend = series, nil
	for i, name := range series {
		if name != "" {
			f.Legend = append(f.Legend, i)
		}
	}
}

// Layered reports whether the panels hold Layers.
func (f *Figure) Layered() bool {
	return slices.ContainsFunc(f.Panels, func(panel Panel) bool { _, layered := panel.Marks.(Layers); return layered })
}

// Combined sets whole charts side by side.
type Combined struct {
	Charts []*result.Chart
	// Columns is as for a Figure.
	Columns int
	// SameX and SameY give the charts, all of which are then Figures, one range on that axis.
	SameX, SameY bool
}

// Bars has a bar for each category and series, side by side or stacked.
type Bars struct {
	Categories []string
	// Series has for each series a value for each category.
	Series [][]float64
	// Format is the meaning of the values, which are written on the bars.
	Format              result.Format
	Stacked, Horizontal bool
	// Ordered is true when the categories are in their own order, along which the values have a direction.
	Ordered bool
}

// Histogram has for each series an amount in each bin. Edges has one more element than there are bins.
type Histogram struct {
	Edges  []float64
	Series [][]float64
}

// Box is a distribution's quartiles, its whiskers' ends and points beyond them.
type Box struct {
	Low, Q1, Median, Q3, High float64
	Outliers                  []float64
}

// Boxes has for each series a Box for each category, or nil where that has no values.
type Boxes struct {
	Categories []string
	Series     [][]*Box
	Horizontal bool
}

// Heatmap colours the cells of a table, whose Values are row by row.
type Heatmap struct {
	Rows, Columns []string
	Values        [][]float64
	Format        result.Format
}

// Interval is an estimate and its bounds. Both are NaN for a base, which is drawn hollow, and Base is then true.
type Interval struct {
	Point, Low, High float64
	Base             bool
}

// Intervals has for each series an Interval for each term, or nil where it lacks the term.
type Intervals struct {
	Terms  []string
	Series [][]*Interval
	// Vertical lists the terms along the foot, and not down the side.
	Vertical bool
	// Connected joins the estimates of each series.
	Connected bool
}

// Illustration is the Marks that stand for a chart on a saved page of HTML, which then has its picture and not its numbers.
type Illustration struct{ Chart *result.Chart }
