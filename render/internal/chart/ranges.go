package chart

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
)

func (s *scene) boxes(panels []figure.Boxes) plot {
	marks := panels[0]
	categories, values := &axis{categories: marks.Categories}, valueAxis("", s.figure.Y)
	for _, panel := range panels {
		for _, b := range slices.Concat(panel.Series...) {
			if b != nil {
				values.cover(b.Low, b.Q1, b.Median, b.Q3, b.High)
				values.cover(b.Outliers...)
			}
		}
	}
	lanes := len(marks.Series)
	slot := float64(lanes) * 16 / slotFilled
	p, place := s.categoryPlot(categories, values, marks.Horizontal, slot, slot, !s.fitAtFoot(marks.Categories, slot))
	p.swatch = s.squares()
	p.draw = func(panel int, _ box) {
		for i, series := range panels[panel].Series {
			colour := seriesColour(i)
			for c, b := range series {
				if b == nil || !figure.Finite(b.Low) || !figure.Finite(b.Q1) || !figure.Finite(b.Median) || !figure.Finite(b.Q3) || !figure.Finite(b.High) {
					continue
				}
				middle, thickness := categories.lane(c, i, lanes, 90)
				half := thickness * 0.42
				at := func(offset, v float64) point { return place(middle+offset, values.at(v)) }
				s.rule(colour, 1.5, at(0, b.Low), at(0, b.High))
				s.fill(mix(white, colour, 0.3), boxOf(at(-half, b.Q1), at(half, b.Q3)).corners()...)
				for _, side := range []float64{-half, half} {
					s.rule(colour, 1.5, at(side, b.Q1), at(side, b.Q3))
				}
				for _, bar := range []struct{ value, half float64 }{{b.Low, half / 2}, {b.High, half / 2}, {b.Q1, half + 0.75}, {b.Q3, half + 0.75}} {
					s.rule(colour, 1.5, at(-bar.half, bar.value), at(bar.half, bar.value))
				}
				s.rule(mix(colour, ink, 0.5), 2.5, at(-half, b.Median), at(half, b.Median))
				for _, v := range b.Outliers {
					if values.Shows(v) {
						s.marker(0, translucent(colour, 0.6), at(0, v), 2.5)
					}
				}
			}
		}
	}
	return p
}

func (s *scene) intervals(panels []figure.Intervals) plot {
	marks := panels[0]
	terms, values := &axis{categories: marks.Terms}, valueAxis("", s.figure.Y)
	for _, panel := range panels {
		for _, interval := range slices.Concat(panel.Series...) {
			if interval != nil && figure.Finite(interval.Point) {
				values.cover(interval.Point, interval.Low, interval.High)
			}
		}
	}
	lanes := len(marks.Series)
	slot := float64(laneWidth * (lanes + 1))
	p, place := s.categoryPlot(terms, values, !marks.Vertical, slot, slot, !marks.Vertical)
	// An unbounded interval runs to the edge.
	p.clipped = true
	p.swatch = swatch{swatchHeight, func(series int, room box) { s.marker(series, seriesColour(series), room.centre(), 4.5) }}
	p.draw = func(panel int, _ box) {
		for i, series := range panels[panel].Series {
			at := func(term int, v float64) point {
				middle, _ := terms.lane(term, i, lanes, laneWidth)
				return place(middle, values.at(v))
			}
			for t := 1; marks.Connected && t < len(series); t++ {
				if from, to := series[t-1], series[t]; from != nil && to != nil && values.Holds(from.Point) && values.Holds(to.Point) {
					s.stroke(seriesColour(i), lineWidth, at(t-1, from.Point), at(t, to.Point))
				}
			}
			for t, interval := range series {
				if interval != nil && interval.Low <= interval.High {
					s.rule(seriesColour(i), 2, at(t, interval.Low), at(t, interval.High))
				}
				if interval != nil && values.Shows(interval.Point) {
					s.outlined(interval.Base, i, seriesColour(i), at(t, interval.Point), 4)
				}
			}
		}
	}
	return p
}
