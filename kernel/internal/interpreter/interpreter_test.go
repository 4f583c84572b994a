package interpreter

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tabdat/tabdat-jupyter/kernel/internal/jupyter"
	"github.com/tabdat/tabdat-jupyter/runtime"
)

const survey = `sql select 1 as x into waves
sql select 30 as age, 2.5::double as "age group", null::int as Agent, 'n' as région, 4 as "a.city", 5 as count, 6 as "q` + "`" + `r" into people
let controls = age Agent`

func openSession() (*runtime.Session, error) {
	return runtime.Open(runtime.Options{Notebook: true})
}

// start gives a kernel that has loaded the survey, in a folder with a few files.
func start(t testing.TB) *Kernel {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, path := range []string{"wages.csv", "my data/one.csv", "raw/a,b.csv", "raw/year=2020/p.parquet", ".hidden"} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, nil, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	k := Start("test", openSession)
	t.Cleanup(func() {
		if err := k.Close(); err != nil {
			t.Error(err)
		}
	})
	if failure := k.Execute(t.Context(), jupyter.Cell{Code: survey}, &recorder{}); failure != nil {
		t.Fatal(failure)
	}
	return k
}

// atCursor takes the cursor's position from the ‸ in the code.
func atCursor(marked string) (code string, cursor int) {
	return strings.Replace(marked, "‸", "", 1), strings.Index(marked, "‸")
}

func TestCompletionKnowsItsPlace(t *testing.T) {
	k := start(t)
	for marked, want := range map[string][]string{
		"summar‸":                         {"summarize"},
		"count\n  quietly TABU‸ x":        {"count\n  quietly tabulate x"},
		"by age: summar‸":                 {"by age: summarize"},
		"bysort ré‸":                      {"bysort région"},
		"set graph_f‸":                    {"set graph_format"},
		"set graph_format ‸":              {"set graph_format png", "set graph_format svg"},
		"summarize ag‸":                   {"summarize age", "summarize `age group`", "summarize Agent"},
		"summarize ///\n `age ‸`":         {"summarize ///\n `age group`"},
		"summarize `q``‸":                 {"summarize `q``r`"},
		"summarize ré‸gion age":           {"summarize région age"},
		"summarize a.‸city":               {"summarize a.city"},
		"summarize ré‸age":                {"summarize régionage"},
		"summarize `age g‸roup` `x`":      {"summarize `age group` `x`"},
		"summarize `ré‸ `x`":              {"summarize `région` `x`"},
		"summ‸arize age":                  {"summarize age"},
		"generate y = sq‸rt(age)":         {"generate y = sqrt(age)"},
		"summarize ${con‸trols}":          {"summarize ${controls}"},
		"use wag‸es.csv, lazy":            {"use wages.csv, lazy"},
		"use ra‸w/year=2020":              {"use raw/year=2020"},
		`use "my data/o‸ne.csv"`:          {`use "my data/one.csv"`},
		"summarize a.c‸":                  {"summarize a.city"},
		"summarize $controls $later ré‸":  {"summarize $controls $later région"},
		"regress age i.ré‸":               {"regress age i.région"},
		"regress age c.age#ré‸":           {"regress age c.age#région"},
		"across age ré‸":                  {"across age région"},
		"across age: repl‸":               {"across age: replace"},
		"across age: replace @ = sqr‸":    {"across age: replace @ = sqrt("},
		"join waves o‸":                   {"join waves on"},
		"join waves on ré‸":               {"join waves on région"},
		"label variable ré‸":              {"label variable région"},
		"collapse mean ré‸":               {"collapse mean région"},
		"recode ré‸":                      {"recode région"},
		"sort -ré‸":                       {"sort -région"},
		"keep if ré‸":                     {"keep if région"},
		"drop age ré‸":                    {"drop age région"},
		"rename ré‸":                      {"rename région"},
		"reshape long age, i(ré‸":         {"reshape long age, i(région"},
		"foreach v of varlist ré‸":        {"foreach v of varlist région"},
		"scatter age ré‸":                 {"scatter age région"},
		"tabulate age i‸":                 {"tabulate age if", "tabulate age in"},
		"tabulate age, mis‸":              {"tabulate age, missing"},
		"tabulate age, missing mis‸":      nil,
		"tabulate age, val‸":              {"tabulate age, values("},
		"tabulate age, values(ré‸)":       {"tabulate age, values(région)"},
		"use wages.csv, lazy engine=p‸":   {"use wages.csv, lazy engine=polars"},
		"generate ag‸":                    nil,
		"generate y = 1 + sqr‸":           {"generate y = 1 + sqrt("},
		"generate y = upper(ré‸)":         {"generate y = upper(région)"},
		"generate y = \"ag‸":              nil,
		"if 1 == 1 {\n} else if sqr‸":     {"if 1 == 1 {\n} else if sqrt("},
		"count // ag‸":                    nil,
		"count\n# summar‸":                nil,
		"summarize /* ag‸":                nil,
		"summarize $con‸":                 {"summarize $controls"},
		"display \"${con‸":                {"display \"${controls}"},
		"foreach col in a {\nlist $co‸":   {"foreach col in a {\nlist $col", "foreach col in a {\nlist $controls"},
		"help sqr‸":                       {"help sqrt()"},
		"use wa‸":                         {"use waves", "use wages.csv"},
		"use my‸":                         {`use "my data/`},
		`use "my data/‸`:                  {`use "my data/one.csv"`},
		`use "my data/o‸", lazy`:          {`use "my data/one.csv", lazy`},
		"use raw/‸":                       {`use "raw/a,b.csv"`, "use raw/year=2020/"},
		"use raw/year=2020/‸":             {"use raw/year=2020/p.parquet"},
		"use .h‸":                         {"use .hidden"},
		"describe, saving(wag‸)":          {"describe, saving(wages.csv)"},
		"describe, saving=wag‸":           {"describe, saving=wages.csv"},
		"sql select * from pe‸":           {"sql select * from people"},
		"sql select \"age ‸\"":            {`sql select "age group"`},
		"sql \"\"\"select 1\nfrom ac‸":    {"sql \"\"\"select 1\nfrom active"},
		"sql select active.ré‸ from a, b": {"sql select active.région from a, b"},
	} {
		code, cursor := atCursor(marked)
		completion := k.Complete(code, cursor)
		var got []string
		for _, match := range completion.Matches {
			got = append(got, code[:completion.Start]+match.Text+code[completion.End:])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q completes to %q, want %q", marked, got, want)
		}
	}
}

