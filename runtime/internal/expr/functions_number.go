package expr

import "math"

var numberFunctions = []Function{
	{Signature: "abs(x)", Summary: "Distance from zero", Example: "abs(income - 40000)", check: absolute},
	{Signature: "ceil(x)", Summary: "The next whole number at or above x", Example: "ceil(hours)", check: toWhole(Ceil)},
	{Signature: "floor(x)", Summary: "The next whole number at or below x", Example: "floor(age / 10)", check: toWhole(Floor)},
	{Signature: "int(x)", Aliases: []string{"trunc"}, Summary: "The whole part, towards zero", Example: "int(hours)", check: wholePart},
	{Signature: "round(x[, digits])", Summary: "Round to that many decimals, halves away from zero; negative digits round to tens, hundreds and so on",
		Example: "round(income, -3)", check: roundWithAdvice},
	{Signature: "sqrt(x)", Summary: "Square root; missing below zero", Example: "sqrt(age)", check: realFunction(Sqrt)},
	{Signature: "ln(x)", Summary: "Natural logarithm; missing at zero and below", Example: "ln(income)", check: realFunction(Ln)},
	{Signature: "log(x)", Summary: "Logarithm to base 10, unlike Stata's log; missing at zero and below", Example: "log(income)", check: func(c *call) *Expr {
		if c.scope.Advise != nil {
			c.scope.Advise("log is base 10 here; ln is the natural logarithm.")
		}
		return realFunction(Log10)(c)
	}},
	{Signature: "log10(x)", Summary: "Logarithm to base 10; missing at zero and below", Example: "log10(income)", check: realFunction(Log10)},
	{Signature: "exp(x)", Summary: "e to the power x", Example: "exp(hours / 40)", check: func(c *call) *Expr {
		return finite(Apply(Exp, Double, c.number(0).CastTo(Double)))
	}},
	{Signature: "mod(x, y)", Summary: "Remainder of x / y, with the sign of y; missing when y is zero", Example: "mod(id, 2)", check: modulo},
}

func realFunction(op Op) func(*call) *Expr {
	return func(c *call) *Expr { return finite(Apply(op, Double, c.number(0).unguarded())) }
}

func absolute(c *call) *Expr {
	x := c.number(0)
	switch {
	case x.Type.Floating():
		return realFunction(Abs)(c)
	case !isIntegral(x):
		return Apply(Abs, x.Type, x)
	case x.Bounds().Low.Sign() >= 0:
		return x
	}
	bounds := &Range{Between(0, 0).Low, x.Bounds().mirrored().High}
	machine := machineTypeFor(bounds)
	if x.Declared() == Exact || machine == HugeInt {
		return Apply(Abs, machine, x.CastTo(machine)).as(Exact, bounds)
	}
	return Apply(Abs, machine, x.CastTo(machine)).as(machine, bounds)
}

func toWhole(op Op) func(*call) *Expr {
	return func(c *call) *Expr {
		x := c.number(0)
		if isIntegral(x) {
			return x
		}
		if precision, scale, decimal := x.Type.Decimal(); decimal {
			return Apply(op, DecimalType(precision-scale+1, 0), x)
		}
		return realFunction(op)(c)
	}
}

func wholePart(c *call) *Expr {
	x := c.number(0)
	if isIntegral(x) {
		return x
	}
	whole := x.Truncated()
	if whole.Type == Double {
		return finite(whole)
	}
	return whole
}

// Truncated rounds a number towards zero. A decimal stays exact, since the nearest DOUBLE may be the next whole number.
func (e *Expr) Truncated() *Expr {
	whole := Double
	if precision, scale, isDecimal := e.Type.Decimal(); isDecimal {
		whole = DecimalType(precision-scale+1, 0)
	} else {
		e = e.CastTo(Double)
	}
	return Apply(If, whole, Relate(Less, e, Int(0)), Apply(Ceil, whole, e), Apply(Floor, whole, e))
}

func round(c *call) *Expr {
	const mostDigits = 15
	x, digits := c.number(0), c.fixedWhole(1, "the number of decimals", 0, -mostDigits, mostDigits)
	precision, scale, decimal := x.Type.Decimal()
	switch {
	case digits == 0:
		return toWhole(Round)(c)
	case digits > 0 && (isIntegral(x) || decimal && int(digits) >= scale):
		return x
	case digits > 0 && decimal:
		return Apply(Round, DecimalType(precision-scale+1+int(digits), int(digits)), x, Int(digits))
	case isIntegral(x):
		return roundWhole(x, digits)
	case decimal:
		// Half of ten is whole, so the decimals cannot tip the result.
		whole := DecimalType(precision-scale+1, 0)
		return roundWhole(Apply(If, whole, Relate(Less, x, Constant(x.Type, "0")), Apply(Ceil, whole, x), Apply(Floor, whole, x)), digits)
	}
	return finite(Apply(Round, Double, x.unguarded(), Int(digits)))
}

// roundWhole rounds a whole number to tens, hundreds and so on, as negative digits say.
func roundWhole(x *Expr, digits int64) *Expr {
	bounds := x.Bounds().plus(digitsRange(int(-digits)))
	machine := machineTypeFor(bounds)
	if x = x.CastTo(machine); exactRange.contains(bounds) {
		return Apply(Round, machine, x, Int(digits)).as(Exact, bounds)
	}
	// Only the last digits are rounded, so that no engine needs a 39th, and it is the sum that overflows.
	unit := Int(int64(math.Pow10(int(-digits))))
	last := Apply(Mod, HugeInt, x, Apply(If, HugeInt, Relate(Less, x, Int(0)), unit.Negated().CastTo(HugeInt), unit.CastTo(HugeInt)))
	return Apply(CheckedAdd, HugeInt, Apply(Subtract, HugeInt, x, last), Apply(Round, HugeInt, last, Int(digits))).as(Exact, exactRange)
}

func modulo(c *call) *Expr {
	x, y := c.number(0), c.number(1)
	c.fail(1, checkSigns(x, y))
	if whole, scale, exact := commonDecimal([]*Expr{x, y}); exact && whole+scale <= MaxDigits {
		common := DecimalType(whole+scale, scale)
		return Apply(Mod, common, x.CastTo(common), y.CastTo(common))
	}
	if !isIntegral(x) || !isIntegral(y) {
		return finite(Apply(Mod, Double, x.CastTo(Double), y.CastTo(Double)))
	}
	machine := machineTypeFor(x.Bounds().union(y.Bounds()).mirrored())
	bounds := y.Bounds().union(Between(0, 0))
	if machine == HugeInt {
		return Apply(Mod, machine, x.CastTo(machine), y.CastTo(machine)).as(Exact, bounds)
	}
	return Apply(Mod, machine, x.CastTo(machine), y.CastTo(machine)).as(machine, bounds)
}
