package charts

import (
	"context"
	"math"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// amountOptions choose what a bar's length or a cell's colour measures.
type amountOptions struct {
	values *syntax.Arg[syntax.Text]
	stat   *syntax.Arg[string]
}

func declareAmount(g *syntax.Grammar) amountOptions {
	o := amountOptions{
		values: syntax.Option(g, "values", syntax.Variable, "show a statistic of this variable in place of counts"),
		stat:   syntax.Option(g, "stat", syntax.Choice("count", "mean", "sum", "min", "max", "median"), "the statistic of values(); mean by default"),
	}
	g.Check(func() error {
		if !o.values.Given && o.name() != "count" {
			return lang.Errorf(lang.SyntaxError, "stat(%s) needs values(VAR)", o.name()).At(o.stat.Span)
		}
		return nil
	})
	return o
}

func (o amountOptions) name() string {
	if o.values.Given {
		return o.stat.Or("mean")
	}
	return o.stat.Or("count")
}

// amount is a count of rows, or a statistic of a variable.
type amount struct {
	name, title string
	format      result.Format
	// empty is the amount of no rows.
	empty result.Value
	// measured holds the variable of values(), and usable is the condition that it has a value.
	measured expr.Schema
	usable   *expr.Expr
	rows     command.Weighted
	// frequency counts a group's rows by their weights.
	frequency *expr.Expr
}

// resolve gives the amount, for a chart that has those keys.
func (o amountOptions) resolve(ctx context.Context, d *drawing, keys expr.Schema) (a amount, err error) {
	a = amount{name: o.name(), title: "count", format: result.Count, empty: int64(0), rows: d.rows}
	if o.values.Given {
		domains := []expr.Domain{expr.Numeric, expr.Logical}
		if a.name == "count" {
			domains = nil
		} else {
			a.format, a.empty = result.Statistic, nil
		}
		column, err := d.variable(o.values.Value, domains...)
		if err != nil {
			return a, err
		}
		a.title, a.measured, a.usable = a.name+" of "+d.titleOf(column), expr.Schema{column}, usable(column)
	}
	if a.name == "count" {
		a.frequency, err = d.frequency(ctx, d.rows.Where(expr.All(a.usable, d.known(keys...))))
	}
	return a, err
}

// statistic gives the amount in each group of some keys. Weights count as they do in tabstat.
func (a amount) statistic(keys expr.Schema) *expr.Expr {
	if a.name == "count" {
		return a.frequency
	}
	x, weight := a.measured[0].Ref().Number(), a.rows.Weight
	switch {
	case a.name == "min":
		return expr.Statistic(expr.Min, x)
	case a.name == "max":
		return expr.Statistic(expr.Max, x)
	case a.name == "median":
		return expr.Percentile(x, weight, 50, keys.Refs())
	case a.name == "mean":
		return meanOf(x, weight)
	case a.rows.Kind == syntax.AnalyticWeight:
		return expr.Arithmetic(expr.Multiply, meanOf(x, weight), expr.RowCount())
	}
	return sumOf(x, weight)
}

// number gives a value for drawing, where NaN stands for none.
func number(value result.Value) float64 {
	if real, isNumber := result.Float(value); isNumber {
		return real
	}
	return math.NaN()
}

func numbers(values []result.Value) []float64 {
	reals := make([]float64, len(values))
	for i, value := range values {
		reals[i] = number(value)
	}
	return reals
}
