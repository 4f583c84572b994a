// Package figure holds the Marks of a result.Chart: Bars, Histogram, Scatter, Density, Lines, Boxes, Heatmap
// or Intervals. In all of them NaN stands for a value that is absent, and series get a
// legend when they have names.
package figure

import (
	"github.com/tabdat/tabdat-jupyter/internal/zone"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Scale says what the positions along an axis mean.
type Scale int

const (
	// Numbers are plain numbers.
	Numbers Scale = iota
	// Integers are whole numbers, so no tick falls between two of them.
	Integers
	// Dates are seconds since 1970-01-01 UTC, and no tick falls within a day.
	Dates
	// Times are seconds since 1970-01-01 UTC. Their ticks are by the clocks of the axis's zone.
	Times
)

// Series is one value for each category, bin or cell.
type Series struct {
	Name   string
	Values []float64
}

// Bars has a bar for each category and series, side by side or stacked.
type Bars struct {
	Categories []string
	Series     []Series
	// Format is the meaning of the values, which are written on the bars.
	Format              result.Format
	Stacked, Horizontal bool
}

// Histogram has a count for each bin and series. Edges has one more element than there are bins.
type Histogram struct {
	Edges  []float64
	Scale  Scale
	Zone   zone.Zone
	Series []Series
}

// Path is a named run of points.
type Path struct {
	Name string
	X, Y []float64
}

// Scatter draws each point. Fits is empty, or has a line for each series.
type Scatter struct {
	XScale, YScale Scale
	XZone, YZone   zone.Zone
	Series         []Path
	Fits           []Path
}

// Density stands in for a Scatter of too many points, with their counts in a grid.
type Density struct {
	XScale, YScale Scale
	XZone, YZone   zone.Zone
	// XEdges and YEdges are evenly spaced.
	XEdges, YEdges []float64
	// Series holds the counts row by row, from the lowest y and the lowest x.
	Series []Series
	// Fits is empty, or has a line for each series.
	Fits []Path
}

// Lines joins the points of each series in order.
type Lines struct {
	XScale, YScale Scale
	XZone          zone.Zone
	Series         []Path
	// Steps holds each value until the next point, marks no points, and shows the vertical axis from 0.
	Steps bool
}

// Box is a distribution's quartiles, its whiskers' ends and points beyond them.
type Box struct {
	Low, Q1, Median, Q3, High float64
	Outliers                  []float64
}

// BoxSeries has a Box for each category, or nil where it has no values.
type BoxSeries struct {
	Name  string
	Boxes []*Box
}

// Boxes has a box for each category and series.
type Boxes struct {
	Categories []string
	Series     []BoxSeries
	Horizontal bool
}

// Heatmap colours the cells of a table. Each of Rows has a value for each of Columns.
type Heatmap struct {
	Columns []string
	Rows    []Series
	Format  result.Format
}

// Interval is an estimate and its bounds.
type Interval struct {
	Point, Low, High float64
}

// IntervalSeries has an Interval for each term, or nil where it lacks the term.
type IntervalSeries struct {
	Name      string
	Intervals []*Interval
}

// Intervals lists terms down the side, each with its estimates, against a line at Reference.
type Intervals struct {
	Terms     []string
	Series    []IntervalSeries
	Reference float64
}
