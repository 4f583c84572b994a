package expr

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
)

var statisticFunctions = []Function{
	{Signature: "mean(x)", Summary: "The mean", Example: "income - mean(income)", check: ofNumbers(Mean)},
	{Signature: "sum(x)", Summary: "The total; cumsum is the running one", Example: "income / sum(income)", check: ofNumbers(Sum)},
	{Signature: "sd(x)", Summary: "The standard deviation, dividing by n - 1", Example: "sd(income)", check: ofNumbers(SD)},
	{Signature: "count([x])", Summary: "The number of values of x that are not missing, or the number of rows", Example: "count(income)", check: func(c *call) *Expr {
		if len(c.args) == 0 {
			return Windowed(Count, Bool(true), c.partitions())
		}
		return Windowed(Count, c.args[0], c.partitions())
	}},
	{Signature: "nunique(x)", Summary: "The number of different values of x that are not missing", Example: "nunique(region)", check: func(c *call) *Expr {
		return Windowed(CountDistinct, c.args[0], c.partitions())
	}},
	{Signature: "min(x)", Summary: "The smallest value", Example: "min(opened)", check: func(c *call) *Expr { return Windowed(Min, c.args[0], c.partitions()) }},
	{Signature: "max(x)", Summary: "The largest value", Example: "age == max(age)", check: func(c *call) *Expr { return Windowed(Max, c.args[0], c.partitions()) }},
	{Signature: "median(x)", Summary: "The median", Example: "median(income)", check: func(c *call) *Expr {
		return quantile(c.measure(0), 0.5, new(c.partitions()))
	}},
	{Signature: "quantile(x, p)", Summary: "The quantile at a share p from 0 to 1, as Stata defines percentiles", Example: "quantile(income, 0.9)", check: func(c *call) *Expr {
		p, fixed := c.number(1).CastTo(Double).Value.(float64)
		if !fixed || p < 0 || p > 1 {
			c.fail(1, lang.Errorf(lang.TypeMismatch, "quantile needs a share from 0 to 1, the same for all rows"))
		}
		return quantile(c.measure(0), p, new(c.partitions()))
	}},
	{Signature: "rank(x)", Summary: "The rank, from 1 for the smallest; ties share their mean rank", Example: "rank(income)", check: rank},
	{Signature: "cumsum(x)", Summary: "The total so far, in the order of the rows; missing where x is", Example: "cumsum(hours)", check: func(c *call) *Expr {
		return Windowed(RunningSum, c.measure(0), c.scope.Groups).Only(c.args[0].Present())
	}},
	{Signature: "lag(x[, n])", Summary: "The value n rows earlier, or n periods earlier after panel", Example: "lag(income)", check: shift(-1)},
	{Signature: "lead(x[, n])", Summary: "The value n rows later, or n periods later after panel", Example: "lead(income, 2)", check: shift(1)},
	{Signature: "rowid()", Summary: "The row's position in the present order, from 1", Example: "rowid()", check: func(c *call) *Expr { return RowID(c.scope.Groups) }},
}

// partitions gives the by groups, for a statistic that does not depend on order.
func (c *call) partitions() Over { return Over{Partition: c.scope.Groups.Partition} }

// measure gives an argument that is a number, or a boolean as 0 or 1.
func (c *call) measure(i int) *Expr {
	if c.args[i].Type == Boolean {
		return c.args[i].Number()
	}
	return c.number(i)
}

func ofNumbers(op Op) func(*call) *Expr {
	return func(c *call) *Expr { return Windowed(op, c.measure(0), c.partitions()) }
}

func rank(c *call) *Expr { return MeanRank(c.args[0], c.scope.Groups.Partition) }

// MeanRank ranks a group's values of x from 1, and gives tied ones the mean of their ranks. It is missing where x is.
func MeanRank(x *Expr, groups []*Expr) *Expr {
	lowest := windowed(&Over{groups, []*Expr{x}}, Rank, BigInt).CastTo(Double)
	tied := Windowed(Count, x, Over{Partition: slices.Concat(groups, []*Expr{x})}).CastTo(Double)
	return Arithmetic(Add, lowest, Arithmetic(Divide, Arithmetic(Subtract, tied, Real(1)), Real(2))).Only(x.Present())
}

func shift(direction int64) func(*call) *Expr {
	return func(c *call) *Expr {
		x, distance := c.args[0], direction*c.fixedWhole(1, "the distance", 1, 0, mostDistance)
		panel := c.scope.Panel
		if panel == nil {
			return Shifted(x, distance, c.scope.Groups)
		}
		over := Over{slices.Concat(panel.Partition, c.scope.Groups.Partition), panel.Order}
		return windowed(&over, ShiftInTime, x.Type, x, Int(distance)).as(x.declared, x.bounds).Only(panel.placed())
	}
}
