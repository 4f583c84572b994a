package models

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/charts"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/tabular"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

const (
	// mostCurves is as many lines as a chart can tell apart.
	mostCurves = 12
	// leastStep is under a pixel. Smaller ones are drawn together, so a curve has a bounded number of points.
	leastStep = 0.001
)

var stsGraphCommand = command.Command{
	Name: "sts graph", Aliases: []string{"sts g"}, Into: true, Reach: command.Looks,
	Summary:  "Draw the Kaplan-Meier survivor function",
	Manual:   "Declare the times first, with stset. A curve steps down at each failure, and ends at its group's last time. into() stores the table of sts list.",
	Examples: []string{exampleSurvival + "sts graph", exampleSurvival + "sts graph, by(region) failure"},
	Declare: func(g *syntax.Grammar) command.Run {
		rows := g.Rows()
		by := syntax.Option(g, "by", syntax.Variable, "draw a curve for each group of this variable")
		rising := g.Flag("failure|f", "draw the share that has failed instead")
		options := charts.DeclareOptions(g)
		return func(ctx context.Context, c *command.Call) error {
			s, err := newSelection(ctx, c, rows)
			if err != nil {
				return err
			}
			var keys expr.Schema
			if by.Given {
				keys = expr.Schema{s.column(by.Value)}
			}
			counts, err := s.countExits(ctx, keys, by.Span)
			if err != nil {
				return err
			}
			if c.Out.Stores() {
				table, err := counts.table(ctx, stats.UsualLevel)
				if err != nil {
					return err
				}
				c.Out.StoreInstead(table)
			}
			curves, err := counts.curves(ctx, by.Span)
			if err != nil {
				return err
			}
			return options.Show(ctx, c, counts.chart(curves, *rising), append([]string{counts.time.Name}, keys.Names()...)...)
		}
	},
}

// curves gives each group's survivor function at 0, where it steps down, and at its end.
func (e *exits) curves(ctx context.Context, span lang.Span) ([]figure.Path, error) {
	counts, names := sample{rows: e.inOrder()}, []string{""}
	for _, column := range counts.rows.Columns[len(e.keys):] {
		counts.variables = append(counts.variables, &variable{value: asNumber(column)})
	}
	if e.keys != nil {
		group, err := e.groups(ctx, span, mostCurves)
		if err != nil {
			return nil, err
		}
		names = group.names
	}
	var paths []figure.Path
	var curve stats.Survivor
	err := counts.source(e.call, &leftOut{})(ctx, func(chunk [][]float64) error {
		times, leaving, failing, all := chunk[0], chunk[1], chunk[2], chunk[3]
		for i, time := range times {
			if curve.AtRisk == 0 {
				curve, paths = stats.NewSurvivor(all[i]), append(paths, figure.Path{Name: names[len(paths)], X: []float64{0}, Y: []float64{1}})
			}
			curve.Pass(failing[i], leaving[i]-failing[i])
			if path := &paths[len(paths)-1]; curve.AtRisk == 0 || path.Y[len(path.Y)-1]-curve.Share >= leastStep {
				path.X, path.Y = append(path.X, time), append(path.Y, curve.Share)
			}
		}
		return nil
	})
	return paths, err
}

func (e *exits) chart(curves []figure.Path, rising bool) *result.Chart {
	chart := &result.Chart{Title: "Kaplan-Meier estimate", XTitle: cmp.Or(e.time.Label, e.time.Name), YTitle: "Share surviving", Notes: e.leftOutNotes()}
	if rising {
		chart.YTitle = "Share failed"
	}
	if e.keys != nil {
		chart.LegendTitle = cmp.Or(e.keys[0].Label, e.keys[0].Name)
		chart.Title += " by " + chart.LegendTitle
	}
	numbers := &result.Table{Columns: slices.Concat(tabular.KeyColumns(e.keys), statisticColumns(e.time.Name, chart.YTitle))}
	var facts []string
	for _, path := range curves {
		for i, time := range path.X {
			if rising {
				path.Y[i] = 1 - path.Y[i]
			}
			numbers.Rows = append(numbers.Rows, numberRow(path.Name, time, path.Y[i])[1-len(e.keys):])
		}
		last := len(path.X) - 1
		facts = append(facts, strings.TrimPrefix(fmt.Sprintf("%s: %.3g at %.4g", path.Name, path.Y[last], path.X[last]), ": "))
	}
	shown := min(int64(len(numbers.Rows)), e.call.State.Settings.MaxRows)
	tabular.NoteCutRows(numbers, int64(len(numbers.Rows))-shown, "row")
	numbers.Rows = numbers.Rows[:shown]
	chart.Marks, chart.Numbers = figure.Lines{XScale: figure.Numbers, YScale: figure.Numbers, Series: curves, Steps: true}, numbers
	chart.Alt = fmt.Sprintf("Step chart: %s. %s at the end: %s.", chart.Title, chart.YTitle, strings.Join(facts, "; "))
	return chart
}
