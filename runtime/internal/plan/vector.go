package plan

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Vector holds one column of a Batch, in the slice that LayoutOf names for its type.
type Vector struct {
	// Missing is nil when no value is missing.
	Missing []bool
	Bools   []bool
	Ints    []int64
	Wides   []Wide
	Floats  []float64
	Texts   []string
	// Lists say which of the Items each row has. Each starts where the one before it ends.
	Lists []Range
	Items *Vector
}

// Range is the rows of a Vector from Start up to End.
type Range struct{ Start, End int }

// Layout names a slice of Vector.
type Layout int

const (
	// InTexts holds text, the bytes of a BLOB, and the text of an opaque value.
	InTexts Layout = iota
	// InBools holds BOOLEAN.
	InBools
	// InInts holds the integers that fit an int64, DATE as days since 1970, and timestamps and TIME in their Tick.
	InInts
	// InWides holds the other integers, a DECIMAL as its digits without the point, and what Interval makes.
	InWides
	// InFloats holds FLOAT and DOUBLE.
	InFloats
	// InLists holds lists.
	InLists
)

// LayoutOf says where a Vector keeps values of a type.
func LayoutOf(t expr.Type) Layout {
	switch t {
	case expr.Varchar:
		return InTexts
	case expr.Boolean:
		return InBools
	case expr.TinyInt, expr.SmallInt, expr.Integer, expr.BigInt, expr.UTinyInt, expr.USmallInt, expr.UInteger, expr.Date, expr.Untyped:
		return InInts
	case expr.Float, expr.Double:
		return InFloats
	}
	switch _, _, isList := t.List(); {
	case isList:
		return InLists
	case t.Tick() > 0:
		return InInts
	case t.Domain() == expr.Numeric || t == expr.Interval:
		return InWides
	}
	return InTexts
}

// IsMachineInteger reports whether a type has whole numbers that a Vector keeps InInts, where all such types are alike.
func IsMachineInteger(t expr.Type) bool { return t.Integral() && LayoutOf(t) == InInts }

// IsShownAsText reports whether results and files give a type's values as text, for want of a type of their own.
func IsShownAsText(t expr.Type) bool {
	return t.Domain() != expr.Numeric && t != expr.Boolean && t != expr.Date && t != expr.Timestamp && t != expr.TimestampTZ
}

// IsMissing reports whether a row has no value.
func (v *Vector) IsMissing(row int) bool { return v.Missing != nil && v.Missing[row] }

// From gives the rows from that one on, of a vector that has no lists.
func (v *Vector) From(row int) *Vector {
	return &Vector{
		Missing: from(v.Missing, row), Bools: from(v.Bools, row), Ints: from(v.Ints, row),
		Wides: from(v.Wides, row), Floats: from(v.Floats, row), Texts: from(v.Texts, row),
	}
}

func from[T any](values []T, row int) []T { return values[min(row, len(values)):] }

// CopyOf makes the vector a copy of the first rows of another, which has no lists.
func (v *Vector) CopyOf(other *Vector, rows int) {
	v.Bools, v.Ints, v.Wides = copied(v.Bools, other.Bools, rows), copied(v.Ints, other.Ints, rows), copied(v.Wides, other.Wides, rows)
	v.Floats, v.Texts, v.Missing = copied(v.Floats, other.Floats, rows), copied(v.Texts, other.Texts, rows), copied(v.Missing, other.Missing, rows)
	if !slices.Contains(v.Missing, true) {
		v.Missing = nil
	}
}

func copied[T any](room, values []T, rows int) []T {
	return append(room[:0], values[:min(rows, len(values))]...)
}

// Value gives one cell of a vector of type t.
func (v *Vector) Value(row int, t expr.Type) result.Value {
	switch {
	case v.IsMissing(row):
		return nil
	case t == expr.Double:
		return v.Floats[row]
	case t == expr.Float:
		return expr.Shown(float32(v.Floats[row]))
	case t == expr.Boolean:
		return v.Bools[row]
	case t == expr.Date:
		return result.Date(v.Ints[row])
	case t == expr.Timestamp || t == expr.TimestampTZ:
		return result.Timestamp{Micros: v.Ints[row], Zoned: t.Zoned()}
	case IsShownAsText(t):
		return v.Text(row, t)
	case LayoutOf(t) == InInts:
		return v.Ints[row]
	}
	if whole, fits := narrow(v.Wides[row]); fits && t.Integral() {
		return whole
	}
	return result.Decimal(v.Text(row, t))
}

// Constant gives one cell of a vector of type t as an expression.
func (v *Vector) Constant(row int, t expr.Type) *expr.Expr {
	switch layout := LayoutOf(t); {
	case v.IsMissing(row):
		return expr.Constant(t, nil)
	case IsShownAsText(t) || layout == InWides:
		return expr.Constant(t, v.Text(row, t))
	case layout == InBools:
		return expr.Constant(t, v.Bools[row])
	case layout == InInts:
		return expr.Constant(t, v.Ints[row])
	}
	return expr.Constant(t, v.Floats[row])
}