func TestInspectionExplainsWhatIsAtTheCursor(t *testing.T) {
	k := start(t)
	for marked, want := range map[string]string{
		"tabu‸late age":              "tabulate: ",
		"tabulate age, ‸":            "tabulate: ",
		"by age: su‸":                "summarize: ",
		"b‸y age: count":             "by VARS:",
		"s‸et rerun off":             "set rerun: ",
		"count‸":                     "count: Count rows",
		"summarize count‸":           "count: variable",
		"display cou‸nt(age)":        "count(",
		"summarize Ag‸ent":           "Agent: variable, INTEGER\nMissing: 1 of 1 row",
		"summarize `age g‸roup`":     "`age group`: variable, DOUBLE",
		"summarize `age group`‸":     "`age group`: variable, DOUBLE",
		"generate y = round(ln(2),‸": "round(",
		"summarize $cont‸rols":       "$controls: macro\nage Agent",
		"use wa‸ves":                 "waves: table, 1 row, 1 variable\nx",
		"frobnicate‸":                "",
		"// count‸":                  "",
		"‸":                          "",
	} {
		code, cursor := atCursor(marked)
		page, _ := k.Inspect(t.Context(), code, cursor, false)["text/plain"].(string)
		if !strings.HasPrefix(page, want) || want == "" && page != "" {
			t.Errorf("%q explains %.80q, want %q", marked, page, want)
		}
	}
}

func TestOpeningIsTriedAgain(t *testing.T) {
	open := func() (*runtime.Session, error) { return nil, errors.New("no room") }
	k := Start("test", func() (*runtime.Session, error) { return open() })
	if _, failure := k.Evaluate(t.Context(), "1"); failure == nil || failure.Message != "no room" {
		t.Errorf("got %v, want the cause", failure)
	}
	open = openSession
	if value, _ := k.Evaluate(t.Context(), "log(100)"); value["text/plain"] != "2" {
		t.Errorf("got %v, want 2", value)
	}
	if err := k.Close(); err != nil {
		t.Error(err)
	}
}

func history(t *testing.T, k *Kernel) string {
	shown := &recorder{}
	if failure := k.Execute(t.Context(), jupyter.Cell{Code: "history"}, shown); failure != nil {
		t.Fatal(failure)
	}
	return strings.Join(shown.events, "\n")
}

func FuzzTyping(f *testing.F) {
	k := start(f)
	for _, seed := range append(strings.Split(survey, "\n"), "by `a`: tabulate x if ln(${y}) > 'z', values(é) ///\r\n saving(\"a", "/* é */ `", "count \x00 // é") {
		f.Add(seed, len(seed))
		f.Add(seed, len(seed)/2)
	}
	f.Fuzz(func(t *testing.T, code string, cursor int) {
		if cursor < 0 || cursor > len(code) || !utf8.ValidString(code[:cursor]) || !utf8.ValidString(code) {
			return
		}
		before := history(t, k)
		if c := k.Complete(code, cursor); c.Start < 0 || c.Start > cursor || c.End < cursor || c.End > len(code) {
			t.Errorf("completion replaces %d to %d, with the cursor at %d", c.Start, c.End, cursor)
		}
		if k.Inspect(t.Context(), code, cursor, false); history(t, k) != before {
			t.Error("inspection changed the data")
		}
	})
}
