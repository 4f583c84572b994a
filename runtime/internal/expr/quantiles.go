package expr

import "slices"

// shareSlack keeps the rounding errors with which fractions add up from deciding whether a share is met exactly.
const shareSlack = 1e-13

// Percentile follows Stata: the first value whose cumulative weight passes the share or, where one meets the share
// exactly, midway between that value and the next. The weight may be nil, and the groups are the keys of the aggregation.
func Percentile(x, weight *Expr, percent int, groups []*Expr) *Expr {
	if weight == nil {
		return QuantileOf(x, float64(percent)/100)
	}
	slack := shareSlack
	if weight.Type.Integral() {
		slack = 0
	}
	x, weight = x.Number().CastTo(Double), weight.Only(x.Present()).CastTo(Double)
	reached := Arithmetic(Multiply, Windowed(RunningSum, weight, Over{groups, []*Expr{x}}), Real(100))
	share := Arithmetic(Multiply, Windowed(Sum, weight, Over{Partition: groups}), Real(float64(percent)))
	half := func(op Op, factor float64) *Expr {
		return Arithmetic(Divide, Statistic(Min, x.Only(Relate(op, reached, Arithmetic(Multiply, share, Real(factor))))), Real(2))
	}
	return Arithmetic(Add, half(GreaterOrEqual, 1-slack), half(Greater, 1+slack))
}

// QuantileGroup is 1 more than the number of cut points below x, of those that part its group into so many. By Stata's
// definition x is above that of share p when at least np of the n values are below x. So no cut point is computed, and a
// share such as a third is exact. The weight is nil, or a DOUBLE that is positive where x counts and missing elsewhere.
// hold makes a value one that is computed once.
func QuantileGroup(x, weight *Expr, count int64, groups []*Expr, hold func(*Expr) *Expr) *Expr {
	within := Over{Partition: groups}
	below, all, counts := Arithmetic(Subtract, LowestRank(x, groups), Int(1)), Windowed(Count, x, within), x.Present()
	if weight != nil {
		before := Arithmetic(Subtract, Windowed(RunningSum, weight, Over{groups, []*Expr{x}}), weight)
		below = Windowed(Min, before, Over{Partition: append(slices.Clip(groups), x)})
		all, counts = Arithmetic(Multiply, Windowed(Sum, weight, within), Real(1-shareSlack)), weight.Present()
	}
	passed := hold(Apply(Floor, Double, Arithmetic(Divide, Arithmetic(Multiply, below, Int(count)), all)))
	passed = OneOf(Least, OneOf(Greatest, passed, Real(0)), Real(float64(count-1))).Only(All(counts, passed.Present()))
	return Arithmetic(Add, passed, Real(1)).AsWhole(Integer, 1, count)
}
