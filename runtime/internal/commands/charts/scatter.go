package charts

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// mostPoints is the most points that are fetched one by one. More would hide one another.
const mostPoints = 5000

var scatterCommand = command.Command{
	Name: "scatter", Into: true, Reach: command.Looks,
	Summary: "Draw one variable against another",
	Manual: "Each row is a point, whose area stands for its weight if it has one. Beyond 5,000 rows the chart counts the points in a fine grid, and shades its cells. " +
		"The line of fit is by least squares, on all the rows of each group.",
	Examples: []string{"scatter income age", "scatter income opened, by(urban) fit", "scatter income age [aweight=hours], yscale(log) facet(region)"},
	Declare: func(g *syntax.Grammar) command.Run {
		pair := declarePair(g)
		fit := g.Flag("fit", "add a straight line of best fit for each group")
		refuseLayers(g)
		return declareChart(g).run(func(ctx context.Context, d *drawing) error {
			points, err := pair.plot(d, figure.Points, nil)
			if err != nil {
				return err
			}
			var exact [][]result.Value
			points.trace = func(ctx context.Context, o *overlay, p *plot) (err error) {
				exact, err = p.tracePoints(ctx, o)
				return err
			}
			plots := []*plot{points}
			if *fit {
				line := *points
				line.mark, line.trace = figure.Fit, fitting{degree: 1, stated: true}.trace
				plots = append(plots, &line)
			}
			o, err := d.overlay(ctx, "Scatter plot", plots...)
			if err != nil {
				return err
			}
			d.chart.Numbers = tableOf(headings(d.keys()...), headings(points.x[0], points.ys[0]))
			if d.chart.Numbers.Rows = exact; points.dense() {
				d.figure.Kind, d.chart.Numbers = "Density plot", tableOf(headings(d.keys()...),
					[]result.Column{{Name: points.x[0].Name + " from"}, {Name: points.ys[0].Name + " from"}}, d.totalHeading())
				d.chart.Numbers.Rows = o.rowsOf(points)
			}
			d.cutNumbers()
			return nil
		})
	},
}

// pair is the arguments Y X.
type pair struct{ y, x *syntax.Arg[syntax.Text] }

func declarePair(g *syntax.Grammar) pair {
	return pair{
		syntax.Required(g, syntax.Variable.As("Y"), "the vertical axis: a number or a date"),
		syntax.Required(g, syntax.Variable.As("X"), "the horizontal axis: a number or a date"),
	}
}

// plot starts the one plot of the pair, and gives the chart its title.
func (typed pair) plot(d *drawing, mark figure.Mark, trace tracer) (*plot, error) {
	y, err := d.variable(typed.y.Value, onAxis...)
	if err != nil {
		return nil, err
	}
	x, err := d.variable(typed.x.Value, onAxis...)
	d.entitle(d.titleOf(y) + " against " + d.titleOf(x))
	return &plot{mark: mark, trace: trace, x: expr.Schema{x}, ys: expr.Schema{y}, rows: d.rows, span: typed.y.Span}, err
}

func (p *plot) dense() bool { return p.mark == figure.Points && p.count() > mostPoints }

func traceScatter(ctx context.Context, o *overlay, p *plot) error {
	_, err := p.tracePoints(ctx, o)
	return err
}

// tracePoints also gives a row for each point with its variables' own values, unless there are too many.
func (p *plot) tracePoints(ctx context.Context, o *overlay) (exact [][]result.Value, err error) {
	if p.layerPerCell(); p.dense() {
		return nil, p.traceCells(ctx, o)
	}
	x, y := p.places()
	wanted := []*expr.Expr{x, y}
	if p.rows.Weight != nil {
		wanted = append(wanted, p.rows.Weight.CastTo(expr.Double))
	}
	placed, places := p.kept.Compute(plan.Unnamed(wanted...)...)
	rows, err := o.Query.Fetch(ctx, placed.Select(slices.Concat(o.keys(), p.x, p.ys, places)))
	for _, c := range located(o.split(), rows) {
		t := &p.traces[p.cellAt(c.at)]
		if t.extend(c.values[2:]...); p.rows.Weight != nil {
			t.Weights = append(t.Weights, number(c.values[4]))
		}
		exact = append(exact, o.labelled(*t, c.values[:2]...))
	}
	return exact, err
}

// traceCells counts the points in the grid that all the chart's dense plots share.
func (p *plot) traceCells(ctx context.Context, o *overlay) error {
	axes, steps := []figure.Axis{o.figure.X, o.figure.Y}, [2]int{120, 75}
	if len(o.figure.Panels) > 1 {
		steps = [2]int{60, 45}
	}
	x, y := p.places()
	o.notef("%s are too many to draw one by one, so this is their density.", wording.Plural(p.count(), "point"))
	if err := o.noteUnseen(ctx, p.kept, axes, x, y); err != nil {
		return err
	}
	var grid [2]bins
	for i, along := range axes {
		covered := nowhere()
		for _, other := range o.plots {
			if other.dense() {
				covered = covered.with(other.reach(func(m measured) extent { return m.seen[i] }))
			}
		}
		if covered.empty() {
			return nil
		}
		grid[i] = binning(along).roundBins(covered.scaled(along), steps[i])
	}
	across, up := grid[0], grid[1]
	xEdges, yEdges := unscaled(axes[0], across.edges()), unscaled(axes[1], up.edges())
	for i, m := range p.cells {
		t := &p.traces[i]
		t.Mark, t.X, t.Y = figure.Cells, []float64{m.seen[0].low, m.seen[0].high}, []float64{m.seen[1].low, m.seen[1].high}
		t.Grid = &figure.Grid{XEdges: xEdges, YEdges: yEdges, Amounts: make([]float64, across.count*up.count), Weighted: p.rows.Weight != nil}
	}
	cells, err := o.cells(ctx, p.kept.Where(expr.All(shown(axes[0], x), shown(axes[1], y))), o.split(),
		[]*expr.Expr{across.index(scaled(axes[0], x)), up.index(scaled(axes[1], y))}, totalOf(p.rows.Weight))
	for _, c := range cells {
		p.traces[p.cellAt(c.at)].Grid.Amounts[up.at(c.values[1])*across.count+across.at(c.values[0])] += number(c.values[2])
	}
	return err
}

// rowsOf lists what a plot draws: a point's places with the other end of a range, or a cell's lower edges with its count.
func (o *overlay) rowsOf(p *plot) (rows [][]result.Value) {
	x, y := readingOf(o.figure.X), readingOf(o.figure.Y)
	for _, t := range p.traces {
		if grid := t.Grid; grid != nil {
			for at, amount := range grid.Amounts {
				if columns := len(grid.XEdges) - 1; amount > 0 {
					rows = append(rows, o.labelled(t, x.valueAt(grid.XEdges[at%columns]), y.valueAt(grid.YEdges[at/columns]), counted(amount, p.rows.Weight)))
				}
			}
			continue
		}
		for i := range t.X {
			if !figure.Finite(t.Y[i]) {
				continue
			}
			cells := []result.Value{x.valueAt(t.X[i]), y.valueAt(t.Y[i])}
			if t.Sideways {
				cells = append(cells, x.valueAt(t.High[i]))
			} else if t.Mark.Ranges() {
				cells = append(cells, y.valueAt(t.High[i]))
			}
			rows = append(rows, o.labelled(t, cells...))
		}
	}
	return rows
}
