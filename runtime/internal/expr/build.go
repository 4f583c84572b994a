package expr

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// Apply makes an operation of type t. The caller answers for the types of its arguments.
func Apply(op Op, t Type, args ...*Expr) *Expr {
	e := &Expr{Op: op, Type: t, Args: args, size: 1}
	for _, arg := range args {
		e.size = min(e.size+arg.size, maxSize+1)
	}
	return e
}

// Ref reads the column.
func (c Column) Ref() *Expr {
	return &Expr{Op: Ref, Type: c.Held(), Field: c.Field, declared: c.Type, bounds: c.Range, unsigned: c.Type.Unsigned(), size: 1}
}

// Refs reads each column.
func (s Schema) Refs() []*Expr {
	refs := make([]*Expr, len(s))
	for i := range s {
		refs[i] = s[i].Ref()
	}
	return refs
}

// Complete tells whether all the columns have values.
func (s Schema) Complete() *Expr {
	present := s.Refs()
	for i := range present {
		present[i] = present[i].Present()
	}
	return All(present...)
}

// Column describes a new column that holds the expression's values.
func (e *Expr) Column(name string) Column {
	column := NewColumn(name, e.Declared())
	if e.Type != column.Type {
		column.Narrowed = e.Type
	}
	column.Range = e.bounds
	return column
}

// Declared gives the type that users see.
func (e *Expr) Declared() Type {
	return cmp.Or(e.declared, e.Type)
}

// Domain gives the domain of the expression's values.
func (e *Expr) Domain() Domain { return e.Type.Domain() }

// Constant makes a value of type t, given as Expr.Value describes.
func Constant(t Type, value any) *Expr {
	e := &Expr{Op: Const, Type: t, Value: value, size: 1}
	if t.Integral() {
		e.bounds = &Range{e.whole(), e.whole()}
	}
	return e
}

// whole gives the value of an integral constant, or zero for a missing one.
func (e *Expr) whole() *big.Int {
	whole := new(big.Int)
	switch value := e.Value.(type) {
	case int64:
		whole.SetInt64(value)
	case string:
		whole.SetString(value, 10)
	}
	return whole
}

// Int makes a whole number.
func Int(value int64) *Expr { return wholeConstant(big.NewInt(value)) }

// Real makes a DOUBLE.
func Real(value float64) *Expr { return Constant(Double, value) }

// String makes a text.
func String(value string) *Expr { return Constant(Varchar, value) }

// Bool makes true or false.
func Bool(value bool) *Expr { return Constant(Boolean, value) }

func wholeConstant(value *big.Int) *Expr {
	declared := signedTypeFor(&Range{value, value})
	if value.IsInt64() {
		return Constant(declared, value.Int64())
	}
	return Constant(HugeInt, value.String()).as(declared, &Range{value, value})
}

// as gives a copy with that declared type and those bounds.
func (e *Expr) as(declared Type, bounds *Range) *Expr {
	changed := *e
	changed.declared, changed.bounds = declared, bounds
	return &changed
}

// CastTo converts to a type that holds all of the expression's values, or to DOUBLE.
func (e *Expr) CastTo(t Type) *Expr {
	if e.Type == t {
		return e
	}
	cast := e.foldCast(t)
	if cast == nil {
		cast = Apply(Cast, t, e)
	}
	if t.Integral() && e.Type.Integral() {
		cast.bounds = e.Bounds()
	}
	return cast
}

// foldCast converts a constant at once, which lets engines compare a column without casting it.
func (e *Expr) foldCast(t Type) *Expr {
	switch {
	case e.Op != Const:
		return nil
	case e.Value == nil:
		return Constant(t, nil)
	case e.Type == Double && t == Float:
		return Constant(t, e.Value)
	case e.Type == Float && t == Double:
		return Real(Shown(float32(e.Value.(float64))))
	case e.digits != "" && !t.Floating():
		return Constant(t, e.digits)
	case !e.Type.Integral():
		return nil
	}
	whole := e.whole()
	if t.Floating() {
		real, _ := strconv.ParseFloat(whole.String(), 64)
		return Constant(t, real)
	}
	if _, _, decimal := t.Decimal(); decimal || t == HugeInt || t == UBigInt {
		return Constant(t, whole.String())
	}
	return Constant(t, whole.Int64())
}

