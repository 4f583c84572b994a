package agreement

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/render"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Cases on which an engine's own function gives another answer than the language, or none.
func TestAwkwardCases(t *testing.T) {
	nines := strings.Repeat("9", 38)
	s := commandtest.New(t)
	for i, c := range []struct {
		sqlType, values, expression, want string
		overflow                          int64
	}{
		{"DECIMAL(3,1)", "99.5 -50.0 49.9", "round(x, -2)", "100 -100 0", 0},
		{"DECIMAL(38,0)", "12345678901234567890125 " + nines, "round(x, -1)", "12345678901234567890130 .", 1},
		{"DECIMAL(9,2)", "0.30 -0.25", "mod(x, 0.1)", "0.00 0.05", 0},
		{"DECIMAL(2,2)", "0.5 -0.5", "x", "0.50 -0.50", 0},
		{"DECIMAL(2,2)", "0.5 -0.5", "string(x)", "0.50 -0.50", 0},
		{"DECIMAL(38,0)", "-18446744073709553665", "x / 1 == -18446744073709553665e0", "true", 0},
		{"DECIMAL(38,18)", "1.118 2.47", "x / 1 == 1.118e0 | x / 1 == 2.47e0", "true true", 0},
		{"DECIMAL(38,0)", nines + " " + nines + " -" + nines, "cumsum(x)", nines + " . " + nines, 1},
		{"DECIMAL(38,0)", nines + " " + nines + " -" + nines, "sum(x) == x", "true true false", 0},
		{"DECIMAL(38,2)", nines[2:] + " 0.99 0.01", "cumsum(x)", nines[2:] + ".00 " + nines[2:] + ".99 .", 0},
		{"BIGINT", "9007199254740992", "inlist(x, 9007199254740993, 0.5)", "false", 0},
		{"BIGINT", "9007199254740993", "inrange(x, 0.5, 9007199254740992)", "false", 0},
		{"DOUBLE", "1 nan", "sd(x)", ". .", 0},
		{"DOUBLE", "1e300 -1e300", "sd(x)", ". .", 0},
		{"DOUBLE", "1 2 3 nan", "quantile(x, 0.25)", "1.5 1.5 1.5 1.5", 0},
		{"DOUBLE", "5e-324", "quantile(x, 0.1)", "5e-324", 0},
		{"DOUBLE", "1 nan", "greatest(x, 2) > 1e308", "false true", 0},
		{"DOUBLE", "49 49 49 49 49", "x / 49", "1 1 1 1 1", 0},
		{"DOUBLE", "0.5 2.5 -2.5 0.49999999999999994", "round(x)", "1 3 -3 0", 0},
		{"DOUBLE", "1000", "floor(log10(x))", "3", 0},
		{"TIMESTAMP_NS", "1969-12-31T23:59:59.999999999 2024-03-31T23:59:59.999999999", "day(x)", "31 31", 0},
		{"DOUBLE", "1.005 2.675 -1.015 1.00499 45035996273704.96", "round(x, 2)", "1.01 2.68 -1.02 1 4.503599627370496e+13", 0},
		{"FLOAT", "0.35 1.45 -0.05", "round(x, 1)", "0.4 1.5 -0.1", 0},
		{"FLOAT", "0.7 0.7", "x == median(x) & x >= mean(x) & x * 10 == 7", "true true", 0},
		{"FLOAT", "123456792 1152921504606846976 0.7", "string(x)", "123456792 1152921504606846976 0.7", 0},
		{"FLOAT", "123456792 1e20", "x == 123456790.0 | x == 1e20", "false true", 0},
		{"DECIMAL(38,0)", "100000000000000000000000 99999999999999991611392", "x == 1e23", "true false", 0},
		{"BIGINT", "9007199254740992 9007199254740993", "x > 9007199254740992.5", "false true", 0},
		{"TIMESTAMPTZ_NS", "2024-03-01T23:00:00Z 2024-03-02T00:00:00Z", `datediff(x, date("2024-03-02"))`, "0 0", 0},
		{"TIMESTAMP", "2024-01-31T12:00:00 2024-02-29T11:00:00 2024-02-29T12:00:00", `datediff(min(x), x, "month")`, "0 0 1", 0},
		{"TIMESTAMPTZ_NS", "2024-03-31T23:59:59.999999999Z", `x < date("9999-12-31") & x > date("2024-03-31") & day(x) == 31`, "true", 0},
		{"VARCHAR", "o'NEIL-ÉRIC 3rd", "proper(x)", "O'Neil-Éric 3Rd", 0},
		{"DOUBLE", "2417851639229258349412352 8.535058474086213e242", "string(x)", "2.4178516392292583e+24 8.535058474086213e+242", 0},
		{"VARCHAR", "2023-366 2024-366 2024-001 2023-365", `day(date(x, "%Y-%j"))`, ". 31 1 31", 0},
		{"DATE", "infinity", "dateadd(x, 1)", ".", 0},
	} {
		file := fmt.Sprintf("%d.parquet", i)
		s.Must(fmt.Sprintf("sql select unnest(string_split('%s', ' '))::%s as x into made", strings.ReplaceAll(c.values, "'", "''"), c.sqlType), "save "+file)
		for _, mode := range commandtest.Modes() {
			overflow := s.Must("use "+file+mode.Options, "generate y = "+c.expression).OverflowRows
			got := mapped(s.Rows("list y"), func(row []result.Value) string { return strings.Replace(fmt.Sprint(row[0]), "<nil>", ".", 1) })
			if strings.Join(got, " ") != c.want || overflow != c.overflow {
				t.Errorf("%s of %s in %s mode is %v with %d overflows, not %s with %d", c.expression, c.values, mode.Name, got, overflow, c.want, c.overflow)
			}
		}
	}
}

