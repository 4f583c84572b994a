package tables_test

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// A record has the keys k and m, a value v that every table has, and a key whose name is its table's own.
type record struct{ k, m, v, own result.Value }

// A joinedRow holds each input's row number in a row of the result, or absent.
type joinedRow []int

const absent = -1

type model struct {
	tables [][]record
	// keys are among "k", "m" and "rowid()".
	keys                []string
	paired, conditional bool
}

var smallOrMissing = rapid.SampledFrom([]result.Value{nil, int64(0), int64(1), int64(1), int64(2)})

var anyRecord = rapid.Custom(func(t *rapid.T) record {
	return record{smallOrMissing.Draw(t, "k"), smallOrMissing.Draw(t, "m"), smallOrMissing.Draw(t, "v"), smallOrMissing.Draw(t, "own")}
})

func (m model) value(row joinedRow, input int, name string) result.Value {
	if row[input] == absent {
		return nil
	}
	r := m.tables[input][row[input]]
	return map[string]result.Value{"k": r.k, "m": r.m, "v": r.v, "own": r.own, "rowid()": int64(row[input])}[name]
}

// merged gives a key's value from the first input that contributes to the row.
func (m model) merged(row joinedRow, key string) result.Value {
	return m.value(row, slices.IndexFunc(row, func(at int) bool { return at != absent }), key)
}

// matches reports whether the last input of a row belongs with those before it.
func (m model) matches(row joinedRow) bool {
	last := len(row) - 1
	same := func(a, b result.Value) bool { return a != nil && a == b }
	for _, key := range m.keys {
		if !same(m.merged(row[:last], key), m.value(row, last, key)) {
			return false
		}
	}
	if m.paired && !same(m.value(row, last-1, "own"), m.value(row, last, "own")) {
		return false
	}
	if m.conditional && last == 1 {
		a, aKnown := m.value(row, 0, "v").(int64)
		b, bKnown := m.value(row, 1, "v").(int64)
		return aKnown && bKnown && a < b || bKnown && b == 0
	}
	return true
}

func (m model) outer() (rows []joinedRow) {
	for input, table := range m.tables {
		var next []joinedRow
		met := map[int]bool{}
		for _, row := range rows {
			before := len(next)
			for at := range table {
				if candidate := append(slices.Clone(row), at); m.matches(candidate) {
					next, met[at] = append(next, candidate), true
				}
			}
			if len(next) == before {
				next = append(next, append(slices.Clone(row), absent))
			}
		}
		for at := range table {
			if !met[at] {
				next = append(next, append(slices.Repeat(joinedRow{absent}, input), at))
			}
		}
		rows = next
	}
	return rows
}

func (m model) cells(row joinedRow) (cells []result.Value) {
	for _, key := range m.keys {
		if key != "rowid()" {
			cells = append(cells, m.merged(row, key))
		}
	}
	for input := range m.tables {
		for _, name := range []string{"k", "m", "v", "own"} {
			if !slices.Contains(m.keys, name) {
				cells = append(cells, m.value(row, input, name))
			}
		}
	}
	return cells
}

func (m model) report(rows []joinedRow) (report [][]result.Value) {
	for input, table := range m.tables {
		matched := map[int]bool{}
		for _, row := range rows {
			if others := slices.Delete(slices.Clone(row), input, input+1); row[input] != absent && slices.Max(others) != absent {
				matched[row[input]] = true
			}
		}
		report = append(report, []result.Value{fmt.Sprint("t", input), int64(len(table)), int64(len(matched)), int64(len(table) - len(matched))})
	}
	return report
}

func (m model) script() (lines []string, command string) {
	command, keys := "combine", slices.Clone(m.keys)
	for i, table := range m.tables {
		tuples := []string{"(-1, 0, 0, 0, 0)"}
		for at, r := range table {
			tuples = append(tuples, strings.ReplaceAll(fmt.Sprintf("(%d, %v, %v, %v, %v)", at, r.k, r.m, r.v, r.own), "<nil>", "null"))
		}
		lines = append(lines, fmt.Sprintf("sql select k, m, v, own%[1]d from (values %[2]s) t(n, k, m, v, own%[1]d) where n >= 0 order by n into t%[1]d", i, strings.Join(tuples, ", ")))
		if command += fmt.Sprint(" t", i); m.paired && i > 0 {
			keys = append(keys, fmt.Sprintf("t%[1]d.own%[1]d = own%[2]d", i, i-1))
		}
	}
	if len(keys) > 0 {
		command += " on " + strings.Join(keys, " ")
	}
	if m.conditional {
		command += " if t0.v < t1.v | t1.v == 0"
	}
	return lines, command
}

func TestCombineAgreesWithNestedLoops(t *testing.T) {
	session := commandtest.New(t)
	rapid.Check(t, func(t *rapid.T) {
		m := model{
			tables: rapid.SliceOfN(rapid.SliceOfN(anyRecord, 0, 5), 2, 4).Draw(t, "tables"),
			keys:   rapid.SampledFrom([][]string{nil, {"k"}, {"m", "k"}, {"rowid()"}, {"k", "rowid()"}}).Draw(t, "keys"),
			paired: rapid.Bool().Draw(t, "paired"), conditional: rapid.Bool().Draw(t, "conditional"),
		}
		m.paired = m.paired || m.keys == nil && (!m.conditional || len(m.tables) > 2)
		lines, command := m.script()
		last := len(m.tables) - 1
		keeps := map[string]func(joinedRow) bool{
			"":                                  func(joinedRow) bool { return true },
			", how=inner":                       func(row joinedRow) bool { return !slices.Contains(row, absent) },
			", how=left":                        func(row joinedRow) bool { return row[0] != absent },
			", how=right":                       func(row joinedRow) bool { return row[last] != absent },
			fmt.Sprintf(", keep(t1 t%d)", last): func(row joinedRow) bool { return row[1] != absent || row[last] != absent },
		}
		option := rapid.SampledFrom(slices.Sorted(maps.Keys(keeps))).Draw(t, "option")
		var want [][]result.Value
		for _, row := range m.outer() {
			if keeps[option](row) {
				want = append(want, m.cells(row))
			}
		}
		if report := session.Rows(append(lines, command+option)...); !reflect.DeepEqual(report, m.report(m.outer())) {
			t.Fatalf("%s reports %v, want %v", command+option, report, m.report(m.outer()))
		}
		if got := session.Rows("list"); !reflect.DeepEqual(got, want) {
			t.Fatalf("%s\n%s\n got %v\nwant %v", strings.Join(lines, "\n"), command+option, got, want)
		}
	})
}
