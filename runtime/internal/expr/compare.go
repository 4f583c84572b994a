package expr

import (
	"math"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
)

// Compare applies Equal, Less or one of their kin to values of one domain.
func Compare(op Op, left, right *Expr) (*Expr, *lang.Error) {
	if left.Type == Null || right.Type == Null {
		return compareWithNull(op, left, right)
	}
	if err := checkSigns(left, right); err != nil {
		return nil, err
	}
	if left.Domain() != right.Domain() {
		return nil, lang.Errorf(lang.TypeMismatch, "cannot compare a value that is %s with one that is %s", left.Domain(), right.Domain()).
			Hintf("%s", conversionHint(left.Domain(), right.Domain()))
	}
	return Relate(op, left, right), nil
}

func compareWithNull(op Op, left, right *Expr) (*Expr, *lang.Error) {
	if left.Type == Null {
		left = right
	}
	switch {
	case op != Equal && op != NotEqual:
		return nil, lang.Errorf(lang.ExecutionError, "null can only be compared with == or !=").Hintf("write x == null or x != null")
	case left.Type == Null:
		return Bool(op == Equal), nil
	case op == Equal:
		return left.Missing(), nil
	}
	return left.Present(), nil
}

// Relate is Compare for a caller that knows both sides to be of one domain.
// It is exact also where no type holds both, so that different ids never match.
func Relate(op Op, left, right *Expr) *Expr {
	left, right = left.asWrittenBeside(right), right.asWrittenBeside(left)
	common, _ := CommonType(left, right)
	if !left.mayChangeAs(common.Held) && !right.mayChangeAs(common.Held) || decidesAlone(left, right) || decidesAlone(right, left) {
		return Apply(op, Boolean, common.Of(left), common.Of(right))
	}
	zero := Constant(Integer, int64(0))
	exact := Apply(op, Boolean, order(left, right), zero)
	if op != Equal || left.Op != Ref || right.Op != Ref {
		return exact
	}
	// Equal values are roughly equal too, and that a join can find by hashing.
	rough := RoughType(left, right)
	return All(Apply(Equal, Boolean, rough.Of(left), rough.Of(right)), exact)
}

// decidesAlone reports whether a constant is so small that rounding the whole numbers beside it changes no comparison.
func decidesAlone(constant, other *Expr) bool {
	value, isReal := constant.Value.(float64)
	return isReal && isIntegral(other) && math.Abs(value) < largestWhole
}

// asWrittenBeside gives a literal with all its digits, if the other side may tell that from the nearest DOUBLE.
func (e *Expr) asWrittenBeside(other *Expr) *Expr {
	if e.digits == "" || len(strings.TrimLeft(strings.Replace(e.digits, ".", "", 1), "-")) > MaxDigits ||
		!other.mayChangeAs(Double) || decidesAlone(e, other) {
		return e
	}
	return ExactNumber(e.digits)
}

// order makes an Order of two values, with the finer one first.
func order(a, b *Expr) *Expr {
	scale := func(e *Expr) int {
		_, scale, _ := e.Type.Decimal()
		return scale
	}
	if a.Type.Floating() || b.Type.Nanoseconds() || scale(b) > scale(a) {
		return Apply(Negate, Integer, order(b, a))
	}
	switch {
	case isIntegral(a):
		a = a.CastTo(HugeInt)
	case a.Domain() == Numeric:
		a = a.CastTo(DecimalType(MaxDigits, scale(a)))
	}
	if b.Type == Float {
		b = b.CastTo(Double)
	}
	return Apply(Order, Integer, a, b)
}

func conversionHint(a, b Domain) string {
	has := func(domain Domain) bool { return a == domain || b == domain }
	switch {
	case has(Temporal):
		return `write a date as date("2024-03-01"), or take a part of it with year(), month() or day()`
	case has(Logical):
		return "a boolean is true or false: use it as it is, or turn it into 0 and 1 with real()"
	case has(Text) && has(Numeric):
		return "text goes in quotes and numbers do not; real() and string() convert between them"
	}
	return "string() writes any value as text"
}

const unsignedHint = "make a signed copy first, as in generate y = x + 0"

func checkSigns(a, b *Expr) *lang.Error {
	if a.unsigned && b.isNegativeLiteral() || b.unsigned && a.isNegativeLiteral() {
		return lang.Errorf(lang.TypeMismatch, "an unsigned variable cannot be combined with a negative number").Hintf(unsignedHint)
	}
	return nil
}

func (e *Expr) isNegativeLiteral() bool {
	if value, isReal := e.Value.(float64); isReal {
		return value < 0
	}
	return e.Op == Const && e.Type.Integral() && e.whole().Sign() < 0
}

// AsKeyOf gives the value of type t that is equal to the expression, and is missing where there is none.
// The two are of one domain.
func (e *Expr) AsKeyOf(t Type) *Expr {
	if e.Type == t {
		return e
	}
	key := Apply(Cast, t, e)
	if t.Domain() == Numeric && t != Double {
		key = Apply(Narrow, t, e)
	}
	return key.Only(Relate(Equal, e, key))
}
