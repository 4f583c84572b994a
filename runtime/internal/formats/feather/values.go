package feather

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// counterparts pairs the types that are the same on both sides.
var counterparts = map[expr.Type]arrow.DataType{
	expr.Boolean: arrow.FixedWidthTypes.Boolean, expr.Varchar: arrow.BinaryTypes.String,
	expr.TinyInt: arrow.PrimitiveTypes.Int8, expr.SmallInt: arrow.PrimitiveTypes.Int16,
	expr.Integer: arrow.PrimitiveTypes.Int32, expr.BigInt: arrow.PrimitiveTypes.Int64,
	expr.UTinyInt: arrow.PrimitiveTypes.Uint8, expr.USmallInt: arrow.PrimitiveTypes.Uint16,
	expr.UInteger: arrow.PrimitiveTypes.Uint32, expr.UBigInt: arrow.PrimitiveTypes.Uint64,
	expr.Float: arrow.PrimitiveTypes.Float32, expr.Double: arrow.PrimitiveTypes.Float64,
	expr.Date: arrow.FixedWidthTypes.Date32, expr.Time: arrow.FixedWidthTypes.Time64us, expr.Blob: arrow.BinaryTypes.Binary,
}

// typeOf gives text, and false, for a type that has no counterpart.
func typeOf(t arrow.DataType) (expr.Type, bool) {
	t = decodedType(t)
	switch t := t.(type) {
	case *arrow.TimestampType:
		if t.TimeZone != "" {
			return expr.TimestampTZ, true
		}
		return expr.Timestamp, true
	case arrow.DecimalType:
		if precision, scale := int(t.GetPrecision()), int(t.GetScale()); precision <= expr.MaxDigits && scale >= 0 && scale <= precision {
			return expr.DecimalType(precision, scale), true
		}
	case *arrow.LargeStringType, *arrow.StringViewType, *arrow.NullType:
		return expr.Varchar, true
	case *arrow.LargeBinaryType, *arrow.BinaryViewType, *arrow.FixedSizeBinaryType:
		return expr.Blob, true
	case *arrow.Float16Type:
		return expr.Float, true
	case *arrow.Date64Type:
		return expr.Date, true
	case *arrow.Time32Type, *arrow.Time64Type:
		return expr.Time, true
	case *arrow.DurationType:
		return expr.BigInt, true
	}
	for ours, theirs := range counterparts {
		if theirs.ID() == t.ID() {
			return ours, true
		}
	}
	return expr.Varchar, false
}

func countsNanoseconds(t arrow.DataType) bool {
	stamp, isStamp := decodedType(t).(*arrow.TimestampType)
	return isStamp && stamp.Unit == arrow.Nanosecond
}

// isWideDecimal tells a decimal that typeOf makes text of.
func isWideDecimal(t arrow.DataType) bool {
	_, isDecimal := decodedType(t).(arrow.DecimalType)
	_, exact := typeOf(t)
	return isDecimal && !exact
}

func hasNanoseconds(values arrow.Array) bool {
	if !countsNanoseconds(values.DataType()) {
		return false
	}
	for row := range values.Len() {
		if stamps, i, present := decoded(values, row); present && stamps.(*array.Timestamp).Value(i)%1000 != 0 {
			return true
		}
	}
	return false
}

func copyValues(to *plan.Vector, t expr.Type, from arrow.Array, first, rows int) error {
	for row := range rows {
		if values, i, present := decoded(from, first+row); !present {
			formats.SetMissing(to, row, rows)
		} else if err := copyValue(to, row, t, values, i); err != nil {
			return err
		}
	}
	return nil
}

