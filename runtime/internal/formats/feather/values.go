package feather

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

const (
	timeOfDay expr.Type = "TIME"
	blob      expr.Type = "BLOB"
)

// counterparts pairs the types that are the same on both sides.
var counterparts = map[expr.Type]arrow.DataType{
	expr.Boolean: arrow.FixedWidthTypes.Boolean, expr.Varchar: arrow.BinaryTypes.String,
	expr.TinyInt: arrow.PrimitiveTypes.Int8, expr.SmallInt: arrow.PrimitiveTypes.Int16,
	expr.Integer: arrow.PrimitiveTypes.Int32, expr.BigInt: arrow.PrimitiveTypes.Int64,
	expr.UTinyInt: arrow.PrimitiveTypes.Uint8, expr.USmallInt: arrow.PrimitiveTypes.Uint16,
	expr.UInteger: arrow.PrimitiveTypes.Uint32, expr.UBigInt: arrow.PrimitiveTypes.Uint64,
	expr.Float: arrow.PrimitiveTypes.Float32, expr.Double: arrow.PrimitiveTypes.Float64,
	expr.Date: arrow.FixedWidthTypes.Date32, timeOfDay: arrow.FixedWidthTypes.Time64us, blob: arrow.BinaryTypes.Binary,
}

// typeOf gives text, and false, for a type that has no counterpart.
func typeOf(t arrow.DataType) (expr.Type, bool) {
	switch t := t.(type) {
	case *arrow.DictionaryType:
		return typeOf(t.ValueType)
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
		return blob, true
	case *arrow.Float16Type:
		return expr.Float, true
	case *arrow.Date64Type:
		return expr.Date, true
	case *arrow.Time32Type, *arrow.Time64Type:
		return timeOfDay, true
	case *arrow.DurationType:
		return "INTERVAL", true
	}
	for ours, theirs := range counterparts {
		if theirs.ID() == t.ID() {
			return ours, true
		}
	}
	return expr.Varchar, false
}

func hasNanoseconds(values arrow.Array) bool {
	stamps, ok := values.(*array.Timestamp)
	if !ok || stamps.DataType().(*arrow.TimestampType).Unit != arrow.Nanosecond {
		return false
	}
	for i := range stamps.Len() {
		if stamps.IsValid(i) && stamps.Value(i)%1000 != 0 {
			return true
		}
	}
	return false
}

func copyValues(to *plan.Vector, from arrow.Array, first, rows int) error {
	dictionary, coded := from.(*array.Dictionary)
	if coded {
		from = dictionary.Dictionary()
	}
	allMissing := from.DataType().ID() == arrow.NULL
	for row := range rows {
		i := first + row
		missing := allMissing || coded && dictionary.IsNull(i)
		if coded && !missing {
			i = dictionary.GetValueIndex(i)
		}
		if missing || from.IsNull(i) {
			formats.SetMissing(to, row, rows)
		} else if err := copyValue(to, row, from, i); err != nil {
			return err
		}
	}
	return nil
}

func copyValue(to *plan.Vector, row int, from arrow.Array, i int) (err error) {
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
		if to.Texts != nil {
			to.Texts[row] = time.Unix(0, int64(from.Value(i))).UTC().Format("2006-01-02 15:04:05.999999999")
		} else {
			to.Ints[row], err = micros(int64(from.Value(i)), from.DataType())
		}
	default:
		to.Texts[row], err = spell(from, i)
	}
	return err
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

// spell gives a value's SQL text, or its JSON if it is nested.
func spell(from arrow.Array, i int) (string, error) {
	clock := func(n int64) (string, error) {
		n, err := micros(n, from.DataType())
		return fmt.Sprintf("%02d", n/3_600_000_000) + time.UnixMicro(n).UTC().Format(":04:05.999999"), err
	}
	switch from := from.(type) {
	case *array.Time32:
		return clock(int64(from.Value(i)))
	case *array.Time64:
		return clock(int64(from.Value(i)))
	case *array.Duration:
		n, err := micros(int64(from.Value(i)), from.DataType())
		return fmt.Sprintf("%d days %d microseconds", n/formats.MicrosPerDay, n%formats.MicrosPerDay), err
	case *array.Decimal128:
		return spellDecimal(from.Value(i).BigInt(), from.DataType()), nil
	case *array.Decimal256:
		return spellDecimal(from.Value(i).BigInt(), from.DataType()), nil
	case *array.Decimal64:
		return spellDecimal(big.NewInt(int64(from.Value(i))), from.DataType()), nil
	case *array.Decimal32:
		return spellDecimal(big.NewInt(int64(from.Value(i))), from.DataType()), nil
	case interface{ Value(int) string }:
		return from.Value(i), nil
	case interface{ Value(int) []byte }:
		var text strings.Builder
		for _, c := range from.Value(i) {
			fmt.Fprintf(&text, `\x%02X`, c)
		}
		return text.String(), nil
	}
	if _, nested := from.DataType().(arrow.NestedType); nested {
		text, err := json.Marshal(from.GetOneForMarshal(i))
		return string(text), err
	}
	return from.ValueStr(i), nil
}

// spellDecimal stands in for the library's ToString, which divides in floating point.
func spellDecimal(unscaled *big.Int, t arrow.DataType) string {
	scale := int(t.(arrow.DecimalType).GetScale())
	if scale < 0 || scale > 2*expr.MaxDigits {
		return fmt.Sprintf("%de%d", unscaled, -scale)
	}
	return new(big.Rat).SetFrac(unscaled, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)).FloatString(scale)
}
