package charts

import (
	"cmp"
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// drawing is a chart of the active data in the making.
type drawing struct {
	*command.Call
	chart   result.Chart
	figure  figure.Figure
	options FigureOptions
	// rows are those that if and in chose, and that have a weight if one was given.
	rows command.Weighted
	// by and facet hold the variables of those options, or nothing.
	by, facet            expr.Schema
	bySpan, facetSpan    lang.Span
	panels               *categories
	withMissing, noLabel bool
	unseen               unseen
	// subjects name the chart's file.
	subjects []string
	// listed holds the categories of each key, and uncut the table of a chart of points, before it was cut to max_rows.
	listed []*categories
	uncut  *result.Table
}

// chartSyntax is what all charts of the data take, after a command's own arguments and options.
type chartSyntax struct {
	rows             *syntax.Rows
	weight           *syntax.Weight
	by               *syntax.Arg[syntax.Text]
	facet            *syntax.Arg[Facets]
	missing, noLabel *bool
	options          FigureOptions
}

func declareSplits(g *syntax.Grammar) *chartSyntax {
	return &chartSyntax{
		rows: g.Rows(), weight: g.Weights(), by: syntax.Option(g, "by", syntax.Variable, "tell the groups of this variable apart"), facet: DeclareFacets(g),
		missing: g.Flag("missing|m", "show missing as a category or a group"), noLabel: command.NoLabel(g),
	}
}

func declareChart(g *syntax.Grammar) *chartSyntax {
	s := declareSplits(g)
	s.options = DeclareFigure(g)
	return s
}

// run gives a Run that chooses the rows, and then draws.
func (s *chartSyntax) run(draw func(context.Context, *drawing) error) command.Run {
	return func(ctx context.Context, c *command.Call) error {
		chosen, err := c.Check.Selection(ctx, s.rows)
		if err != nil {
			return err
		}
		rows, err := c.Check.Weigh(ctx, chosen, s.weight, false)
		if err != nil {
			return err
		}
		return s.draw(ctx, c, rows, draw)
	}
}

// draw has a function fill in the chart of some rows, and then shows it.
func (s *chartSyntax) draw(ctx context.Context, c *command.Call, rows command.Weighted, fill func(context.Context, *drawing) error) (err error) {
	d := &drawing{Call: c, rows: rows, options: s.options, bySpan: s.by.Span, facetSpan: s.facet.Span, withMissing: *s.missing, noLabel: *s.noLabel}
	d.figure.Columns, d.chart.Notes = s.facet.Value.Columns, slices.Clone(rows.Notes)
	if d.by, err = d.key(s.by.Value, s.by.Given); err != nil {
		return err
	}
	if d.facet, err = d.key(s.facet.Value.Variable, s.facet.Given); err != nil {
		return err
	}
	d.chart.LegendTitle = named(d.titlesOf(d.by)...)
	if err := fill(ctx, d); err != nil {
		return err
	}
	if c.Out.Stores() {
		if err := d.offerNumbers(); err != nil {
			return err
		}
	}
	return s.options.showFigure(ctx, c, &d.chart, d.figure, d.unseen, slices.Concat(d.subjects, d.by.Names(), d.facet.Names()))
}

func (d *drawing) key(name syntax.Text, given bool) (expr.Schema, error) {
	if !given {
		return nil, nil
	}
	column, err := d.rows.Columns.Find(name)
	return expr.Schema{column}, err
}

// keys gives the variables that split the chart, with some more between those of facet() and by().
func (d *drawing) keys(more ...expr.Column) expr.Schema { return slices.Concat(d.facet, more, d.by) }

// variable finds a variable that the chart is of. It must be of one of the domains, if any are given.
func (d *drawing) variable(name syntax.Text, domains ...expr.Domain) (expr.Column, error) {
	column, err := d.rows.Columns.Find(name)
	if err == nil && domains != nil {
		err = expr.Schema{column}.Require(d.Name, name.Span, domains...)
	}
	d.subjects = append(d.subjects, column.Name)
	return column, err
}

// variables is variable for a list.
func (d *drawing) variables(list syntax.VarList, domains ...expr.Domain) (expr.Schema, error) {
	columns, err := d.rows.Columns.Resolve(list)
	d.subjects = append(d.subjects, columns.Names()...)
	return columns, cmp.Or(err, columns.Require(d.Name, list.Where(), domains...))
}

// titleOf gives a variable's label, or else its name.
func (d *drawing) titleOf(column expr.Column) string {
	if d.noLabel {
		return column.Name
	}
	return cmp.Or(column.Label, column.Name)
}

// entitle makes the title from what is shown and the keys that it is split by, with those of by() and facet().
func (d *drawing) entitle(shown string, keys ...expr.Column) {
	d.chart.Title = shown
	if keys = slices.Concat(keys, d.by, d.facet); len(keys) > 0 {
		d.chart.Title += " by " + enumerated(distinct(d.titlesOf(keys)), "and")
	}
}

func (d *drawing) titlesOf(columns expr.Schema) []string {
	titles := make([]string, len(columns))
	for i, column := range columns {
		titles[i] = d.titleOf(column)
	}
	return titles
}

// known is the condition that none of the keys is missing. It is nil under the option missing.
func (d *drawing) known(keys ...expr.Column) *expr.Expr {
	var conditions []*expr.Expr
	for _, key := range keys {
		if !d.withMissing {
			conditions = append(conditions, key.Ref().Present())
		}
	}
	return expr.All(conditions...)
}
