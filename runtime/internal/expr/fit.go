package expr

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
)

// Up to these, floating-point types hold every whole number. They also keep any decimal of doubleDigits.
const (
	largestWhole      = 1 << 53
	largestWholeFloat = 1 << 24
	doubleDigits      = 15
)

// Shown gives the number that a FLOAT stands for: a whole one with all its digits, and a fraction
// by the fewest digits that name it, so that 0.7 is not 0.699999988.
func Shown(single float32) float64 {
	x := float64(single)
	if x == math.Trunc(x) {
		return x
	}
	// Engines ask for this in every row, and arithmetic is several times as fast as going by way of text.
	// It needs exact powers of ten, and gaps of one size to the neighbours, which a power of two lacks.
	const fractionBits, bias, exactPowers = 23, 127, 22
	bits := math.Float32bits(single)
	exponent := int(bits>>fractionBits&0xff) - bias
	// At most one number with this many decimals names the FLOAT, and with one more some number does.
	decimals := int(math.Floor(float64(fractionBits-exponent) * (math.Ln2 / math.Ln10)))
	if decimals < 0 || decimals+2 > exactPowers || bits&(1<<fractionBits-1) == 0 {
		return shortest(single)
	}
	for unit := math.Pow10(decimals); ; unit *= 10 {
		if near := math.RoundToEven(x*unit) / unit; float32(near) == single {
			return near
		}
	}
}

func shortest(single float32) float64 {
	value, _ := strconv.ParseFloat(strconv.FormatFloat(float64(single), 'g', -1, 32), 64)
	return value
}

// Stored gives a number as a DOUBLE like CastTo, but a FLOAT by its bits.
func (e *Expr) Stored() *Expr {
	if e.Type == Float {
		return Apply(Widen, Double, e)
	}
	return e.CastTo(Double)
}

// ChangesAs gives a condition that is true in the rows whose value a cast to that type would
// change, or nil when it changes none. The type is one that CommonType or its Alternative gave.
func (e *Expr) ChangesAs(t Type) *Expr {
	if !e.mayChangeAs(t) {
		return nil
	}
	cast := Apply(Cast, t, e)
	differs := func() *Expr { return Apply(NotEqual, Boolean, order(e, cast), Constant(Integer, int64(0))) }
	reaches := func(digits int) *Expr {
		limit := ExactNumber(powerOfTen(digits))
		return Any(Relate(GreaterOrEqual, e, limit), Relate(LessOrEqual, e, limit.Negated()))
	}
	switch _, scale, _ := e.Type.Decimal(); {
	case t.Nanoseconds():
		return All(e.Present(), cast.Missing())
	case t.Domain() == Temporal || t == Double && scale >= doubleDigits:
		return differs()
	case t == Double:
		// The short numbers, which are nearly all, are passed over cheaply.
		return differs().Only(reaches(doubleDigits - scale))
	}
	precision, scale, _ := t.Decimal()
	return reaches(precision - scale)
}

func powerOfTen(exponent int) string { return "1" + strings.Repeat("0", exponent) }

// mayChangeAs tells from types, bounds and constants alone whether ChangesAs can be true.
func (e *Expr) mayChangeAs(t Type) bool {
	switch {
	case e.Type == t || e.Op == Const && e.Value == nil || e.Type.Floating():
		return false
	case t.Nanoseconds():
		return !e.Type.Nanoseconds() && !e.isTimeNear1970()
	case t.Domain() == Temporal:
		return e.Type.Nanoseconds()
	case t == Double && isIntegral(e) && e.Op == Const:
		_, accuracy := new(big.Float).SetInt(e.whole()).Float64()
		return accuracy != big.Exact
	case t == Double && isIntegral(e):
		return !Between(-largestWhole, largestWhole).contains(e.Bounds())
	}
	whole, scale, exact := e.decimalShape()
	if precision, kept, decimal := t.Decimal(); decimal {
		return exact && whole > precision-kept && !t.Integral()
	}
	return exact && t == Double && whole+scale > doubleDigits
}

// isTimeNear1970 reports whether the expression is a constant that a count of nanoseconds reaches.
func (e *Expr) isTimeNear1970() bool {
	const mostMicroseconds = math.MaxInt64 / 1000
	ticks, fixed := e.Value.(int64)
	if e.Type == Date {
		return fixed && max(ticks, -ticks) < mostMicroseconds/(24*time.Hour).Microseconds()
	}
	return fixed && max(ticks, -ticks) < mostMicroseconds
}
