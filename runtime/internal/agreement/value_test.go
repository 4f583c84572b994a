package agreement

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// value is nil, a bool, a *big.Rat for an exact number, a float64, a string, a day, a moment, or else near or unknown.
type value = any

type (
	day    int64
	moment struct{ micros, nanos int64 }
	// near is a number whose last digits the contract leaves open.
	near struct{ value, slack float64 }
	// unknown is a value on which the contract is silent. The modes must still agree on it.
	unknown struct{}
)

const microsInDay = 86_400_000_000

func exact(n int64) *big.Rat { return big.NewRat(n, 1) }

func parseExact(digits string) *big.Rat {
	number, _ := new(big.Rat).SetString(digits)
	return number
}

func powerOfTen(n int) *big.Rat { return parseExact(fmt.Sprintf("1e%d", n)) }

func floorOf(x *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Div(x.Num(), x.Denom())) }

func negated(x *big.Rat) *big.Rat { return new(big.Rat).Neg(x) }

func toFloat(v value) float64 {
	switch v := v.(type) {
	case *big.Rat:
		nearest, _ := v.Float64()
		return nearest
	case bool:
		if v {
			return 1
		}
		return 0
	}
	return v.(float64)
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// computed applies the rule that a computed NaN or infinity is missing.
func computed(x float64) value {
	if !isFinite(x) {
		return nil
	}
	return x
}

// roughly is computed for the result of a function that libraries round differently.
func roughly(x float64) value {
	if !isFinite(x) {
		return nil
	}
	return near{x, 1e-13*math.Abs(x) + 1e-320}
}

func isOpen(v value) bool {
	switch v.(type) {
	case near, unknown:
		return true
	}
	return false
}

func (d day) time() time.Time { return time.Unix(int64(d)*86_400, 0).UTC() }

func dayOf(t time.Time) day { return day(math.Floor(float64(t.Unix()) / 86_400)) }

func timeOf(v value) time.Time {
	if d, isDay := v.(day); isDay {
		return d.time()
	}
	return time.UnixMicro(v.(moment).micros).Add(time.Duration(v.(moment).nanos)).UTC()
}

func momentOf(t time.Time) moment { return moment{t.UnixMicro(), int64(t.Nanosecond() % 1000)} }

func inNanoseconds(t time.Time) bool { return time.Unix(0, t.UnixNano()).Equal(t) }

// asMoment reads the text in which tables give nanoseconds, and leaves other values as they are.
func asMoment(v value) value {
	text, _ := v.(string)
	if parsed, err := time.Parse(time.DateTime, strings.TrimSuffix(text, "+00")); err == nil {
		return momentOf(parsed)
	}
	return v
}

// asSingle gives the value for which the nearest FLOAT stands: a whole number, or else its shortest digits.
func asSingle(x float64) float64 {
	if x = float64(float32(x)); x != math.Floor(x) {
		x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', -1, 32), 64)
	}
	return x
}

// standsFor gives a finite number exactly. A DOUBLE that is not whole stands for its shortest digits.
func standsFor(v value) *big.Rat {
	x, floating := v.(float64)
	switch {
	case !floating:
		return v.(*big.Rat)
	case x == math.Floor(x):
		return new(big.Rat).SetFloat64(x)
	}
	return parseExact(strconv.FormatFloat(x, 'g', -1, 64))
}

// compare orders two values of one domain, with NaN above all other numbers and missing last.
func compare(a, b value) int {
	last := func(aIs, bIs bool) int { return cmp.Compare(toFloat(aIs), toFloat(bIs)) }
	if a == nil || b == nil {
		return last(a == nil, b == nil)
	}
	switch a := a.(type) {
	case string:
		return strings.Compare(a, b.(string))
	case day, moment:
		return timeOf(a).Compare(timeOf(b))
	}
	x, y := toFloat(a), toFloat(b)
	if _, logical := a.(bool); !logical && x == y && isFinite(x) {
		return standsFor(a).Cmp(standsFor(b))
	}
	return cmp.Or(last(math.IsNaN(x), math.IsNaN(y)), cmp.Compare(x, y))
}

// fits reports whether a value that a session gave is the one wanted.
func fits(got, want value) bool {
	switch want := want.(type) {
	case unknown:
		return true
	case moment:
		got = asMoment(got)
	case near:
		switch got.(type) {
		case float64, *big.Rat:
			return math.Abs(toFloat(got)-want.value) <= want.slack
		}
		return false
	}
	return fmt.Sprintf("%T", got) == fmt.Sprintf("%T", want) && compare(got, want) == 0
}

// fromCell reads a cell of a table that a session showed.
func fromCell(cell result.Value) value {
	switch cell := cell.(type) {
	case int64:
		return exact(cell)
	case result.Decimal:
		return parseExact(string(cell))
	case result.Date:
		return day(cell)
	case result.Timestamp:
		return moment{micros: cell.Micros}
	case result.Formatted:
		return fromCell(cell.Value)
	}
	return cell
}

func show(v value) string {
	switch v := v.(type) {
	case *big.Rat:
		digits, _ := v.FloatPrec()
		return v.FloatString(digits)
	case string:
		return fmt.Sprintf("%q", v)
	case day, moment:
		return timeOf(v).Format(time.RFC3339Nano)
	}
	return fmt.Sprintf("%T(%[1]v)", v)
}
