package charts

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var boxCommand = command.Command{
	Name: "box", Into: true, Reach: command.Looks,
	Summary: "Draw quartiles, whiskers and outliers",
	Manual: `A box runs from the first quartile to the third, with a line at the median. Whiskers reach the furthest values within 1.5 box lengths of it, and values beyond them are points.

Boxes can be split in two ways at once, among over(), several variables and by(). The first goes along the axis, and the second gets colours.`,
	Examples: []string{"box income, by(region)", "box income, over(region) by(urban)", "box age hours, horizontal"},
	Declare: func(g *syntax.Grammar) command.Run {
		list := syntax.Required(g, syntax.Variables, "the numbers")
		over := syntax.Option(g, "over", syntax.Variable, "the categories along the axis")
		horizontal := g.Flag("horizontal", "list the categories down the side")
		return declareChart(g).run(func(ctx context.Context, d *drawing) (err error) {
			b := box{drawing: d, horizontal: *horizontal}
			if err := d.options.SetValueAxis(ctx, d.Call, &d.figure, b.horizontal); err != nil {
				return err
			}
			if b.variables, err = d.variables(list.Value, expr.Numeric); err != nil {
				return err
			}
			several := len(b.variables) > 1
			switch {
			case over.Given && several && d.by != nil:
				return lang.Errorf(lang.SyntaxError, "several variables can take over() or by(), but not both").At(over.Span)
			case len(b.variables) > mostCategories || over.Given && len(b.variables) > mostSeries:
				return lang.Errorf(lang.LimitExceeded, "box draws at most %d variables, or %d with over()", mostCategories, mostSeries).At(list.Span)
			case over.Given:
				key, err := d.variable(over.Value)
				if err != nil {
					return err
				}
				b.over = expr.Schema{key}
			case !several:
				b.over, d.by, d.subjects = d.by, nil, append(d.subjects, d.by.Names()...)
			}
			return b.draw(ctx)
		})
	},
}

type box struct {
	*drawing
	variables, over    expr.Schema
	categories, series *categories
	horizontal         bool
	// boxes holds those of each panel and series.
	boxes [][][]*figure.Box
}

// summary is one box and the counts behind it. A frequency weight makes those of the values differ from that of the rows.
type summary struct {
	figure.Box
	rows, values, outliers int64
}

func (b *box) draw(ctx context.Context) (err error) {
	var anyUsable []*expr.Expr
	for _, variable := range b.variables {
		anyUsable = append(anyUsable, usable(variable))
	}
	rows := b.rows.Where(b.known(b.keys(b.over...)...))
	drawn := rows.Where(expr.Any(anyUsable...))
	if err := b.divide(ctx, drawn); err != nil {
		return err
	}
	b.categories = everything()
	if b.series, err = b.groups(ctx, drawn); err != nil {
		return err
	}
	if b.over != nil {
		limit := b.categoryLimit(len(b.variables) * len(b.series.shown))
		if b.categories, err = b.list(ctx, drawn, listing{key: b.over, limit: limit}); err != nil {
			return err
		}
	}
	b.layOut()
	for i, variable := range b.variables {
		if err := b.add(ctx, rows.Where(usable(variable)), i); err != nil {
			return err
		}
	}
	b.noteCut(b.categories)
	return nil
}

// layOut sets the titles, and makes room for each box.
func (b *box) layOut() {
	titles, series := b.titlesOf(b.variables), b.series.labels()
	b.entitle("Distribution of "+enumerated(titles, "and"), b.over...)
	categories := titles
	if b.over != nil {
		categories, b.chart.XTitle = b.categories.labels(), b.titleOf(b.over[0])
		if b.chart.YTitle = titles[0]; len(titles) > 1 {
			series, b.chart.YTitle = titles, ""
		}
	}
	if b.horizontal {
		b.chart.XTitle, b.chart.YTitle = b.chart.YTitle, b.chart.XTitle
	}
	b.figure.Kind = "Box plot"
	b.figure.Name(series...)
	for panel := range b.figure.Panels {
		marks := figure.Boxes{Categories: categories, Horizontal: b.horizontal}
		for range series {
			marks.Series = append(marks.Series, make([]*figure.Box, len(categories)))
		}
		b.figure.Panels[panel].Marks, b.boxes = marks, append(b.boxes, marks.Series)
	}
	columns := []result.Column{{Name: "count", Format: result.Count}}
	for _, name := range []string{"low", "p25", "median", "p75", "high"} {
		columns = append(columns, result.Column{Name: name})
	}
	b.chart.Numbers = tableOf([]result.Column{{Name: "variable"}}, headings(b.keys(b.over...)...), append(columns, result.Column{Name: "outliers", Format: result.Count}))
}

