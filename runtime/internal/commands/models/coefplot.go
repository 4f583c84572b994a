package models

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/charts"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// maxPlottedModels is as many as a reader could tell apart.
const maxPlottedModels = 8

var coefplotCommand = command.Command{
	Name: "coefplot", Purpose: command.Plots, Into: true, Reach: command.Looks,
	Summary: "Draw coefficients with their 95% intervals",
	Manual: "The intercept is left out unless keep() names it. Models that showed ratios are drawn as ratios, against a line at 1.\n\n" +
		"vertical draws each base too, as a hollow point on that line. If the terms are then the levels of one factor of numbers, alone or in a product, " +
		"they stand at those numbers on the horizontal axis, as in an event study.",
	Examples: []string{
		"regress income age i.region\ncoefplot, keep(i.region)",
		"regress income age\nestimates store simple\nregress income age hours\nestimates store full\ncoefplot simple full",
		"generate period = mod(id, 4) - 2\nregress income ib(-1).period hours\ncoefplot, keep(i.period) vertical xline(-0.5)",
	},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := declareComparison(g, "stored models; the last model by default")
		vertical, bases := g.Flag("vertical|vert", "list the terms along the foot, with the bases among them"), g.Flag("baselevels|base", "draw the bases without vertical too")
		omitted := g.Flag("omitted|omit", "draw terms that were omitted as bases")
		look, options := declareIntervalLook(g, "scatter"), charts.DeclareFigure(g)
		return func(ctx context.Context, c *command.Call) error {
			all, err := typed.compare(c, nil)
			if err != nil {
				return err
			}
			shown := func(l line) bool {
				return (!l.intercept || typed.keep.Given) && (all.estimates(l) || l.base != nil || *omitted)
			}
			plot := coefficientPlot{comparison: all, omitted: *omitted}
			if *vertical || *bases {
				plot.lines = all.withBases()
			}
			plot.lines = slices.DeleteFunc(slices.Clone(plot.lines), func(l line) bool { return !shown(l) })
			all.lines = slices.DeleteFunc(all.lines, func(l line) bool { return !shown(l) || !all.estimates(l) })
			if err := all.checkPlottable(); err != nil {
				return err
			}
			c.Out.StoreInstead(all.asData())
			chart, f := plot.chart(typed)
			drawn := plot.arrange(chart, &f, *vertical)
			if drawn.title == "" {
				chart.Notes = all.baseNotes()
			}
			if err := drawn.draw(ctx, c, options, chart, &f, look.marks(!*vertical)); err != nil {
				return err
			}
			return options.ShowFigure(ctx, c, chart, f, all.models[0].fitted.outcome().Name)
		}
	},
}

// estimates reports whether some model has an estimate for the line.
func (all comparison) estimates(l line) bool {
	for i, j := range l.terms {
		if !all.models[i].fitted.Omitted[j] {
			return true
		}
	}
	return false
}

func (all comparison) checkPlottable() error {
	switch ratios := all.models[0].fitted.ratio != ""; {
	case len(all.lines) == 0:
		return lang.Errorf(lang.ExecutionError, "there is no coefficient to draw")
	case len(all.models) > maxPlottedModels:
		return lang.Errorf(lang.LimitExceeded, "coefplot draws at most %d models", maxPlottedModels)
	case slices.ContainsFunc(all.models, func(entry named) bool { return entry.fitted.ratio != "" != ratios }):
		return lang.Errorf(lang.ExecutionError, "ratios and coefficients cannot share an axis").Hintf("fit all of the models with or and irr, or none")
	case slices.ContainsFunc(all.models, func(entry named) bool { return entry.fitted.Level != all.models[0].fitted.Level }):
		return lang.Errorf(lang.ExecutionError, "the models' intervals are at different levels").Hintf("fit all of them with the same level()")
	}
	return nil
}
