package plan

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

// checkLevels meets the first half of some values, which come singly and in runs, and then seeks them all.
func checkLevels[T comparable](t *testing.T, kind expr.Type, vector func([]T) Vector, value func(n int64) T) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	var values []T
	for len(values) < 20_000 {
		values = append(values, slices.Repeat([]T{value(random.Int64N(6000) - 3000)}, 1+random.IntN(3))...)
	}
	known := map[T]int{}
	var rows, want []int
	for row, value := range values {
		code, found := known[value]
		if row < len(values)/2 {
			if rows = append(rows, row); !found {
				code, known[value] = len(known), len(known)
			}
		} else if !found {
			code = NoLevel
		}
		want = append(want, code)
	}
	levels, v := NewLevels(kind), vector(values)
	if got := levels.Meet(levels.Meet(nil, &v, rows[:77]), &v, rows[77:]); !slices.Equal(got, want[:len(rows)]) || levels.Count() != len(known) {
		t.Fatalf("%v: Meet gave other codes than a map, with %d levels for its %d", kind, levels.Count(), len(known))
	}
	for _, row := range rows {
		if got := levels.Value(want[row]); got != v.Value(row, kind) {
			t.Fatalf("%v: row %d has the code of %v", kind, row, got)
		}
	}
	v.Missing = make([]bool, len(values))
	v.Missing[300], want[300] = true, NoLevel
	got := make([]int, len(values))
	if levels.Find(got, &v); !slices.Equal(got, want) {
		t.Errorf("%v: Find gave other codes than a map", kind)
	}
}

func TestLevelsAgreeWithAMap(t *testing.T) {
	for _, shift := range []int{0, 12, 50} {
		checkLevels(t, expr.BigInt, func(v []int64) Vector { return Vector{Ints: v} }, func(n int64) int64 { return n << shift })
	}
	checkLevels(t, expr.Boolean, func(v []bool) Vector { return Vector{Bools: v} }, func(n int64) bool { return n > 0 })
	checkLevels(t, expr.Double, func(v []float64) Vector { return Vector{Floats: v} }, func(n int64) float64 { return float64(n) / 4 })
	checkLevels(t, expr.HugeInt, func(v []Wide) Vector { return Vector{Wides: v} }, func(n int64) Wide { return decimal128.New(n%3, uint64(n/3)) })
	// These are on both sides of the longest that fits a key, and some differ only by their last byte or by zeros at the end.
	checkLevels(t, expr.Varchar, func(v []string) Vector { return Vector{Texts: v} }, func(n int64) string {
		return strings.Repeat("é", int(n&7)) + strconv.FormatInt(n>>5, 10) + strings.Repeat("\x00", int(n>>3&3))
	})
}

func TestZerosAndNaNsAreOneLevelEach(t *testing.T) {
	v := Vector{Floats: []float64{0, math.NaN(), math.Copysign(0, -1), -math.NaN(), 1}}
	if got := NewLevels(expr.Double).Meet(nil, &v, []int{0, 1, 2, 3, 4}); !slices.Equal(got, []int{0, 1, 0, 1, 2}) {
		t.Errorf("got %v", got)
	}
}