// add puts one variable's boxes in the chart and its table.
func (b *box) add(ctx context.Context, kept plan.Relation, variable int) error {
	column := b.variables[variable]
	summaries, err := b.summarize(ctx, kept, placeOf(column))
	if err != nil {
		return err
	}
	drawn := &categories{}
	for _, at := range slices.SortedFunc(maps.Keys(summaries), func(a, b [3]int) int { return slices.Compare(a[:], b[:]) }) {
		s, panel, category, series := summaries[at], at[0], at[1], at[2]
		row := b.panels.labelled(panel, b.categories.labelled(category, b.series.labelled(series, s.values, s.Low, s.Q1, s.Median, s.Q3, s.High, s.outliers)...)...)
		b.chart.Numbers.Rows = append(b.chart.Numbers.Rows, append([]result.Value{column.Name}, row...))
		if b.over == nil {
			category = variable
		} else if len(b.variables) > 1 {
			series = variable
		}
		b.boxes[panel][series][category], drawn.rows = &s.Box, drawn.rows+s.rows
	}
	if err := b.noteUnseen(ctx, kept, []figure.Axis{b.figure.Y}, placeOf(column)); err != nil {
		return err
	}
	if b.categories.more > 0 {
		if drawn.rows, err = b.Query.Count(ctx, kept); err != nil {
			return err
		}
	}
	return b.countLeftOut(ctx, kept, drawn, b.keys(b.over...), column)
}

// summarize takes one scan for the quartiles, and one for what lies within and beyond the fences that they set.
func (b *box) summarize(ctx context.Context, kept plan.Relation, y *expr.Expr) (map[[3]int]*summary, error) {
	split, ends := []*categories{b.panels, b.categories, b.series}, append(extentStatistics(y), observations(b.rows))
	quartile := func(percent int) *expr.Expr {
		return expr.Percentile(y, b.rows.Weight, percent, keysOf(split...).Refs())
	}
	cells, err := b.cells(ctx, kept, split, nil, append(ends, quartile(25), quartile(50), quartile(75), expr.RowCount())...)
	summaries, covered := map[[3]int]*summary{}, nowhere()
	for _, c := range cells {
		if v := numbers(c.values); v[6] > 0 {
			summaries[[3]int(c.at)] = &summary{Box: figure.Box{Low: v[3], Q1: v[3], Median: v[4], Q3: v[5], High: v[5]}, values: int64(v[2]), rows: int64(v[6])}
			covered = covered.with(extent{v[0], v[1]})
		}
	}
	if err != nil || len(summaries) == 0 {
		return nil, err
	}
	beyond := func(op expr.Op, fence func(figure.Box) float64) *expr.Expr {
		return expr.Apply(op, expr.Boolean, y, choose(split, func(at []int) float64 { return fence(cmp.Or(summaries[[3]int(at)], &summary{}).Box) }))
	}
	outside := expr.Any(
		beyond(expr.Less, func(s figure.Box) float64 { return s.Q1 - 1.5*(s.Q3-s.Q1) }),
		beyond(expr.Greater, func(s figure.Box) float64 { return s.Q3 + 1.5*(s.Q3-s.Q1) }))
	// Outliers within a pixel of one another are drawn as the lowest and the highest of them.
	const pixels = 300
	cells, err = b.cells(ctx, kept, split, []*expr.Expr{strips(b.figure.Y, covered, pixels, y).Only(outside)}, ends...)
	for _, c := range cells {
		s, v := summaries[[3]int(c.at)], numbers(c.values[1:])
		if c.values[0] == nil {
			s.Low, s.High = min(s.Q1, v[0]), max(s.Q3, v[1])
		} else {
			s.Outliers, s.outliers = append(s.Outliers, slices.Compact(v[:2])...), s.outliers+int64(v[2])
		}
	}
	return summaries, err
}
