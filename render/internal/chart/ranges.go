package chart

import (
	"github.com/tabdat/tabdat-jupyter/internal/figure"
)

func (s *scene) boxes(marks figure.Boxes) panel {
	categories, values := &axis{categories: marks.Categories}, valueAxis("", figure.Numbers)
	for _, series := range marks.Series {
		for _, b := range series.Boxes {
			if b != nil {
				values.cover(b.Low, b.Q1, b.Q3, b.High)
				values.cover(b.Outliers...)
			}
		}
	}
	lanes := len(marks.Series)
	slot := float64(lanes) * 16 / slotFilled
	p, place := s.categoryPanel(categories, values, marks.Horizontal, slot, slot)
	p.key = key{names: namesOf(marks.Series, func(series figure.BoxSeries) string { return series.Name })}
	p.draw = func(box) {
		for i, series := range marks.Series {
			colour := seriesColour(i)
			for c, b := range series.Boxes {
				if b == nil || !finite(b.Low) || !finite(b.Q1) || !finite(b.Median) || !finite(b.Q3) || !finite(b.High) {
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
					if finite(v) {
						s.marker(0, translucent(colour, 0.6), at(0, v), 2.5)
					}
				}
			}
		}
	}
	return p
}

func (s *scene) intervals(marks figure.Intervals) panel {
	terms, values := &axis{categories: marks.Terms}, valueAxis("", figure.Numbers)
	for _, series := range marks.Series {
		for _, interval := range series.Intervals {
			if interval != nil && finite(interval.Point) {
				values.cover(interval.Point, interval.Low, interval.High, marks.Reference)
			}
		}
	}
	lanes := len(marks.Series)
	p, _ := s.categoryPanel(terms, values, true, 0, float64(12*lanes+12))
	p.key = key{names: namesOf(marks.Series, func(series figure.IntervalSeries) string { return series.Name }), markers: true}
	p.draw = func(area box) {
		s.rule(softInk, 1, point{values.at(marks.Reference), area.top}, point{values.at(marks.Reference), area.bottom})
		for i, series := range marks.Series {
			for t, interval := range series.Intervals {
				if interval == nil || !finite(interval.Point) {
					continue
				}
				y, _ := terms.lane(t, i, lanes, 12)
				// An unbounded interval runs to the edge.
				end := func(v float64) point { return point{min(max(values.at(v), area.left), area.right), y} }
				if interval.Low <= interval.High {
					s.rule(seriesColour(i), 2, end(interval.Low), end(interval.High))
				}
				s.marker(i, seriesColour(i), end(interval.Point), 4)
			}
		}
	}
	return p
}
