package charts

import (
	"context"
	"math"
	"strconv"

	"github.com/tabdat/tabdat-jupyter/internal/lang/expr"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/plan"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/result"
)

const secondsInDay = 24 * 60 * 60

// onAxis are the domains whose values have a place on an axis.
var onAxis = []expr.Domain{expr.Numeric, expr.Logical, expr.Temporal}

// positionOf gives a variable's place on an axis, as result.Scale defines it. What is not finite has none.
func positionOf(column expr.Column) *expr.Expr {
	switch {
	case column.Type.Domain() == expr.Temporal:
		return expr.Apply(expr.Epoch, expr.Double, column.Ref())
	case column.Type.Floating():
		return expr.Apply(expr.Finite, expr.Double, column.Ref().CastTo(expr.Double))
	}
	return column.Ref().Number().CastTo(expr.Double)
}

func scaleOf(column expr.Column) result.Scale {
	switch t := column.Type; {
	case t == expr.Date:
		return result.Dates
	case t.Domain() == expr.Temporal:
		return result.Times
	case t.Integral() || t == expr.Boolean:
		return result.Integers
	}
	return result.Numbers
}

// valueAt turns a place on an axis back into a value for a table.
func valueAt(position float64, scale result.Scale) result.Value {
	switch {
	case scale == result.Dates && math.Mod(position, secondsInDay) == 0:
		return result.Date(position / secondsInDay)
	case scale == result.Dates || scale == result.Times:
		return result.Timestamp{Micros: int64(math.Round(position * 1e6))}
	}
	return position
}

// brief writes a value for alt text and notes.
func brief(value result.Value) string {
	if real, isReal := value.(float64); isReal && real != math.Trunc(real) {
		value, _ = strconv.ParseFloat(strconv.FormatFloat(real, 'g', 6, 64), 64)
	}
	if value == nil {
		return "none"
	}
	return result.Text(value)
}

// extent is the range of the places on an axis.
type extent struct{ low, high float64 }

// extentStatistics gives the two statistics that extentOf reads.
func extentStatistics(position *expr.Expr) []*expr.Expr {
	return []*expr.Expr{expr.Statistic(expr.Min, position), expr.Statistic(expr.Max, position)}
}

// extentOf joins the groups' extents, whose statistics start at an index.
func extentOf(groups *categories, at int) extent {
	whole := extent{math.Inf(1), math.Inf(-1)}
	for _, group := range groups.shown {
		whole = extent{min(whole.low, number(group.statistics[at])), max(whole.high, number(group.statistics[at+1]))}
	}
	return whole
}

func (e extent) describe(name string, scale result.Scale) string {
	return name + " from " + brief(valueAt(e.low, scale)) + " to " + brief(valueAt(e.high, scale))
}

// survey lists the groups of by() among the rows that have all the measured variables, and notes
// how many do not. It gives those rows too.
func (d *drawing) survey(ctx context.Context, measured expr.Schema, statistics ...*expr.Expr) (kept plan.Relation, groups *categories, err error) {
	conditions := []*expr.Expr{d.known(d.by...)}
	for _, column := range measured {
		conditions = append(conditions, positionOf(column).Present())
	}
	kept = d.rows.Where(expr.All(conditions...))
	if groups, err = d.groups(ctx, kept, statistics...); err != nil {
		return kept, nil, err
	}
	return kept, groups, d.countLeftOut(ctx, kept, groups, d.by, measured...)
}
