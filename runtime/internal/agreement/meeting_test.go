package agreement

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tabdat/tabdat-jupyter/render"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// edgeNumbers come in runs that one type or another cannot tell apart.
var edgeNumbers = mapped(strings.Fields(`0 1 -1 0.1 0.7 0.5 0.699999988079071 0.7000000000000000000000001 16777216 16777217 123456792 123456790
	9007199254740992 9007199254740993 -9007199254740993 9007199254740992.5 1234567890123456768 1234567890123456789 1234567890123456800
	9223372036854775807 9223372036854775808 18446744073709551615 1e23 99999999999999991611392 99999999999999.9999 1e14 1e37`), parseExact)

var edgeTypes = []expr.Type{
	expr.BigInt, expr.BigInt, expr.Double, expr.Double, expr.Float, expr.UBigInt, expr.Integer, expr.DecimalType(38, 0), expr.DecimalType(38, 10), expr.DecimalType(18, 4), expr.DecimalType(30, 25), expr.DecimalType(9, 2),
}

// drawEdges gives tables of a key k, each in a type of its own, and a number for each row.
func drawEdges(t *rapid.T, count int) []table {
	types, start := edgeTypes, oneOf(t, upTo(len(edgeNumbers)-5)...)
	if chance(t, 4) {
		types = sqlTypes[temporal]
	}
	days := []day{drawDay(t), drawDay(t), 19_782}
	return mapped(upTo(count), func(i int) table {
		key := column{name: "k", sqlType: oneOf(t, types...)}
		data := table{columns: []column{key, {name: fmt.Sprint("row", i), sqlType: expr.Integer}}}
		for row := range oneOf(t, 3, 6) {
			var v value
			switch number := edgeNumbers[start+oneOf(t, upTo(6)...)]; key.shape().kind {
			case single:
				v = asSingle(toFloat(number))
			case double:
				v = toFloat(number)
			case whole, decimal:
				if key.holds(number) {
					v = number
				}
			default:
				v = drawTime(t, key, oneOf(t, days...))
			}
			data.rows = append(data.rows, []value{v, exact(int64(row))})
		}
		return data
	})
}

// mayBeRefused is true unless one plain type is sure to hold all the values.
func mayBeRefused(values []value) bool {
	return slices.ContainsFunc(values, func(v value) bool {
		if number, isExact := v.(*big.Rat); isExact {
			return compare(number, toFloat(number)) != 0
		}
		at, isMoment := v.(moment)
		return isMoment && at.nanos != 0 && slices.ContainsFunc(present(values), func(v value) bool { return !inNanoseconds(timeOf(v)) })
	})
}

// meet runs commands whose first column stacks values of several types. They must keep every one
// of the wanted rows' values, or else refuse. It reports whether they did keep them.
func (s *trio) meet(t *rapid.T, typed string, want [][]value, stacks bool) (kept bool) {
	s.story += typed + "\n"
	for at, mode := range modes {
		outcome := s.run(at, strings.ReplaceAll(typed, "$MODE", mode.Options)+"\nlist")
		if at == 0 {
			kept = outcome.Failure == nil
		}
		if failure := outcome.Failure; failure == nil && kept {
			s.requireRows(t, at, rowsOf(outcome), want, sameValue)
		} else if kept || failure == nil || !stacks || failure.Type != "TypeMismatch" || !strings.HasPrefix(failure.Message, "k is ") ||
			!mayBeRefused(mapped(want, func(row []value) value { return row[0] })) {
			s.failf(t, at, "%s", render.OutcomeText(outcome))
		}
	}
	return kept
}

func sameValue(got, want value) bool { return compare(asMoment(got), want) == 0 }

