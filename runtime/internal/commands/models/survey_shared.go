package models

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// within starts an estimation that is not shown or saved. The rows are some of the design's, and show its variables.
func (d *Design) within(c *command.Call, rows plan.Relation) *estimation {
	e := &estimation{selection: &selection{sample: sample{rows: rows}, call: c, unchosen: rows}, level: stats.UsualLevel}
	e.follow(d)
	return e
}

// TestMeans gives the adjusted Wald F for a number's having the same mean in all groups. The value may hold windows.
// The statistic is NaN where there is nothing to test.
func (d *Design) TestMeans(ctx context.Context, c *command.Call, rows plan.Relation, value plan.Named, groups expr.Column) (stats.Test, error) {
	rows, computed := rows.Compute(value)
	e := d.within(c, rows)
	measured := []int{e.quantity(computed[0], lang.Span{}, "")}
	m, err := averaging{}.estimate(ctx, e, measured, []int{e.factor(groups, "n", lang.Span{})})
	if err != nil {
		return stats.Test{}, err
	}
	return m.AllEqual(), nil
}

// TestIndependence gives Rao and Scott's test, whose F is NaN where there is nothing to test.
func (d *Design) TestIndependence(ctx context.Context, c *command.Call, rows plan.Relation, a, b expr.Column) (stats.RaoScott, error) {
	table, err := d.within(c, rows).crosstab(ctx, expr.Schema{a, b}, lang.Span{})
	if err != nil {
		return stats.RaoScott{}, err
	}
	return table.Independence(ctx)
}

// crosstab counts by one variable or two.
func (e *estimation) crosstab(ctx context.Context, columns expr.Schema, span lang.Span) (*stats.Crosstab, error) {
	var positions []int
	for _, column := range columns {
		positions = append(positions, e.factor(column, "n", span))
	}
	e.findLevels(ctx)
	by, cells := e.measures(positions)
	if cells > MaxTerms {
		e.fail(lang.Errorf(lang.LimitExceeded, "under a survey design a table may have at most %s", wording.Plural(MaxTerms, "cell")).At(span).
			Hintf("merge some categories"))
	}
	if e.err != nil {
		return nil, e.err
	}
	table, err := stats.Tabulate(ctx, e.stream(), e.spec, by)
	if err != nil {
		return nil, e.explain(err)
	}
	table.Level = e.level
	return table, nil
}
