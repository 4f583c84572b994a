package chart

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

func (s *scene) heatmap(panels []figure.Heatmap) plot {
	marks, values := panels[0], &axis{}
	var all [][]float64
	for _, panel := range panels {
		all = append(all, panel.Values...)
	}
	values.Scale = scaleOf(all)
	values.cover(slices.Concat(all...)...)
	if values.empty() {
		return plot{}
	}
	r := &ramp{title: s.chart.LegendTitle, colour: sequential}
	switch {
	case marks.Format == result.Count || marks.Format == result.Percent:
		values.coverZero()
	case values.low < 0 && values.high > 0:
		values.cover(-values.low, -values.high)
		r.colour = diverging
	}
	values.widen()
	for _, t := range values.ticks(6, 1) {
		r.ticks = append(r.ticks, tick{share(t.value, values.low, values.high), t.text})
	}
	x := &axis{title: s.chart.XTitle, categories: marks.Columns, minSlot: 12}
	y := &axis{title: s.chart.YTitle, categories: marks.Rows}
	write := numberWriter(marks.Format, all)
	widest := s.widest(namesOf(slices.Concat(all...), write), valueStyle)
	return plot{x: x, y: y, ramp: r, draw: func(panel int, _ box) {
		halfWidth, halfHeight := x.slot()/2-0.5, y.slot()/2-0.5
		for j, row := range panels[panel].Values {
			for i, v := range row {
				room := box{x.middle(i) - halfWidth, y.middle(j) - halfHeight, x.middle(i) + halfWidth, y.middle(j) + halfHeight}
				if !figure.Finite(v) {
					s.stroke(gridInk, 1, point{room.left, room.bottom}, point{room.right, room.top})
					continue
				}
				colour := r.colour(share(v, values.low, values.high))
				s.fill(colour, room.corners()...)
				// All cells have their numbers or none has, lest only the small ones show.
				if widest+valueGap <= room.width() {
					s.writeWithin(room, write(v), style{size: smallSize, ink: inkOn(colour)})
				}
			}
		}
	}}
}
