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

func cloud(name string, n int, shift float64) figure.Path {
	random := rand.New(rand.NewPCG(1, uint64(shift)))
	path := figure.Path{Name: name}
	for range n {
		x := random.NormFloat64() + shift
		path.X, path.Y = append(path.X, x), append(path.Y, 1000*(x+random.NormFloat64()))
	}
	return path
}

func bell(name string, n int, centre float64) figure.Series {
	series := figure.Series{Name: name}
	for i := range n {
		series.Values = append(series.Values, math.Floor(500*math.Exp(-math.Pow(float64(i)-centre, 2)/30)))
	}
	return series
}

func steps(from, step float64, n int) (values []float64) {
	for i := range n {
		values = append(values, from+step*float64(i))
	}
	return values
}

func hill(name string, centre float64) figure.Series {
	series := figure.Series{Name: name}
	for cell := range 120 * 80 {
		x, y := float64(cell%120)-centre, float64(cell/120)-40
		series.Values = append(series.Values, math.Floor(2e4*math.Exp(-(x*x/200+(y-x/3)*(y-x/3)/60))))
	}
	return series
}

// gallery has every kind of chart, on everyday and on awkward data.
func gallery() map[string]*result.Chart {
	nan := math.NaN()
	species := []string{"Adelie", "Gentoo", "Chinstrap"}
	one := func(values ...float64) []figure.Series { return []figure.Series{{Values: values}} }
	islands := []figure.Series{{Name: "Biscoe", Values: []float64{44, 124, 0}}, {Name: "Dream", Values: []float64{56, 0, 68}}, {Name: "Torgersen", Values: []float64{52, 3, nan}}}
	long := []string{"Agriculture, forestry, fishing and hunting, including support activities", strings.Repeat("unbroken", 12), "Ελληνικά и кириллица", "企鹅 ペンギン 펭귄", "<b>$5 & $6</b>\n🐧"}
	many, counts := numbered("category %d", 200)
	wide, _ := numbered("column number %d", 30)
	var grid []figure.Series
	for i, name := range many[:25] {
		grid = append(grid, bell(name, 30, float64(i)))
	}
	quartiles := &figure.Box{Low: -3, Q1: 1, Median: 2, Q3: 4, High: 8, Outliers: []float64{-6, 11, 12}}
	fit := figure.Path{X: []float64{-3, 3}, Y: []float64{-3000, 3000}}
	charts := map[string]*result.Chart{}
	for name, marks := range map[string]any{
		"bar":            figure.Bars{Categories: species, Series: one(152, 124, 68), Format: result.Count},
		"bar-one":        figure.Bars{Categories: species[:1], Series: one(1), Format: result.Count},
		"bar-200":        figure.Bars{Categories: many, Series: one(counts...), Format: result.Count},
		"bar-long":       figure.Bars{Categories: long, Series: one(1234567, 99999, 5000, 20, 1), Format: result.Count},
		"bar-negative":   figure.Bars{Categories: species, Series: one(12.345, -7.5, 0), Format: result.Statistic},
		"bar-sideways":   figure.Bars{Categories: species, Series: one(-12.345, -7.5, -1), Format: result.Statistic, Horizontal: true},
		"bar-grouped":    figure.Bars{Categories: species, Series: islands, Format: result.Count},
		"bar-stacked":    figure.Bars{Categories: species, Series: islands, Format: result.Count, Stacked: true},
		"bar-percent":    figure.Bars{Categories: species[:2], Series: []figure.Series{{Name: long[0], Values: []float64{25, 98}}, {Name: long[1], Values: []float64{75, 2}}}, Format: result.Percent, Stacked: true, Horizontal: true},
		"bar-missing":    figure.Bars{Categories: species[:1], Series: one(nan)},
		"histogram":      figure.Histogram{Edges: steps(2500, 125, 31), Series: []figure.Series{bell("", 30, 12)}},
		"histogram-by":   figure.Histogram{Edges: steps(-0.3, 0.02, 31), Series: []figure.Series{bell("female", 30, 10), bell("male", 30, 17)}},
		"scatter":        figure.Scatter{Series: []figure.Path{cloud("", 5000, 0)}, Fits: []figure.Path{fit}},
		"scatter-by":     figure.Scatter{Series: []figure.Path{cloud("a", 100, 0), cloud("b", 100, 2), cloud("c", 100, 4)}, Fits: []figure.Path{fit, {X: []float64{0, 4}, Y: []float64{500, 4000}}, {}}},
		"scatter-one":    figure.Scatter{Series: []figure.Path{{X: []float64{2007}, Y: []float64{0}}}, XScale: figure.Integers},
		"scatter-vast":   figure.Scatter{Series: []figure.Path{{X: []float64{-1.7e308, 1.7e308}, Y: []float64{1e-12, 3e-12}}}},
		"density":        figure.Density{XEdges: steps(-6, 0.1, 121), YEdges: steps(-4000, 100, 81), Series: []figure.Series{hill("", 60)}, Fits: []figure.Path{fit}},
		"density-by":     figure.Density{XEdges: steps(-6, 0.1, 121), YEdges: steps(-4000, 100, 81), Series: []figure.Series{hill("a", 45), hill("b", 75)}},
		"line-dates":     figure.Lines{XScale: figure.Dates, Series: []figure.Path{{Name: "a", X: steps(1.7e9, 10*day, 30), Y: bell("", 30, 9).Values}, {Name: "b", X: steps(1.7e9, 90*day, 4), Y: []float64{-100, nan, 300, 200}}}},
		"line-times":     figure.Lines{XScale: figure.Times, Series: []figure.Path{{X: steps(1.7e9, 60, 2000), Y: cloud("", 2000, 0).Y}}},
		"box":            figure.Boxes{Categories: species, Series: []figure.BoxSeries{{Name: "female", Boxes: []*figure.Box{quartiles, nil, {Low: 2, Q1: 2, Median: 2, Q3: 2, High: 2}}}, {Name: "male", Boxes: []*figure.Box{quartiles, quartiles, nil}}}},
		"box-long":       figure.Boxes{Categories: long[:2], Series: []figure.BoxSeries{{Boxes: []*figure.Box{quartiles, quartiles}}}},
		"heatmap":        figure.Heatmap{Columns: species, Rows: islands, Format: result.Count},
		"heatmap-signed": figure.Heatmap{Columns: long[:3], Rows: []figure.Series{{Name: long[0], Values: []float64{-0.5, 0.1, 0.9}}}, Format: result.Statistic},
		"heatmap-large":  figure.Heatmap{Columns: wide, Rows: grid, Format: result.Count},
		"intervals":      figure.Intervals{Terms: []string{"flipper_length_mm", "species=Gentoo", "sex=male"}, Series: []figure.IntervalSeries{{Name: "short", Intervals: []*figure.Interval{{Point: 49, Low: 40, High: 58}, nil, {Point: -20, Low: -90, High: 50}}}, {Name: "full", Intervals: []*figure.Interval{{Point: 20, Low: 14, High: 26}, {Point: 300, Low: 200, High: 400}, {Point: 5, Low: nan, High: nan}}}}},
	} {
		charts[name] = &result.Chart{Title: name, XTitle: "the x title", YTitle: "the y title", LegendTitle: "island", Marks: marks, Alt: "a <chart> & more"}
	}
	charts["bar"].Notes = []string{"2 rows with a missing species are left out"}
	charts["bar-long"].Title = long[0] + " " + long[0]
	return charts
}
