package chart

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

func numbered(format string, n int) (names []string, values []float64) {
	for i := range n {
		names, values = append(names, fmt.Sprintf(format, i+1)), append(values, float64((n-i)*(n-i)))
	}
	return names, values
}

func cloud(series, n int, shift float64) figure.Layer {
	random := rand.New(rand.NewPCG(1, uint64(shift)))
	layer := figure.Layer{Series: series, Tone: series}
	for range n {
		x := random.NormFloat64() + shift
		layer.X, layer.Y = append(layer.X, x), append(layer.Y, 1000*(x+random.NormFloat64()))
	}
	return layer
}

func bell(n int, centre float64) (values []float64) {
	for i := range n {
		values = append(values, math.Floor(500*math.Exp(-math.Pow(float64(i)-centre, 2)/30)))
	}
	return values
}

func steps(from, step float64, n int) (values []float64) {
	for i := range n {
		values = append(values, from+step*float64(i))
	}
	return values
}

func hill(series int, centre float64) figure.Layer {
	grid := &figure.Grid{XEdges: steps(-6, 0.1, 121), YEdges: steps(-4000, 100, 81)}
	for cell := range 120 * 80 {
		x, y := float64(cell%120)-centre, float64(cell/120)-40
		grid.Amounts = append(grid.Amounts, math.Floor(2e4*math.Exp(-(x*x/200+(y-x/3)*(y-x/3)/60))))
	}
	return figure.Layer{Mark: figure.Cells, Series: series, Tone: series, Grid: grid}
}

// figureOf has a panel for each of the marks.
func figureOf(series []string, marks ...any) figure.Figure {
	var f figure.Figure
	for i, one := range marks {
		if f.Panels = append(f.Panels, figure.Panel{Marks: one}); len(marks) > 1 {
			f.Panels[i].Title = fmt.Sprintf("panel %d", i+1)
		}
	}
	f.Name(series...)
	return f
}

func on(x, y figure.Axis, f figure.Figure) figure.Figure {
	f.X, f.Y = x, y
	return f
}

