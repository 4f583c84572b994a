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
	// Marks is what package render draws. Its types are not public; Numbers has the same values.
	Marks any
	// Numbers is the chart as a table, for --json and for displays without pictures.
	Numbers *Table
	// Alt describes the chart to someone who cannot see it.
	Alt string
	// Notes stand under the picture, and say what was cut or left out.
	Notes []string
}

func (*Chart) block() {}
