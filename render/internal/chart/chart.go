// Package chart draws a result.Chart as PNG, SVG or PDF, on gonum/plot's canvases.
//
// A chart is first composed into a scene of shapes and labels, in CSS pixels from the
// top left, and the scene is then painted; so all formats look alike. No label overlaps
// another or leaves the picture: labels wrap, bars turn on their side, and at last the
// picture grows beyond the size that was asked for.
package chart

import (
	"fmt"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Format is a kind of picture file, named by its extension.
type Format string

// The formats that Draw writes.
const (
	PNG Format = "png"
	SVG Format = "svg"
	PDF Format = "pdf"
)

// Picture is an encoded chart, with its notes drawn beneath it.
type Picture struct {
	Data []byte
	// Width and Height are the size to show it at, in CSS pixels. A PNG has twice as many each way.
	Width, Height int
}

// maxArea, in CSS pixels, holds a PNG's memory to about 250 MB.
const maxArea = 16_000_000

// Draw lays out and encodes a chart.
func Draw(c *result.Chart, format Format) (Picture, error) {
	fonts, err := openFonts()
	if err != nil {
		return Picture{}, err
	}
	s := compose(c, fonts)
	picture := Picture{Width: int(s.width), Height: int(s.height)}
	if s.width*s.height > maxArea {
		return Picture{}, fmt.Errorf("the chart would need %d by %d pixels, which is too large to draw; show fewer categories", picture.Width, picture.Height)
	}
	switch format {
	case PNG:
		picture.Data, err = s.png()
	case SVG:
		picture.Data, err = s.svg(c.Alt)
	case PDF:
		picture.Data, err = s.pdf()
	default:
		err = fmt.Errorf("charts are drawn as png, svg or pdf, not %s", format)
	}
	return picture, err
}

func compose(c *result.Chart, fonts *fonts) *scene {
	s := newScene(c, fonts)
	s.compose()
	return s
}

func (s *scene) compose() {
	switch marks := s.chart.Marks.(type) {
	case figure.Combined:
		s.combine(marks)
	case figure.Flow:
		s.flow(marks)
	case figure.Figure:
		s.figure = marks
		s.divide()
		s.layOut(s.plot())
	default:
		s.layOut(s.emptyPlot())
	}
}

// plot turns to the kind of marks that the panels have.
func (s *scene) plot() plot {
	var p plot
	if len(s.figure.Panels) > 0 {
		switch s.figure.Panels[0].Marks.(type) {
		case figure.Bars:
			p = s.bars(marksOf[figure.Bars](s.figure))
		case figure.Histogram:
			p = s.histogram(marksOf[figure.Histogram](s.figure))
		case figure.Boxes:
			p = s.boxes(marksOf[figure.Boxes](s.figure))
		case figure.Heatmap:
			p = s.heatmap(marksOf[figure.Heatmap](s.figure))
		case figure.Intervals:
			p = s.intervals(marksOf[figure.Intervals](s.figure))
		case figure.Layers:
			p = s.layers(marksOf[figure.Layers](s.figure))
		}
	}
	if p.draw == nil || p.x.empty() || p.y.empty() {
		return s.emptyPlot()
	}
	return p
}

func marksOf[M any](f figure.Figure) []M {
	all := make([]M, len(f.Panels))
	for i, panel := range f.Panels {
		all[i], _ = panel.Marks.(M)
	}
	return all
}

func (s *scene) emptyPlot() plot {
	s.figure, s.columns = figure.Figure{Panels: make([]figure.Panel, 1)}, 1
	x, y := &axis{title: s.chart.XTitle}, &axis{title: s.chart.YTitle}
	return plot{x: x, y: y, draw: func(_ int, area box) {
		s.fill(faint, area.corners()...)
		s.write(s.wrap("no values to draw", area.width(), tickStyle), area.centre(), centred, tickStyle)
	}}
}
