package chart

import "github.com/tabdat/tabdat-jupyter/internal/figure"

// histogram draws one series as bars, and several as translucent outlines that all start at zero.
func (s *scene) histogram(panels []figure.Histogram) plot {
	x, y := valueAxis(s.chart.XTitle, s.figure.X), valueAxis(s.chart.YTitle, s.figure.Y)
	var all [][]float64
	for _, marks := range panels {
		x.cover(marks.Edges...)
		all = append(all, marks.Series...)
	}
	for _, series := range all {
		y.cover(series...)
	}
	y.Scale = scaleOf(all)
	y.coverZero()
	return plot{x: x, y: y, swatch: s.squares(), solid: true, draw: func(panel int, area box) {
		marks := panels[panel]
		var outlines [][]point
		for i, series := range marks.Series {
			outline := []point{{snap(x.at(marks.Edges[0])), area.bottom}}
			for bin, count := range series {
				if !figure.Finite(count) {
					count = 0
				}
				b := box{x.at(marks.Edges[bin]), min(y.at(count), area.bottom), x.at(marks.Edges[bin+1]), area.bottom}
				if count > 0 && y.Shows(count) {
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