func TestStackingChangesNoValue(t *testing.T) {
	s, outcomes := newTrio(t), map[bool]int{}
	s.check(t, 60, func(t *rapid.T) {
		s.story = ""
		parts := drawEdges(t, oneOf(t, 2, 2, 3))
		var files []string
		var want [][]value
		for i, part := range parts {
			files = append(files, s.write(t, part.project([]int{0}), fmt.Sprintf("part%d.parquet", i)))
			want = append(want, part.project([]int{0}).rows...)
		}
		outcomes[s.meet(t, "use part0.parquet$MODE\nappend "+strings.Join(files[1:], " "), want, true)]++
		s.meet(t, `use "part?.parquet"$MODE`, want, true)

		wide := table{columns: []column{{name: "k_a", sqlType: parts[0].columns[0].sqlType}, {name: "k_b", sqlType: parts[1].columns[0].sqlType}, parts[0].columns[1]}}
		want = nil
		for row := range 3 {
			a, b := parts[0].rows[row], parts[1].rows[row]
			wide.rows, want = append(wide.rows, []value{a[0], b[0], a[1]}), append(want, a[:1], b[:1])
		}
		s.meet(t, fmt.Sprintf("use %s$MODE\nreshape long k, i(row0) j(j)\nkeep k", s.write(t, wide, "wide.parquet")), want, true)
	})
	if outcomes[true] < 10 || outcomes[false] < 5 {
		t.Errorf("%d tables were stacked and %d refused, which is too few", outcomes[true], outcomes[false])
	}
}

// outerJoin pairs rows of a key and row numbers.
func outerJoin(left, right [][]value) (rows [][]value) {
	matches := func(a, b []value) bool { return a[0] != nil && compare(a[0], b[0]) == 0 }
	for _, a := range left {
		partners := filtered(right, func(b []value) bool { return matches(a, b) })
		if len(partners) == 0 {
			partners = [][]value{{nil, nil}}
		}
		rows = append(rows, mapped(partners, func(b []value) []value { return slices.Concat(a, b[1:]) })...)
	}
	for _, b := range right {
		if !slices.ContainsFunc(left, func(a []value) bool { return matches(a, b) }) {
			rows = append(rows, slices.Concat(b[:1], make([]value, len(left[0])-1), b[1:]))
		}
	}
	return rows
}

func TestKeysOfDifferentTypesMatchExactly(t *testing.T) {
	s, matched := newTrio(t), 0
	s.check(t, 50, func(t *rapid.T) {
		s.story = ""
		parts := drawEdges(t, 3)
		for i, part := range parts {
			s.write(t, part, fmt.Sprintf("t%d.parquet", i))
		}
		how := oneOf(t, "inner", "left", "right", "outer")
		kept := func(rows [][]value) [][]value {
			return filtered(rows, func(row []value) bool {
				return map[string]bool{"inner": !slices.Contains(row[1:], nil), "left": row[1] != nil, "right": row[len(row)-1] != nil, "outer": true}[how]
			})
		}
		two := outerJoin(parts[0].rows, parts[1].rows)
		matched += len(filtered(two, func(row []value) bool { return !slices.Contains(row, nil) }))
		s.meet(t, "use t0.parquet$MODE\njoin t1.parquet on k, how="+how, kept(two), how == "right" || how == "outer")
		s.meet(t, "use t0.parquet$MODE\ncombine active t1.parquet t2.parquet on k, how="+how, kept(outerJoin(two, parts[2].rows)), true)
	})
	if matched < 20 {
		t.Errorf("only %d rows matched", matched)
	}
}

func TestValuesOfDifferentTypesCompareExactly(t *testing.T) {
	s := newTrio(t)
	s.check(t, 50, func(t *rapid.T) {
		parts := drawEdges(t, 2)
		pairs := table{columns: []column{{name: "a", sqlType: parts[0].columns[0].sqlType}, {name: "b", sqlType: parts[1].columns[0].sqlType}}}
		for _, a := range parts[0].rows {
			pairs.rows = append(pairs.rows, mapped(parts[1].rows, func(b []value) []value { return []value{a[0], b[0]} })...)
		}
		s.load(t, pairs)
		for _, symbol := range []string{"==", "<", ">="} {
			w := &writer{T: t, table: s.table}
			s.apply(t, w, w.assign("generate", w.newName(), relation(symbol, w.column(0), w.column(1)), missing, false))
		}
		// Widening a may change its other rows, but never in silence.
		for at := range modes {
			outcome := s.must(t, at, "replace a = b in 1")
			warned := slices.ContainsFunc(outcome.Blocks, func(block result.Block) bool {
				note, isNote := block.(result.Note)
				return isNote && note.Tone == result.Warning
			})
			want := mapped(pairs.rows, func(row []value) value { return row[0] })
			want[0] = pairs.rows[0][1]
			if got := mapped(s.data(t, at).rows, func(row []value) value { return row[0] }); warned == slices.EqualFunc(got, want, sameValue) {
				s.failf(t, at, "replace a = b in 1 gives %v, and says: %s", mapped(got, show), render.OutcomeText(outcome))
			}
		}
	})
	s.requireShareInGuest(t, 1)
}
