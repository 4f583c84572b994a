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

// NoLevel is the code of a value that Levels has not met.
const NoLevel = -1

// Meet appends the codes of some rows of a vector, none of them missing, and gives new values new codes.
func (l *Levels) Meet(codes []int, v *Vector, rows []int) []int {
	return l.encode(codes, v, rows, true)
}

// Find is Meet without new codes. It may be called from several goroutines.
func (l *Levels) Find(codes []int, v *Vector, rows []int) []int {
	return l.encode(codes, v, rows, false)
}

func (l *Levels) encode(codes []int, v *Vector, rows []int, adds bool) []int {
	switch LayoutOf(l.Type) {
	case InInts:
		return encode(codes, v.Ints, rows, adds, &l.Values.Ints, l.byNumber, itself)
	case InFloats:
		return encode(codes, v.Floats, rows, adds, &l.Values.Floats, l.byNumber, floatKey)
	case InBools:
		return encode(codes, v.Bools, rows, adds, &l.Values.Bools, l.byNumber, boolKey)
	case InWides:
		return encode(codes, v.Wides, rows, adds, &l.Values.Wides, l.byWide, itself)
	}
	return encode(codes, v.Texts, rows, adds, &l.Values.Texts, l.byText, itself)
}

func encode[Value, Key comparable](codes []int, values []Value, rows []int, adds bool, met *[]Value, known map[Key]int, keyOf func(Value) Key) []int {
	code := NoLevel
	for i, row := range rows {
		// Panels and clusters usually come in runs, which need no look-up.
		if value := values[row]; i == 0 || value != values[rows[i-1]] {
			var found bool
			if code, found = known[keyOf(value)]; !found && adds {
				code = len(*met)
				known[keyOf(value)], *met = code, append(*met, value)
			} else if !found {
				code = NoLevel
			}
		}
		codes = append(codes, code)
	}
	return codes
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
