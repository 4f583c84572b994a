package expr

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
)

// Unify casts expressions of one domain to one type that holds them all, preferring the type
// of the first that is not a constant. It reports false when their domains differ.
// The null literal fits any domain, and alone it is an INTEGER.
func Unify(all ...*Expr) ([]*Expr, bool) {
	typed := slices.DeleteFunc(slices.Clone(all), func(e *Expr) bool { return e.Type == Null })
	if len(typed) == 0 {
		typed = []*Expr{Constant(Integer, nil)}
	}
	domain := typed[0].Domain()
	if slices.ContainsFunc(typed, func(e *Expr) bool { return e.Domain() != domain }) {
		return nil, false
	}
	declared, held, bounds := commonType(typed)
	unified := make([]*Expr, len(all))
	for i, e := range all {
		unified[i] = e.CastTo(held).as(declared, bounds)
	}
	return unified, true
}

func every(all []*Expr, holds func(*Expr) bool) bool {
	return !slices.ContainsFunc(all, func(e *Expr) bool { return !holds(e) })
}

func isIntegral(e *Expr) bool { return e.Type.Integral() }

func commonType(all []*Expr) (declared, held Type, bounds *Range) {
	if every(all, isIntegral) {
		return commonIntegral(all)
	}
	common := all[0].Type
	switch {
	case every(all, func(e *Expr) bool { return e.Type == common }):
	case common.Domain() == Temporal:
		common = Timestamp
		for _, wider := range []Type{"TIMESTAMP_NS", TimestampTZ} {
			if slices.ContainsFunc(all, func(e *Expr) bool { return e.Type == wider }) {
				common = wider
			}
		}
	case slices.ContainsFunc(all, func(e *Expr) bool { return e.Type == Float }) && every(all, fitsFloat):
		common = Float
	default:
		common = Double
		if whole, scale, exact := commonDecimal(all); exact && whole+scale <= MaxDigits {
			common = DecimalType(whole+scale, scale)
		}
	}
	return common, common, nil
}

func commonIntegral(all []*Expr) (declared, held Type, bounds *Range) {
	bounds = all[0].Bounds()
	for _, e := range all {
		bounds = bounds.union(e.Bounds())
	}
	declared = signedTypeFor(bounds)
	for _, e := range slices.Backward(all) {
		if e.Op != Const && e.Declared().bounds().contains(bounds) {
			declared = e.Declared()
		}
	}
	if declared == Exact || slices.ContainsFunc(all, func(e *Expr) bool { return e.Declared() == Exact }) {
		return Exact, machineTypeFor(bounds), bounds
	}
	return declared, declared, bounds
}

// fitsFloat lets a literal stand beside a FLOAT as a FLOAT, so that x == 0.1 finds the 0.1 that x shows.
func fitsFloat(e *Expr) bool {
	const largestWhole = 1 << 24
	if value, isReal := e.Value.(float64); isReal && e.Type == Double {
		return strconv.FormatFloat(float64(float32(value)), 'g', -1, 32) == strconv.FormatFloat(value, 'g', -1, 64)
	}
	return e.Type == Float || e.Type.Integral() && Between(-largestWhole, largestWhole).contains(e.Bounds())
}

// decimalShape gives the digits that an exact number needs before and after the point.
func (e *Expr) decimalShape() (whole, scale int, exact bool) {
	if e.Type.Integral() {
		return e.Bounds().digits(), 0, true
	}
	if before, after, found := strings.Cut(e.digits, "."); found {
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

// Compare applies Equal, Less or one of their kin to values of one domain.
func Compare(op Op, left, right *Expr) (*Expr, *lang.Error) {
	if left.Type == Null || right.Type == Null {
		return compareWithNull(op, left, right)
	}
	if err := checkSigns(left, right); err != nil {
		return nil, err
	}
	unified, matching := Unify(left, right)
	if !matching {
		return nil, lang.Errorf(lang.TypeMismatch, "cannot compare a value that is %s with one that is %s", left.Domain(), right.Domain()).
			Hintf("%s", conversionHint(left.Domain(), right.Domain()))
	}
	return Apply(op, Boolean, unified...), nil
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

// Relate is Compare for a caller that knows both sides to be numbers, or of one type.
func Relate(op Op, left, right *Expr) *Expr {
	unified, _ := Unify(left, right)
	return Apply(op, Boolean, unified...)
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
func Assign(target Column, value, condition *Expr) (*Expr, *lang.Error) {
	if err := checkSigns(target.Ref(), value); err != nil {
		return nil, err
	}
	unified, matching := Unify(target.Ref(), value)
	if !matching {
		name := lang.QuoteName(target.Name)
		return nil, lang.Errorf(lang.TypeMismatch, "%s is %s, so it cannot take a value that is %s", name, target.Type.Domain(), value.Domain()).
			Hintf("generate a new variable, or change this one's domain with transform (%s = …)", name)
	}
	if condition == nil {
		return unified[1], nil
	}
	assigned, _ := Choose(condition, value, target.Ref())
	return assigned, nil
}
