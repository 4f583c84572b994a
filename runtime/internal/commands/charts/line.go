package charts

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var lineCommand = command.Command{
	Name: "line", Into: true, Reach: command.Looks,
	Summary: "Draw variables along another, such as time",
	Manual: `The last variable is the horizontal axis, and each of the others is a line. The data need not be sorted. Where rows share a value of that axis, the line goes through their mean. It has a gap where a value is missing, and where regular periods, such as years or months, lack one.

Beyond 5,000 points, a line keeps the first, lowest, highest and last point of each narrow strip, so every peak still shows.`,
	Examples: []string{"line income opened", "line hours age id", "line income age, by(urban) nogaps"},
	Declare: func(g *syntax.Grammar) command.Run {
		list := syntax.Required(g, syntax.Variables.As("YVARS X"), "one or more numbers, then the number or the date that they run along")
		noGaps := declareNoGaps(g)
		g.Flag("sort", "do nothing, since a line is always in order")
		refuseLayers(g)
		return declareChart(g).run(func(ctx context.Context, d *drawing) error {
			ys, x, err := d.against(d.Name, list.Value, expr.Numeric, expr.Logical)
			if err != nil {
				return err
			}
			var plots []*plot
			for _, y := range ys {
				joined := joining{noGaps: *noGaps, marksFew: true}
				plots = append(plots, &plot{mark: figure.Line, trace: joined.trace, x: x, ys: expr.Schema{y}, rows: d.rows, name: d.titleOf(y), span: list.Span})
			}
			d.entitle(enumerated(d.titlesOf(ys), "and") + " against " + d.titleOf(x[0]))
			o, err := d.overlay(ctx, "Line chart", plots...)
			if err != nil {
				return err
			}
			d.chart.Numbers = tableOf(headings(d.keys()...), headings(x[0], ys[0]))
			if len(ys) > 1 {
				d.chart.Numbers = tableOf([]result.Column{{Name: "variable"}}, headings(d.keys()...), headings(x...), []result.Column{{Name: "value"}})
			}
			for _, p := range plots {
				for _, row := range o.rowsOf(p) {
					if len(ys) > 1 {
						row = slices.Insert(row, 0, result.Value(p.ys[0].Name))
					}
					d.chart.Numbers.Rows = append(d.chart.Numbers.Rows, row)
				}
			}
			d.cutNumbers()
			return nil
		})
	},
}

func declareNoGaps(g *syntax.Grammar) *bool {
	return g.Flag("nogaps", "join a line's points across missing values and periods")
}

// against finds the variables of "YVARS X", for the command or the layer of that name.
func (d *drawing) against(name string, list syntax.VarList, domains ...expr.Domain) (ys, x expr.Schema, err error) {
	last := len(list) - 1
	if last == 0 || list[last].Pattern || list[last].Through.Text != "" {
		return nil, nil, lang.Errorf(lang.SyntaxError, "%s needs the variables to draw, and then one for the horizontal axis", name).At(list.Where()).Hintf("write %s Y X", name)
	}
	if ys, err = d.variables(list[:last], domains...); err != nil {
		return nil, nil, err
	}
	along, err := d.variable(list[last].Name, onAxis...)
	return ys, expr.Schema{along}, err
}
