package models

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/charts"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// mostReported bounds the points in each chart of a report.
const mostReported = 2000

var reportCommand = command.Command{
	Name: "estat report", Purpose: command.Writes, Reach: command.Looks,
	Summary: "Write a page with the last regression's tables and charts of its residuals",
	Manual: "The page is one HTML file, which needs no other. Its charts are the residuals against the fitted values, their quantiles against a normal distribution's, and the outcome against the fitted values. " +
		"Without saving(), a notebook shows the charts, and a script writes the page in artifact_dir.",
	Examples: []string{"regress income age hours\nestat report, saving(income.html) noopen"},
	Declare: func(g *syntax.Grammar) command.Run {
		saving := syntax.Option(g, "saving", command.SavingForm("a report is", ".html"), "the file to write")
		noOpen := g.Flag("noopen", "do not open it, even if graph_open is on")
		return func(ctx context.Context, c *command.Call) error {
			m, err := lastModel(c)
			if err != nil {
				return err
			} else if _, linear := m.estimator.(stats.Linear); !linear {
				return m.unsuited(c, "regress")
			}
			residuals, err := m.residuals(ctx, c)
			if err != nil {
				return err
			}
			page := []result.Block{m.table, m.statistics().table(""), residualFigures(residuals).table("Residuals")}
			for _, chart := range residualCharts(residuals, m.outcome().Name) {
				if chart.AsSVG = c.State.Settings.GraphFormat == "svg"; c.Host.Notebook && !saving.Given {
					c.Out.Show(chart)
				}
				page = append(page, &result.Chart{Marks: figure.Illustration{Chart: chart}, Numbers: chart.Numbers})
			}
			if c.Host.Notebook && !saving.Given {
				return nil
			}
			return charts.SavePage(ctx, c, saving.Value.Path, *noOpen, page, m.outcome().Name)
		}
	},
}

func residualCharts(r stats.Residuals, outcome string) []*result.Chart {
	summary := r.Summary()
	var notes []string
	var fitted, residuals, outcomes, normal []float64
	rows, shown := len(r.Values), min(len(r.Values), mostReported)
	if shown < rows {
		notes = []string{fmt.Sprintf("%s of the %s are shown, evenly spaced in the order of their residuals, from the least to the greatest.", wording.Grouped(shown), wording.Plural(rows, "row"))}
	}
	order := make([]int, rows)
	floats.Argsort(slices.Clone(r.Values), order)
	for n := range shown {
		rank := n * (rows - 1) / max(shown-1, 1)
		i := order[rank]
		fitted, residuals, outcomes = append(fitted, r.Fitted[i]), append(residuals, r.Values[i]), append(outcomes, r.Fitted[i]+r.Values[i])
		normal = append(normal, summary.Mean+summary.SD*distuv.UnitNormal.Quantile((float64(rank)+0.5)/float64(rows)))
	}
	return []*result.Chart{
		pointsAbout("Residuals against fitted values", "Fitted value", "Residual", fitted, residuals, 0, notes),
		pointsAbout("Normal quantiles of the residuals", "Normal quantile", "Residual", normal, residuals, 1, notes),
		pointsAbout("Actual against fitted values", "Fitted value", outcome, fitted, outcomes, 1, notes),
	}
}

// pointsAbout draws points, and a line of some slope through the origin.
func pointsAbout(title, xTitle, yTitle string, x, y []float64, slope float64, notes []string) *result.Chart {
	ends := []float64{floats.Min(x), floats.Max(x)}
	f := figure.Figure{Kind: "Scatter plot", Series: []string{"", ""}, Panels: []figure.Panel{{Marks: figure.Layers{
		{Mark: figure.Points, X: x, Y: y},
		{Mark: figure.Fit, Series: 1, Tone: 1, X: ends, Y: []float64{slope * ends[0], slope * ends[1]}, Curve: true},
	}}}}
	numbers := &result.Table{Columns: statisticColumns(xTitle, yTitle)}
	for i := range x {
		numbers.Rows = append(numbers.Rows, []result.Value{x[i], y[i]})
	}
	chart := &result.Chart{Title: title, XTitle: xTitle, YTitle: yTitle, Marks: f, Numbers: numbers, Notes: notes}
	charts.Describe(chart)
	return chart
}