func copyValue(to *plan.Vector, row int, t expr.Type, from arrow.Array, i int) (err error) {
	switch from := from.(type) {
	case *array.Boolean:
		to.Bools[row] = from.Value(i)
	case *array.Int8:
		to.Ints[row] = int64(from.Value(i))
	case *array.Int16:
		to.Ints[row] = int64(from.Value(i))
	case *array.Int32:
		to.Ints[row] = int64(from.Value(i))
	case *array.Int64:
		to.Ints[row] = from.Value(i)
	case *array.Uint8:
		to.Ints[row] = int64(from.Value(i))
	case *array.Uint16:
		to.Ints[row] = int64(from.Value(i))
	case *array.Uint32:
		to.Ints[row] = int64(from.Value(i))
	case *array.Float16:
		to.Floats[row] = float64(from.Value(i).Float32())
	case *array.Float32:
		to.Floats[row] = float64(from.Value(i))
	case *array.Float64:
		to.Floats[row] = from.Value(i)
	case *array.Date32:
		to.Ints[row] = int64(from.Value(i))
	case *array.Date64:
		to.Ints[row] = int64(arrow.Date32FromTime(from.Value(i).ToTime()))
	case *array.Timestamp:
		if to.Ints[row] = int64(from.Value(i)); !t.Nanoseconds() {
			to.Ints[row], err = micros(to.Ints[row], from.DataType())
		}
	case *array.Time32:
		to.Ints[row], err = timeOfDay(int64(from.Value(i)), from.DataType())
	case *array.Time64:
		to.Ints[row], err = timeOfDay(int64(from.Value(i)), from.DataType())
	case *array.Duration:
		to.Ints[row] = int64(from.Value(i))
	case *array.Uint64:
		to.Wides[row] = decimal128.FromU64(from.Value(i))
	case *array.Decimal32:
		err = copyDecimal(to, row, t, big.NewInt(int64(from.Value(i))), from.DataType())
	case *array.Decimal64:
		err = copyDecimal(to, row, t, big.NewInt(int64(from.Value(i))), from.DataType())
	case *array.Decimal128:
		err = copyDecimal(to, row, t, from.Value(i).BigInt(), from.DataType())
	case *array.Decimal256:
		err = copyDecimal(to, row, t, from.Value(i).BigInt(), from.DataType())
	case interface{ Value(int) string }:
		to.Texts[row] = from.Value(i)
	case interface{ Value(int) []byte }:
		to.Texts[row] = string(from.Value(i))
	default:
		to.Texts[row], err = spell(from, i)
	}
	return err
}

func timeOfDay(n int64, t arrow.DataType) (int64, error) {
	n, err := micros(n, t)
	if n < 0 || n > formats.MicrosPerDay {
		return 0, errors.New("has a time that is not within a day")
	}
	return n, err
}

// copyDecimal writes text where no type of ours holds the file's.
func copyDecimal(to *plan.Vector, row int, t expr.Type, digits *big.Int, from arrow.DataType) error {
	precision, _, isDecimal := t.Decimal()
	if !isDecimal {
		to.Texts[row] = spellDecimal(digits, from)
		return nil
	}
	var fits bool
	if to.Wides[row], fits = formats.Wide(digits); !fits || !to.Wides[row].FitsInPrecision(int32(precision)) {
		return errors.New("has a number with more digits than its type allows")
	}
	return nil
}

// spell gives the text of a value that has no counterpart, which is JSON if it is nested.
func spell(from arrow.Array, i int) (string, error) {
	if _, nested := from.DataType().(arrow.NestedType); nested {
		text, err := json.Marshal(from.GetOneForMarshal(i))
		return string(text), err
	}
	return from.ValueStr(i), nil
}

func micros(n int64, t arrow.DataType) (int64, error) {
	factor := int64(t.(arrow.TemporalWithUnit).TimeUnit().Multiplier() / time.Microsecond)
	switch {
	case factor == 0 && n%1000 == 0:
		return n / 1000, nil
	case factor == 0 || n > math.MaxInt64/factor || n < math.MinInt64/factor:
		return 0, errors.New("has a time that a count of microseconds cannot hold")
	}
	return n * factor, nil
}

// spellDecimal stands in for the library's ToString, which divides in floating point.
func spellDecimal(unscaled *big.Int, t arrow.DataType) string {
	scale := int(t.(arrow.DecimalType).GetScale())
	if scale < 0 || scale > 2*expr.MaxDigits {
		return fmt.Sprintf("%de%d", unscaled, -scale)
	}
	return new(big.Rat).SetFrac(unscaled, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)).FloatString(scale)
}
