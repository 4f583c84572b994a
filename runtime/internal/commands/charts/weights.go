package charts

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// In this file a weight is nil where none was given.

func product(a, b *expr.Expr) *expr.Expr {
	return expr.Apply(expr.Multiply, expr.Double, a.CastTo(expr.Double), b.CastTo(expr.Double))
}

func sumOf(x, weight *expr.Expr) *expr.Expr {
	if weight != nil {
		x = product(x, weight)
	}
	return expr.Statistic(expr.Sum, x)
}

// totalOf adds up the weights, or counts the rows.
func totalOf(weight *expr.Expr) *expr.Expr {
	if weight == nil {
		return expr.RowCount()
	}
	return expr.Statistic(expr.Sum, weight.CastTo(expr.Double))
}

func meanOf(x, weight *expr.Expr) *expr.Expr {
	if weight == nil {
		return expr.Statistic(expr.Mean, x)
	}
	return expr.Arithmetic(expr.Divide, sumOf(x, weight), totalOf(weight.Only(x.Present())))
}

// observations counts rows, each as often as a frequency weight says.
func observations(rows command.Weighted) *expr.Expr {
	if rows.Kind != syntax.FrequencyWeight {
		return expr.RowCount()
	}
	return totalOf(rows.Weight)
}

// frequency gives the statistic that counts by weights. Analytic ones are scaled to add up to the rows that are drawn, as in tabulate.
func (d *drawing) frequency(ctx context.Context, drawn plan.Relation) (*expr.Expr, error) {
	total := totalOf(d.rows.Weight)
	if d.rows.Kind != syntax.AnalyticWeight {
		return total, nil
	}
	totals, err := d.Query.Totals(ctx, drawn, expr.RowCount(), total)
	if err != nil || totals[1] == nil {
		return total, err
	}
	return product(total, expr.Real(number(totals[0])/number(totals[1]))), nil
}

// totalHeading heads a column of totalOf.
func (d *drawing) totalHeading() []result.Column {
	if d.rows.Kind != syntax.FrequencyWeight {
		return []result.Column{{Name: "weight", Format: result.Count}}
	}
	return []result.Column{{Name: "count", Format: result.Count}}
}

// counted gives a frequency for a table.
func counted(frequency float64, weight *expr.Expr) result.Value {
	if weight == nil {
		return int64(frequency)
	}
	return frequency
}
