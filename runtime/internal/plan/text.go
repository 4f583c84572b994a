package plan

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/tabdat/tabdat-jupyter/internal/zone"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Text gives a value that is not missing. It is how tables and files show exact numbers, the types
// that are IsShownAsText, and any value within a list, which reads as string() would write it.
func (v *Vector) Text(row int, t expr.Type) string {
	if t == expr.Varchar {
		return v.Texts[row]
	}
	return string(v.AppendText(nil, row, t))
}

// AppendText appends the Text of a value.
func (v *Vector) AppendText(to []byte, row int, t expr.Type) []byte {
	switch t {
	case expr.Boolean:
		return strconv.AppendBool(to, v.Bools[row])
	case expr.Float:
		return appendFloat(to, v.Floats[row], 32)
	case expr.Double:
		return appendFloat(to, v.Floats[row], 64)
	case expr.Date:
		if days := v.Ints[row]; days == math.MaxInt32 || days == -math.MaxInt32 {
			return appendInfinity(to, days)
		}
		return appendDay(to, result.Date(v.Ints[row]).Time())
	case expr.Time:
		return appendClock(to, uint64(v.Ints[row]), time.Microsecond)
	case expr.Interval:
		return appendInterval(to, v.Wides[row])
	case expr.Blob:
		return appendBytes(to, v.Texts[row])
	}
	switch layout := LayoutOf(t); {
	case t.Tick() > 0:
		return appendTimestamp(to, v.Ints[row], t, zone.UTC)
	case layout == InInts:
		return strconv.AppendInt(to, v.Ints[row], 10)
	case layout == InWides:
		_, scale, _ := t.Decimal()
		return appendDecimal(to, v.Wides[row], scale)
	case layout == InLists:
		itemType, _, _ := t.List()
		return v.Items.appendList(to, v.Lists[row], itemType)
	}
	return append(to, v.Texts[row]...)
}

func (v *Vector) appendList(to []byte, items Range, t expr.Type) []byte {
	opaque, _ := t.Opaque()
	precision, scale, decimal := t.Decimal()
	to = append(to, '[')
	for row := items.Start; row < items.End; row++ {
		if row > items.Start {
			to = append(to, ", "...)
		}
		switch {
		case v.IsMissing(row):
			to = append(to, "NULL"...)
		case opaque.Unquoted || LayoutOf(t) == InLists:
			to = v.AppendText(to, row, t)
		case decimal && precision == scale:
			to = append(to, strings.Replace(v.Text(row, t), "0.", ".", 1)...)
		default:
			to = appendItem(to, v.Text(row, t))
		}
	}
	return append(to, ']')
}

var itemEscaper = strings.NewReplacer(`\`, `\\`, `'`, `\'`)

// appendItem quotes an item that could be taken for more or less than it is.
func appendItem(to []byte, text string) []byte {
	if text != "" && !strings.EqualFold(text, "null") && strings.Trim(text, " \t\n\v\f\r") == text && !strings.ContainsAny(text, `"'\(),:=[]{}`) {
		return append(to, text...)
	}
	return append(append(append(to, '\''), itemEscaper.Replace(text)...), '\'')
}

func appendFloat(to []byte, x float64, bits int) []byte {
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		if math.Signbit(x) {
			to = append(to, '-')
		}
		if math.IsNaN(x) {
			return append(to, "nan"...)
		}
		return append(to, "inf"...)
	case x == 0:
		return strconv.AppendFloat(to, x, 'f', 1, bits)
	}
	scientific := strconv.FormatFloat(x, 'e', -1, bits)
	if exponent, _ := strconv.Atoi(scientific[strings.IndexByte(scientific, 'e')+1:]); exponent < -4 || exponent >= 16 {
		return append(to, scientific...)
	}
	if to = strconv.AppendFloat(to, x, 'f', -1, bits); x == math.Trunc(x) {
		to = append(to, ".0"...)
	}
	return to
}

func appendBytes(to []byte, data string) []byte {
	for _, c := range []byte(data) {
		if c < ' ' || c > '~' || c == '\\' || c == '\'' || c == '"' {
			to = fmt.Appendf(to, `\x%02X`, c)
		} else {
			to = append(to, c)
		}
	}
	return to
}
