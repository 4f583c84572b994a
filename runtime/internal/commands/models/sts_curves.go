package models

import (
	"cmp"
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/datum"
	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/charts"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

const (
	// mostCurves is as many lines as a chart can tell apart.
	mostCurves = 12
	// leastStep is under a pixel. Smaller ones are drawn together, so a curve has a bounded number of points.
	leastStep = 0.001
)

// survivalCurve is one group's function at 0, where it steps, and at its end.
type survivalCurve struct {
	panel, series               int
	labels                      []result.Value
	times, shares, lower, upper []float64
	// atRisk has a count for each tick.
	atRisk []int64
}

// listCurves gives the groups in the order of their keys, and gives the figure their panels and their series.
func (k kaplanMeier) listCurves(ctx context.Context, f *figure.Figure) (curves []survivalCurve, err error) {
	f.Panels = make([]figure.Panel, 1)
	if f.Name(""); k.keys == nil {
		return make([]survivalCurve, 1), nil
	}
	factors := make([]*variable, len(k.keys))
	for i, key := range k.keys {
		most, span := mostCurves, k.by.Span
		if i == 0 && k.facet.Given && (len(k.keys) > 1 || !k.by.Given) {
			most, span = charts.MostPanels, k.facet.Span
		}
		if factors[i], err = k.groups(ctx, key, span, most); err != nil {
			return nil, err
		}
	}
	rows, err := k.call.Query.Fetch(ctx, k.counts.Group(k.keys, plan.Named{Expr: expr.RowCount()}))
	for _, row := range rows {
		var curve survivalCurve
		for i, v := range factors {
			code := 0
			for code < len(v.names)-1 && datum.Compare(v.levels.Value(code), row[i]) != 0 {
				code++
			}
			if curve.labels = append(curve.labels, v.names[code]); i == 0 && k.facet.Given {
				curve.panel = code
			}
			if k.by.Given {
				curve.series = code
			}
		}
		curves = append(curves, curve)
	}
	if k.by.Given {
		f.Name(slices.Clone(factors[len(factors)-1].names)...)
	}
	if v := factors[0]; k.facet.Given {
		f.Panels = nil
		for code, name := range v.names {
			f.Panels = append(f.Panels, figure.Panel{Title: charts.PanelTitle(cmp.Or(v.Label, v.Name), v.levels.Value(code), name)})
		}
	}
	return curves, err
}

// follow fills in the curves, in one pass over the counts at each time.
func (k kaplanMeier) follow(ctx context.Context, curves []survivalCurve, ticks []figure.Tick) error {
	counts := sample{rows: k.inOrder()}
	for _, column := range counts.rows.Columns[len(k.keys):] {
		counts.variables = append(counts.variables, &variable{value: asNumber(column)})
	}
	var survivor stats.Survivor
	next, drawn, ticked := 0, 1.0, 0
	var curve *survivalCurve
	return counts.source(k.call, &leftOut{})(ctx, func(chunk [][]float64) error {
		times, leaving, failing, all := chunk[0], chunk[1], chunk[2], chunk[3]
		for i, time := range times {
			if survivor.AtRisk == 0 {
				survivor, curve, next, drawn, ticked = stats.NewSurvivor(all[i]), &curves[next], next+1, 1, 0
				curve.atRisk = make([]int64, len(ticks))
				k.step(curve, 0, &survivor)
			}
			for ; ticked < len(ticks) && ticks[ticked].At <= time; ticked++ {
				curve.atRisk[ticked] = int64(survivor.AtRisk)
			}
			if survivor.Pass(failing[i], leaving[i]-failing[i]); survivor.AtRisk == 0 || drawn-survivor.Share >= leastStep {
				drawn = survivor.Share
				k.step(curve, time, &survivor)
			}
		}
		return nil
	})
}

func (k kaplanMeier) step(curve *survivalCurve, time float64, survivor *stats.Survivor) {
	share := survivor.Share
	lower, upper := survivor.Interval(k.level.Or(stats.UsualLevel))
	if *k.rising {
		share, lower, upper = 1-share, 1-upper, 1-lower
	}
	curve.times, curve.shares, curve.lower, curve.upper = append(curve.times, time), append(curve.shares, share), append(curve.lower, lower), append(curve.upper, upper)
}

// steps holds each value until the next time. A band has its upper ends as well.
func (curve survivalCurve) steps(mark figure.Mark, values, upper []float64) figure.Layer {
	layer := figure.Layer{Mark: mark, Series: curve.series, Tone: curve.series, Curve: true}
	for i, time := range curve.times {
		for _, held := range []int{max(i-1, 0), i} {
			if layer.X, layer.Y = append(layer.X, time), append(layer.Y, values[held]); upper != nil {
				layer.High = append(layer.High, upper[held])
			}
		}
	}
	return layer
}
