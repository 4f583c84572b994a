package reshaping_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Many levels take another plan than few, and more columns than one query holds.
func TestEveryCellFindsItsPlaceAtAnyWidth(t *testing.T) {
	session := commandtest.New(t)
	for _, levels := range []int64{3, 41, 290} {
		session.Must(fmt.Sprintf(`sql """
			select 9 - n %% 3 as id, n // 3 + 1000 as t, n as x, 's' || n as s from range(%d) r(n) where n != 4
			union all select 1, null, 9999, '' order by x """ into long`, 3*levels))
		wide := session.Rows("reshape wide x s, i(id) j(t)", "list")
		if len(wide) != 4 || wide[3][0] != int64(1) || slices.ContainsFunc(wide[3][1:], func(cell result.Value) bool { return cell != nil }) {
			t.Fatalf("with %d levels, the id without a level is lost or has values: %v", levels, wide)
		}
		long := session.Rows("reshape long x s, i(id) j(t) numeric", "list if id > 1")
		for n := range 3 * levels {
			row, level := n%3, n/3
			want := []result.Value{9 - row, level + 1000, n, fmt.Sprint("s", n)}
			if n == 4 {
				want[2], want[3] = nil, nil
			}
			if got := []result.Value{wide[row][0], want[1], wide[row][1+level], wide[row][1+levels+level]}; !slices.Equal(got, want) {
				t.Fatalf("with %d levels, wide has %v, want %v", levels, got, want)
			}
			if got := long[row*levels+level]; !slices.Equal(got, want) {
				t.Fatalf("with %d levels, long has %v, want %v", levels, got, want)
			}
		}
	}
}
