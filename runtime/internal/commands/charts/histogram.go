package charts

import (
	"context"
	"math"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/datum"
	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/internal/zone"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

const mostBins = 1000

var histogramCommand = command.Command{
	Name: "histogram", Aliases: []string{"hist"}, Into: true, Reach: command.Looks,
	Summary: "Draw the distribution of a number or a date",
	Manual: `Each bin holds its lower edge, and the last its upper edge too. With bins(), that many equal bins run from the smallest value to the largest. Otherwise the edges are round numbers or the starts of months, and a short range of whole numbers gets a bin for each.

The groups of by() share their bins, and are drawn over one another. With xrange() the bins part only that range, and with xscale(log) they are equally wide in logarithms.`,
	Examples: []string{"histogram age", "histogram income, bins=4 by(urban) percent", "histogram income, xscale(log) xline(mean(income)) facet(urban)"},
	Declare: func(g *syntax.Grammar) command.Run {
		h := histogram{
			variable: syntax.Required(g, syntax.Variable, "a number or a date"),
			bins:     syntax.Option(g, "bins|bin", syntax.Whole(1, mostBins), "the number of bins"),
			percent:  g.Flag("percent", "show each bin's share of its group"),
		}
		return declareChart(g).run(h.draw)
	},
}

type histogram struct {
	variable *syntax.Arg[syntax.Text]
	bins     *syntax.Arg[int64]
	percent  *bool
}

func (h histogram) draw(ctx context.Context, d *drawing) error {
	column, err := d.variable(h.variable.Value, onAxis...)
	if err != nil {
		return err
	}
	d.figure.Kind, d.figure.X = "Histogram", d.axisOf(column)
	if err := d.options.SetAxes(ctx, d.Call, &d.figure); err != nil {
		return err
	}
	x := &d.figure.X
	mayBeWhole := x.Scale == figure.Numbers && !h.bins.Given
	kept, groups, err := d.surveyExtent(ctx, column, mayBeWhole)
	if err != nil {
		return err
	}
	if err := d.divide(ctx, kept); err != nil {
		return err
	}
	amount, format := "count", result.Count
	if *h.percent {
		amount, format = "percent", result.Percent
	}
	d.entitle("Distribution of " + d.titleOf(column))
	d.chart.XTitle, d.chart.YTitle = d.axisTitle(column), amount
	d.chart.Numbers = tableOf(headings(d.facet...), []result.Column{{Name: "from"}, {Name: "to"}}, groups.columns(amount, format))
	covered := nowhere()
	for _, group := range groups.shown {
		covered, mayBeWhole = covered.with(extentOf(group.statistics)), mayBeWhole && group.statistics[2] == int64(0)
	}
	if covered.empty() {
		return d.noteUnseen(ctx, kept, []figure.Axis{*x}, placeOf(column))
	}
	if mayBeWhole {
		x.Scale = figure.Integers
	}
	frequency, err := d.frequency(ctx, kept)
	if err != nil {
		return err
	}
	b, index, edges := h.binning(column, covered, *x, groups.rows)
	// A range that ends within a bin grows to hold it, since a part of its rows would pass for all.
	if x.From != nil {
		x.From = new(min(*x.From, edges[0]))
	}
	if x.To != nil {
		x.To = new(max(*x.To, math.Nextafter(edges[b.count], edges[0])))
	}
	if err := d.noteUnseen(ctx, kept, []figure.Axis{*x}, placeOf(column)); err != nil {
		return err
	}
	cells, err := d.cells(ctx, kept, []*categories{d.panels, groups}, []*expr.Expr{index.Only(shown(*x, placeOf(column)))}, frequency)
	d.figure.Name(groups.labels()...)
	for panel := range d.figure.Panels {
		h.tabulate(d, panel, slices.DeleteFunc(slices.Clone(cells), func(c cell) bool { return c.at[0] != panel }), b, edges)
	}
	return err
}

// surveyExtent lists the groups among the rows that have a value, and gives those rows. Each group has the extent of what
// the axis shows and, if asked for, a count of fractions, since files often hold whole numbers as floats.
func (d *drawing) surveyExtent(ctx context.Context, column expr.Column, countFractions bool) (plan.Relation, *categories, error) {
	place := placeOf(column)
	var further []*expr.Expr
	if countFractions {
		further = append(further, expr.CountWhere(expr.Relate(expr.NotEqual, place, expr.Apply(expr.Floor, expr.Double, place))))
	}
	// An earlier summary may have left the plain count and extremes known. If those are finite, so is every value.
	if x := column.Ref(); d.keys() == nil && !d.figure.X.Cuts() && (column.Type == expr.Double || column.Type.Integral()) {
		totals, err := d.Query.Totals(ctx, d.rows.Relation, slices.Concat([]*expr.Expr{expr.RowCount(), expr.Statistic(expr.Count, x)}, extentStatistics(x), further)...)
		if err != nil {
			return plan.Relation{}, nil, err
		}
		if rows, _ := totals[1].(int64); rows > 0 && number(totals[2]) > math.Inf(-1) && number(totals[3]) < math.Inf(1) {
			d.noteLeftOut(int64(number(totals[0]))-rows, "", nil, column)
			return d.rows.Where(x.Present()), &categories{rows: rows, shown: []category{{rows: rows, statistics: totals[2:]}}}, nil
		}
	}
	kept := d.rows.Where(expr.All(d.known(d.keys()...), usable(column)))
	groups, err := d.groups(ctx, kept, append(extentStatistics(place.Only(shown(d.figure.X, place))), further...)...)
	if err != nil {
		return kept, nil, err
	}
	return kept, groups, d.countLeftOut(ctx, kept, groups, d.keys(), column)
}

// binning chooses the bins, and gives each row's index among them and their edges on the axis.
func (h histogram) binning(column expr.Column, covered extent, x figure.Axis, rows int64) (b bins, index *expr.Expr, edges []float64) {
	along, covered := binning(x), covered.scaled(x)
	// This is Stata's rule, held to a number of bins that can be seen apart.
	about := int(max(min(math.Sqrt(float64(rows)), 10*math.Log10(float64(rows)), 50), 5))
	switch {
	case h.bins.Given:
		b = evenBins(covered, int(h.bins.Value), along.scale)
	case column.Type.Domain() == expr.Temporal && (covered.high-covered.low)/float64(about) > 15*secondsInDay:
		b, index, edges = calendarBins(column.Ref().DayIn(along.zone), along.clocks(covered), about)
		return b, index, along.instants(edges)
	default:
		b = along.roundBins(covered, about)
		if along.zone != zone.UTC && math.Round(2*b.halfWidth()) >= secondsInDay {
			// Days are not all equally long.
			b = roundBins(along.clocks(covered), about, figure.Dates)
			return b, b.index(placeOfDay(column.Ref().DayIn(along.zone))), along.instants(b.edges())
		}
	}
	return b, b.index(scaled(x, placeOf(column))), unscaled(x, b.edges())
}

// tabulate lists a panel's bins, and turns their counts into shares if that was asked for. A share is of all its group's rows, shown or not.
func (h histogram) tabulate(d *drawing, panel int, cells []cell, b bins, edges []float64) {
	marks, wholes := figure.Histogram{Edges: edges}, make([]float64, len(d.figure.Series))
	for range wholes {
		marks.Series = append(marks.Series, make([]float64, b.count))
	}
	for _, c := range cells {
		if wholes[c.at[1]] += number(c.values[1]); c.values[0] != nil {
			marks.Series[c.at[1]][b.at(c.values[0])] += number(c.values[1])
		}
	}
	along := readingOf(d.figure.X)
	for bin := range b.count {
		row := d.panels.labelled(panel, along.valueAt(edges[bin]), along.valueAt(edges[bin+1]))
		for i, series := range marks.Series {
			cell := counted(series[bin], d.rows.Weight)
			if *h.percent {
				cell = datum.PercentOf(cell, wholes[i])
			}
			row, series[bin] = append(row, cell), number(cell)
		}
		d.chart.Numbers.Rows = append(d.chart.Numbers.Rows, row)
	}
	d.figure.Panels[panel].Marks = marks
}
