package chart

import (
	"math"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/render/internal/display"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

const (
	thickestBar = 110
	valueGap    = 3
)

// bar is one rectangle, from one value to another.
type bar struct {
	category, series int
	from, to         float64
	text             string
}

// numberWriter writes the values of a chart's marks, all to the same decimal place.
func numberWriter(format result.Format, series [][]float64) func(float64) string {
	if format == result.Percent {
		return func(v float64) string { return display.Digits{Format: format, Decimals: 1}.Float(v) + "%" }
	}
	var values []result.Value
	for _, one := range series {
		for _, v := range one {
			values = append(values, v)
		}
	}
	return display.DigitsFor(format, values).Float
}

// scaleOf keeps ticks off the fractions when every value is whole.
func scaleOf(series [][]float64) figure.Scale {
	for _, one := range series {
		for _, v := range one {
			if figure.Finite(v) && v != math.Trunc(v) {
				return figure.Numbers
			}
		}
	}
	return figure.Integers
}

// stack gives the rectangles, and the ends that have a number written beyond them.
// In a stack, negative values go down from zero and positive ones up.
func stack(marks figure.Bars, write func(float64) string) (bars, ends []bar) {
	for c := range marks.Categories {
		var down, up float64
		for i, series := range marks.Series {
			v := series[c]
			if !figure.Finite(v) {
				continue
			}
			b := bar{category: c, series: i, to: v, text: write(v)}
			switch {
			case !marks.Stacked:
				ends = append(ends, b)
			case v < 0:
				b.from, b.to, down = down, down+v, down+v
			default:
				b.from, b.to, up = up, up+v, up+v
			}
			if figure.Finite(b.to) {
				bars = append(bars, b)
			}
		}
		for _, total := range []float64{down, up} {
			if total != 0 && figure.Finite(total) && marks.Format != result.Percent {
				ends = append(ends, bar{category: c, to: total, text: write(total)})
			}
		}
	}
	return bars, ends
}

func (s *scene) bars(panels []figure.Bars) plot {
	var all [][]float64
	for _, panel := range panels {
		all = append(all, panel.Series...)
	}
	marks, write := panels[0], numberWriter(panels[0].Format, all)
	categories, values := &axis{categories: marks.Categories}, valueAxis("", s.figure.Y)
	values.Scale = scaleOf(all)
	bars, ends := make([][]bar, len(panels)), make([][]bar, len(panels))
	for i, panel := range panels {
		bars[i], ends[i] = stack(panel, write)
		for _, b := range bars[i] {
			values.cover(b.to)
		}
		ends[i] = slices.DeleteFunc(ends[i], func(end bar) bool { return !values.Shows(end.to) })
	}
	values.coverZero()
	lanes := len(marks.Series)
	if marks.Stacked {
		lanes = 1
	}
	widestEnd := s.widest(namesOf(slices.Concat(ends...), func(b bar) string { return b.text }), valueStyle)
	atFoot, atSide := float64(lanes)*max(widestEnd+valueGap, 8)/slotFilled, float64(lanes)*(valueStyle.height(1)+0.5)/slotFilled
	p, place := s.categoryPlot(categories, values, marks.Horizontal, atFoot, atSide, widestEnd+valueGap > thickestBar || !s.fitAtFoot(marks.Categories, atFoot))
	beyond, before, reach := bottomMid, topMid, valueStyle.height(1)
	if p.x == values {
		beyond, before, reach = leftMid, rightMid, widestEnd
	}
	for _, end := range slices.Concat(ends...) {
		if end.to < 0 {
			values.spareLow = reach + 2*valueGap
		} else {
			values.spareHigh = reach + 2*valueGap
		}
	}
	p.swatch, p.solid = s.squares(), true
	p.draw = func(panel int, _ box) {
		for _, b := range bars[panel] {
			middle, thickness := categories.lane(b.category, b.series%lanes, lanes, thickestBar)
			room := boxOf(place(middle-thickness/2, values.at(b.from)), place(middle+thickness/2, values.at(b.to)))
			s.fill(seriesColour(b.series), room.corners()...)
			if marks.Stacked && values.Shows(b.from) && values.Shows(b.to) {
				s.writeWithin(room, b.text, style{size: smallSize, ink: inkOn(seriesColour(b.series))})
			}
		}
		s.rule(softInk, 1, place(categories.from, values.at(0)), place(categories.to, values.at(0)))
	}
	p.annotate = func(panel int) {
		outward := math.Copysign(valueGap, values.to-values.from)
		for _, end := range ends[panel] {
			middle, _ := categories.lane(end.category, end.series, lanes, thickestBar)
			if end.to < 0 {
				s.write([]string{end.text}, place(middle, values.at(end.to)-outward), before, valueStyle)
			} else {
				s.write([]string{end.text}, place(middle, values.at(end.to)+outward), beyond, valueStyle)
			}
			s.fill(white, s.labels[len(s.labels)-1].corners()...) // No grid line strikes through a number.
		}
	}
	return p
}

// writeWithin centres text in room, if it fits there.
func (s *scene) writeWithin(room box, text string, st style) {
	if s.measure(text, st)+valueGap <= room.width() && st.height(1) <= room.height() {
		s.write([]string{text}, room.centre(), centred, st)
	}
}
