package plan

import (
	"math"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Levels gives distinct values the codes 0, 1, 2 and so on, in the order in which it first meets them.
// Once it stands in a plan it must meet no more. Its values are not lists.
type Levels struct {
	Type expr.Type
	// Values has a row for each code.
	Values   Vector
	byNumber map[int64]int
	byWide   map[Wide]int
	byText   map[string]int
}

// NewLevels starts with no values.
func NewLevels(t expr.Type) *Levels {
	return &Levels{Type: t, byNumber: map[int64]int{}, byWide: map[Wide]int{}, byText: map[string]int{}}
}

// Count gives the number of codes.
func (l *Levels) Count() int { return len(l.byNumber) + len(l.byWide) + len(l.byText) }

// Value gives what a code stands for.
func (l *Levels) Value(code int) result.Value { return l.Values.Value(code, l.Type) }

// NoLevel is the code of a missing value, and of one that Levels has not met.
const NoLevel = -1

// Meet appends the codes of some rows of a vector, none of them missing, and gives new values new codes.
func (l *Levels) Meet(codes []int, v *Vector, rows []int) []int {
	switch LayoutOf(l.Type) {
	case InInts:
		return meet(codes, v.Ints, rows, &l.Values.Ints, l.byNumber, itself)
	case InFloats:
		return meet(codes, v.Floats, rows, &l.Values.Floats, l.byNumber, floatKey)
	case InBools:
		return meet(codes, v.Bools, rows, &l.Values.Bools, l.byNumber, boolKey)
	case InWides:
		return meet(codes, v.Wides, rows, &l.Values.Wides, l.byWide, itself)
	}
	return meet(codes, v.Texts, rows, &l.Values.Texts, l.byText, itself)
}

func meet[Value, Key comparable](codes []int, values []Value, rows []int, met *[]Value, known map[Key]int, keyOf func(Value) Key) []int {
	code := 0
	for i, row := range rows {
		// Panels and clusters usually come in runs, which need no look-up.
		if value := values[row]; i == 0 || value != values[rows[i-1]] {
			var found bool
			if code, found = known[keyOf(value)]; !found {
				code = len(*met)
				known[keyOf(value)], *met = code, append(*met, value)
			}
		}
		codes = append(codes, code)
	}
	return codes
}

// Find fills codes with those of a vector's first rows. It may be called from several goroutines.
func (l *Levels) Find(codes []int, v *Vector) {
	switch LayoutOf(l.Type) {
	case InInts:
		find(codes, v.Ints, l.byNumber, itself)
	case InFloats:
		find(codes, v.Floats, l.byNumber, floatKey)
	case InBools:
		find(codes, v.Bools, l.byNumber, boolKey)
	case InWides:
		find(codes, v.Wides, l.byWide, itself)
	default:
		find(codes, v.Texts, l.byText, itself)
	}
	for row := 0; v.Missing != nil && row < len(codes); row++ {
		if v.Missing[row] {
			codes[row] = NoLevel
		}
	}
}

func find[Value any, Key comparable](codes []int, values []Value, known map[Key]int, keyOf func(Value) Key) {
	for row := range codes {
		code, found := known[keyOf(values[row])]
		if !found {
			code = NoLevel
		}
		codes[row] = code
	}
}

func itself[T any](value T) T { return value }

// floatKey makes one level of both zeros, and one of all NaNs, as the engines do.
func floatKey(value float64) int64 {
	switch {
	case value == 0:
		return 0
	case math.IsNaN(value):
		return -1
	}
	return int64(math.Float64bits(value))
}

func boolKey(value bool) int64 {
	if value {
		return 1
	}
	return 0
}
