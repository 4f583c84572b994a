package duckdb

import (
	"regexp"
	"slices"
	"testing"
)

var onlyReads = regexp.MustCompile(`^(duckdb_|parquet_|pragma_|read_|test_|sql_|tpc(h|ds)_(answers|queries)$)|^(check_peg_parser|generate_series|glob|histogram|` +
	`histogram_values|icu_calendar_names|json_each|json_tree|pg_timezone_names|query_table|range|repeat|repeat_row|seq_scan|sniff_csv|summary|tabdat_borrowed|unnest|which_secret)$`)

// A new DuckDB may bring a function that writes.
func TestEveryTableFunctionHasBeenJudged(t *testing.T) {
	rows, err := query(t.Context(), open(t), "SELECT DISTINCT function_name FROM duckdb_functions() WHERE function_type LIKE 'table%'")
	if err != nil || len(rows) < len(actingFunctions) {
		t.Fatal(rows, err)
	}
	for _, row := range rows {
		if name := row[0].(string); onlyReads.MatchString(name) == slices.Contains(actingFunctions, name) {
			t.Errorf("%s must either only read, or be among the acting functions", name)
		}
	}
}

func TestOnlyOneWholeQueryPasses(t *testing.T) {
	engine := open(t)
	for sql, want := range map[string]string{
		"select 'é;' ; -- done\n;":         "select 'é;' ",
		"select $q$a;b$q$ /* /* ; */ ; */": "select $q$a;b$q$ /* /* ; */ ; */",
		"pivot t on a using sum(b)":        "pivot t on a using sum(b)",
		"from query('select ''x''')":       "from query('select ''x''')",
		"select 'checkpoint()', query":     "select 'checkpoint()', query",

		"select 1 /* /* */ $$ */ ); delete from t; select (1": "",
		"select 1) union all (select 2":                       "",
		"select 1 /* open":                                    "",
		"select 1\x00":                                        "",
		`from system.main."CheckPoint" /**/ ()`:               "",
		"pivot (from enable_logging()) on a":                  "",
		"from query('from dbgen(sf = 0)')":                    "",
		"from query('from check' || 'point()')":               "",
	} {
		var got string
		err := engine.connect(t.Context(), func(conn *connection) (err error) {
			got, err = conn.singleQuery(sql)
			return err
		})
		if (err != nil) != (want == "") || err == nil && got != want {
			t.Errorf("%q gives %q and %v", sql, got, err)
		}
	}
}
