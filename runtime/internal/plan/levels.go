package plan

import (
	"math"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Levels gives distinct values the codes 0, 1, 2 and so on, in the order in which it first meets them.
// Once it stands in a plan it must meet no more.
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
	return l.encode(codes, v, rows, func(row int) int {
		l.Values.append(v, row, l.Type)
		return l.Count()
	})
}

// Find is Meet without new codes. It may be called from several goroutines.
func (l *Levels) Find(codes []int, v *Vector, rows []int) []int {
	return l.encode(codes, v, rows, func(int) int { return NoLevel })
}

func (l *Levels) encode(codes []int, v *Vector, rows []int, newCode func(row int) int) []int {
	switch LayoutOf(l.Type) {
	case InInts:
		return encode(codes, rows, l.byNumber, func(row int) int64 { return v.Ints[row] }, newCode)
	case InFloats:
		return encode(codes, rows, l.byNumber, func(row int) int64 { return floatKey(v.Floats[row]) }, newCode)
	case InBools:
		return encode(codes, rows, l.byNumber, func(row int) int64 { return boolKey(v.Bools[row]) }, newCode)
	case InWides:
		return encode(codes, rows, l.byWide, func(row int) Wide { return v.Wides[row] }, newCode)
	case InTexts:
		return encode(codes, rows, l.byText, func(row int) string { return v.Texts[row] }, newCode)
	}
	return encode(codes, rows, l.byText, func(row int) string { return v.Text(row, l.Type) }, newCode)
}

func encode[Key comparable](codes, rows []int, known map[Key]int, keyOf func(row int) Key, newCode func(row int) int) []int {
	var last Key
	code := NoLevel
	for i, row := range rows {
		// Panels and clusters usually come in runs, which need no look-up.
		if key := keyOf(row); i == 0 || key != last {
			var found bool
			if code, found = known[key]; !found {
				if code = newCode(row); code != NoLevel {
					known[key] = code
				}
			}
			last = key
		}
		codes = append(codes, code)
	}
	return codes
}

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
