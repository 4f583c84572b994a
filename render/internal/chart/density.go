package chart

import (
	"image/color"
	"math"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
)

// shades colours a cell by the logarithm of its amount, so that a lone point still shows beside a million.
// With several series, a cell blends their colours by their shares.
type shades struct {
	// least and most are the logarithms of the amounts at the ends of the scale.
	least, most       float64
	blended, weighted bool
}

// shadesOf gives nil if no panel has a grid.
func shadesOf(panels []figure.Layers) *shades {
	var found *shades
	for _, panel := range panels {
		grids := gridsOf(panel)
		totals, _ := blend(grids)
		for _, total := range totals {
			if total <= 0 {
				continue
			}
			if found == nil {
				found = &shades{least: math.Inf(1), most: math.Inf(-1), weighted: grids[0].Grid.Weighted}
			}
			found.least, found.most = min(found.least, math.Floor(math.Log10(total))), max(found.most, math.Log10(total))
			found.blended = found.blended || len(grids) > 1 || grids[0].Tone > 0 || grids[0].Colour != nil
		}
	}
	return found
}

func gridsOf(layers figure.Layers) figure.Layers {
	return slices.DeleteFunc(slices.Clone(layers), func(layer figure.Layer) bool { return layer.Grid == nil })
}

// blend adds up the grids' amounts in each cell, and mixes their colours.
func blend(grids figure.Layers) (totals []float64, colours []color.NRGBA) {
	for _, layer := range grids {
		if totals == nil {
			totals, colours = make([]float64, len(layer.Grid.Amounts)), make([]color.NRGBA, len(layer.Grid.Amounts))
		}
		for cell, amount := range layer.Grid.Amounts {
			if amount > 0 {
				totals[cell] += amount
				colours[cell] = mix(colours[cell], colourOf(layer), amount/totals[cell])
			}
		}
	}
	return totals, colours
}

func (s *shades) depth(amount float64) float64 {
	return share(math.Log10(amount), s.least, max(s.most, s.least+1))
}

func (s *shades) colour(blend color.NRGBA, depth float64) color.NRGBA {
	if s.blended {
		return mix(white, blend, 0.25+0.75*depth)
	}
	return sequential(0.15 + 0.85*depth)
}

func (s *shades) ramp() *ramp {
	if s == nil {
		return nil
	}
	r := &ramp{title: "points in a cell", colour: func(depth float64) color.NRGBA { return s.colour(softInk, depth) }}
	if s.weighted {
		r.title = "weight in a cell"
	}
	for _, t := range logTicks(s.least, max(s.most, s.least+1), 1, figure.Numbers) {
		r.ticks = append(r.ticks, tick{s.depth(t.value), t.text})
	}
	return r
}

func (l *layered) drawCells(s *shades, layers figure.Layers) {
	grids := gridsOf(layers)
	totals, colours := blend(grids)
	for cell, total := range totals {
		if total > 0 {
			xs, ys := grids[0].Grid.XEdges, grids[0].Grid.YEdges
			i, j := cell%(len(xs)-1), cell/(len(xs)-1)
			l.fill(s.colour(colours[cell], s.depth(total)), box{l.x.at(xs[i]), l.y.at(ys[j+1]) - seam, l.x.at(xs[i+1]) + seam, l.y.at(ys[j])}.corners()...)
		}
	}
}
