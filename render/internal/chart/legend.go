package chart

import "image/color"

func namesOf[S any](series []S, name func(S) string) []string {
	names := make([]string, len(series))
	for i, one := range series {
		names[i] = name(one)
	}
	return names
}

// title draws the chart's, and gives its bottom.
func (s *scene) title() float64 {
	title := s.wrap(s.chart.Title, s.width-2*margin, titleStyle)
	s.write(title, point{margin, margin}, topLeft, titleStyle)
	return margin + titleStyle.height(len(title))
}

// header draws the title and the legend, and gives the top of the plot beneath them.
func (s *scene) header(p plot) float64 {
	width, top := s.width-2*margin, s.title()+labelGap
	if len(s.figure.Legend) > 0 && p.swatch.draw != nil {
		top = s.drawLegend(p.swatch, top) + labelGap
	}
	if p.ramp != nil {
		lines := s.wrap(p.ramp.title, width, tickStyle)
		s.write(lines, point{s.width - margin, top}, anchor{1, 0}, tickStyle)
		top += tickStyle.height(len(lines))
	}
	return top + titleGap
}

// swatch shows in the legend how a series is drawn.
type swatch struct {
	width float64
	draw  func(series int, room box)
}

const swatchHeight = 11

func (s *scene) squares() swatch {
	return swatch{swatchHeight, func(series int, room box) { s.fill(seriesColour(series), room.corners()...) }}
}

// drawLegend sets its entries in rows, and gives their bottom.
func (s *scene) drawLegend(sample swatch, top float64) float64 {
	const between = 16
	at, bottom := point{margin, top}, top
	place := func(text string, indent float64, st style) point {
		lines := s.wrap(text, s.width-2*margin-indent, st)
		width := indent + s.widest(lines, st)
		if at.x > margin && at.x+width > s.width-margin {
			at = point{margin, bottom + 3}
		}
		corner := at
		s.write(lines, point{at.x + indent, at.y}, topLeft, st)
		at.x, bottom = at.x+width+between, max(bottom, at.y+st.height(max(len(lines), 1)))
		return corner
	}
	if s.chart.LegendTitle != "" {
		place(s.chart.LegendTitle, 0, tickStyle)
	}
	for _, series := range s.figure.Legend {
		corner := place(s.figure.Series[series], sample.width+5, categoryStyle)
		sample.draw(series, box{0, 2, sample.width, 2 + swatchHeight}.moved(corner))
	}
	return bottom
}

// ramp is the legend of a colour scale, which stands to the right of the plot.
type ramp struct {
	title  string
	colour func(share float64) color.NRGBA
	// The ticks' values are shares of the way up.
	ticks []tick
}

const rampThickness = 12

func (s *scene) rampWidth(r *ramp) float64 {
	if r == nil {
		return 0
	}
	return rampThickness + labelGap + s.widest(textsOf(r.ticks), tickStyle) + titleGap
}

func (s *scene) drawRamp(r *ramp, area box) {
	if r == nil {
		return
	}
	const steps = 64
	left, height := area.right+2*titleGap, min(area.height()-titleGap, 240)
	at := func(share float64) float64 { return area.top + (1-share)*height }
	for i := range steps {
		from, to := float64(i)/steps, float64(i+1)/steps
		s.fill(r.colour((from+to)/2), box{left, at(to) - seam, left + rampThickness, at(from)}.corners()...)
	}
	below := s.height
	for _, t := range r.ticks {
		if y := at(t.value); y+tickStyle.height(1) <= below {
			s.rule(softInk, 1, point{left + rampThickness, y}, point{left + rampThickness + 3, y})
			s.write([]string{t.text}, point{left + rampThickness + labelGap, y}, leftMid, tickStyle)
			below = y
		}
	}
}
