package rowwise

import (
	"math"
	"slices"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// operationFor gives nil for an operation that is left to an engine, at least on those types.
func operationFor(e *expr.Expr) operation {
	if len(e.Args) == 0 || e.Over != nil {
		return nil
	}
	takes, last := e.Args[0].Type, e.Args[len(e.Args)-1].Type
	if e.Op == expr.If {
		takes = e.Args[1].Type
	}
	alike := takes == last && !slices.ContainsFunc(e.Args[bit(e.Op == expr.If):], func(arg *expr.Expr) bool { return arg.Type != takes })
	closed := alike && takes == e.Type
	switch layout := plan.LayoutOf(takes); {
	case e.Op == expr.Cast || e.Op == expr.Widen:
		return castFor(e.Op, takes, e.Type)
	case logic[e.Op] != nil:
		return logic[e.Op]
	case comparisons[e.Op] != (comparison{}) && alike && takes != expr.Interval:
		return comparisons[e.Op].on(layout)
	case !closed || layout == plan.InLists:
		return nil
	case e.Op == expr.If && e.Args[2].Op == expr.Const && e.Args[2].Value == nil:
		return only
	case e.Op == expr.If:
		return choose(layout)
	case e.Op == expr.Coalesce:
		return coalesce(layout)
	case takes == expr.Double:
		return onDoubles[e.Op]
	case isMachineInteger(takes):
		return onIntegers[e.Op]
	}
	return nil
}

func castFor(op expr.Op, from, to expr.Type) operation {
	switch {
	case from == to, op == expr.Widen && from == expr.Float, isMachineInteger(from) && isMachineInteger(to):
		return func(r *register, _ int, args []*plan.Vector) { r.Vector = *args[0] }
	case isMachineInteger(from) && to == expr.Double:
		return func(r *register, rows int, args []*plan.Vector) {
			floats := sized(&r.room.Floats, rows)
			for i, whole := range args[0].Ints[:rows] {
				floats[i] = float64(whole)
			}
			r.Floats, r.Missing = floats, args[0].Missing
		}
	case isMachineInteger(from) && to.Integral():
		return func(r *register, rows int, args []*plan.Vector) {
			r.Wides, r.Missing = sized(&r.room.Wides, rows), args[0].Missing
			for i, whole := range args[0].Ints[:rows] {
				r.Wides[i] = decimal128.FromI64(whole)
			}
		}
	case from == expr.Boolean && isMachineInteger(to):
		return func(r *register, rows int, args []*plan.Vector) {
			r.Ints, r.Missing = sized(&r.room.Ints, rows), args[0].Missing
			for i, flag := range args[0].Bools[:rows] {
				r.Ints[i] = int64(bit(flag))
			}
		}
	}
	return nil
}

func floatsOf(v *plan.Vector) *[]float64 { return &v.Floats }
func intsOf(v *plan.Vector) *[]int64     { return &v.Ints }

var onDoubles = map[expr.Op]operation{
	expr.Add: binary(floatsOf, add), expr.Subtract: binary(floatsOf, subtract), expr.Multiply: binary(floatsOf, multiply),
	expr.Divide: binary(floatsOf, divide), expr.Negate: unary(floatsOf, func(x float64) float64 { return -x }),
	expr.Abs: unary(floatsOf, math.Abs), expr.Sqrt: unary(floatsOf, math.Sqrt), expr.Floor: unary(floatsOf, math.Floor), expr.Ceil: unary(floatsOf, math.Ceil),
	expr.Finite: finite, expr.Least: extreme(plan.InFloats, expr.Less), expr.Greatest: extreme(plan.InFloats, expr.Greater),
}

var onIntegers = map[expr.Op]operation{
	expr.Add: binary(intsOf, add), expr.Subtract: binary(intsOf, subtract), expr.Multiply: binary(intsOf, multiply),
	expr.Negate: unary(intsOf, func(x int64) int64 { return -x }), expr.Abs: unary(intsOf, func(x int64) int64 { return max(x, -x) }),
	expr.Least: extreme(plan.InInts, expr.Less), expr.Greatest: extreme(plan.InInts, expr.Greater),
}

type number interface{ int64 | float64 }

func unary[T number](of func(*plan.Vector) *[]T, apply func(T) T) operation {
	return func(r *register, rows int, args []*plan.Vector) {
		values := sized(of(&r.room), rows)
		for i, x := range (*of(args[0]))[:rows] {
			values[i] = apply(x)
		}
		*of(&r.Vector), r.Missing = values, args[0].Missing
	}
}

func binary[T number](of func(*plan.Vector) *[]T, apply func(into, a, b []T)) operation {
	return func(r *register, rows int, args []*plan.Vector) {
		*of(&r.Vector) = sized(of(&r.room), rows)
		apply(*of(&r.Vector), *of(args[0]), *of(args[1]))
		r.missingIfEither(rows, args[0], args[1])
	}
}

func add[T number](into, a, b []T) {
	for i := range into {
		into[i] = a[i] + b[i]
	}
}

func subtract[T number](into, a, b []T) {
	for i := range into {
		into[i] = a[i] - b[i]
	}
}

func multiply[T number](into, a, b []T) {
	for i := range into {
		into[i] = a[i] * b[i]
	}
}

func divide(into, a, b []float64) {
	for i := range into {
		into[i] = a[i] / b[i]
	}
}

func finite(r *register, rows int, args []*plan.Vector) {
	r.Floats, r.Missing = args[0].Floats, args[0].Missing
	// Only an infinity or NaN gives anything but zero when taken from itself.
	isOdd := func(x float64) bool { return x-x != 0 } //nolint:staticcheck // See above.
	for _, x := range r.Floats[:rows] {
		if isOdd(x) {
			missing, before := sized(&r.room.Missing, rows), missingOf(args[0], rows)
			for i := range missing {
				missing[i] = bit(before[i])|bit(isOdd(r.Floats[i])) != 0
			}
			r.Missing = missing
			return
		}
	}
}