// gallery has every kind of chart, on everyday and on awkward data.
func gallery() map[string]*result.Chart {
	nan, plain := math.NaN(), figure.Axis{}
	species, islands, two := []string{"Adelie", "Gentoo", "Chinstrap"}, []string{"Biscoe", "Dream", "Torgersen"}, []string{"female", "male"}
	one := func(values ...float64) [][]float64 { return [][]float64{values} }
	birds := [][]float64{{44, 124, 0}, {56, 0, 68}, {52, 3, nan}}
	long := []string{"Agriculture, forestry, fishing and hunting, including support activities", strings.Repeat("unbroken", 12), "Ελληνικά и кириллица", "企鹅 ペンギン 펭귄", "<b>$5 & $6</b>\n🐧"}
	many, counts := numbered("category %d", 200)
	wide, _ := numbered("column number %d", 30)
	var grid [][]float64
	for i := range 25 {
		grid = append(grid, bell(30, float64(i)))
	}
	quartiles := &figure.Box{Low: -3, Q1: 1, Median: 2, Q3: 4, High: 8, Outliers: []float64{-6, 11, 12}}
	fit := figure.Layer{Mark: figure.Fit, Tone: 1, Depth: 1, X: []float64{-3, 3}, Y: []float64{-3000, 3000}}
	grouped := figure.Bars{Categories: species, Series: birds, Format: result.Count}
	intervals := figure.Intervals{Terms: []string{"flipper_length_mm", "species=Gentoo", "sex=male"}, Series: [][]*figure.Interval{
		{{Point: 49, Low: 40, High: 58}, nil, {Point: -20, Low: math.Inf(-1), High: 50}}, {{Point: 20, Low: 14, High: 26}, {Point: 300, Low: 200, High: 400}, {Point: 5, Low: nan, High: nan, Base: true}},
	}}
	years := []float64{2000, 2001, 2002, nan, 2004, 2005}
	ranges := figure.Layer{Mark: figure.Band, X: years, Y: []float64{1, 2, 3, nan, 2, 1}, High: []float64{4, 6, 9, nan, 8, 30}}
	caps, middle := ranges, figure.Layer{Mark: figure.Connected, Series: 1, Depth: 1, X: years, Y: []float64{2, 4, 5, nan, 4, 9}, Style: figure.Style{Dashes: []float64{4, 3}, Hollow: true}}
	caps.Mark = figure.Caps
	survival := on(figure.Axis{Ticks: []figure.Tick{{At: 0, Text: "0"}, {At: 10, Text: "10"}, {At: 20, Text: "20"}}}, figure.Axis{Zero: true},
		figureOf([]string{long[0], "placebo"}, figure.Layers{{Mark: figure.Line, X: []float64{0, 9, 9, 22}, Y: []float64{1, 1, 0.6, 0.6}}}))
	survival.Panels[0].AtRisk = [][]int64{{1_234_567, 740, 7}, {98, 41, 0}}
	charts := map[string]*result.Chart{}
	for name, f := range map[string]figure.Figure{
		"bar":            figureOf(nil, figure.Bars{Categories: species, Series: one(152, 124, 68), Format: result.Count}),
		"bar-one":        figureOf(nil, figure.Bars{Categories: species[:1], Series: one(1), Format: result.Count}),
		"bar-200":        figureOf(nil, figure.Bars{Categories: many, Series: one(counts...), Format: result.Count}),
		"bar-long":       figureOf(nil, figure.Bars{Categories: long, Series: one(1234567, 99999, 5000, 20, 1), Format: result.Count}),
		"bar-log":        on(plain, figure.Axis{Log: true}, figureOf(nil, figure.Bars{Categories: species, Series: one(1234567, 5000, 1), Format: result.Count})),
		"bar-negative":   figureOf(nil, figure.Bars{Categories: species, Series: one(12.345, -7.5, 0), Format: result.Statistic}),
		"bar-sideways":   figureOf(nil, figure.Bars{Categories: species, Series: one(-12.345, -7.5, -1), Format: result.Statistic, Horizontal: true}),
		"bar-facets":     on(plain, figure.Axis{To: new(100.0), Rules: []figure.Rule{{At: 50}}}, figureOf(islands, grouped, grouped, grouped, grouped, grouped)),
		"bar-stacked":    figureOf(islands, figure.Bars{Categories: species, Series: birds, Format: result.Count, Stacked: true}),
		"bar-percent":    figureOf(long[:2], figure.Bars{Categories: species[:2], Series: [][]float64{{25, 98}, {75, 2}}, Format: result.Percent, Stacked: true, Horizontal: true}),
		"bar-missing":    figureOf(nil, figure.Bars{Categories: species[:1], Series: one(nan)}),
		"histogram":      figureOf(nil, figure.Histogram{Edges: steps(2500, 125, 31), Series: one(bell(30, 12)...)}),
		"histogram-by":   figureOf(two, figure.Histogram{Edges: steps(-0.3, 0.02, 31), Series: [][]float64{bell(30, 10), bell(30, 17)}}),
		"scatter":        figureOf(nil, figure.Layers{cloud(0, 5000, 0), fit}),
		"scatter-by":     figureOf(species, figure.Layers{cloud(0, 100, 0), cloud(1, 100, 2), cloud(2, 100, 4), fit, {Mark: figure.Fit}}),
		"scatter-one":    on(figure.Axis{Scale: figure.Integers}, plain, figureOf(nil, figure.Layers{{X: []float64{2007}, Y: []float64{0}, Weights: []float64{3}}})),
		"scatter-vast":   figureOf(nil, figure.Layers{{X: []float64{-1.7e308, 1.7e308}, Y: []float64{1e-12, 3e-12}}}),
		"density":        figureOf(nil, figure.Layers{hill(0, 60), fit}),
		"density-by":     figureOf(two, figure.Layers{hill(0, 45), hill(1, 75)}),
		"line-dates":     on(figure.Axis{Scale: figure.Dates}, plain, figureOf(nil, figure.Layers{{Mark: figure.Line, X: steps(1.7e9, 10*day, 30), Y: bell(30, 9)}})),
		"line-times":     on(figure.Axis{Scale: figure.Times}, plain, figureOf(nil, figure.Layers{{Mark: figure.Line, X: steps(1.7e9, 60, 2000), Y: cloud(0, 2000, 0).Y}})),
		"ranges":         on(figure.Axis{Scale: figure.Integers}, figure.Axis{Log: true, To: new(12.0)}, figureOf(two, figure.Layers{ranges, middle}, figure.Layers{caps, middle})),
		"survival":       survival,
		"box":            figureOf(two, figure.Boxes{Categories: species, Series: [][]*figure.Box{{quartiles, nil, {Low: 2, Q1: 2, Median: 2, Q3: 2, High: 2}}, {quartiles, quartiles, nil}}}),
		"box-long":       figureOf(nil, figure.Boxes{Categories: long[:2], Series: [][]*figure.Box{{quartiles, quartiles}}}),
		"heatmap":        figureOf(nil, figure.Heatmap{Columns: species, Rows: islands, Values: birds, Format: result.Count}),
		"heatmap-signed": figureOf(nil, figure.Heatmap{Columns: long[:3], Rows: long[:1], Values: one(-0.5, 0.1, 0.9), Format: result.Statistic}),
		"heatmap-large":  figureOf(nil, figure.Heatmap{Columns: wide, Rows: many[:25], Values: grid, Format: result.Count}),
		"intervals":      on(plain, figure.Axis{Rules: []figure.Rule{{}}}, figureOf(two, intervals)),
	} {
		charts[name] = &result.Chart{Title: name, XTitle: "the x title", YTitle: "the y title", LegendTitle: "island", Marks: f, Alt: "a <chart> & more"}
	}
	charts["bar"].Notes = []string{"2 rows with a missing species are left out"}
	charts["bar-long"].Title = long[0] + " " + long[0]
	charts["combined"] = &result.Chart{Title: "combined", Marks: figure.Combined{Charts: []*result.Chart{charts["bar"], charts["scatter-by"], charts["survival"]}}}
	return charts
}
