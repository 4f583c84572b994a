package charts

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var heatmapCommand = command.Command{
	Name: "heatmap", Into: true, Reach: command.Looks,
	Summary:  "Draw a two-way table in colours",
	Manual:   "Cells show counts, or a statistic of values(). Rows and columns are in the order that tabulate gives them. With by(), the rows repeat for each group, on one scale of colour.",
	Examples: []string{"heatmap region urban", "heatmap region urban, values(income) stat(max) missing"},
	Declare: func(g *syntax.Grammar) command.Run {
		row := syntax.Required(g, syntax.Variable.As("ROW"), "the categories down the side")
		column := syntax.Required(g, syntax.Variable.As("COLUMN"), "the categories along the foot")
		amount := declareAmount(g)
		chart := declareSplits(g)
		chart.options.Options = DeclareOptions(g)
		return chart.run(func(ctx context.Context, d *drawing) (err error) {
			h := heatmap{drawing: d}
			if h.row, err = d.variable(row.Value); err != nil {
				return err
			}
			if h.column, err = d.variable(column.Value); err != nil {
				return err
			}
			if h.amount, err = amount.resolve(ctx, d, d.keys(h.row, h.column)); err != nil {
				return err
			}
			if err := h.measure(ctx); err != nil {
				return err
			}
			h.draw()
			return nil
		})
	},
}

type heatmap struct {
	*drawing
	amount
	row, column          expr.Column
	blocks, down, across *categories
	// amounts holds for each panel the rows of each block in turn.
	amounts [][][]result.Value
}

func (h *heatmap) measure(ctx context.Context) (err error) {
	const mostColumns = 60
	keys := h.keys(h.row, h.column)
	kept := h.drawing.rows.Where(expr.All(h.usable, h.known(keys...)))
	if err := h.divide(ctx, kept); err != nil {
		return err
	}
	if h.blocks, err = h.groups(ctx, kept); err != nil {
		return err
	}
	if h.down, err = h.list(ctx, kept, listing{key: expr.Schema{h.row}, limit: max(h.categoryLimit(1)/max(len(h.blocks.shown), 1), 1)}); err != nil {
		return err
	}
	if h.across, err = h.list(ctx, kept, listing{key: expr.Schema{h.column}, limit: min(h.Out.ColumnLimit(), mostColumns)}); err != nil {
		return err
	}
	cells, err := h.cells(ctx, kept, []*categories{h.panels, h.blocks, h.down, h.across}, nil, h.statistic(keys))
	if err != nil {
		return err
	}
	for range h.panels.shown {
		h.amounts = append(h.amounts, h.grid(len(h.blocks.shown)*len(h.down.shown), len(h.across.shown)))
	}
	for _, c := range cells {
		h.amounts[c.at[0]][c.at[1]*len(h.down.shown)+c.at[2]][c.at[3]] = c.values[0]
	}
	return h.countLeftOut(ctx, kept, h.down, keys, h.measured...)
}

func (h *heatmap) draw() {
	h.entitle(capitalized(h.title), h.row, h.column)
	h.chart.XTitle, h.chart.YTitle = h.titleOf(h.column), named(h.titlesOf(append(h.by, h.row))...)
	h.chart.LegendTitle, h.figure.Kind = h.title, "Heatmap"
	h.chart.Numbers = tableOf(headings(h.keys()...), headings(h.row), h.across.columns("", h.format))
	for panel, rows := range h.amounts {
		marks := figure.Heatmap{Columns: h.across.labels(), Format: h.format}
		for i, amounts := range rows {
			block, row := i/len(h.down.shown), i%len(h.down.shown)
			marks.Rows, marks.Values = append(marks.Rows, named(h.blocks.shown[block].label, h.down.shown[row].label)), append(marks.Values, numbers(amounts))
			h.chart.Numbers.Rows = append(h.chart.Numbers.Rows, h.panels.labelled(panel, h.blocks.labelled(block, h.down.labelled(row, amounts...)...)...))
		}
		h.figure.Panels[panel].Marks = marks
	}
	h.noteCut(h.down)
	h.noteCut(h.across)
}
