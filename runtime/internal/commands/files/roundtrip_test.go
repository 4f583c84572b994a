package files_test

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/script"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// columnKind draws values of one type, as the text that SQL casts to it.
// Every format must take a tame value. It may refuse a wild one, but never alter it.
type columnKind struct {
	sqlType    string
	tame, wild *rapid.Generator[string]
}

func spelled[T any](values *rapid.Generator[T]) *rapid.Generator[string] {
	return rapid.Map(values, func(value T) string { return fmt.Sprint(value) })
}

func among(texts ...string) *rapid.Generator[string] { return rapid.SampledFrom(texts) }

func moments(firstYear, lastYear int, step time.Duration, layout string) *rapid.Generator[string] {
	micros := func(year int) int64 { return time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC).UnixMicro() }
	return rapid.Map(rapid.Int64Range(micros(firstYear), micros(lastYear+1)-1), func(at int64) string {
		return time.UnixMicro(at).UTC().Truncate(step).Format(layout)
	})
}

func columnKinds() []columnKind {
	const instant = "2006-01-02 15:04:05.999999"
	always := func(sqlType string, values *rapid.Generator[string]) columnKind {
		return columnKind{sqlType, values, values}
	}
	nonFinite, small := among("nan", "inf", "-inf"), spelled(rapid.Int64Range(0, 1e14))
	tameTimes, wildTimes := moments(1901, 2200, time.Millisecond, instant), moments(1, 9999, time.Microsecond, instant)
	awkward := among("", " ", "NA", ".", "null", "007", "1,5", "true", "=1+1", `"`, "a\r\nb", " x ", "2024-01-01", "_x0041_", "<&>", "sep=;", "#", "日本",
		"Source: web", "* starred")
	return []columnKind{
		always("BOOLEAN", spelled(rapid.Bool())),
		always("TINYINT", spelled(rapid.Int8())), always("SMALLINT", spelled(rapid.Int16())), always("INTEGER", spelled(rapid.Int32())),
		always("UTINYINT", spelled(rapid.Uint8())), always("USMALLINT", spelled(rapid.Uint16())), always("UINTEGER", spelled(rapid.Uint32())),
		{"BIGINT", small, spelled(rapid.Int64())}, {"UBIGINT", small, spelled(rapid.Uint64())},
		{"DECIMAL(38,0)", small, rapid.StringMatching(`-?[0-9]{1,38}`)},
		always("DECIMAL(9,2)", rapid.StringMatching(`-?[0-9]{1,7}\.[0-9]{2}`)),
		{"DECIMAL(38,18)", small, rapid.StringMatching(`-?[0-9]{1,20}\.[0-9]{1,18}`)},
		{"FLOAT", spelled(rapid.Float32Range(-1e30, 1e30)), rapid.OneOf(nonFinite, spelled(rapid.Float32()))},
		{"DOUBLE", spelled(rapid.Float64Range(-1e300, 1e300)), rapid.OneOf(nonFinite, spelled(rapid.Float64()))},
		{"VARCHAR", rapid.OneOf(awkward, rapid.StringMatching(`[ -~é\n\t]*`), rapid.Just(strings.Repeat("long ", 500))), rapid.String()},
		{"DATE", moments(1901, 2200, time.Hour, time.DateOnly), moments(1, 9999, time.Hour, time.DateOnly)},
		{"TIMESTAMP", tameTimes, wildTimes}, {"TIMESTAMPTZ", tameTimes, wildTimes},
		always("TIMESTAMP_S", moments(1901, 2200, time.Second, instant)), always("TIMESTAMP_MS", tameTimes),
		always("TIMESTAMP_NS", moments(1901, 2200, time.Second, time.DateTime+".123456789")),
		always("TIME", moments(2000, 2000, time.Microsecond, "15:04:05.999999")), always("TIMETZ", among("12:00:01.5+02", "00:00:00+00")),
		always("INTERVAL", among("1.234567 seconds", "-3 days", "2000 hours")),
		always("UUID", rapid.StringMatching(`[0-9a-f]{32}`)), always("BLOB", rapid.StringMatching(`z(\\x[0-9A-F]{2}|[a-z])*`)),
		always("INTEGER[]", among("[]", "[1, NULL]")), always("HUGEINT[]", among("[1]", "[170141183460469231731687303715884105727]")),
		always("STRUCT(a INTEGER, b VARCHAR)", among("{a: 1, b: x}", "{a: NULL, b: ''}")), always("MAP(VARCHAR, INTEGER)", among("{k=1}", "{}")),
	}
}

