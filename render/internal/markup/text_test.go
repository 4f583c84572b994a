package markup_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/render/internal/markup"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

type row = []result.Value

func crosstab() *result.Table {
	island := []string{"island"}
	return &result.Table{
		Title: "Penguins",
		Columns: []result.Column{
			{Name: "species", Key: true},
			{Name: "Biscoe", Groups: island, Format: result.Count},
			{Name: "Dream", Groups: island, Format: result.Count},
			{Name: "Total", Format: result.Count, Total: true},
		},
		Rows: []row{
			{"企鹅", int64(1200), int64(5), int64(1205)},
			{"<missing>", int64(1), int64(0), int64(1)},
			{nil, int64(2), nil, int64(2)},
		},
		Totals:    []row{{"Total", int64(1203), int64(5), int64(1208)}},
		Notes:     []string{"2 more rows"},
		Truncated: true,
	}
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if want = strings.TrimPrefix(want, "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestTextAlignsACrosstab(t *testing.T) {
	equal(t, markup.Text(crosstab()), `
Penguins
             -- island ---
species      Biscoe  Dream  Total
-----------  ------  -----  -----
企鹅          1,200      5  1,205
"<missing>"       1      0      1
<missing>         2      .      2
-----------  ------  -----  -----
Total         1,203      5  1,208
2 more rows`)
}

func TestTextOfCells(t *testing.T) {
	data, statistic := result.Column{}, result.Column{Format: result.Statistic}
	for name, c := range map[string]struct {
		column result.Column
		values row
		want   []string
	}{
		"steady decimals":    {data, row{39.1, 40.0, int64(2007), -0.25}, []string{"39.10", "40.00", "2007.00", "-0.25"}},
		"noise is dropped":   {data, row{float64(float32(0.1)), math.Nextafter(0.3, 1)}, []string{"0.1", "0.3"}},
		"no false digits":    {data, row{1.0 / 3, 123456789012345.6}, []string{"0.333333", "123456789012345.600000"}},
		"extremes":           {data, row{1.5, 1e-9, 2.5e300, math.Inf(1), math.Inf(-1), math.NaN()}, []string{"1.5", "1e-09", "2.5e+300", "Inf", "-Inf", "NaN"}},
		"negative zero":      {data, row{math.Copysign(0, -1)}, []string{"0"}},
		"exact":              {data, row{result.Decimal("99999999999999999999.50"), int64(1)}, []string{"99999999999999999999.50", "1.00"}},
		"statistics":         {statistic, row{43.92193, 4201.754386}, []string{"43.92", "4201.75"}},
		"small statistics":   {statistic, row{0.0123456, -12.5, 1.23456e-7}, []string{"0.01235", "-12.50000", "1.235e-07"}},
		"weighted counts":    {result.Column{Format: result.Count}, row{1234567.5, -100.0}, []string{"1,234,567.5", "-100.0"}},
		"percents":           {result.Column{Format: result.Percent}, row{100.0, 3.125, 1e-7}, []string{"100.00", "3.13", "0.00"}},
		"p-values":           {result.Column{Format: result.PValue}, row{0.04567, 1e-30, 0.0, 1.0}, []string{"0.046", "<0.001", "<0.001", "1.000"}},
		"a format of own":    {statistic, row{0.5, result.Formatted{Value: int64(1000), Format: result.Count}}, []string{"0.5", "1,000"}},
		"keys keep digits":   {result.Column{Key: true}, row{0.3, math.Nextafter(0.3, 1)}, []string{"0.3", "0.30000000000000004"}},
		"missing is no text": {data, row{nil, ".", `"."`, "a "}, []string{".", `"."`, `"".""`, `"a "`}},
		"labels":             {result.Column{Key: true}, row{result.Labelled{Code: int64(1), Label: "<missing>"}, result.Labelled{Label: "<missing>"}}, []string{`"<missing>"`, "<missing>"}},
		"controls":           {data, row{"a\nb\x1b[2J\u202e\xff"}, []string{`a\nb\x1b[2J\u202e` + "\ufffd"}},
		"long text":          {data, row{strings.Repeat("x", 500)}, []string{strings.Repeat("x", 79) + "…"}},
		"times":              {data, row{result.Date(19723), result.Timestamp{Micros: 1500000}, true}, []string{"2024-01-01", "1970-01-01 00:00:01.5", "true"}},
	} {
		table := &result.Table{Columns: []result.Column{c.column}}
		for _, value := range c.values {
			table.Rows = append(table.Rows, row{value})
		}
		got := strings.Split(markup.Text(table), "\n")[2:]
		for i := range got {
			got[i] = strings.TrimSpace(got[i])
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func failure() *result.Failure {
	return &result.Failure{
		Type: "UnknownVariable", Message: "no variable named incme", Hint: "did you mean income?",
		Line: 2, Column: 14, Width: 5, Excerpt: "summarize 年齢\tincme",
	}
}

func TestFailurePointsAtTheMistake(t *testing.T) {
	f := failure()
	f.File, f.Callers = "b.td", []string{"a.td:7"}
	equal(t, markup.OutcomeText(result.Outcome{Blocks: []result.Block{result.Note{Text: "odd", Tone: result.Warning}}, Failure: f}), `
warning: odd
b.td:2:
  summarize 年齢 incme
                 ^^^^^
error: no variable named incme
hint: did you mean income?
run from a.td:7`)
	equal(t, markup.Traceback(f)[3], "\x1b[1merror:\x1b[0m no variable named incme")
}

func TestFailureInALongLineOrPastItsEnd(t *testing.T) {
	long := &result.Failure{Message: "m", Column: 501, Width: 1, Excerpt: strings.Repeat("a", 500) + "!" + strings.Repeat("b", 500)}
	equal(t, markup.FailureText(long), "  …"+strings.Repeat("a", 60)+"!"+strings.Repeat("b", 60)+"…\n"+strings.Repeat(" ", 63)+"^\nerror: m")
	equal(t, markup.FailureText(&result.Failure{Message: "m", Line: 1, Column: 9, Width: 3, Excerpt: "keep"}), "line 1:\n  keep\n      ^\nerror: m")
}

func TestJSON(t *testing.T) {
	values := &result.Table{Columns: []result.Column{{Name: "v"}}}
	for _, value := range (row{result.Decimal("12345678901234567890.10"), math.Inf(1), result.Date(0), result.Labelled{Code: int64(1), Label: "yes"}, result.Formatted{Value: 0.5}}) {
		values.Rows = append(values.Rows, row{value})
	}
	line := string(markup.JSON(result.Outcome{Command: "x", Blocks: []result.Block{crosstab(), &result.Chart{Numbers: values}}}))
	_, tables, _ := strings.Cut(line, `"overflow_rows":0,`)
	equal(t, tables, `"tables":[{"columns":["species","Biscoe","Dream"],"rows":[["企鹅",1200,5],["<missing>",1,0],[null,2,null]],"truncated":true},`+
		`{"columns":["v"],"rows":[[12345678901234567890.10],["Inf"],["1970-01-01"],["yes"],[0.5]]}]}`)
	equal(t, string(markup.JSON(result.Outcome{Command: "x"})), `{"command":"x","text":"","overflow_rows":0,"tables":[]}`)
	equal(t, string(markup.JSON(result.Outcome{Command: "summarize", Failure: failure()})),
		`{"command":"summarize","error":{"type":"UnknownVariable","message":"no variable named incme","hint":"did you mean income?","line":2,"column":14}}`)
}

func TestAChartOfPointsPrintsFewOfThemButGivesAllAsJSON(t *testing.T) {
	points := &result.Table{Columns: []result.Column{{Name: "x"}}}
	for i := range int64(50) {
		points.Rows = append(points.Rows, []result.Value{100 + i})
	}
	chart := &result.Chart{Marks: figure.Figure{Panels: []figure.Panel{{Marks: figure.Layers{}}}}, Numbers: points}
	if text := markup.Text(chart); !strings.Contains(text, "119\nThe chart has more points") {
		t.Errorf("got %s", text)
	}
	if line := string(markup.JSON(result.Outcome{Blocks: []result.Block{chart}})); !strings.Contains(line, "[149]") {
		t.Errorf("got %s", line)
	}
}
