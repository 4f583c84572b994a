package models

import (
	"cmp"
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/charts"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/tabular"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var stsGraphCommand = command.Command{
	Name: "sts graph", Purpose: command.Plots, Aliases: []string{"sts g"}, Into: true, Reach: command.Looks,
	Summary: "Draw the Kaplan-Meier survivor function",
	Manual: "Declare the times first, with stset. A curve steps down at each failure, and ends at its group's last time. into() stores the table of sts list.\n\n" +
		"risktable counts, at each tick of the horizontal axis, the subjects whose time is that or later. xlabel() chooses the ticks.",
	Examples: []string{exampleSurvival + "sts graph, ci", exampleSurvival + "sts graph, by(region) failure risktable xlabel(0(20)60)"},
	Declare: func(g *syntax.Grammar) command.Run {
		rows := g.Rows()
		k := kaplanMeier{
			by: syntax.Option(g, "by", syntax.Variable, "draw a curve for each group of this variable"), facet: charts.DeclareFacets(g),
			rising: g.Flag("failure|f", "draw the share that has failed instead"), atRisk: g.Flag("risktable|atrisk", "write the numbers at risk beneath the plot"),
			bands: g.Flag("ci", "shade each curve's pointwise interval"), level: declareLevel(g), options: charts.DeclareFigure(g),
		}
		return func(ctx context.Context, c *command.Call) error {
			s, err := newSelection(ctx, c, rows)
			if err != nil {
				return err
			}
			var keys expr.Schema
			if k.facet.Given {
				keys = append(keys, s.column(k.facet.Value.Variable))
			}
			if k.by.Given && (!k.facet.Given || k.by.Value.Text != k.facet.Value.Variable.Text) {
				keys = append(keys, s.column(k.by.Value))
			}
			if k.exits, err = s.countExits(ctx, keys, cmp.Or(k.by.Span, k.facet.Span)); err != nil {
				return err
			}
			if c.Out.Stores() {
				table, err := k.table(ctx, k.level.Or(stats.UsualLevel))
				if err != nil {
					return err
				}
				c.Out.StoreInstead(table)
			}
			return k.draw(ctx)
		}
	},
}

// kaplanMeier is sts graph. Its keys are the facet's variable and then the groups'.
type kaplanMeier struct {
	*exits
	by                    *syntax.Arg[syntax.Text]
	facet                 *syntax.Arg[charts.Facets]
	level                 *syntax.Arg[float64]
	rising, atRisk, bands *bool
	options               charts.FigureOptions
}

func (k kaplanMeier) draw(ctx context.Context) error {
	f := figure.Figure{Kind: "Step chart", Y: figure.Axis{Zero: true}, Columns: k.facet.Value.Columns}
	if err := k.options.SetAxes(ctx, k.call, &f); err != nil {
		return err
	}
	if *k.atRisk && f.X.Ticks == nil {
		last, err := k.call.Query.Totals(ctx, k.counts, expr.Statistic(expr.Max, asNumber(k.time)))
		if err != nil {
			return err
		}
		most, _ := result.Float(last[0])
		f.X.Ticks = charts.RoundTicks(f.X, most)
	}
	curves, err := k.listCurves(ctx, &f)
	if err != nil {
		return err
	}
	if err := k.follow(ctx, curves, f.X.Ticks); err != nil {
		return err
	}
	chart := k.chart(curves)
	for _, curve := range curves {
		panel := &f.Panels[curve.panel]
		layers, _ := panel.Marks.(figure.Layers)
		if *k.bands {
			layers = slices.Insert(layers, 0, curve.steps(figure.Band, curve.lower, curve.upper))
		}
		if panel.Marks = append(layers, curve.steps(figure.Line, curve.shares, nil)); *k.atRisk {
			if panel.AtRisk == nil {
				panel.AtRisk = make([][]int64, len(f.Series))
			}
			panel.AtRisk[curve.series] = curve.atRisk
		}
	}
	return k.options.ShowFigure(ctx, k.call, chart, f, append([]string{k.time.Name}, k.keys.Names()...)...)
}

func (k kaplanMeier) chart(curves []survivalCurve) *result.Chart {
	chart := &result.Chart{Title: "Kaplan-Meier estimate", XTitle: cmp.Or(k.time.Label, k.time.Name), YTitle: "Share surviving", Notes: k.leftOutNotes()}
	if *k.rising {
		chart.YTitle = "Share failed"
	}
	for i, key := range slices.Backward(k.keys) {
		word := " and "
		if i == len(k.keys)-1 {
			word, chart.LegendTitle = " by ", cmp.Or(key.Label, key.Name)
		}
		chart.Title += word + cmp.Or(key.Label, key.Name)
	}
	numbers := &result.Table{Columns: slices.Concat(tabular.KeyColumns(k.keys), statisticColumns(k.time.Name, chart.YTitle))}
	for _, curve := range curves {
		for i, time := range curve.times {
			numbers.Rows = append(numbers.Rows, append(slices.Clip(curve.labels), number(time), number(curve.shares[i])))
		}
	}
	if chart.Numbers = tabular.Cut(numbers, k.call.State.Settings.MaxRows); *k.bands {
		chart.YTitle += ", with its " + percent(k.level.Or(stats.UsualLevel)) + " interval"
	}
	return chart
}
