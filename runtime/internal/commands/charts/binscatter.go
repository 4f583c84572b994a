package charts

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// mostControls keeps the sums of products, which grow with its square, to one query.
const mostControls = 25

var binscatterCommand = command.Command{
	Name: "binscatter", Into: true, Reach: command.Looks,
	Summary: "Draw the means of one variable in quantile groups of another",
	Manual: "Each point is at the means of a bin, and the bins are those of xtile within each group and panel. The line is fitted to all the rows, and not to the points.\n\n" +
		"With controls(), Y is regressed on the bins and the controls together, and a point is its bin's prediction at the controls' means (Cattaneo, Crump, Farrell and Feng 2024). X keeps its own values.",
	Examples: []string{"binscatter income age, nquantiles(4)", "binscatter income age, nquantiles(3) controls(hours) linetype(qfit)"},
	Declare: func(g *syntax.Grammar) command.Run {
		pair := declarePair(g)
		count := syntax.Option(g, "nquantiles|nq|n", syntax.Whole(2, mostBins), "the number of bins; 20 by default")
		controls := syntax.Option(g, "controls|control", syntax.Variables, "hold these numbers at their means")
		line := syntax.Option(g, "linetype|line", syntax.Choice("lfit", "qfit", "connect", "none"), "a straight fit as by default, a quadratic one, a line through the points, or none")
		g.Refuse("absorb", "binscatter takes no fixed effects", "tabulate VAR, generate(d) makes indicators, all but one of which can go in controls()")
		return declareChart(g).run(func(ctx context.Context, d *drawing) (err error) {
			b := &binned{count: count.Or(20)}
			points, err := pair.plot(d, figure.Points, b.trace)
			if err != nil {
				return err
			}
			if controls.Given {
				if points.controls, err = d.controls(controls.Value); err != nil {
					return err
				}
			}
			plots, fit := []*plot{points}, *points
			switch fit.mark, fit.trace = figure.Fit, (fitting{degree: 1, stated: true}).trace; line.Or("lfit") {
			case "connect":
				points.mark = figure.Connected
			case "qfit":
				fit.trace = fitting{degree: 2, stated: true}.trace
				fallthrough
			case "lfit":
				plots = append(plots, &fit)
			}
			if _, err := d.overlay(ctx, "Binned scatter plot", plots...); err != nil {
				return err
			}
			means := []result.Column{{Name: points.x[0].Name, Format: result.Statistic}, {Name: points.ys[0].Name, Format: result.Statistic}}
			d.chart.Numbers = tableOf(headings(d.keys()...), means, d.totalHeading())
			d.chart.Numbers.Rows = b.rows
			d.cutNumbers()
			return nil
		})
	},
}

func (d *drawing) controls(list syntax.VarList) (expr.Schema, error) {
	subjects := d.subjects
	controls, err := d.variables(list, expr.Numeric, expr.Logical)
	if d.subjects = subjects; err == nil && len(controls) > mostControls {
		err = lang.Errorf(lang.LimitExceeded, "binscatter takes at most %d controls", mostControls).At(list.Where())
	}
	d.notef("At the means of %s.", wording.Listed(d.titlesOf(controls)))
	return controls, err
}

// binned traces the means of quantile groups, and keeps them as a table's rows.
type binned struct {
	count int64
	rows  [][]result.Value
}

func (b *binned) trace(ctx context.Context, o *overlay, p *plot) error {
	for _, along := range []*figure.Axis{&o.figure.X, &o.figure.Y} {
		if along.Scale == figure.Integers {
			along.Scale = figure.Numbers
		}
	}
	if p.layerPerCell(); p.cells == nil {
		return nil
	}
	rows, weight := p.kept, p.rows.Weight
	hold := func(value *expr.Expr) *expr.Expr {
		var held expr.Schema
		rows, held = rows.Compute(plan.Named{Expr: value})
		return held[0].Ref()
	}
	if weight != nil {
		weight = weight.CastTo(expr.Double)
	}
	bin := hold(expr.QuantileGroup(hold(placeOf(p.x[0])), weight, b.count, o.keys().Refs(), hold))
	cells, sums, err := p.products(ctx, o, rows, 1, []*expr.Expr{bin})
	for first := 0; first < len(cells) && err == nil; {
		end := first + 1
		for end < len(cells) && slices.Equal(cells[end].at, cells[first].at) {
			end++
		}
		err, first = b.place(p, o, p.cellAt(cells[first].at), sums[first:end]), end
	}
	return err
}

// place makes a point of each of a cell's bins, from its products of 1, x, the controls and y.
func (b *binned) place(p *plot, o *overlay, cell int, bins []*mat.SymDense) error {
	const firstControl = 2
	m, t, last := p.cells[cell], &p.traces[cell], firstControl+len(p.controls)
	var slopes []float64
	if p.controls != nil {
		within, total := mat.NewSymDense(len(p.controls)+1, nil), mat.NewSymDense(len(p.controls)+1, nil)
		for _, sums := range bins {
			total.AddSym(total, sums.SliceSym(firstControl, last+1))
			within.SymRankOne(within, -1/sums.At(0, 0), mat.NewVecDense(len(p.controls)+1, mat.Col(nil, 0, sums)[firstControl:]))
		}
		within.AddSym(within, total)
		slopes = regress(within)
		for i := range p.controls {
			// What is left of a control that the bins account for is rounding error.
			if slopes == nil || within.At(i, i) <= 1e-11*total.At(i, i) {
				return lang.Errorf(lang.ExecutionError, "%s do not vary apart from one another and from the bins of %s", o.of("the controls", m.panel, m.group), p.x[0].Name).
					Hintf("leave out any that is constant, or that follows from the others")
			}
		}
	}
	for _, sums := range bins {
		mean := func(term int) float64 { return sums.At(0, term) / sums.At(0, 0) }
		y := mean(last)
		for i, slope := range slopes {
			y -= slope * mean(firstControl+i)
		}
		x, y := m.means[0]+mean(1)*halfSpan(m.x), m.means[1]+y*halfSpan(m.y)
		t.extend(x, y)
		b.rows = append(b.rows, o.labelled(*t, readingOf(o.figure.X).valueAt(x), readingOf(o.figure.Y).valueAt(y), counted(sums.At(0, 0), p.rows.Weight)))
	}
	return nil
}