func TestTheLargestOfAGroupMayBeMinusInfinity(t *testing.T) {
	s := commandtest.New(t)
	s.Must("sql select 1 as g, '-inf'::double as x into made", "save low.parquet")
	for _, mode := range commandtest.Modes() {
		if got := fmt.Sprint(s.Rows("use low.parquet"+mode.Options, "by g: tabstat x, stats(max)")); got != "[[1 x -Inf]]" {
			t.Errorf("%s mode gives %s", mode.Name, got)
		}
	}
}

func TestALongSumKeepsItsDigits(t *testing.T) {
	s := commandtest.New(t)
	s.Must("sql select 1 as g, 0.1::double as x from range(200000) into made", "save tenths.parquet")
	for _, mode := range commandtest.Modes() {
		for _, options := range []string{"stats(sum)", "stats(sum) by(g)"} {
			row := s.Rows("use tenths.parquet"+mode.Options, "tabstat x, "+options)[0]
			if got := row[len(row)-1]; !fits(got, near{20_000, 1e-10}) {
				t.Errorf("%s in %s mode gives %v", options, mode.Name, got)
			}
		}
	}
}

func TestNoPatternCutsACharacter(t *testing.T) {
	s := commandtest.New(t)
	if failure := s.Fails(`display regexreplace("aéb", "x|\B", "-")`); !strings.Contains(failure.Message, `\B`) {
		t.Errorf("the failure is %+v", failure)
	}
	s.Must(`display regexm("a\B", "\\B")`)
}

func TestEqualValuesHaveNoDeviation(t *testing.T) {
	s := commandtest.New(t)
	s.Must("set threads 4", "sql select i, 0.1::double as x from range(600000) t(i) into made", "save equal.parquet")
	for _, mode := range commandtest.Modes() {
		for _, every := range []string{"7", "11", "13"} {
			if row := s.Rows("use equal.parquet"+mode.Options, "tabstat x if mod(i, "+every+") > 0, stats(sd)")[0]; row[1] != 0.0 {
				t.Errorf("%s mode gives %v", mode.Name, row)
			}
		}
	}
}

// A footer's statistics may leave NaN out, and DuckDB makes up for that by taking NaN for the largest value.
func TestFloatingColumnsByEveryWriter(t *testing.T) {
	s := newTrio(t)
	data := table{columns: []column{{name: "x", sqlType: expr.Double}, {name: "single", sqlType: expr.Float}, {name: "odd", sqlType: expr.Double}}}
	for _, x := range []float64{1, 2, 3} {
		data.rows = append(data.rows, []value{x, x, x})
	}
	data.rows[1][2] = math.NaN()
	for _, writer := range foreignWriters {
		if err := s.files.writeInPython(writer, data, writer+".parquet", 2); err != nil {
			t.Fatal(err)
		}
		for at, session := range s.sessions {
			opened := render.OutcomeText(session.Must("use " + writer + ".parquet" + modes[at].Options))
			names := session.State().Data.Columns.Names()
			if !strings.Contains(opened, "warning: "+names[2]+": NaN") {
				t.Errorf("%s's file in %s mode: %s", writer, modes[at].Name, opened)
			}
			session.Must("construct (x = " + names[0] + ") (single = " + names[1] + ") (odd = " + names[2] + ")")
			for _, c := range [][2]string{
				{"tabstat x single odd, stats(max)", "[[x 3] [single 3] [odd NaN]]"}, {"count if x == max(x)", "[[1]]"}, {"count if odd > 5", "[[1]]"},
				{"sql select max(x), max(single), max(odd) from active", "[[3 3 NaN]]"}, {"sql select odd from active order by odd desc limit 1", "[[NaN]]"},
				{"replace odd = odd + 0\ncount if odd == null", "[[1]]"},
			} {
				if got := fmt.Sprint(session.Rows(c[0])); got != c[1] {
					t.Errorf("%s of %s's file in %s mode gives %s", c[0], writer, modes[at].Name, got)
				}
			}
		}
	}
}
