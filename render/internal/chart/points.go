package chart

import (
	"math"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
)

// xyPanel is a panel of two value axes that cover the paths.
func (s *scene) xyPanel(xScale, yScale figure.Scale, paths ...[]figure.Path) panel {
	p := panel{x: valueAxis(s.chart.XTitle, xScale), y: valueAxis(s.chart.YTitle, yScale)}
	for _, path := range slices.Concat(paths...) {
		p.x.cover(path.X...)
		p.y.cover(path.Y...)
	}
	return p
}

// runs gives the pixels of a path, parted wherever a value is absent.
func (p panel) runs(path figure.Path) [][]point {
	var runs [][]point
	var run []point
	for i, x := range path.X {
		if y := path.Y[i]; finite(x) && finite(y) {
			run = append(run, point{p.x.at(x), p.y.at(y)})
		} else if run != nil {
			runs, run = append(runs, run), nil
		}
	}
	if run != nil {
		runs = append(runs, run)
	}
	return runs
}

func (s *scene) scatter(marks figure.Scatter) panel {
	p := s.xyPanel(marks.XScale, marks.YScale, marks.Series, marks.Fits)
	p.x.zone, p.y.zone = marks.XZone, marks.YZone
	p.key = key{names: namesOf(marks.Series, pathName), markers: true}
	p.draw = func(box) {
		series, longest, count := make([][]point, len(marks.Series)), 0, 0
		for i, path := range marks.Series {
			series[i] = slices.Concat(p.runs(path)...)
			longest, count = max(longest, len(series[i])), count+len(series[i])
		}
		// Points shrink and fade as they crowd.
		crowding := min(max(math.Log10(float64(count)+1)-2, 0)/2, 1)
		// Series take turns, so that the last does not bury the others.
		for n := range longest {
			for i, points := range series {
				if n < len(points) {
					s.marker(i, translucent(seriesColour(i), 0.85-0.45*crowding), points[n], 3.5-1.8*crowding)
				}
			}
		}
		s.drawFits(p, marks.Fits)
	}
	return p
}

func (s *scene) drawFits(p panel, fits []figure.Path) {
	for i, fit := range fits {
		colour := mix(seriesColour(i), ink, 0.2)
		if len(fits) == 1 {
			colour = rgb(0xd55e00)
		}
		for _, run := range p.runs(fit) {
			s.stroke(translucent(white, 0.8), 4, run...)
			s.stroke(colour, 2, run...)
		}
	}
}

func (s *scene) lines(marks figure.Lines) panel {
	p := s.xyPanel(marks.XScale, marks.YScale, marks.Series)
	p.x.zone = marks.XZone
	p.key = key{names: namesOf(marks.Series, pathName), markers: !marks.Steps}
	if marks.Steps {
		p.y.cover(0)
	}
	p.draw = func(area box) {
		for i, path := range marks.Series {
			sparse := float64(len(path.X)) < area.width()/15
			width := 1.75
			if float64(len(path.X)) > area.width() {
				width = 1
			}
			for _, run := range p.runs(path) {
				if marks.Steps {
					s.stroke(seriesColour(i), 1.75, stepped(run)...)
					continue
				}
				s.stroke(seriesColour(i), width, run...)
				for n := 0; n < len(run) && (sparse || len(run) == 1); n++ {
					s.marker(i, seriesColour(i), run[n], 3)
				}
			}
		}
	}
	return p
}

// stepped puts a corner before each point, level with the one before it.
func stepped(run []point) []point {
	steps := []point{run[0]}
	for i, next := range run[1:] {
		steps = append(steps, point{next.x, run[i].y}, next)
	}
	return steps
}
