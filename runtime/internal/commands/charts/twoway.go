package charts

import (
	"cmp"
	"context"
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

var twowayCommand = command.Command{
	Name: "twoway", Aliases: []string{"tw", "graph twoway"}, Into: true, Reach: command.Looks,
	Summary: "Draw layers over one another, on the same axes",
	Manual: `Each layer stands in brackets, with its own if, in, weight and options; || may part them instead. The layers are scatter, line and connected, which take YVARS X; lfit and qfit, which take Y X; rcap and rarea, which take LOW HIGH X; kdensity X; and function y = EXPR, of x.

An if after the layers holds for all of them, and so does a weight for those that have none. A range takes the colour of the layer that has the same rows.`,
	Examples: []string{
		"twoway (scatter income age) (lfit income age) (qfit income age, lpattern(dash))",
		`twoway (scatter income age if urban, label("Town")) (scatter income age if !urban, label("Country")), yline(mean(income))`,
		"regress income age\npredict fitted\npredict error, stdp\ngenerate low = fitted - 2 * error\ngenerate high = fitted + 2 * error\n" +
			"twoway (rarea low high age) (line fitted age) (scatter income age), legend(off)",
		"twoway (kdensity age) (function y = normalden(x, 29, 18), range(-20 80))",
	},
	Declare: func(g *syntax.Grammar) command.Run {
		layers := syntax.Required(g, layersForm, "the layers, from the bottom up")
		after := declareLayerOptions(g)
		chart := declareChart(g)
		g.Check(func() error { return checkLayers(layers.Value, after) })
		return func(ctx context.Context, c *command.Call) error {
			t := twoway{chartSyntax: chart, layers: layers.Value}
			rows := plan.SingleRow()
			if chart.rows.Given() || chart.by.Given || chart.facet.Given || slices.ContainsFunc(t.layers, func(l *typedLayer) bool { return l.formula == nil }) {
				var err error
				if t.condition, err = c.Check.Condition(ctx, chart.rows); err != nil {
					return err
				}
				rows = c.State.Data.Relation
			}
			return chart.draw(ctx, c, command.Weighted{Relation: rows}, t.draw)
		}
	},
}

// twoway's drawing has all the rows, since each layer's condition is one on those.
type twoway struct {
	*chartSyntax
	layers []*typedLayer
	// condition holds for all layers.
	condition *expr.Expr
}

func (t twoway) draw(ctx context.Context, d *drawing) error {
	var plots []*plot
	chosen := map[[2]string]*plot{}
	for _, layer := range t.layers {
		weight := layer.weight
		if !weight.Given {
			weight = t.weight
		}
		// Layers of the same rows share them, and with those their first scan.
		key := [2]string{layer.conditionText, weight.Kind.String() + weight.Value.Text}
		if chosen[key] == nil && layer.formula == nil {
			rows, err := t.choose(ctx, d, layer, weight)
			if err != nil {
				return err
			}
			chosen[key] = rows
		}
		more, err := layer.plots(d, *cmp.Or(chosen[key], &plot{}))
		if plots = append(plots, more...); err != nil {
			return err
		} else if len(plots) > mostLayers {
			return lang.Errorf(lang.LimitExceeded, "twoway draws at most %d layers", mostLayers).At(layer.span)
		}
	}
	t.name(d, plots)
	o, err := d.overlay(ctx, "Chart", plots...)
	if err != nil {
		return err
	}
	d.chart.XTitle, d.subjects = cmp.Or(d.chart.XTitle, "x"), distinct(d.subjects)
	t.tabulate(o)
	return nil
}

// choose gives a plot that has only its rows.
func (t twoway) choose(ctx context.Context, d *drawing, layer *typedLayer, weight *syntax.Weight) (*plot, error) {
	own, err := d.Check.Condition(ctx, layer.rows)
	if err != nil {
		return nil, err
	}
	p := &plot{condition: expr.All(t.condition, own), conditionText: layer.conditionText}
	p.rows, err = d.Check.Weigh(ctx, d.rows.Where(p.condition), weight, false)
	for _, note := range p.rows.Notes {
		d.notef("%s", note)
	}
	return p, err
}

// plots gives one for each variable of the layer, with the rows of another.
func (l *typedLayer) plots(d *drawing, p plot) (plots []*plot, err error) {
	kind := layerKinds[l.word]
	p.mark, p.trace, p.span, p.sideways = kind.mark, kind.tracer(l.options, l.formula), l.span, *l.options.horizontal
	p.style, p.name = l.options.style.over(figure.Style{Hollow: *l.options.hollow}), l.formulaText
	switch kind.variables {
	case -1:
		return []*plot{&p}, nil
	case 1:
		p.x, err = d.variables(l.variables, expr.Numeric)
		return []*plot{&p}, err
	}
	if p.ys, p.x, err = d.against(l.word, l.variables, onAxis...); err != nil {
		return nil, err
	}
	if p.mark.Ranges() {
		// A variable that is both ends is listed once.
		p.ys = expr.Schema{p.ys[0], p.ys[len(p.ys)-1]}
		return []*plot{&p}, nil
	}
	for _, y := range p.ys {
		one := p
		one.ys, plots = expr.Schema{y}, append(plots, &one)
	}
	return plots, nil
}

// name gives the plots their texts in the legend, and the chart its title.
func (t twoway) name(d *drawing, plots []*plot) {
	var ys, xs []string
	for _, p := range plots {
		if len(p.ys) == 1 {
			ys = append(ys, d.titleOf(p.ys[0]))
		}
		if !p.sideways {
			xs = append(xs, d.titlesOf(p.x)...)
		}
	}
	ys, xs = distinct(ys), distinct(xs)
	for _, p := range plots {
		layer := t.layers[slices.IndexFunc(t.layers, func(l *typedLayer) bool { return l.span == p.span })]
		switch lead := layerKinds[layer.word].name; {
		case p.x == nil:
		case p.ys == nil:
			p.name = "Density of " + d.titleOf(p.x[0])
		case p.mark.Ranges():
			p.name = d.titleOf(p.ys[0]) + " to " + d.titleOf(p.ys[1])
		case lead == "":
			p.name = d.titleOf(p.ys[0])
		case len(ys) > 1:
			p.name = lead + " of " + d.titleOf(p.ys[0])
		default:
			p.name = lead
		}
		if d.chart.Title == "" {
			d.entitle(p.name)
		}
		p.name = layer.options.label.Or(syntax.Text{Text: named(p.name, p.conditionText)}).Text
	}
	if ys != nil && xs != nil {
		d.entitle(enumerated(ys, "and") + " against " + enumerated(xs, "and"))
	}
}

// tabulate lists the points of all the layers. The other end of a range, and a cell's count, have columns if any layer has those.
func (t twoway) tabulate(o *overlay) {
	columns := []result.Column{{Name: "x"}, {Name: "y"}}
	if slices.ContainsFunc(o.plots, func(p *plot) bool { return p.mark.Ranges() }) {
		columns = append(columns, result.Column{Name: "to"})
	}
	if slices.ContainsFunc(o.plots, (*plot).dense) {
		columns = append(columns, result.Column{Name: "count", Format: result.Count})
	}
	table := tableOf([]result.Column{{Name: "layer", Key: true}}, headings(o.keys()...), columns)
	for i, p := range o.plots {
		for _, cells := range o.rowsOf(p) {
			row := make([]result.Value, len(table.Columns))
			row[0] = int64(i + 1)
			if copy(row[1:], cells); p.dense() {
				row[len(cells)], row[len(row)-1] = nil, cells[len(cells)-1]
			}
			table.Rows = append(table.Rows, row)
		}
	}
	o.chart.Numbers = table
	o.cutNumbers()
}

// traceCaps draws each distinct range.
func traceCaps(ctx context.Context, o *overlay, p *plot) error {
	p.layerPerCell()
	placed, places := p.kept.Compute(plan.Unnamed(placeOf(p.x[0]), placeOf(p.ys[0]), placeOf(p.ys[1]))...)
	rows, err := o.Query.Fetch(ctx, placed.Group(slices.Concat(o.keys(), places), plan.Named{Expr: expr.RowCount()}).Slice(0, mostPoints+1))
	if len(rows) > mostPoints {
		return lang.Errorf(lang.LimitExceeded, "rcap draws at most %s", wording.Plural(mostPoints, "range")).At(p.span).Hintf("rarea draws any number as a band")
	}
	for _, c := range located(o.split(), rows) {
		t := &p.traces[p.cellAt(c.at)]
		if t.Sideways = p.sideways; p.sideways {
			c.values[0], c.values[1] = c.values[1], c.values[0]
		}
		t.extend(c.values...)
	}
	return err
}
