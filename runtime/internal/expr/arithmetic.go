package expr

import (
	"math/big"
	"strings"
)

var checkedOps = map[Op]Op{Add: CheckedAdd, Subtract: CheckedSubtract, Multiply: CheckedMultiply}

// Arithmetic applies Add, Subtract, Multiply, Divide or Power to two numbers, by the contract's rules:
// whole numbers are exact up to 38 digits, and what is not finite is missing.
func Arithmetic(op Op, left, right *Expr) *Expr {
	switch {
	case op == Divide:
		// The divisor keeps its guard: 1 / (1 / 0) is missing, not 0.
		return finite(Apply(op, Double, left.unguarded(), right.CastTo(Double)))
	case op == Power:
		return finite(Apply(op, Double, left.CastTo(Double), right.CastTo(Double)))
	case isIntegral(left) && isIntegral(right):
		whole := integralArithmetic(op, left, right)
		whole.unsigned = left.unsigned || right.unsigned
		return whole
	}
	if exact := decimalArithmetic(op, left, right); exact != nil {
		return exact
	}
	return finite(Apply(op, Double, left.unguarded(), right.unguarded()))
}

func finite(e *Expr) *Expr { return Apply(Finite, Double, e) }

// unguarded gives a DOUBLE without its outermost guard, for an operation that passes NaN and
// the infinities on, so that one guard at the top serves a whole formula.
func (e *Expr) unguarded() *Expr {
	if e.Op == Finite {
		return e.Args[0]
	}
	return e.CastTo(Double)
}

func integralArithmetic(op Op, left, right *Expr) *Expr {
	bounds := left.Bounds().plus(right.Bounds())
	switch op {
	case Subtract:
		bounds = left.Bounds().plus(right.Bounds().negated())
	case Multiply:
		bounds = left.Bounds().times(right.Bounds())
	}
	if !exactRange.contains(bounds) {
		op, bounds = checkedOps[op], exactRange
	}
	machine := machineTypeFor(bounds.union(left.Bounds()).union(right.Bounds()))
	return Apply(op, machine, left.CastTo(machine), right.CastTo(machine)).as(Exact, bounds)
}

// decimalArithmetic keeps sums of money exact. It is nil when 38 digits might not hold the result.
func decimalArithmetic(op Op, left, right *Expr) *Expr {
	whole, scale, exact := commonDecimal([]*Expr{left, right})
	if !exact {
		return nil
	}
	leftScale, rightScale, precision := scale, scale, whole+scale+1
	if op == Multiply {
		var leftWhole, rightWhole int
		leftWhole, leftScale, _ = left.decimalShape()
		rightWhole, rightScale, _ = right.decimalShape()
		scale = leftScale + rightScale
		precision = leftWhole + rightWhole + scale
	}
	if precision > MaxDigits {
		return nil
	}
	return Apply(op, DecimalType(precision, scale),
		left.CastTo(DecimalType(precision, leftScale)), right.CastTo(DecimalType(precision, rightScale)))
}

// Negated gives minus a number.
func (e *Expr) Negated() *Expr {
	if value, isReal := e.Value.(float64); isReal && e.Type == Double {
		negated := Real(0 - value)
		negated.scientific = e.scientific
		if digits, negative := strings.CutPrefix(e.digits, "-"); negative {
			negated.digits = digits
		} else if digits != "" {
			negated.digits = "-" + digits
		}
		return negated
	}
	switch {
	case isIntegral(e) && e.Op == Const && e.Value != nil:
		return wholeConstant(new(big.Int).Neg(e.whole()))
	case isIntegral(e):
		machine := machineTypeFor(e.Bounds().mirrored())
		return Apply(Negate, machine, e.CastTo(machine)).as(Exact, e.Bounds().negated())
	case e.Type.Floating():
		return finite(Apply(Negate, Double, e.unguarded()))
	}
	return Apply(Negate, e.Type, e)
}