// drawTable gives the commands that make a table, and the names of its text columns.
func drawTable(t *rapid.T, kinds []columnKind, tame bool) (commands, texts []string) {
	rows := make([][]string, rapid.IntRange(1, 6).Draw(t, "rows"))
	names := []string{"x", "X", "rowid", "größe"}
	if !tame {
		names = []string{"a b", `"q", r`, "1", "x.y"}
	}
	for len(names) < len(kinds) {
		names = append(names, fmt.Sprint("v", len(names)))
	}
	names = names[:len(kinds)]
	for i, kind := range kinds {
		values := kind.wild
		if tame {
			values = kind.tame
		}
		for row := range rows {
			literal := "NULL"
			if rapid.IntRange(0, 4).Draw(t, "present") > 0 {
				literal = fmt.Sprintf("decode(from_hex('%x'))", values.Draw(t, "value"))
			}
			rows[row] = append(rows[row], fmt.Sprintf("CAST(%s AS %s)", literal, kind.sqlType))
		}
		if names[i] = lang.QuoteName(names[i]); kind.sqlType == "VARCHAR" {
			texts = append(texts, names[i])
		}
	}
	tuples := make([]string, len(rows))
	for i, row := range rows {
		tuples[i] = "(" + strings.Join(row, ", ") + ")"
	}
	return []string{"sql from (values " + strings.Join(tuples, ", ") + ") into drawn", "rename (col*) (" + strings.Join(names, " ") + ")"}, texts
}

// meaning spells a value in the same way whichever type holds it.
func meaning(value result.Value) string {
	const microsPerDay = 24 * 60 * 60 * 1_000_000
	switch value := value.(type) {
	case nil:
		return "missing"
	case bool:
		if value {
			return "1"
		}
		return "0"
	case result.Date:
		return fmt.Sprint("at ", int64(value)*microsPerDay)
	case result.Timestamp:
		return fmt.Sprint("at ", value.Micros)
	case string:
		if at, err := time.Parse(time.DateTime, value); err == nil && at.Nanosecond()%1000 == 0 {
			return fmt.Sprint("at ", at.UnixMicro())
		}
		return strconv.Quote(value)
	case float64:
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return fmt.Sprint(value)
		}
	}
	exact, _ := new(big.Rat).SetString(result.Text(value))
	return exact.RatString()
}

var everyFormat = []string{"parquet", "feather", "csv", "tsv.gz", "json", "jsonl", "xlsx", "dta"}

func TestEveryTypeComesBackFromEveryFormat(t *testing.T) {
	session := commandtest.New(t)
	session.Must("set max_columns 100")
	run := func(t *rapid.T, mayFail bool, commands ...string) (last result.Outcome) {
		for _, last = range session.Cell(script.Cell{Text: strings.Join(commands, "\n")}) {
			if last.Failure != nil && (!mayFail || last.Failure.Type != string(lang.FileError)) {
				t.Fatalf("%q: %s", commands, last.Failure.Message)
			}
		}
		return last
	}
	kinds := columnKinds()
	for _, extension := range everyFormat {
		typed := extension == "parquet" || extension == "feather"
		t.Run(extension, rapid.MakeCheck(func(t *rapid.T) {
			tame := rapid.Bool().Draw(t, "tame")
			// A format refuses a whole table for one wild value, so only tame tables hold every kind at once.
			chosen := rapid.Permutation(kinds).Draw(t, "kinds")
			if !tame || rapid.Bool().Draw(t, "narrow") {
				chosen = chosen[:rapid.IntRange(1, 3).Draw(t, "width")]
			}
			commands, texts := drawTable(t, chosen, tame)
			want := run(t, false, append(commands, "list")...).Blocks[0].(*result.Table)
			saved := run(t, !tame && !typed, "save out."+extension+", replace")
			if saved.Failure == nil {
				options := advisedLayout(saved)
				if texts != nil && !typed && extension != "dta" {
					options = append(options, "text("+strings.Join(texts, " ")+")")
				}
				got := run(t, false, useWith("out."+extension, options), "list").Blocks[0].(*result.Table)
				compareTables(t, got, want, strings.Contains(strings.ToLower(fmt.Sprint(saved.Blocks)), "empty text"))
			}
		}))
	}
}

