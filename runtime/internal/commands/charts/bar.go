package charts

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/internal/datum"
	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var barCommand = command.Command{
	Name: "bar", Into: true, Reach: command.Looks,
	Summary: "Draw a bar for each category",
	Manual: `Bars show counts, or a statistic of values(). The largest comes first, ties are in the categories' own order, and the missing category is last. With order(value) all are in their own order, as suits years and scales. Bars turn on their side when their labels need the room.

With by(), percent gives each bar's share of its group; with stack as well, each stack adds up to 100.`,
	Examples: []string{"bar region", "bar region, by(urban) stack percent missing", "bar region [aweight=hours], order(value) facet(urban) yline(2)", "bar region, values(income) stat(mean) horizontal saving(income.svg)"},
	Declare: func(g *syntax.Grammar) command.Run {
		b := bar{
			variable: syntax.Required(g, syntax.Variable, "the categories"), amount: declareAmount(g),
			order:      syntax.Option(g, "order", syntax.Choice("size", "value"), "the largest bar first, as by default, or the categories in their own order"),
			stack:      g.Flag("stack", "put the groups' bars end to end"),
			percent:    g.Flag("percent", "show shares of the total"),
			horizontal: g.Flag("horizontal", "list the categories down the side"),
		}
		g.Check(func() error {
			if name := b.amount.name(); (*b.stack || *b.percent) && name != "count" && name != "sum" {
				return lang.Errorf(lang.SyntaxError, "stack and percent need amounts that add up, and the %s does not", name).
					At(b.amount.values.Span).Hintf("use stat(sum) or stat(count)")
			}
			return nil
		})
		return declareChart(g).run(b.draw)
	},
}

type bar struct {
	variable                   *syntax.Arg[syntax.Text]
	amount                     amountOptions
	order                      *syntax.Arg[string]
	stack, percent, horizontal *bool
}

// barTable holds an amount for each panel, category and group.
type barTable struct {
	amount
	categories, groups *categories
	cells              [][][]result.Value
}

func (b bar) draw(ctx context.Context, d *drawing) error {
	key, err := d.variable(b.variable.Value)
	if err != nil {
		return err
	}
	if err := d.options.SetValueAxis(ctx, d.Call, &d.figure, *b.horizontal); err != nil {
		return err
	}
	stacked := *b.stack && d.by != nil
	if stacked && d.figure.Y.Log {
		return lang.Errorf(lang.SyntaxError, "on a logarithmic axis, the parts of a stack would not show their sizes").Hintf("leave out stack")
	}
	t := barTable{}
	if t.amount, err = b.amount.resolve(ctx, d, d.keys(key)); err != nil {
		return err
	}
	rows := d.rows.Where(expr.All(t.usable, d.known(d.keys()...)))
	if err := b.measure(ctx, d, rows, key, &t); err != nil {
		return err
	}
	d.entitle(capitalized(t.title), key)
	d.chart.XTitle, d.chart.YTitle = d.titleOf(key), t.title
	if *b.percent {
		if err := t.toPercent(ctx, d, rows.Where(d.known(key)), stacked); err != nil {
			return err
		}
	}
	if *b.horizontal {
		d.chart.XTitle, d.chart.YTitle = d.chart.YTitle, d.chart.XTitle
	}
	d.figure.Kind, d.chart.Numbers = "Bar chart", tableOf(headings(d.facet...), headings(key), t.groups.columns(t.name, t.format))
	d.figure.Name(t.groups.labels()...)
	for panel, cells := range t.cells {
		marks := figure.Bars{Categories: t.categories.labels(), Format: t.format, Stacked: stacked, Horizontal: *b.horizontal, Ordered: b.order.Value == "value"}
		marks.Series = make([][]float64, len(t.groups.shown))
		for i, row := range cells {
			d.chart.Numbers.Rows = append(d.chart.Numbers.Rows, d.panels.labelled(panel, t.categories.labelled(i, row...)...))
			for j, cell := range row {
				marks.Series[j] = append(marks.Series[j], number(cell))
			}
		}
		d.figure.Panels[panel].Marks = marks
	}
	d.noteCut(t.categories)
	return nil
}

// measure fills in the table. A plain bar chart takes one scan.
func (b bar) measure(ctx context.Context, d *drawing, rows plan.Relation, key expr.Column, t *barTable) (err error) {
	if err := d.divide(ctx, rows.Where(d.known(key))); err != nil {
		return err
	}
	if t.groups, err = d.groups(ctx, rows.Where(d.known(key))); err != nil {
		return err
	}
	lanes, alone := 1, expr.Schema{key}
	if !*b.stack {
		lanes = len(t.groups.shown)
	}
	t.categories, err = d.list(ctx, rows, listing{key: alone, limit: d.categoryLimit(lanes), statistics: []*expr.Expr{t.statistic(alone)}, ranked: b.order.Value != "value"})
	if err != nil {
		return err
	}
	if err := d.countLeftOut(ctx, rows, t.categories, d.keys(key), t.measured...); err != nil {
		return err
	}
	for range d.panels.shown {
		t.cells = append(t.cells, t.grid(len(t.categories.shown), len(t.groups.shown)))
	}
	if d.keys() == nil {
		for i, c := range t.categories.shown {
			t.cells[0][i] = c.statistics
		}
		return nil
	}
	cells, err := d.cells(ctx, rows, []*categories{d.panels, t.categories, t.groups}, nil, t.statistic(d.keys(key)))
	for _, c := range cells {
		t.cells[c.at[0]][c.at[1]][c.at[2]] = c.values[0]
	}
	return err
}

// toPercent divides by each panel's totals for the groups or the categories, which cover the categories that are not shown as well.
func (t *barTable) toPercent(ctx context.Context, d *drawing, rows plan.Relation, byCategory bool) error {
	within, key := t.groups, t.categories.key[0]
	if byCategory {
		within = t.categories
	}
	totals, err := d.cells(ctx, rows, []*categories{d.panels, within}, nil, t.statistic(keysOf(d.panels, within)))
	wholes := map[[2]int]result.Value{}
	for _, total := range totals {
		wholes[[2]int(total.at)] = total.values[0]
	}
	for panel, cells := range t.cells {
		for i, row := range cells {
			for j := range row {
				whole := wholes[[2]int{panel, j}]
				if byCategory {
					whole = wholes[[2]int{panel, i}]
				}
				if row[j] != nil {
					row[j] = datum.PercentOf(row[j], whole)
				}
			}
		}
	}
	t.name, t.format = "percent", result.Percent
	title := "percent"
	if t.measured != nil {
		title += " of the " + t.title
	}
	d.entitle(capitalized(title), key)
	d.chart.YTitle = title
	if keys := keysOf(within, d.panels); keys != nil {
		d.chart.YTitle += " within " + enumerated(distinct(d.titlesOf(keys)), "and")
	}
	return err
}
