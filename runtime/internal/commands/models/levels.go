package models

import (
	"math"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// levels gives the values of a categorical variable the codes 0, 1, 2 and so on, in the order in
// which it first meets them. Once it has met the whole sample it no longer changes.
type levels struct {
	held     expr.Type
	values   plan.Vector
	byNumber map[int64]int
	byText   map[string]int
}

func newLevels(held expr.Type) *levels {
	return &levels{held: held, byNumber: map[int64]int{}, byText: map[string]int{}}
}

func (l *levels) count() int { return len(l.byNumber) + len(l.byText) }

func (l *levels) value(code int) result.Value { return l.values.Value(code, l.held) }

// encode appends the codes of some rows of a vector.
func (l *levels) encode(codes []float64, v *plan.Vector, rows []int) []float64 {
	switch plan.LayoutOf(l.held) {
	case plan.InInts:
		return encode(codes, v.Ints, rows, &l.values.Ints, l.byNumber, func(value int64) int64 { return value })
	case plan.InFloats:
		return encode(codes, v.Floats, rows, &l.values.Floats, l.byNumber, floatKey)
	case plan.InBools:
		return encode(codes, v.Bools, rows, &l.values.Bools, l.byNumber, boolKey)
	}
	return encode(codes, v.Texts, rows, &l.values.Texts, l.byText, func(value string) string { return value })
}

func encode[Value, Key comparable](codes []float64, values []Value, rows []int, met *[]Value, known map[Key]int, keyOf func(Value) Key) []float64 {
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
		codes = append(codes, float64(code))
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
