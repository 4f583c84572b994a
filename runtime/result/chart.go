package result

// Chart is a picture of aggregated numbers. It never holds more of them than can be seen.
type Chart struct {
	Title string
	// XTitle names the horizontal axis and YTitle the vertical one, whichever way the marks run.
	XTitle, YTitle string
	// LegendTitle names what tells the series apart, or what a colour scale measures.
	LegendTitle string
	// Width and Height are in CSS pixels. When zero, they are chosen to fit the marks.
	Width, Height int
	// AsSVG is true when the user asks for charts in that format, and not as PNG.
	AsSVG bool
	Marks Marks
	// Numbers is the chart as a table, for --json and for displays without pictures.
	Numbers *Table
	// Alt describes the chart to someone who cannot see it.
	Alt string
	// Notes stand under the picture, and say what was cut or left out.
	Notes []string
}

func (*Chart) block() {}

// Marks is what a Chart draws: Bars, Histogram, Scatter, Density, Lines, Boxes, Heatmap
// or Intervals. In all of them NaN stands for a value that is absent, and series get a
// legend when they have names.
type Marks interface{ marks() }

// Scale says what the positions along an axis mean.
type Scale int

const (
	// Numbers are plain numbers.
	Numbers Scale = iota
	// Integers are whole numbers, so no tick falls between two of them.
	Integers
	// Dates are seconds since 1970-01-01 UTC, and no tick falls within a day.
	Dates
	// Times are seconds since 1970-01-01 UTC.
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
	Format              Format
	Stacked, Horizontal bool
}

// Histogram has a count for each bin and series. Edges has one more element than there are bins.
type Histogram struct {
	Edges  []float64
	Scale  Scale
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
	Series         []Path
	Fits           []Path
}

// Density stands in for a Scatter of too many points, with their counts in a grid.
type Density struct {
	XScale, YScale Scale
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
	Series         []Path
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
	Format  Format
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

func (Bars) marks()      {}
func (Histogram) marks() {}
func (Scatter) marks()   {}
func (Density) marks()   {}
func (Lines) marks()     {}
func (Boxes) marks()     {}
func (Heatmap) marks()   {}
func (Intervals) marks() {}
