package expr

import (
	"math"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/zone"
	"github.com/tabdat/tabdat-jupyter/lang"
)

// Common is a type in which values of several types meet.
type Common struct {
	// Held is the type in which engines hold them.
	Held     Type
	declared Type
	bounds   *Range
}

// CommonType chooses the type for values of one domain, and reports false when their domains differ.
// It prefers the type of the first that is not a constant. The null literal fits any domain, and
// alone it is an INTEGER. Where no type holds all the values, ChangesAs finds those that do not fit.
func CommonType(all ...*Expr) (Common, bool) {
	typed := typedAmong(all)
	if !every(typed, func(e *Expr) bool { return e.Domain() == typed[0].Domain() }) {
		return Common{}, false
	}
	if every(typed, isIntegral) {
		return commonIntegral(typed), true
	}
	return plainly(commonType(typed)), true
}

func plainly(t Type) Common { return Common{Held: t, declared: t} }

func typedAmong(all []*Expr) []*Expr {
	if typed := slices.DeleteFunc(slices.Clone(all), func(e *Expr) bool { return e.Type == Null }); len(typed) > 0 {
		return typed
	}
	return []*Expr{Constant(Integer, nil)}
}

// Alternative gives another type to try, when the common one changes some of these values.
func (c Common) Alternative(all ...*Expr) (other Common, exists bool) {
	if c.Held.Nanoseconds() {
		return plainly(c.Held.InMicroseconds()), true
	}
	_, scale, exact := commonDecimal(typedAmong(all))
	return plainly(DecimalType(MaxDigits, scale)), exact && c.Held == Double
}

// RoughType is CommonType for values of one domain that must not become missing, though different ones may become equal.
func RoughType(all ...*Expr) Common {
	common, _ := CommonType(all...)
	if slices.ContainsFunc(all, func(e *Expr) bool { return common.Held.Nanoseconds() && e.mayChangeAs(common.Held) }) {
		return plainly(common.Held.InMicroseconds())
	}
	return common
}

// Of gives a value in the common type.
func (c Common) Of(e *Expr) *Expr { return e.CastTo(c.Held).as(c.declared, c.bounds) }

// Unify casts expressions to their CommonType. A value that this changes suffers Rounding.
func Unify(all ...*Expr) ([]*Expr, bool) {
	common, matching := CommonType(all...)
	if !matching {
		return nil, false
	}
	unified := make([]*Expr, len(all))
	for i, e := range all {
		if unified[i] = common.Of(e); e.mayChangeAs(common.Held) {
			unified[i] = Apply(Cast, common.Held, e).doubting(Rounding)
		}
	}
	return unified, true
}

func every(all []*Expr, holds func(*Expr) bool) bool {
	return !slices.ContainsFunc(all, func(e *Expr) bool { return !holds(e) })
}

func isIntegral(e *Expr) bool { return e.Type.Integral() }

func some(all []*Expr, holds func(Type) bool) bool {
	return slices.ContainsFunc(all, func(e *Expr) bool { return holds(e.Type) })
}

func commonType(all []*Expr) Type {
	first := all[0].Type
	switch {
	case every(all, func(e *Expr) bool { return e.Type == first }):
		return first
	case first.Domain() == Temporal:
		return TimestampType(some(all, Type.Zoned), some(all, Type.Nanoseconds))
	case some(all, func(t Type) bool { return t == Float }) && every(all, fitsFloat):
		return Float
	}
	if whole, scale, exact := commonDecimal(all); exact && whole+scale <= MaxDigits {
		return DecimalType(whole+scale, scale)
	}
	return Double
}

func commonIntegral(all []*Expr) Common {
	bounds := all[0].Bounds()
	for _, e := range all {
		bounds = bounds.union(e.Bounds())
	}
	declared := signedTypeFor(bounds)
	for _, e := range slices.Backward(all) {
		if e.Op != Const && e.Declared().bounds().contains(bounds) {
			declared = e.Declared()
		}
	}
	if declared == Exact || slices.ContainsFunc(all, func(e *Expr) bool { return e.Declared() == Exact }) {
		return Common{machineTypeFor(bounds), Exact, bounds}
	}
	return Common{declared, declared, bounds}
}

// fitsFloat lets a literal stand beside a FLOAT as a FLOAT, if that shows the same value.
// So does one such as 1e20, a usual mark of missing values, which names a FLOAT that it is not equal to.
func fitsFloat(e *Expr) bool {
	if value, isReal := e.Value.(float64); isReal && e.Type == Double {
		return Shown(float32(value)) == value || math.Abs(value) >= largestWhole && shortest(float32(value)) == value
	}
	return e.Type == Float || e.Type.Integral() && Between(-largestWholeFloat, largestWholeFloat).contains(e.Bounds())
}

// decimalShape gives the digits that an exact number needs before and after the point.
func (e *Expr) decimalShape() (whole, scale int, exact bool) {
	if e.Type.Integral() {
		return e.Bounds().digits(), 0, true
	}
	if before, after, found := strings.Cut(e.digits, "."); found && !e.scientific {
		return len(before), len(after), true
	}
	precision, scale, exact := e.Type.Decimal()
	return precision - scale, scale, exact
}

// commonDecimal is exact when all are exact numbers or plain literals, and one is a decimal column.
func commonDecimal(all []*Expr) (whole, scale int, exact bool) {
	for _, e := range all {
		before, after, isExact := e.decimalShape()
		if !isExact {
			return 0, 0, false
		}
		whole, scale, exact = max(whole, before), max(scale, after), exact || after > 0 && e.digits == ""
	}
	return whole, scale, exact
}

// Choose is then where the condition is true, and otherwise elsewhere. It reports false when
// their domains differ, and prefers the type of otherwise.
func Choose(condition, then, otherwise *Expr) (*Expr, bool) {
	unified, matching := Unify(otherwise, then)
	if !matching {
		return nil, false
	}
	return Apply(If, unified[0].Type, condition, unified[1], unified[0]).as(unified[0].declared, unified[0].bounds), true
}

// Assign gives a column's new values: value where the condition is true or nil, and the old ones elsewhere.
func Assign(z zone.Zone, target Column, value, condition *Expr) (*Expr, *lang.Error) {
	if err := checkSigns(target.Ref(), value); err != nil {
		return nil, err
	}
	aligned := Aligned(z, target.Ref(), value)
	unified, matching := Unify(aligned...)
	if !matching {
		name := lang.QuoteName(target.Name)
		return nil, lang.Errorf(lang.TypeMismatch, "%s is %s, so it cannot take a value that is %s", name, target.Type.Domain(), value.Domain()).
			Hintf("generate a new variable, or change this one's domain with transform (%s = …)", name)
	}
	if condition == nil {
		return unified[1], nil
	}
	assigned, _ := Choose(condition, aligned[1], aligned[0])
	return assigned, nil
}