// Missing tells whether the value is missing.
func (e *Expr) Missing() *Expr { return Apply(IsMissing, Boolean, e) }

// Present tells whether the value is not missing.
func (e *Expr) Present() *Expr { return e.Missing().Not() }

// Not negates a condition; missing stays missing.
func (e *Expr) Not() *Expr { return Apply(Not, Boolean, e) }

// IsTrue is false where the condition is false or missing.
func (e *Expr) IsTrue() *Expr { return Apply(Coalesce, Boolean, e, Bool(false)) }

// Only is the value where the condition is true, and missing elsewhere. A nil condition is true everywhere.
func (e *Expr) Only(condition *Expr) *Expr {
	if condition == nil {
		return e
	}
	return Apply(If, e.Type, condition, e, Constant(e.Type, nil)).as(e.declared, e.bounds)
}

// Number gives a boolean as 0 or 1, and any other expression as it is.
func (e *Expr) Number() *Expr {
	if e.Type != Boolean {
		return e
	}
	return Apply(Cast, Integer, e).as(Integer, Between(0, 1))
}

// All joins conditions with &, passing over nil ones. It is nil when none is left.
func All(conditions ...*Expr) *Expr { return balanced(And, conditions) }

// Any joins conditions with |, passing over nil ones. It is nil when none is left.
func Any(conditions ...*Expr) *Expr { return balanced(Or, conditions) }

func balanced(op Op, conditions []*Expr) *Expr {
	conditions = slices.DeleteFunc(slices.Clone(conditions), func(e *Expr) bool { return e == nil })
	switch half := len(conditions) / 2; len(conditions) {
	case 0:
		return nil
	case 1:
		return conditions[0]
	default:
		return Apply(op, Boolean, balanced(op, conditions[:half]), balanced(op, conditions[half:]))
	}
}

// Walk visits the expression and all under it, its windows' keys included.
func (e *Expr) Walk(visit func(*Expr)) {
	visit(e)
	for _, arg := range e.Args {
		arg.Walk(visit)
	}
	if e.Over != nil {
		for _, key := range slices.Concat(e.Over.Partition, e.Over.Order) {
			key.Walk(visit)
		}
	}
}

// Rewrite rebuilds the expression from the leaves up. A replacement has the type of what it
// replaces, and takes on what the checker knew of that. A shared part is rewritten once.
func (e *Expr) Rewrite(replace func(*Expr) *Expr) *Expr {
	done := map[*Expr]*Expr{}
	var rewrite func(*Expr) *Expr
	rewriteAll := func(all []*Expr) []*Expr {
		rewritten := make([]*Expr, len(all))
		for i := range all {
			rewritten[i] = rewrite(all[i])
		}
		return rewritten
	}
	rewrite = func(original *Expr) *Expr {
		if done[original] == nil {
			rebuilt := *original
			rebuilt.Args = rewriteAll(original.Args)
			if original.Over != nil {
				rebuilt.Over = &Over{rewriteAll(original.Over.Partition), rewriteAll(original.Over.Order)}
			}
			done[original] = replace(&rebuilt).as(original.declared, original.bounds)
		}
		return done[original]
	}
	return rewrite(e)
}

// ExactNumber makes a constant from plain digits, with or without a sign and a point.
func ExactNumber(digits string) *Expr {
	if whole, isWhole := new(big.Int).SetString(digits, 10); isWhole {
		return wholeConstant(whole)
	}
	before, after, _ := strings.Cut(digits, ".")
	if after == "" {
		return ExactNumber(before)
	}
	return Constant(DecimalType(len(strings.TrimLeft(before, "-0"))+len(after), len(after)), digits)
}

// ReadsRows reports whether the expression needs a table's rows. A random draw does not.
func (e *Expr) ReadsRows() bool {
	return e.Op == Ref || e.Over != nil || e.Op != Uniform && slices.ContainsFunc(e.Args, (*Expr).ReadsRows)
}
