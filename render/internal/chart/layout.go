package chart

import (
	"cmp"
	"math"
	"slices"
)

// Lengths in CSS pixels.
const (
	margin    = 14
	labelGap  = 6
	titleGap  = 8
	panelGap  = 18
	tickSpace = 38
	// smallestPlot is the least width and height of the area that holds a panel's marks.
	smallestPlot = 80
	tallPlot     = 600
)

var (
	titleStyle     = style{size: titleSize, ink: ink, bold: true}
	headingStyle   = style{size: textSize, ink: ink, bold: true}
	axisTitleStyle = style{size: textSize + 1, ink: ink}
	yTitleStyle    = style{size: textSize + 1, ink: ink, upright: true}
	categoryStyle  = style{size: textSize, ink: ink}
	tickStyle      = style{size: textSize, ink: softInk}
	noteStyle      = style{size: smallSize, ink: softInk}
	valueStyle     = style{size: smallSize, ink: ink}
)

// plot is what one kind of marks asks of the layout.
type plot struct {
	x, y   *axis
	swatch swatch
	ramp   *ramp
	// compact plots take only the height that their categories need.
	compact bool
	// clipped is true when marks may run beyond axes that cut nothing.
	clipped bool
	// draw adds a panel's marks, once the axes have their pixels.
	draw func(panel int, area box)
	// solid marks would hide the axes' rules, which then go over them. annotate, unless nil, adds what goes over those.
	solid    bool
	annotate func(panel int)
}

// columnsFor chooses how many of some panels or charts stand side by side.
func columnsFor(count, asked, mostInOneRow int) int {
	if asked == 0 && count > mostInOneRow {
		return int(math.Ceil(math.Sqrt(float64(count))))
	}
	return max(min(cmp.Or(asked, count), count), 1)
}

func rowsOf(count, columns int) int { return max((count+columns-1)/columns, 1) }

// divide settles the panels' columns, and gives several panels more room unless a size was asked for.
func (s *scene) divide() {
	s.columns = columnsFor(len(s.figure.Panels), s.figure.Columns, 3)
	if s.chart.Width == 0 {
		s.width = max(s.width, float64(100+220*s.columns))
	}
	if s.chart.Height == 0 && len(s.figure.Panels) > 1 {
		s.height = float64(160 + 180*rowsOf(len(s.figure.Panels), s.columns))
	}
}

// layout has the labels that all panels share, and the room that those take.
type layout struct {
	*scene
	plot
	rows int
	// area holds all the panels, each of which has that size.
	area box
	size point
	// leastHeight is that of a panel.
	leastHeight float64
	// riskWidth is that of the widest number at risk.
	riskWidth float64

	sideLabels, footLabels [][]string
	sideHeight, footHeight float64
	footStyle              style
	yTicks                 []tick
	xTitle, yTitle         []string
	headings               [][]string
	// above is the room over a panel for its heading, and between that from one row's foot to the next one's top.
	above, between float64
}

// layOut settles the widths from left to right, then the heights from top to bottom, and draws the panels.
func (s *scene) layOut(p plot) {
	if s.taken.x, s.taken.y = p.x, p.y; p.y.categories != nil {
		s.taken.x, s.taken.y = p.y, p.x
	}
	s.taken.x.settle(s.asked.x)
	s.taken.y.settle(s.asked.y)
	l := layout{scene: s, plot: p, rows: rowsOf(len(s.figure.Panels), s.columns)}
	l.settleWidths()
	l.settleHeights()
	s.write(l.yTitle, point{margin, l.area.centre().y}, topMid, yTitleStyle)
	s.drawRamp(p.ramp, l.area)
	for panel := range s.figure.Panels {
		l.drawPanel(panel)
	}
	s.taken.insets = box{l.area.left, l.area.top, 0, s.height - l.area.bottom}
}

