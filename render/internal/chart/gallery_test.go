package chart

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

func numbered(format string, n int) (names []string, values []float64) {
	for i := range n {
		names, values = append(names, fmt.Sprintf(format, i+1)), append(values, float64((n-i)*(n-i)))
	}
	return names, values
}

func cloud(name string, n int, shift float64) result.Path {
	random := rand.New(rand.NewPCG(1, uint64(shift)))
	path := result.Path{Name: name}
	for range n {
		x := random.NormFloat64() + shift
		path.X, path.Y = append(path.X, x), append(path.Y, 1000*(x+random.NormFloat64()))
	}
	return path
}

func bell(name string, n int, centre float64) result.Series {
	series := result.Series{Name: name}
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

func hill(name string, centre float64) result.Series {
	series := result.Series{Name: name}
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
	one := func(values ...float64) []result.Series { return []result.Series{{Values: values}} }
	islands := []result.Series{{Name: "Biscoe", Values: []float64{44, 124, 0}}, {Name: "Dream", Values: []float64{56, 0, 68}}, {Name: "Torgersen", Values: []float64{52, 3, nan}}}
	long := []string{"Agriculture, forestry, fishing and hunting, including support activities", strings.Repeat("unbroken", 12), "Ελληνικά и кириллица", "企鹅 ペンギン 펭귄", "<b>$5 & $6</b>\n🐧"}
	many, counts := numbered("category %d", 200)
	wide, _ := numbered("column number %d", 30)
	var grid []result.Series
	for i, name := range many[:25] {
		grid = append(grid, bell(name, 30, float64(i)))
	}
	quartiles := &result.Box{Low: -3, Q1: 1, Median: 2, Q3: 4, High: 8, Outliers: []float64{-6, 11, 12}}
	fit := result.Path{X: []float64{-3, 3}, Y: []float64{-3000, 3000}}
	charts := map[string]*result.Chart{}
	for name, marks := range map[string]result.Marks{
		"bar":            result.Bars{Categories: species, Series: one(152, 124, 68), Format: result.Count},
		"bar-one":        result.Bars{Categories: species[:1], Series: one(1), Format: result.Count},
		"bar-200":        result.Bars{Categories: many, Series: one(counts...), Format: result.Count},
		"bar-long":       result.Bars{Categories: long, Series: one(1234567, 99999, 5000, 20, 1), Format: result.Count},
		"bar-negative":   result.Bars{Categories: species, Series: one(12.345, -7.5, 0), Format: result.Statistic},
		"bar-sideways":   result.Bars{Categories: species, Series: one(-12.345, -7.5, -1), Format: result.Statistic, Horizontal: true},
		"bar-grouped":    result.Bars{Categories: species, Series: islands, Format: result.Count},
		"bar-stacked":    result.Bars{Categories: species, Series: islands, Format: result.Count, Stacked: true},
		"bar-percent":    result.Bars{Categories: species[:2], Series: []result.Series{{Name: long[0], Values: []float64{25, 98}}, {Name: long[1], Values: []float64{75, 2}}}, Format: result.Percent, Stacked: true, Horizontal: true},
		"bar-missing":    result.Bars{Categories: species[:1], Series: one(nan)},
		"histogram":      result.Histogram{Edges: steps(2500, 125, 31), Series: []result.Series{bell("", 30, 12)}},
		"histogram-by":   result.Histogram{Edges: steps(-0.3, 0.02, 31), Series: []result.Series{bell("female", 30, 10), bell("male", 30, 17)}},
		"scatter":        result.Scatter{Series: []result.Path{cloud("", 5000, 0)}, Fits: []result.Path{fit}},
		"scatter-by":     result.Scatter{Series: []result.Path{cloud("a", 100, 0), cloud("b", 100, 2), cloud("c", 100, 4)}, Fits: []result.Path{fit, {X: []float64{0, 4}, Y: []float64{500, 4000}}, {}}},
		"scatter-one":    result.Scatter{Series: []result.Path{{X: []float64{2007}, Y: []float64{0}}}, XScale: result.Integers},
		"scatter-vast":   result.Scatter{Series: []result.Path{{X: []float64{-1.7e308, 1.7e308}, Y: []float64{1e-12, 3e-12}}}},
		"density":        result.Density{XEdges: steps(-6, 0.1, 121), YEdges: steps(-4000, 100, 81), Series: []result.Series{hill("", 60)}, Fits: []result.Path{fit}},
		"density-by":     result.Density{XEdges: steps(-6, 0.1, 121), YEdges: steps(-4000, 100, 81), Series: []result.Series{hill("a", 45), hill("b", 75)}},
		"line-dates":     result.Lines{XScale: result.Dates, Series: []result.Path{{Name: "a", X: steps(1.7e9, 10*day, 30), Y: bell("", 30, 9).Values}, {Name: "b", X: steps(1.7e9, 90*day, 4), Y: []float64{-100, nan, 300, 200}}}},
		"line-times":     result.Lines{XScale: result.Times, Series: []result.Path{{X: steps(1.7e9, 60, 2000), Y: cloud("", 2000, 0).Y}}},
		"box":            result.Boxes{Categories: species, Series: []result.BoxSeries{{Name: "female", Boxes: []*result.Box{quartiles, nil, {Low: 2, Q1: 2, Median: 2, Q3: 2, High: 2}}}, {Name: "male", Boxes: []*result.Box{quartiles, quartiles, nil}}}},
		"box-long":       result.Boxes{Categories: long[:2], Series: []result.BoxSeries{{Boxes: []*result.Box{quartiles, quartiles}}}},
		"heatmap":        result.Heatmap{Columns: species, Rows: islands, Format: result.Count},
		"heatmap-signed": result.Heatmap{Columns: long[:3], Rows: []result.Series{{Name: long[0], Values: []float64{-0.5, 0.1, 0.9}}}, Format: result.Statistic},
		"heatmap-large":  result.Heatmap{Columns: wide, Rows: grid, Format: result.Count},
		"intervals":      result.Intervals{Terms: []string{"flipper_length_mm", "species=Gentoo", "sex=male"}, Series: []result.IntervalSeries{{Name: "short", Intervals: []*result.Interval{{Point: 49, Low: 40, High: 58}, nil, {Point: -20, Low: -90, High: 50}}}, {Name: "full", Intervals: []*result.Interval{{Point: 20, Low: 14, High: 26}, {Point: 300, Low: 200, High: 400}, {Point: 5, Low: nan, High: nan}}}}},
	} {
		charts[name] = &result.Chart{Title: name, XTitle: "the x title", YTitle: "the y title", LegendTitle: "island", Marks: marks, Alt: "a <chart> & more"}
	}
	charts["bar"].Notes = []string{"2 rows with a missing species are left out"}
	charts["bar-long"].Title = long[0] + " " + long[0]
	return charts
}
