package chart

import (
	"cmp"
)

// drawPanel draws one panel's heading, axes and marks. Only those at the grid's left and at its foot have the axes' labels.
func (l *layout) drawPanel(panel int) {
	row, column := panel/l.columns, panel%l.columns
	area := box{0, 0, l.size.x, l.size.y}.moved(point{
		l.area.left + float64(column)*(l.size.x+panelGap), l.area.top + float64(row)*(l.size.y+l.between),
	})
	l.x.from, l.x.to, l.y.from, l.y.to = area.left, area.right, area.bottom, area.top
	l.write(l.headings[panel], point{area.left, area.top - l.above}, topLeft, headingStyle)
	l.drawYAxis(area, column == 0)
	// A label at the foot may reach halfway to the next panel, and between rows as far as the title at the side.
	reach := box{left: 2, right: l.width - 2}
	if column > 0 {
		reach.left = area.left - panelGap/2 + 1
	} else if l.rows > 1 {
		reach.left = margin + yTitleStyle.height(len(l.yTitle))
	}
	if column < l.columns-1 {
		reach.right = area.right + panelGap/2 - 1
	}
	atRisk := l.riskHeight() > 0
	ticks := l.drawXAxis(area, reach, atRisk || panel+l.columns >= len(l.figure.Panels))
	if column == 0 && (atRisk || row == l.rows-1) {
		l.write(l.xTitle, point{l.area.centre().x, area.bottom + l.xTitleTop()}, topMid, axisTitleStyle)
	}
	if atRisk {
		l.drawAtRisk(panel, area.bottom+l.riskTop(), ticks)
	}
	l.drawMarks(panel, area)
}

func (l *layout) drawMarks(panel int, area box) {
	drawRules := func() {
		l.drawRules(l.x, func(at float64) (point, point) { return point{at, area.top}, point{at, area.bottom} })
		l.drawRules(l.y, func(at float64) (point, point) { return point{area.left, at}, point{area.right, at} })
	}
	if !l.solid {
		drawRules()
	}
	first := len(l.shapes)
	l.draw(panel, area)
	if l.clipped || l.x.Cuts() || l.y.Cuts() {
		l.shapes = append(l.shapes[:first:first], area.cut(l.shapes[first:])...)
	}
	if l.solid {
		drawRules()
	}
	if l.annotate != nil {
		l.annotate(panel)
	}
}

func textsOf(ticks []tick) []string { return namesOf(ticks, func(t tick) string { return t.text }) }

func (l *layout) drawYAxis(area box, labelled bool) {
	for i := 0; labelled && i < len(l.sideLabels); i++ {
		l.write(l.sideLabels[i], point{area.left - labelGap, l.y.middle(i)}, rightMid, categoryStyle)
	}
	for _, t := range l.y.apart(l.yTicks, tickStyle.height(1)+2) {
		at := l.y.at(t.value)
		if at < area.top-1 || at > area.bottom+1 {
			continue
		}
		l.rule(gridInk, 1, point{area.left, at}, point{area.right, at})
		if labelled {
			// A label at the very foot is lifted clear of those beneath the plot.
			l.write([]string{t.text}, point{area.left - labelGap, min(at, area.bottom-2)}, rightMid, tickStyle)
		}
	}
}

// drawXAxis gives the ticks whose labels are within reach.
func (l *layout) drawXAxis(area, reach box, labelled bool) (written []tick) {
	labelAnchor := topMid
	if l.footStyle.upright {
		labelAnchor = rightMid
	}
	for i := 0; labelled && i < len(l.footLabels); i++ {
		l.write(l.footLabels[i], point{l.x.middle(i), area.bottom + labelGap}, labelAnchor, l.footStyle)
	}
	for _, t := range l.xTicks() {
		at, half := l.x.at(t.value), max(l.measure(t.text, tickStyle), l.riskWidth)/2
		l.rule(gridInk, 1, point{at, area.top}, point{at, area.bottom})
		if at-half < reach.left || at+half > reach.right {
			continue
		}
		if written = append(written, t); labelled {
			l.write([]string{t.text}, point{at, area.bottom + labelGap}, topMid, tickStyle)
		}
		if l.tall() {
			l.write([]string{t.text}, point{at, area.top - 2}, bottomMid, tickStyle)
		}
	}
	return written
}

// xTicks gives as many ticks as their labels leave room for.
func (l *layout) xTicks() []tick {
	for gap := float64(tickSpace); ; gap *= 1.2 {
		ticks := l.x.ticks(l.size.x, gap)
		room := 1.1*max(l.widest(textsOf(ticks), tickStyle), l.riskWidth) + margin
		if l.x.Ticks != nil {
			room -= margin / 2
		}
		if kept := l.x.apart(ticks, room); len(kept) == len(ticks) || l.x.Ticks != nil || gap > l.size.x {
			return kept
		}
	}
}

var ruleDashes = []float64{5, 4}

// drawRules draws an axis's lines across the plot.
func (l *layout) drawRules(along *axis, ends func(at float64) (from, to point)) {
	for _, rule := range along.Rules {
		if !along.Shows(rule.At) {
			continue
		}
		if rule.Dashes == nil {
			rule.Dashes = ruleDashes
		}
		from, to := ends(snap(along.at(rule.At)))
		l.dashed(*cmp.Or(rule.Colour, &softInk), 1, rule.Dashes, from, to)
	}
}
