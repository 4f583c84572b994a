package chart

import (
	"math"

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
func numberWriter(format result.Format, series []figure.Series) func(float64) string {
	if format == result.Percent {
		return func(v float64) string { return display.Digits{Format: format, Decimals: 1}.Float(v) + "%" }
	}
	var values []result.Value
	for _, one := range series {
		for _, v := range one.Values {
			values = append(values, v)
		}
	}
	return display.DigitsFor(format, values).Float
}

// scaleOf keeps ticks off the fractions when every value is whole.
func scaleOf(series []figure.Series) figure.Scale {
	for _, one := range series {
		for _, v := range one.Values {
			if finite(v) && v != math.Trunc(v) {
				return figure.Numbers
			}
		}
	}
	return figure.Integers
}

// stack gives the rectangles, and the ends that have a number written beyond them.
// In a stack, negative values go down from zero and positive ones up.
func stack(marks figure.Bars) (bars, ends []bar) {
	write := numberWriter(marks.Format, marks.Series)
	for c := range marks.Categories {
		var down, up float64
		for i, series := range marks.Series {
			v := series.Values[c]
			if !finite(v) {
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
			if finite(b.to) {
				bars = append(bars, b)
			}
		}
		for _, total := range []float64{down, up} {
			if total != 0 && finite(total) && marks.Format != result.Percent {
				ends = append(ends, bar{category: c, to: total, text: write(total)})
			}
		}
	}
	return bars, ends
}

func (s *scene) bars(marks figure.Bars) panel {
	bars, ends := stack(marks)
	categories, values := &axis{categories: marks.Categories}, valueAxis("", scaleOf(marks.Series))
	for _, b := range bars {
		values.cover(b.to)
	}
	values.coverZero()
	lanes := len(marks.Series)
	if marks.Stacked {
		lanes = 1
	}
	widestEnd := s.widest(namesOf(ends, func(b bar) string { return b.text }), valueStyle)
	p, place := s.categoryPanel(categories, values, marks.Horizontal || widestEnd+valueGap > thickestBar,
		float64(lanes)*max(widestEnd+valueGap, 8)/slotFilled, float64(lanes)*(valueStyle.height(1)+0.5)/slotFilled)
	beyond, before, reach := bottomMid, topMid, valueStyle.height(1)
	if p.x == values {
		beyond, before, reach = leftMid, rightMid, widestEnd
	}
	for _, end := range ends {
		if end.to < 0 {
			values.spareLow = reach + 2*valueGap
		} else {
			values.spareHigh = reach + 2*valueGap
		}
	}
	p.key = key{names: namesOf(marks.Series, seriesName)}
	p.draw = func(box) {
		for _, b := range bars {
			middle, thickness := categories.lane(b.category, b.series%lanes, lanes, thickestBar)
			room := boxOf(place(middle-thickness/2, values.at(b.from)), place(middle+thickness/2, values.at(b.to)))
			s.fill(seriesColour(b.series), room.corners()...)
			if marks.Stacked {
				s.writeWithin(room, b.text, style{size: smallSize, ink: inkOn(seriesColour(b.series))})
			}
		}
		outward := math.Copysign(valueGap, values.to-values.from)
		for _, end := range ends {
			middle, _ := categories.lane(end.category, end.series, lanes, thickestBar)
			if end.to < 0 {
				s.write([]string{end.text}, place(middle, values.at(end.to)-outward), before, valueStyle)
			} else {
				s.write([]string{end.text}, place(middle, values.at(end.to)+outward), beyond, valueStyle)
			}
			s.fill(white, s.labels[len(s.labels)-1].corners()...) // No grid line strikes through a number.
		}
		s.rule(softInk, 1, place(categories.from, values.at(0)), place(categories.to, values.at(0)))
	}
	return p
}

// writeWithin centres text in room, if it fits there.
func (s *scene) writeWithin(room box, text string, st style) {
	if s.measure(text, st)+valueGap <= room.width() && st.height(1) <= room.height() {
		s.write([]string{text}, room.centre(), centred, st)
	}
}

// histogram draws one series as bars, and several as translucent outlines that all start at zero.
func (s *scene) histogram(marks figure.Histogram) panel {
	x, y := valueAxis(s.chart.XTitle, marks.Scale), valueAxis(s.chart.YTitle, scaleOf(marks.Series))
	x.zone = marks.Zone
	x.cover(marks.Edges...)
	for _, series := range marks.Series {
		y.cover(series.Values...)
	}
	y.coverZero()
	return panel{x: x, y: y, key: key{names: namesOf(marks.Series, seriesName)}, draw: func(area box) {
		var outlines [][]point
		for i, series := range marks.Series {
			outline := []point{{snap(x.at(marks.Edges[0])), area.bottom}}
			for bin, count := range series.Values {
				if !finite(count) {
					count = 0
				}
				b := box{x.at(marks.Edges[bin]), y.at(count), x.at(marks.Edges[bin+1]), area.bottom}
				if count > 0 {
					b.top = min(b.top, b.bottom-1.5) // One row in a million still shows.
				}
				outline = append(outline, b.corners()[:2]...)
				if len(marks.Series) > 1 {
					s.fill(translucent(seriesColour(i), 0.3), b.corners()...)
					continue
				}
				if b.width() > 4 {
					b.left, b.right = b.left+0.5, b.right-0.5
				}
				s.fill(seriesColour(i), b.corners()...)
			}
			outlines = append(outlines, append(outline, point{outline[len(outline)-1].x, area.bottom}))
		}
		for i := 0; i < len(outlines) && len(outlines) > 1; i++ {
			s.stroke(seriesColour(i), 1.5, outlines[i]...)
		}
		s.rule(softInk, 1.5, point{area.left, area.bottom}, point{area.right, area.bottom})
	}}
}
