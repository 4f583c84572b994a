package duckdb

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine"
)

func formatted[T any](format string, values *rapid.Generator[T]) *rapid.Generator[string] {
	return rapid.Map(values, func(value T) string { return fmt.Sprintf(format, value) })
}

// valuesInSQL draws values of each type that has a layout of its own, and of some that are opaque.
func valuesInSQL() map[string]*rapid.Generator[string] {
	texts := rapid.Map(rapid.OneOf(rapid.String(), rapid.StringMatching(`[ -~\t\n]{0,3}`), rapid.SampledFrom([]string{"null", "NuLl", "a b"})), Quote)
	orEndless := func(values *rapid.Generator[string]) *rapid.Generator[string] {
		return rapid.OneOf(values, values, rapid.SampledFrom([]string{"'infinity'", "'-infinity'"}))
	}
	times := orEndless(formatted("make_timestamp(%d)", rapid.Int64Range(-1e17, 1e18)))
	fineTimes := orEndless(formatted("make_timestamp_ns(%d)", rapid.Int64Range(-9e18, 9e18)))
	digits := func(pattern string) *rapid.Generator[string] { return formatted("'%s'", rapid.StringMatching(pattern)) }
	return map[string]*rapid.Generator[string]{
		"BOOLEAN": formatted("%t", rapid.Bool()), "TINYINT": formatted("'%d'", rapid.Int8()), "UBIGINT": formatted("'%d'", rapid.Uint64()),
		"HUGEINT":      rapid.OneOf(digits(`-?[0-9]{1,38}`), rapid.Just("'-170141183460469231731687303715884105728'")),
		"DECIMAL(4,1)": digits(`-?[0-9]{1,3}\.[0-9]`), "DECIMAL(9,2)": digits(`-?[0-9]{1,7}\.[0-9]{2}`),
		"DECIMAL(18,6)": digits(`-?[0-9]{1,12}\.[0-9]{6}`), "DECIMAL(38,20)": digits(`-?[0-9]{1,18}\.[0-9]{1,20}`), "DECIMAL(2,2)": digits(`-?0\.[0-9]{2}`),
		"DOUBLE": orEndless(rapid.OneOf(formatted("'%g'", rapid.Float64()), digits(`-?[0-9]{1,3}e-?[0-9]{1,2}|nan|-0`))),
		// For a few whole FLOATs, such as 1.1e10, DuckDB writes more digits than the fewest that name them.
		"FLOAT":   orEndless(rapid.OneOf(formatted("'%g'", rapid.Float32Range(-1e7, 1e7)), digits(`-?[0-9]{1,3}e-[12]?[0-9]|1e10|1e20`))),
		"VARCHAR": texts, "BLOB": formatted("unhex('%x')", rapid.SliceOf(rapid.Byte())),
		"DATE": times, "TIMESTAMP": times, "TIMESTAMP WITH TIME ZONE": times, "TIMESTAMP_S": times, "TIMESTAMP_MS": times,
		"TIMESTAMP_NS": fineTimes, "TIMESTAMPTZ_NS": fineTimes,
		"TIME": rapid.OneOf(formatted("TIME '00:00' + to_microseconds(%d)", rapid.Int64Range(0, 864e8)), rapid.Just("'24:00:00'")),
		"INTERVAL": rapid.Custom(func(t *rapid.T) string {
			return fmt.Sprintf("to_months(%d) + to_days(%d) + to_microseconds(%d)",
				rapid.IntRange(-40, 40).Draw(t, "months"), rapid.IntRange(-3, 3).Draw(t, "days"), rapid.Int64Range(-1e15, 1e15).Draw(t, "micros"))
		}),
		"UUID": digits(`[0-9a-f]{32}`), "TIME WITH TIME ZONE": rapid.Just("'12:00:01.5+02'"), "ENUM('a, b', 'c')": rapid.Just("'a, b'"),
		"STRUCT(a VARCHAR)": formatted("{a: %s}", texts), "MAP(VARCHAR, INTEGER)": formatted("MAP {%s: 1}", texts),
		"JSON": formatted("to_json([%s])", texts), "UNION(n INTEGER, s VARCHAR)": formatted("union_value(s := %s)", texts),
		"TUPLE(INTEGER, VARCHAR)": formatted("(1, %s)", texts), "VARIANT": texts, "GEOMETRY": rapid.Just("'POINT (1 2)'"),
	}
}

// Tables show lists as string() writes them, though only string() runs in DuckDB.
func TestListsReadAsDuckDBWritesThem(t *testing.T) {
	e := open(t)
	for name, values := range valuesInSQL() {
		var lists []string
		for seed := range 60 {
			items := rapid.SliceOfN(rapid.OneOf(formatted("CAST(%s AS "+name+")", values), rapid.Just("NULL")), 0, 6).Example(seed)
			lists = append(lists, "(["+strings.Join(items, ", ")+"]::"+name+"[])")
		}
		sql := "SELECT flat, flat::VARCHAR, [flat, NULL, flat[2:]] AS deep, deep::VARCHAR FROM (VALUES " + strings.Join(lists, ", ") + ") t(flat)"
		columns, rows, err := e.Preview(t.Context(), engine.Query{SQL: sql}, 100)
		if err != nil || len(rows) != len(lists) || columns[2].Type.String() != name+"[][]" || typeSQL(columns[0].Type) != name+"[]" {
			t.Fatalf("%s: %d rows of %v, with the error %v", name, len(rows), columns.Types(), err)
		}
		for _, row := range rows {
			if row[0] != row[1] || row[2] != row[3] {
				t.Errorf("%s reads as %q", name, row)
			}
		}
	}
}

func TestAUsersQueryCannotMisuseALookUp(t *testing.T) {
	e := open(t)
	for _, call := range []string{"tabdat_look_up_real(-1, 1)", "tabdat_look_up_text(0, {a: 1})"} {
		if _, _, err := e.Preview(t.Context(), engine.Query{SQL: "select " + call}, 1); err == nil || !strings.Contains(err.Error(), "no such dictionary") {
			t.Errorf("%s gives %v", call, err)
		}
	}
}
