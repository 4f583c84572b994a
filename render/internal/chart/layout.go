package chart

import (
	"math"
	"slices"
	"strings"
)

// Lengths in CSS pixels.
const (
	margin    = 14
	labelGap  = 6
	titleGap  = 8
	tickSpace = 38
	// smallestPlot is the least width and height of the area that holds the marks.
	smallestPlot = 80
	tallPlot     = 600
	// widestCategory is where a category's label wraps beside the plot.
	widestCategory = 240
)

var (
	titleStyle     = style{size: titleSize, ink: ink, bold: true}
	axisTitleStyle = style{size: textSize + 1, ink: ink}
	categoryStyle  = style{size: textSize, ink: ink}
	tickStyle      = style{size: textSize, ink: softInk}
	noteStyle      = style{size: smallSize, ink: softInk}
	valueStyle     = style{size: smallSize, ink: ink}
)

// panel is what one kind of chart asks of the layout.
type panel struct {
	x, y *axis
	key  key
	ramp *ramp
	// compact panels take only the height that their categories need.
	compact bool
	// draw adds the marks, once the axes have their pixels.
	draw func(area box)
}

// layOut settles the widths from left to right, then the heights from top to bottom.
func (s *scene) layOut(p panel) {
	p.x.widen()
	p.y.widen()
	rows, rowsHeight := s.rowLabels(p.y)
	// The ticks at the side are chosen before the height is known, so from a low estimate of it.
	leastHeight := max(smallestPlot, rowsHeight)
	if len(rows) == 0 {
		leastHeight = max(leastHeight, s.height*0.55)
	}
	yTicks := p.y.ticks(leastHeight, tickSpace*0.7)
	yTitleStyle := axisTitleStyle
	yTitleStyle.upright = true
	yTitle := s.wrap(p.y.title, max(leastHeight, 160), yTitleStyle)
	leastHeight = max(leastHeight, s.widest(yTitle, yTitleStyle))

	var area box
	area.left = margin + s.widest(slices.Concat(append(rows, textsOf(yTicks))...), tickStyle) + labelGap
	if len(yTitle) > 0 {
		area.left += yTitleStyle.height(len(yTitle)) + titleGap
	}
	beside := margin + titleGap + s.rampWidth(p.ramp)
	leastWidth := max(smallestPlot+p.x.spareLow+p.x.spareHigh, s.columnsWidth(p.x, s.width-area.left-beside))
	s.width = math.Ceil(max(s.width, area.left+leastWidth+beside))
	area.right = s.width - beside
	columns, columnStyle, columnsHeight := s.columnLabels(p.x, area.width())
	xTitle := s.wrap(p.x.title, area.width(), axisTitleStyle)
	area.top = s.header(p)
	notes := s.notes()
	// The foot of a tall chart is off the screen, so its ticks are written at the head as well.
	tall := rowsHeight > tallPlot && p.x.covered
	if tall {
		area.top += tickStyle.height(1)
	}

	xTitleTop := labelGap + columnsHeight + titleGap
	notesTop := xTitleTop + axisTitleStyle.height(len(xTitle)) + labelGap
	beneath := notesTop + noteStyle.height(len(notes)) + titleGap
	if s.chart.Height == 0 {
		s.height += noteStyle.height(len(notes)) // Notes take no room from the marks.
	}
	if p.compact && s.chart.Height == 0 {
		s.height = min(s.height, area.top+1.6*rowsHeight+beneath)
	}
	s.height = math.Ceil(max(s.height, area.top+leastHeight+beneath))
	area.bottom = s.height - beneath
	p.x.from, p.x.to, p.y.from, p.y.to = area.left, area.right, area.bottom, area.top

	s.drawYAxis(p.y, area, rows, yTicks)
	s.drawXAxis(p.x, area, columns, columnStyle, tall)
	s.write(yTitle, point{margin, area.centre().y}, topMid, yTitleStyle)
	s.write(xTitle, point{area.centre().x, area.bottom + xTitleTop}, topMid, axisTitleStyle)
	s.write(notes, point{margin, area.bottom + notesTop}, topLeft, noteStyle)
	s.drawRamp(p.ramp, area)
	p.draw(area)
}

func (s *scene) notes() []string {
	var lines []string
	for _, note := range s.chart.Notes {
		lines = append(lines, s.wrap(note, s.width-2*margin, noteStyle)...)
	}
	if s.fonts.lacking {
		lines = append(lines, s.wrap("□ stands for a character that no font on this system can draw", s.width-2*margin, noteStyle)...)
	}
	return lines
}

func textsOf(ticks []tick) []string {
	texts := make([]string, len(ticks))
	for i, t := range ticks {
		texts[i] = t.text
	}
	return texts
}

// wrapAll wraps each category, and gives the most lines that one took. All get the room of the
// deepest, so among very many categories a very long label is cut, lest the chart be too large to draw.
func (s *scene) wrapAll(categories []string, width float64) (labels [][]string, deepest int) {
	const mostLines = 800
	for _, category := range categories {
		lines := s.wrap(category, width, categoryStyle)
		if allowed := max(mostLines/len(categories), 2); len(lines) > allowed {
			lines = append(lines[:allowed-1], s.wrap(lines[allowed-1], width-textSize, categoryStyle)[0]+"…")
		}
		labels, deepest = append(labels, lines), max(deepest, len(lines))
	}
	return labels, deepest
}

