package chart

import (
	"slices"
	"strconv"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/internal/numeral"
)

// This file sets the table of numbers at risk, which has a line for each series beneath each panel.

const (
	riskLine = 16
	// widestRiskName is where the name of a line is cut. The legend has it whole.
	widestRiskName = 160
)

func (l *layout) riskHeight() float64 {
	if lines := len(l.figure.Panels[0].AtRisk); lines > 0 {
		return float64(lines+1)*riskLine + labelGap
	}
	return 0
}

func countText(count int64) string { return numeral.Grouped(strconv.FormatInt(count, 10)) }

func (l *layout) widestAtRisk() (width float64) {
	for _, panel := range l.figure.Panels {
		width = max(width, l.widest(namesOf(slices.Concat(panel.AtRisk...), countText), categoryStyle))
	}
	return width
}

func (l *layout) riskName(series int) []string {
	lines := l.wrap(l.figure.Series[series], widestRiskName, categoryStyle)
	if len(lines) > 1 {
		return []string{lines[0] + "…"}
	}
	return lines
}

// riskIndent gives the least left edge of the panels, at which the first counts are clear of the lines' names.
func (l *layout) riskIndent() (left float64) {
	for series := range l.figure.Panels[0].AtRisk {
		left = max(left, margin+l.widest(l.riskName(series), categoryStyle)+titleGap+l.riskWidth/2)
	}
	return left
}

func (l *layout) drawAtRisk(panel int, top float64, ticks []tick) {
	first := panel%l.columns == 0
	if first {
		l.write([]string{"Number at risk"}, point{margin, top}, topLeft, headingStyle)
	}
	for series, counts := range l.figure.Panels[panel].AtRisk {
		y, coloured := top+float64(series+1)*riskLine, categoryStyle
		if first {
			coloured.ink = mix(seriesColour(series), ink, 0.25)
			l.write(l.riskName(series), point{margin, y}, topLeft, coloured)
		}
		for i := 0; counts != nil && i < len(ticks); i++ {
			at := slices.IndexFunc(l.x.Ticks, func(t figure.Tick) bool { return t.At == ticks[i].value })
			l.write([]string{countText(counts[at])}, point{l.x.at(ticks[i].value), y}, topMid, categoryStyle)
		}
	}
}
