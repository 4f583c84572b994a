package formats

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// MicrosPerDay converts between the units of DATE and TIMESTAMP.
const MicrosPerDay = 24 * 60 * 60 * 1_000_000

// Speller appends the exact text of a value that is not missing.
type Speller func(to []byte, v *plan.Vector, row int) []byte

// SpellerOf gives a type's Speller. Dates are ISO 8601, and a float always has a point or an exponent.
func SpellerOf(t expr.Type) Speller {
	switch t {
	case expr.Date:
		return func(to []byte, v *plan.Vector, row int) []byte {
			if days := v.Ints[row]; days == math.MaxInt32 || days == -math.MaxInt32 {
				return v.AppendText(to, row, t)
			}
			return time.Unix(v.Ints[row]*24*60*60, 0).UTC().AppendFormat(to, time.DateOnly)
		}
	case expr.Timestamp:
		return timestampSpeller(t, "2006-01-02 15:04:05.999999")
	case expr.TimestampTZ:
		return timestampSpeller(t, "2006-01-02 15:04:05.999999-07:00")
	case expr.Float:
		return func(to []byte, v *plan.Vector, row int) []byte { return appendSingle(to, float32(v.Floats[row])) }
	case expr.Double:
		return func(to []byte, v *plan.Vector, row int) []byte { return appendFloat(to, v.Floats[row]) }
	case expr.Boolean:
		return func(to []byte, v *plan.Vector, row int) []byte { return strconv.AppendBool(to, v.Bools[row]) }
	}
	switch {
	case t == expr.Varchar:
		return func(to []byte, v *plan.Vector, row int) []byte { return append(to, v.Texts[row]...) }
	case t.Integral() && plan.LayoutOf(t) == plan.InInts:
		return func(to []byte, v *plan.Vector, row int) []byte { return strconv.AppendInt(to, v.Ints[row], 10) }
	}
	return func(to []byte, v *plan.Vector, row int) []byte { return v.AppendText(to, row, t) }
}

// Spell gives one value's text, for a message.
func Spell(t expr.Type, v *plan.Vector, row int) string { return string(SpellerOf(t)(nil, v, row)) }

func timestampSpeller(t expr.Type, layout string) Speller {
	return func(to []byte, v *plan.Vector, row int) []byte {
		if micros := v.Ints[row]; micros == math.MaxInt64 || micros == -math.MaxInt64 {
			return v.AppendText(to, row, t)
		}
		return time.UnixMicro(v.Ints[row]).UTC().AppendFormat(to, layout)
	}
}

// appendSingle writes out a long whole FLOAT, whose exponent form would end in other digits.
func appendSingle(to []byte, single float32) []byte {
	x := expr.Shown(single)
	if size := math.Abs(x); size >= 1e15 && size < result.LongestPlain {
		return strconv.AppendFloat(to, x, 'f', 1, 64)
	}
	return appendFloat(to, x)
}

func appendFloat(to []byte, x float64) []byte {
	size := math.Abs(x)
	switch {
	case math.IsInf(x, 1):
		return append(to, "Inf"...)
	case x != 0 && !(size >= 1e-5 && size < 1e15):
		return strconv.AppendFloat(to, x, 'e', -1, 64)
	}
	start := len(to)
	if to = strconv.AppendFloat(to, x, 'f', -1, 64); bytes.IndexByte(to[start:], '.') < 0 {
		to = append(to, ".0"...)
	}
	return to
}

// AsDouble gives a number as a float64, and reports whether that reads back with the same digits.
func AsDouble(t expr.Type, v *plan.Vector, row int) (x float64, exact bool) {
	const largestWhole = 1 << 53
	switch plan.LayoutOf(t) {
	case plan.InFloats:
		return v.Floats[row], true
	case plan.InInts:
		return float64(v.Ints[row]), v.Ints[row] >= -largestWhole && v.Ints[row] <= largestWhole
	}
	digits := v.Text(row, t)
	if strings.Contains(digits, ".") {
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	}
	x, err := strconv.ParseFloat(digits, 64)
	shortest := strconv.FormatFloat(x, 'f', -1, 64)
	return x, err == nil && math.Abs(x) <= largestWhole && strings.TrimLeft(shortest, "-0") == strings.TrimLeft(digits, "-0")
}