// rowLabels wraps the categories at the side, and gives the height that they need.
func (s *scene) rowLabels(y *axis) ([][]string, float64) {
	labels, deepest := s.wrapAll(y.categories, min(widestCategory, s.width*0.4))
	return labels, float64(len(labels)) * max(y.minSlot, categoryStyle.height(deepest)+4)
}

// fitsUnrotated reports whether the categories can be written level in slots that share
// width, each on a few lines and with no word broken.
func (s *scene) fitsUnrotated(categories []string, width float64) bool {
	room := width/float64(len(categories)) - labelGap
	for _, category := range categories {
		if s.widest(strings.Fields(legible(category)), categoryStyle) > room {
			return false
		}
	}
	_, deepest := s.wrapAll(categories, room)
	return deepest <= 3
}

// columnsWidth gives the width that the categories at the foot need.
func (s *scene) columnsWidth(x *axis, available float64) float64 {
	needed := float64(len(x.categories)) * x.minSlot
	if s.fitsUnrotated(x.categories, max(needed, available)) {
		return needed
	}
	_, deepest := s.wrapAll(x.categories, widestCategory)
	return max(needed, float64(len(x.categories))*(categoryStyle.height(deepest)+4))
}

// columnLabels wraps the categories at the foot, upright if they must be, and gives the
// height that they or the ticks need.
func (s *scene) columnLabels(x *axis, width float64) ([][]string, style, float64) {
	st := categoryStyle
	if s.fitsUnrotated(x.categories, width) {
		labels, deepest := s.wrapAll(x.categories, width/float64(len(x.categories))-labelGap)
		return labels, st, st.height(max(deepest, 1))
	}
	st.upright = true
	labels, _ := s.wrapAll(x.categories, widestCategory)
	return labels, st, s.widest(slices.Concat(labels...), st)
}

func (s *scene) drawYAxis(y *axis, area box, rows [][]string, ticks []tick) {
	for i, lines := range rows {
		s.write(lines, point{area.left - labelGap, y.middle(i)}, rightMid, categoryStyle)
	}
	for _, t := range ticks {
		at := y.at(t.value)
		if at < area.top-1 || at > area.bottom+1 {
			continue
		}
		s.rule(gridInk, 1, point{area.left, at}, point{area.right, at})
		// A label at the very foot is lifted clear of those beneath the plot.
		s.write([]string{t.text}, point{area.left - labelGap, min(at, area.bottom-2)}, rightMid, tickStyle)
	}
}

func (s *scene) drawXAxis(x *axis, area box, columns [][]string, st style, atHead bool) {
	labelAnchor := topMid
	if st.upright {
		labelAnchor = rightMid
	}
	for i, lines := range columns {
		s.write(lines, point{x.middle(i), area.bottom + labelGap}, labelAnchor, st)
	}
	for _, t := range s.xTicks(x, area.width()) {
		at, half := x.at(t.value), s.measure(t.text, tickStyle)/2
		s.rule(gridInk, 1, point{at, area.top}, point{at, area.bottom})
		if at-half >= 2 && at+half <= s.width-2 {
			s.write([]string{t.text}, point{at, area.bottom + labelGap}, topMid, tickStyle)
			if atHead {
				s.write([]string{t.text}, point{at, area.top - 2}, bottomMid, tickStyle)
			}
		}
	}
}

// xTicks gives as many ticks as their labels leave room for.
func (s *scene) xTicks(x *axis, width float64) []tick {
	for gap := float64(tickSpace); ; gap *= 1.2 {
		ticks := x.ticks(width, gap)
		if len(ticks) < 2 || x.at(ticks[1].value)-x.at(ticks[0].value) >= 1.1*s.widest(textsOf(ticks), tickStyle)+margin {
			return ticks
		}
		if gap > width {
			return ticks[:1]
		}
	}
}

// categoryPanel sets an axis of categories against one of values. The categories stand at the
// foot, unless they are asked to the side or do not fit there; their title goes with them.
// The function it returns gives the point at a category's and a value's pixels.
func (s *scene) categoryPanel(categories, values *axis, horizontal bool, slotAtFoot, slotAtSide float64) (panel, func(across, along float64) point) {
	categories.title, values.title = s.chart.XTitle, s.chart.YTitle
	if horizontal {
		categories.title, values.title = values.title, categories.title
	}
	const roomBeside = 130
	if width := s.width - roomBeside; !horizontal && slotAtFoot*float64(len(categories.categories)) <= width && s.fitsUnrotated(categories.categories, width) {
		categories.minSlot = slotAtFoot
		return panel{x: categories, y: values}, func(across, along float64) point { return point{across, along} }
	}
	categories.minSlot = slotAtSide
	return panel{x: values, y: categories, compact: true}, func(across, along float64) point { return point{along, across} }
}
