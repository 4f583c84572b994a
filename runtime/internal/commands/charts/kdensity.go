package charts

import (
	"context"
	"math"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var kdensityCommand = command.Command{
	Name: "kdensity", Into: true, Reach: command.Looks,
	Summary: "Draw a smooth estimate of a number's density",
	Manual: "The kernel is Epanechnikov's, with the bandwidth h as its standard deviation. By default h is 0.9·min(SD, IQR/1.349)/n^(1/5) in each group. " +
		"With xscale(log) it is the density of the logarithm to base 10.",
	Examples: []string{"kdensity income", "kdensity age, by(urban) bwidth(8)"},
	Declare: func(g *syntax.Grammar) command.Run {
		variable, width := syntax.Required(g, syntax.Variable, "a number"), declareBandwidth(g)
		refuseLayers(g)
		return declareChart(g).run(func(ctx context.Context, d *drawing) error {
			x, err := d.variable(variable.Value, expr.Numeric)
			if err != nil {
				return err
			}
			p := &plot{mark: figure.Line, trace: smoothing{width.Value, true}.trace, x: expr.Schema{x}, rows: d.rows, span: variable.Span}
			d.entitle("Density of " + d.titleOf(x))
			o, err := d.overlay(ctx, "Density curve", p)
			if err != nil {
				return err
			}
			d.chart.Numbers = tableOf(headings(d.keys()...), headings(x), []result.Column{{Name: "density", Format: result.Statistic}})
			d.chart.Numbers.Rows = o.rowsOf(p)
			d.cutNumbers()
			return nil
		})
	},
}

func declareBandwidth(g *syntax.Grammar) *syntax.Arg[float64] {
	return syntax.Option(g, "bwidth|bw", syntax.Form[float64]{Usage: "NUMBER", Parse: func(p *syntax.Parser) float64 {
		start := p.Offset()
		width := p.Float()
		if width <= 0 {
			p.Failf(p.From(start), "a bandwidth is above 0")
		}
		return width
	}}, "the bandwidth of a density")
}

// smoothing traces kernel densities. The kernel is a parabola, so a bin's sums of 1, t and t² give its exact share of
// the density at every bin's edge, if the kernel reaches a whole number of bins.
type smoothing struct {
	// width is 0 unless one was asked for.
	width float64
	// stated has a note give the bandwidths.
	stated bool
}

// kernelGrid is the bins of one cell: so many from an origin, of which the kernel reaches some each way.
type kernelGrid struct {
	origin, step float64
	count, reach int
	total        float64
}

const mostKernelBins = 20_000

func (s smoothing) trace(ctx context.Context, o *overlay, p *plot) error {
	if o.chart.YTitle == "" {
		o.chart.YTitle = "density"
	}
	if o.figure.X.Log {
		o.notef("A density on a logarithmic axis is that of the logarithm to base 10.")
	}
	if p.layerPerCell(); p.cells == nil {
		return nil
	}
	o.figure.X.Scale, o.figure.Y.Zero = figure.Numbers, true
	if err := o.noteUnseen(ctx, p.kept, []figure.Axis{{Log: o.figure.X.Log}}, placeOf(p.x[0])); err != nil {
		return err
	}
	rows, columns := p.kept.Compute(plan.Named{Expr: scaled(o.figure.X, placeOf(p.x[0]))})
	x := columns[0].Ref()
	rows = rows.Where(x.Present())
	grids, err := s.grids(ctx, p, o, rows, x)
	if err != nil {
		return err
	}
	of := func(value func(kernelGrid) float64) *expr.Expr {
		return p.ofCell(o, func(cell int) float64 { return value(grids[cell]) })
	}
	rows, columns = rows.Compute(plan.Named{Expr: product(
		expr.Apply(expr.Subtract, expr.Double, x, of(func(g kernelGrid) float64 { return g.origin })), of(func(g kernelGrid) float64 { return 1 / g.step }))})
	steps := columns[0].Ref()
	bin := expr.Apply(expr.Floor, expr.Double, steps)
	t := expr.Apply(expr.Subtract, expr.Double, steps, bin)
	near := expr.All(expr.Relate(expr.GreaterOrEqual, steps, of(func(g kernelGrid) float64 { return float64(-g.reach) })),
		expr.Relate(expr.Less, steps, of(func(g kernelGrid) float64 { return float64(g.count + g.reach) })))
	cells, err := o.cells(ctx, rows.Where(near), o.split(), []*expr.Expr{bin}, totalOf(p.rows.Weight), sumOf(t, p.rows.Weight), sumOf(product(t, t), p.rows.Weight))
	for i, g := range grids {
		if curve := &p.traces[i]; g.count > 0 {
			curve.X, curve.Y, curve.Curve = unscaled(o.figure.X, bins{extent{g.origin, g.origin + g.step*float64(g.count)}, g.count}.edges()), make([]float64, g.count+1), true
		}
	}
	for _, c := range cells {
		cell := p.cellAt(c.at)
		grids[cell].spread(p.traces[cell].Y, numbers(c.values))
	}
	return err
}

// spread adds a bin, which is its number and its three sums, to the density at the edges that it reaches.
func (g kernelGrid) spread(density, bin []float64) {
	reach := float64(g.reach)
	for edge := max(int(bin[0])+1-g.reach, 0); edge <= min(int(bin[0])+g.reach, g.count); edge++ {
		away := bin[0] - float64(edge)
		squares := away*away*bin[1] + 2*away*bin[2] + bin[3]
		density[edge] += max(bin[1]-squares/(reach*reach), 0) * 0.75 / (reach * g.step * g.total)
	}
}

// grids finds each cell's bandwidth by Silverman's (1986) rule, and from that its bins.
func (s smoothing) grids(ctx context.Context, p *plot, o *overlay, rows plan.Relation, x *expr.Expr) ([]kernelGrid, error) {
	statistics := append(extentStatistics(x), totalOf(p.rows.Weight), observations(p.rows))
	if weight, keys := p.rows.Weight, o.keys().Refs(); s.width == 0 {
		moved := expr.Apply(expr.Subtract, expr.Double, x, p.ofCell(o, func(cell int) float64 { return extent{p.cells[cell].means[0], 1}.scaled(o.figure.X).low }))
		statistics = append(statistics, meanOf(moved, weight), meanOf(product(moved, moved), weight), expr.Percentile(x, weight, 25, keys), expr.Percentile(x, weight, 75, keys))
	}
	cells, err := o.cells(ctx, rows, o.split(), nil, statistics...)
	grids := make([]kernelGrid, len(p.cells))
	var widths []string
	for _, c := range cells {
		v, width := numbers(c.values), s.width
		if n := v[3]; width == 0 && v[0] < v[1] {
			if width = math.Sqrt((v[5] - v[4]*v[4]) * n / (n - 1)); v[7] > v[6] {
				width = min(width, (v[7]-v[6])/1.349)
			}
			width *= 0.9 * math.Pow(n, -0.2)
		}
		if c.values[0] == nil {
			continue
		} else if !(width > 0) {
			o.notef("%s: none, since the values do not vary, or are too large to square.", o.of("Density of "+p.x[0].Name, c.at[0], c.at[1]))
			continue
		}
		g := newKernelGrid(extent{v[0], v[1]}, width*math.Sqrt(5), o.figure.X)
		if g.count > mostKernelBins {
			return nil, lang.Errorf(lang.LimitExceeded, "%s spans too many bandwidths of %s to draw", p.x[0].Name, brief(width)).At(p.span).
				Hintf("show a part with xrange(), or take xscale(log) or a wider bwidth()")
		}
		g.total, widths = v[2], append(widths, o.of(rounded(width), c.at[0], c.at[1]))
		grids[p.cellAt(c.at)] = g
	}
	if s.stated && widths != nil {
		o.notef("Epanechnikov kernel, bandwidth %s.", wording.Listed(slices.Compact(widths)))
	}
	return grids, err
}

// newKernelGrid covers what an axis shows of the values and the kernel's reach beyond them.
func newKernelGrid(values extent, reach float64, along figure.Axis) kernelGrid {
	const smooth, leastReach = 200, 3
	covered := extent{values.low - reach, values.high + reach}
	limits := endsOf(along).scaled(along).or(covered)
	span := min(covered.high, limits.high) - max(covered.low, limits.low)
	if !(span > 0) {
		return kernelGrid{}
	}
	bins := min(max(math.Ceil(smooth*reach/span), leastReach), mostKernelBins)
	step := reach / bins
	return kernelGrid{origin: max(covered.low, limits.low), step: step, reach: int(bins), count: int(min(math.Ceil(span/step-1e-9), mostKernelBins+1))}
}