func (l *layout) settleWidths() {
	rows, columns := float64(l.rows), float64(l.columns)
	l.sideLabels, l.sideHeight = l.rowLabels(l.y)
	l.riskWidth = l.widestAtRisk()
	// The ticks at the side are chosen before the height is known, so from a low estimate of it.
	l.leastHeight = max(smallestPlot, l.sideHeight)
	if len(l.sideLabels) == 0 {
		l.leastHeight = max(l.leastHeight, l.height*0.55/rows)
	}
	l.yTicks = l.y.ticks(l.leastHeight, tickSpace*0.7)
	l.yTitle = l.wrap(l.y.title, max(l.leastHeight*rows, 160), yTitleStyle)
	l.leastHeight = max(l.leastHeight, l.widest(l.yTitle, yTitleStyle)/rows)

	l.area.left = margin + l.widest(slices.Concat(append(l.sideLabels, textsOf(l.yTicks))...), tickStyle) + labelGap
	if len(l.yTitle) > 0 {
		l.area.left += yTitleStyle.height(len(l.yTitle)) + titleGap
	}
	l.area.left = max(l.area.left, l.asked.insets.left, l.riskIndent())
	beside := margin + titleGap + l.rampWidth(l.ramp)
	taken := l.area.left + (columns-1)*panelGap + beside
	leastWidth := max(smallestPlot+l.x.spareLow+l.x.spareHigh, l.columnsWidth(l.x, (l.width-taken)/columns))
	l.width = math.Ceil(max(l.width, taken+columns*leastWidth))
	l.area.right, l.size.x = l.width-beside, (l.width-taken)/columns
	l.footLabels, l.footStyle, l.footHeight = l.columnLabels(l.x, l.size.x)
	l.xTitle = l.wrap(l.x.title, l.area.width(), axisTitleStyle)
}

// tall is true when the foot of the chart is off the screen, so that its ticks are written at the head as well.
func (l *layout) tall() bool { return l.sideHeight > tallPlot && l.x.covered }

func (l *layout) settleHeights() {
	for _, panel := range l.figure.Panels {
		heading := l.wrap(panel.Title, l.size.x, headingStyle)
		if l.headings = append(l.headings, heading); heading != nil {
			l.above = max(l.above, headingStyle.height(len(heading))+4)
		}
	}
	if l.tall() {
		l.above += tickStyle.height(1)
	}
	l.area.top = max(l.header(l.plot)+l.above, l.asked.insets.top)
	notes := l.notes()
	foot := l.riskTop() + l.riskHeight()
	beneath := max(foot+noteStyle.height(len(notes))+titleGap, l.asked.insets.bottom)
	if l.between = panelGap + l.above; l.riskHeight() > 0 {
		l.between += foot
	}
	rows := float64(l.rows)
	taken := l.area.top + (rows-1)*l.between + beneath
	if l.chart.Height == 0 {
		l.height += noteStyle.height(len(notes)) + rows*l.riskHeight() // These take no room from the marks.
	}
	if l.compact && l.chart.Height == 0 {
		l.height = min(l.height, taken+rows*1.6*l.sideHeight)
	}
	l.height = math.Ceil(max(l.height, taken+rows*l.leastHeight))
	l.area.bottom, l.size.y = l.height-beneath, (l.height-taken)/rows
	l.write(notes, point{margin, l.area.bottom + foot}, topLeft, noteStyle)
}

// xTitleTop and riskTop are measured from a panel's bottom.
func (l *layout) xTitleTop() float64 { return labelGap + l.footHeight + titleGap }

func (l *layout) riskTop() float64 {
	return l.xTitleTop() + axisTitleStyle.height(len(l.xTitle)) + labelGap
}

func (s *scene) notes() []string {
	var lines []string
	for _, note := range s.chart.Notes {
		lines = append(lines, s.wrap(note, s.width-2*margin, noteStyle)...)
	}
	if s.fonts.lacking && !s.asked.part {
		lines = append(lines, s.wrap("□ stands for a character that no font on this system can draw", s.width-2*margin, noteStyle)...)
	}
	return lines
}
