package charts

import (
	"math"

	"github.com/tabdat/tabdat-jupyter/lang"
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
	statistic   *expr.Expr
	format      result.Format
	// empty is the amount of no rows.
	empty result.Value
	// measured holds the variable of values(), and usable is the condition that it has a value.
	measured expr.Schema
	usable   *expr.Expr
}

func (o amountOptions) resolve(d *drawing) (amount, error) {
	a := amount{name: o.name(), title: "count", statistic: expr.RowCount(), format: result.Count, empty: int64(0)}
	if !o.values.Given {
		return a, nil
	}
	domains := []expr.Domain{expr.Numeric, expr.Logical}
	if a.name == "count" {
		domains = nil
	}
	column, err := d.variable(o.values.Value, domains...)
	if err != nil {
		return a, err
	}
	a.title, a.measured, a.usable = a.name+" of "+d.titleOf(column), expr.Schema{column}, usable(column)
	switch a.name {
	case "count":
		return a, nil
	case "median":
		a.statistic = expr.QuantileOf(column.Ref(), 0.5)
	default:
		a.statistic = expr.Statistic(map[string]expr.Op{"mean": expr.Mean, "sum": expr.Sum, "min": expr.Min, "max": expr.Max}[a.name], column.Ref().Number())
	}
	a.format, a.empty = result.Statistic, nil
	return a, nil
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