var layoutAdvice = regexp.MustCompile(`use the option ((?:footer|header_rows)\(\d+\))`)

// advisedLayout gives the options without which, a writer said, rows would not come back.
func advisedLayout(saved result.Outcome) (options []string) {
	for _, match := range layoutAdvice.FindAllStringSubmatch(fmt.Sprint(saved.Blocks), -1) {
		options = append(options, match[1])
	}
	return options
}

func useWith(file string, options []string) string {
	return strings.TrimSuffix("use "+file+", "+strings.Join(options, " "), ", ")
}

func TestRowsThatLookLikeNotesOrHeadingsComeBack(t *testing.T) {
	session := commandtest.New(t)
	for _, c := range []struct{ rows, adviceForText string }{
		{`('a', 1), ('b', 2), ('©', NULL)`, ""},
		{`('a', 1), ('b', 2), ('Source: web', NULL)`, "footer(0)"},
		{`('a', 1), ('b', 2), ('* starred', NULL), ('---', NULL)`, "footer(0)"},
		{`('a', 1), ('b', 2), ('Closing balance', 3)`, "footer(0)"},
		{`('Your name', 'Your age'), ('{"ImportId":"Q1"}', '{"ImportId":"Q2"}'), ('Ada', 'old')`, "header_rows(1)"},
	} {
		for _, extension := range everyFormat {
			want := fmt.Sprint(session.Rows("sql from (values "+c.rows+") t(k, n) into rows", "list"))
			options, wantAdvice := advisedLayout(session.Must("save out."+extension+", replace")), ""
			if extension == "csv" || extension == "tsv.gz" {
				wantAdvice = c.adviceForText
			}
			if got := fmt.Sprint(session.Rows(useWith("out."+extension, options), "list")); got != want || strings.Join(options, " ") != wantAdvice {
				t.Errorf("%s with %q gave %s\nwant %s with %q", extension, options, got, want, wantAdvice)
			}
		}
	}
}

// printsAs reports whether a double has every digit of a decimal, so that no text could tell the two apart.
func printsAs(read, written result.Value) bool {
	x, isDouble := read.(float64)
	_, wasDouble := written.(float64)
	_, decimals, _ := strings.Cut(result.Text(written), ".")
	return isDouble && !wasDouble && strconv.FormatFloat(x, 'f', len(decimals), 64) == result.Text(written)
}

// compareTables lets empty text come back as missing only if the writer said that it would.
func compareTables(t *rapid.T, got, want *result.Table, emptyIsLost bool) {
	if !slices.EqualFunc(got.Columns, want.Columns, func(a, b result.Column) bool { return a.Name == b.Name }) || len(got.Rows) != len(want.Rows) {
		t.Fatalf("wrote %v %#v\nread %v %#v", want.Columns, want.Rows, got.Columns, got.Rows)
	}
	for row := range want.Rows {
		for i, written := range want.Rows[row] {
			if read := got.Rows[row][i]; meaning(read) != meaning(written) && !printsAs(read, written) && (!emptyIsLost || written != "" || read != nil) {
				t.Fatalf("wrote %#v, read %#v, in %#v", written, read, want.Rows)
			}
		}
	}
}

func TestParquetAndFeatherKeepTypes(t *testing.T) {
	session := commandtest.New(t)
	var columns []string
	for i, kind := range columnKinds()[:18] {
		columns = append(columns, fmt.Sprintf("CAST(NULL AS %s) AS c%d", kind.sqlType, i))
	}
	want := fmt.Sprint(session.Rows("sql select "+strings.Join(columns, ", ")+" into typed", "save t.parquet", "save t.feather", "describe"))
	for _, commands := range []string{"use t.feather", "use t.parquet", "use t.parquet, lazy engine=polars\nsave p.parquet\nuse p.parquet"} {
		if got := fmt.Sprint(session.Rows(commands, "describe")); got != want {
			t.Errorf("%s gave %s\nwant %s", commands, got, want)
		}
	}
}
