//go:build spark

package agreement

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// A job costs the same for one row as for thousands, so where the SQL does more than name one of Spark's functions, it meets thousands of values at once.
func TestManyValuesOnTheCluster(t *testing.T) {
	const pick = "[%s][1 + (hash(i, %d) %% %d)::INT]"
	oneOf := func(seed int, texts ...string) string {
		return fmt.Sprintf(pick, "'"+strings.Join(texts, "', '")+"'", seed, len(texts))
	}
	number := func(seed int) string {
		return oneOf(seed, "1", "01", "2", "02", "12", "13", "0", "00", "23", "24", "28", "29", "30", "31", "59", "60", "007", "11", "10", "05", "")
	}
	year := oneOf(1, "2024", "2023", "1999", "0999", "24", "68", "69", "20245", "2000", "1900")
	const instants = "select make_timestamp((hash(i) % 40000000000000000)::BIGINT // (10 ** (i % 9))::BIGINT * (10 ** (i % 9))::BIGINT - 9000000000000000) as t from range(3000) r(i) " +
		"union all select timestamp '2024-03-31' + to_minutes(30 * i) from range(12) r(i) union all select timestamp '2024-10-27' + to_minutes(30 * i) from range(12) r(i) " +
		"union all from (values (timestamp 'infinity'), ('-infinity'), ('0001-01-01'), ('0044-03-15 (BC) 01:02:03'), ('12345-01-31'), (null))"
	for name, c := range map[string]struct {
		query       string
		expressions []string
	}{
		"doubles": {"select (hash(i) % 9007199254740992 - 4e15) * pow(2, (hash(i, 1) % 150)::INT - 110) as x from range(4000) r(i) union all select pow(2, i - 1074) from range(2098) r(i) " +
			"union all select 5e-324 * i * i * i from range(300) r(i) union all select i / 1000 - 2 from range(4000) r(i) union all select pow(10, i - 30) * 2 from range(60) r(i) " +
			"union all from (values ('nan'::DOUBLE), ('inf'), ('-inf'), ('-0'), (null))",
			[]string{"string(x)", "round(x)", "round(x, 2)", "round(x, -3)", "floor(x)", "ceil(x)", "mod(x, -0.3)", "x == 9007199254740993", "real(string(x))", "sqrt(x)", "1 / x"}},
		"floats": {"select ((hash(i) % 16777216) * pow(2, (hash(i, 1) % 90)::INT - 60))::FLOAT as x from range(4000) r(i) union all select (-pow(2, i - 149))::FLOAT from range(277) r(i)",
			[]string{"x + 0", "string(x)"}},
		"exact numbers": {"select (hash(i)::HUGEINT * (hash(i, 1) >> 2) // (10 ** (i % 18))::BIGINT * (1 - i % 2 * 2))::DECIMAL(38,0) as x, " +
			"x * 0.00000000000000000001::DECIMAL(20,20) as d, x::DOUBLE as r, (hash(i) >> 1)::BIGINT as b from range(2000) r(i)",
			[]string{"-x", "abs(x)", "-d", "abs(d)", "x + x", "x * 3", "mod(x, 1000003)", "round(x, -7)", "round(d, 5)", "floor(d)", "string(d)", "x / 1", "d / 1", "x < r", "d > r", "b < r", "cumsum(x)", "cumsum(d)", "sum(b)", "round(b, -3)"}},
		"letters": {"select string_agg(chr(i::INT), '' order by i) as s from range(1, 131072) r(i) where i not between 55296 and 57343 group by i // 8 order by 1",
			[]string{"upper(s)", "lower(s)", "strlen(s)", "substr(s, 2, 3)", "trim(s)", `regexreplace(s, "[^\p{L}]", "$")`, `regexextract(s, "(.)\b")`}},
		"words": {"select string_agg(chr(i::INT), '' order by i) || ' o''neil ǆ' as s from range(32, 1500) r(i) group by i // 6 order by 1", []string{"proper(s)"}},
		"texts of times": {fmt.Sprintf("select %s || '-' || %s || '-' || %s || %s || %s || ':' || %s || %s || %s as iso, %s || %s || %s || %s || %s as words, %s || %s || %s as packed, "+
			"%s || ' ' || %s || ' ' || %s || %s as clock from range(6000) r(i)",
			year, number(2), number(3), oneOf(4, " ", "T"), number(5), number(6), oneOf(7, "", ":07", ":60", ":59.5", ":00", ":00.1234567"), oneOf(8, "", "", "Z", "+01", "-05:30", "+0530", "+01:02:03", "+99", "+01:75"),
			number(2), oneOf(3, " ", "  ", ""), oneOf(4, "Jan", "february", "MAY", "Sept", "dec", "June"), oneOf(5, " ", ""), year, year, number(2), number(3), year, oneOf(2, "1", "060", "365", "366", "0", "367"), number(3), oneOf(4, "AM", "pm", "x")),
			[]string{"date(iso)", "timestamp(iso)", `date(words, "%d %b %Y")`, `date(words, "%d%B%y")`, `date(packed, "%Y%m%d")`, `date(packed, "%y%m")`,
				`timestamp(clock, "%Y %j %I%p")`, `timestamp(clock, "%Y %j %H%p")`, `timestamp(clock, "%Y %f %Ipm")`}},
		"times": {"select t, t::DATE as d, t::TIMESTAMPTZ as z, try_cast(t as TIMESTAMP_NS) as n from (" + instants + ")",
			[]string{"string(t)", "string(d)", "string(z)", "string(n)", `string(t, "%Y %y %m %d %j %b %B %a %A %H %I %M %S %p %f %%")`, "hour(z)", "dow(d)", "date(n)", "t < n", "d < n",
				`dateadd(d, -13, "month")`, `datediff(d, date("2024-02-29"), "month")`, `datediff(date("2023-01-31"), d, "month")`, `startof(z, "day")`, "instant(t)", `dateadd(z, 1, "day")`}},
	} {
		t.Run(name, func(t *testing.T) {
			s := commandtest.New(t)
			s.Must("set max_rows 100000", `set timezone "Europe/Berlin"`, "sql "+c.query+" into made", "save made.parquet")
			var steps []string
			for i, expression := range c.expressions {
				steps = append(steps, fmt.Sprintf("quietly generate y%d = %s", i, expression))
			}
			rowsIn := func(mode int) [][]result.Value {
				return s.Rows("use made.parquet"+modes[mode].Options, strings.Join(steps, "\n"), "list")
			}
			want, got := rowsIn(0), rowsIn(guest)
			if mode := commandtest.ModeOf(s.Session); mode != commandtest.Guest || len(got) != len(want) {
				t.Fatalf("%d rows in %s mode, for %d", len(got), mode, len(want))
			}
			own := len(want[0]) - len(c.expressions)
			for i, expression := range c.expressions {
				wrong, present := 0, 0
				for row := range want {
					if want[row][own+i] != nil {
						present++
					}
					if !reflect.DeepEqual(got[row][own+i], want[row][own+i]) {
						if wrong++; wrong <= 4 {
							t.Errorf("%s of %#v is %#v, not %#v", expression, want[row][:own], got[row][own+i], want[row][own+i])
						}
					}
				}
				if present == 0 || wrong > 0 {
					t.Errorf("%s has %d values, and is wrong in %d rows", expression, present, wrong)
				}
			}
		})
	}
}
