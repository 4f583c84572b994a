package plan

import (
	"errors"
	"strconv"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Batch is a run of rows, column by column: the form in which rows enter and leave an engine.
// Its slices belong to whoever made it, and are valid only until the next Batch is asked for.
type Batch struct {
	Rows    int
	Vectors []Vector
}

// Rows gives a table's rows to yield, in order, and stops at the first error. It may reuse a Batch once yield returns.
type Rows func(yield func(*Batch) error) error

// Vector holds one column of a Batch, in the one slice that LayoutOf names for its type.
type Vector struct {
	// Missing is nil when no value is missing.
	Missing []bool
	Bools   []bool
	Ints    []int64
	Floats  []float64
	Texts   []string
}

// Layout names a slice of Vector.
type Layout int

const (
	// InTexts holds text, and the SQL spelling of each type that no other slice holds
	// exactly: DECIMAL, UBIGINT, HUGEINT, TIME, lists and so on.
	InTexts Layout = iota
	// InBools holds BOOLEAN.
	InBools
	// InInts holds the integers that fit an int64, DATE as days and the two TIMESTAMPs as microseconds, since 1970.
	InInts
	// InFloats holds FLOAT and DOUBLE.
	InFloats
)

// LayoutOf says where a Vector keeps values of a type.
func LayoutOf(t expr.Type) Layout {
	switch t {
	case expr.Boolean:
		return InBools
	case expr.TinyInt, expr.SmallInt, expr.Integer, expr.BigInt, expr.UTinyInt, expr.USmallInt, expr.UInteger,
		expr.Date, expr.Timestamp, expr.TimestampTZ:
		return InInts
	case expr.Float, expr.Double:
		return InFloats
	}
	return InTexts
}

// IsMissing reports whether a row has no value.
func (v *Vector) IsMissing(row int) bool { return v.Missing != nil && v.Missing[row] }

// Value gives one cell of a vector of type t.
func (v *Vector) Value(row int, t expr.Type) result.Value {
	if v.IsMissing(row) {
		return nil
	}
	switch t {
	case expr.Date:
		return result.Date(v.Ints[row])
	case expr.Timestamp, expr.TimestampTZ:
		return result.Timestamp{Micros: v.Ints[row], Zoned: t == expr.TimestampTZ}
	case expr.Float:
		return expr.Shown(float32(v.Floats[row]))
	}
	switch LayoutOf(t) {
	case InBools:
		return v.Bools[row]
	case InInts:
		return v.Ints[row]
	case InFloats:
		return v.Floats[row]
	}
	text := v.Texts[row]
	if t == expr.Varchar || t.Domain() != expr.Numeric {
		return text
	}
	if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
		return whole
	}
	return result.Decimal(text)
}

// AppendRows adds the batch's rows, whose columns have those types, to rows.
func (b *Batch) AppendRows(rows [][]result.Value, types []expr.Type) [][]result.Value {
	for row := range b.Rows {
		cells := make([]result.Value, len(types))
		for i, t := range types {
			cells[i] = b.Vectors[i].Value(row, t)
		}
		rows = append(rows, cells)
	}
	return rows
}

// ErrEnough, returned by the receiver of a stream of batches, ends the stream without an error.
var ErrEnough = errors.New("enough rows")

// Constant gives one cell of a vector of type t as an expression.
func (v *Vector) Constant(row int, t expr.Type) *expr.Expr {
	switch layout := LayoutOf(t); {
	case v.IsMissing(row):
		return expr.Constant(t, nil)
	case layout == InBools:
		return expr.Constant(t, v.Bools[row])
	case layout == InInts:
		return expr.Constant(t, v.Ints[row])
	case layout == InFloats:
		return expr.Constant(t, v.Floats[row])
	}
	return expr.Constant(t, v.Texts[row])
}
