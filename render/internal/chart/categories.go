package chart

import (
	"slices"
	"strings"
)

// widestCategory is where a category's label wraps beside the plot.
const widestCategory = 240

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

// fitAtFoot reports whether categories that need slots of that width can be written level beneath a panel.
func (s *scene) fitAtFoot(categories []string, slot float64) bool {
	const roomBeside = 130
	width := (s.width-roomBeside+panelGap)/float64(s.columns) - panelGap
	return slot*float64(len(categories)) <= width && s.fitsUnrotated(categories, width)
}

// categoryPlot sets an axis of categories against one of values. The categories stand at the foot, unless they are
// asked to the side or are crowded there; their title goes with them.
// The function it returns gives the point at a category's and a value's pixels.
func (s *scene) categoryPlot(categories, values *axis, horizontal bool, slotAtFoot, slotAtSide float64, crowded bool) (plot, func(across, along float64) point) {
	categories.title, values.title = s.chart.XTitle, s.chart.YTitle
	if horizontal {
		categories.title, values.title = values.title, categories.title
	}
	if !horizontal && !crowded {
		categories.minSlot = slotAtFoot
		return plot{x: categories, y: values}, func(across, along float64) point { return point{across, along} }
	}
	categories.minSlot = slotAtSide
	return plot{x: values, y: categories, compact: true}, func(across, along float64) point { return point{along, across} }
}
