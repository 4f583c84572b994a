package commands_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// The tests here follow advice to the letter. What it must give is worked out from the definition
// of what it replaces, on rows with ties, gaps, negative numbers and a key that only one table has.
func startWithAwkwardRows(t *testing.T) commandtest.Session {
	s := startWithShops(t)
	s.Must(`sql from (values (1, 10), (3, 30)) t(k, z) into t`, "save t.parquet", "export t.csv", `sql """from (values
		(1, 1, 1,    2.5::double, 'o''neil mc-coy', date '2024-03-01'),
		(2, 1, 1,    null,        '  two  words ',  date '1959-12-31'),
		(3, 2, 2,    -2.7,        '',               null),
		(4, 2, null, 7.126,       null,             date '2023-12-31'),
		(5, 1, 2,    -99,         'a,b,c',          date '1960-01-01'),
		(6, 2, 9,    0,           'été',            date '2024-12-31')
	) t(id, k, x, y, s, d) order by id""" into rows`)
	return s
}

// A following is a piece of advice that is acted on.
type following struct {
	// script quotes the advice between « and ». Within that, NAME→value fills in what the advice calls NAME.
	script string
	// want is the last table's rows with | between them, or else commands that show the same.
	want string
}

var quotedAdvice, filledIn = regexp.MustCompile(`«(.*?)»`), regexp.MustCompile(`(\w+|…)→(\w+|\{.*?\})`)

func (f following) check(t *testing.T, s commandtest.Session, advice string) {
	t.Helper()
	for _, quoted := range quotedAdvice.FindAllStringSubmatch(f.script, -1) {
		if said := filledIn.ReplaceAllString(quoted[1], "$1"); !strings.Contains(advice, said) {
			t.Errorf("%q does not say %q", advice, said)
		}
	}
	script := strings.NewReplacer("«", "", "»", "", "{", "", "}", "", "; ", "\n").Replace(filledIn.ReplaceAllString(f.script, "$2"))
	got, want := spelled(s.Rows("use rows", script)), f.want
	if commands, computed := strings.CutPrefix(want, "as "); computed {
		want = spelled(s.Rows("use rows", strings.ReplaceAll(commands, "; ", "\n")))
	}
	if got != want {
		t.Errorf("%s\ngives %s\nand not %s", script, got, want)
	}
}

func spelled(rows [][]result.Value) string {
	var lines []string
	for _, row := range rows {
		var cells []string
		for _, cell := range row {
			if formatted, isFormatted := cell.(result.Formatted); isFormatted {
				cell = formatted.Value
			}
			if both, isMeanSD := cell.(result.MeanSD); isMeanSD {
				cell = fmt.Sprintf("%.1f (%.1f)", both.Mean, both.SD)
			}
			switch number, isReal := cell.(float64); {
			case cell == nil:
				cells = append(cells, ".")
			case isReal:
				cells = append(cells, fmt.Sprintf("%.6g", number))
			default:
				cells = append(cells, result.Text(cell))
			}
		}
		lines = append(lines, strings.Join(cells, " "))
	}
	return strings.Join(lines, "|")
}

// values follows advice that is an expression.
func values(expression, want string) following {
	return following{"generate v = " + expression + "; list v", want}
}

func TestAdviceOnOtherProgramsFunctions(t *testing.T) {
	s := startWithAwkwardRows(t)
	for typed, advice := range map[string]following{
		"missing(s)":        values(`«s == null | s == ""»`, "false|false|true|true|false|false"),
		"isnull(x)":         values("«x == null»", "false|false|false|true|false|false"),
		"nonmissing(x)":     values("«x != null»", "true|true|true|false|true|true"),
		"total(x)":          {"by id: generate v = «coalesce(sum(x), 0)»; list v", "1|1|2|0|2|9"},
		"avg(x)":            values("«mean(x)»", "3|3|3|3|3|3"),
		"pctile(x)":         values("«quantile(x, 0.25)»", "1|1|1|1|1|1"),
		"std(x)":            values("«(x - mean(x)) / sd(x)»", "-0.589768|-0.589768|-0.294884|.|-0.294884|1.7693"),
		"rowtotal(x, y)":    values("«coalesce(a→x, 0) + coalesce(b→y, 0)»", "3.5|1|-0.7|7.126|-97|9"),
		"rowmax(x, y)":      values("«greatest(a→x, b→y, …→k)»", "2.5|1|2|7.126|2|9"),
		"rowmin(x, y)":      values("«least(a→x, b→y, …→k)»", "1|1|-2.7|2|-99|0"),
		"ifelse(x, 1, 0)":   values("«cond(condition→{x > 1}, a→1, b→0)»", "0|0|1|.|1|1"),
		"int(y)":            values("«cond(x→y < 0, ceil(x→y), floor(x→y))»", "2|.|-2|7|-99|0"),
		"uniform()":         {"generate v = «runiform()»; count if inrange(v, 0, 1) & v != lag(v)", "5"},
		"pow(x, k)":         values("«x ^ y→k»", "1|1|4|.|2|81"),
		"log2(x)":           values("«ln(x) / ln(2)»", "0|0|1|.|1|3.16993"),
		"log1p(x)":          values("«ln(1 + x)»", "0.693147|0.693147|1.09861|.|1.09861|2.30259"),
		"ustrlen(s)":        values("«strlen(s)»", "13|13|0|.|5|3"),
		"usubstr(s, -2, 2)": values("«substr(s, start→{-2}, length→2)»", "oy|s ||.|,c|té"),
		`ustrpos(s, "t")`:   values(`«strpos(s, part→{"t"})»`, "0|3|0|.|0|2"),
		"strlower(s)":       values(`«lower(s→{"Ab"})»`, "ab|ab|ab|ab|ab|ab"),
		"strupper(s)":       values("«upper(s)»", "O'NEIL MC-COY|  TWO  WORDS ||.|A,B,C|ÉTÉ"),
		"strproper(s)":      values("«proper(s)»", "O'Neil Mc-Coy|  Two  Words ||.|A,B,C|Été"),
		"strtrim(s)":        values("«trim(s)»", "o'neil mc-coy|two  words||.|a,b,c|été"),
		"ltrim(s)":          values(`«regexreplace(s, "^ +", "")»`, "o'neil mc-coy|two  words ||.|a,b,c|été"),
		"rtrim(s)":          values(`«regexreplace(s, " +$", "")»`, "o'neil mc-coy|  two  words||.|a,b,c|été"),
		"itrim(s)":          values(`«regexreplace(s, " +", " ")»`, "o'neil mc-coy| two words ||.|a,b,c|été"),
		"regexs(1)":         values(`«regexextract(s, pattern→{"o(.)"}, group→1)»`, "'| |.|.|.|."),
		`regexr(s, "o", 0)`: values(`«regexreplace(s, "^(.*?)(?:PATTERN→{o|,})", "\1»0")`, "0'neil mc-coy|  tw0  words ||.|a0b,c|été"),
		"td(1)":             {`count if d == «date("2024-03-01")»`, "1"},
		"mdy(2, 28, 2023)":  values(`«date(concat(string(y→2023), "-", string(m→2), "-", string(d→{27 + x})))»`, "2023-02-28|2023-02-28|.|.|.|."),
		"doy(d)":            values(`«real(string(d, "%j"))»`, "61|365|.|365|1|366"),
		"mofd(d)":           values("«12 * (year(d) - 1960) + month(d) - 1»", "770|-1|.|767|0|779"),
		"x[_n+1]":           values("«lead(x)»", "1|2|.|2|9|."),
		"L.x":               {"panel k id; generate v = «lag(x)»; list v", ".|1|.|2|.|."},
		"x % 2":             values("«mod(x→y, y→2)»", "0.5|.|1.3|1.126|1|0"),
	} {
		advice.check(t, s, s.Fails("use rows", "generate v = "+typed).Hint)
	}
	// The nearest names here mean something else.
	for _, typed := range []string{"generate v = normal(1.96)", "generate v = sin(x)", "ivprobit x y", "lrtest a b"} {
		if hint := s.Fails("use rows", typed).Hint; strings.Contains(hint, "did you mean") {
			t.Errorf("%s gets the hint %q", typed, hint)
		}
	}
}

const treatment = "use shops.parquet; generate g = mod(id, 4); generate t = floor((id - 1) / 4); generate on = real(g > 1 & t > 0); "

var adviceOnCommands = map[string]following{
	"xtile":           {"«generate q = 1 + real(x > quantile(x, 0.25)) + real(x > quantile(x, 0.5)) + real(x > quantile(x, 0.75))»; list q", "1|1|2|.|2|4"},
	"egen":            {"«by g→k: generate m = mean(x)»; list m", "1.33333|1.33333|5.5|5.5|1.33333|5.5"},
	"tostring":        {"«generate s→v = string(x→y)»; list v", "2.5|.|-2.7|7.126|-99|0"},
	"clonevar":        {`label define two 2 "two"; label values x two; «transform (new = old→x)»; list new`, "1|1|two|.|two|9"},
	"split":           {`«generate s2 = word(s, 2)»; «transform (first rest = split(s, ","))»; list s2 first rest if inlist(id, 2, 5)`, "words   two  words  .|. a b,c"},
	"mvdecode":        {"«recode x→y (-99 = null), replace»; list y", "2.5|.|-2.7|7.126|.|0"},
	"mvencode":        {"«recode x (missing = 0), replace»; list x", "1|1|2|0|2|9"},
	"merge":           {`«join "FILE→{t.parquet}" on KEYS→k, how=outer validate(m:1)»; list id k z`, "1 1 10|2 1 10|3 2 .|4 2 .|5 1 10|6 2 .|. 3 30"},
	"joinby":          {"keep id k; «join TABLE→rows on KEYS→k, validate(m:m)»; count", "18"},
	"frame":           {"«store NAME→kept»; keep in 1; «use NAME→kept»; count", "6"},
	"duplicates list": {"keep id x; «by VARS→x: list if count() > 1»", "1 1|1 2|2 3|2 5"},
	"duplicates tag":  {"«by VARS→x: generate copies = count() - 1»; list copies", "1|1|1|0|1|0"},
	"contract":        {"«generate n = 1»; «collapse (sum) n, by(VARS→x)»; list", "1 2|2 2|9 1|. 1"},
	"table":           {"«tabulate, rows(a→k) columns(b→x) values(x→id) stat(mean)»", "1 1.5 5 . 2.66667|2 . 3 6 4.5"},
	"pwcorr":          {"«correlate VARS→{id k x}, pairwise»", "id 1 0.48795 0.782131|k 0.48795 1 0.672977|x 0.782131 0.672977 1"},
	"centile":         {"«tabstat VARS→id, stats(p25 p50 p75)»", "id 2 3.5 5"},
	"levelsof":        {"«tabulate VAR→x»", "1 2 40 40|2 2 40 80|9 1 20 100"},
	"dtable":          {"«table1 VARS→id, by(GROUP→k)»", "N  3 3 6|id mean (SD) 2.7 (2.1) 4.3 (1.5) 3.5 (1.9)"},
	"local":           {"summarize x; «generate m = r(mean)»; «let name = text→m»; summarize id; list «$name» in 1", "3"},
	"do":              {"use shops.parquet; «run FILE→{prepare.td}»; count", "11"},
	"insheet":         {"«use FILE→t.csv»; list", "1 10|3 30"},
	"outsheet":        {"keep id; «export FILE→out.csv»; use out.csv; list", "1|2|3|4|5|6"},
	"graph bar":       {"«bar GROUP→k, values(VAR→x) stat(mean)»", "2 5.5|1 1.33333"},
	"graph hbar":      {"«bar GROUP→k, values(VAR→x) stat(mean) horizontal»", "2 5.5|1 1.33333"},
	"graph pie":       {"«bar VAR→x, percent»", "1 40|2 40|9 20"},
	"graph box":       {"«box VAR→id, over(GROUP→k)»", "id 1 3 1 1 2 5 5 0|id 2 3 3 3 4 6 6 0"},
	"graph hbox":      {"«box VAR→id, over(GROUP→k) horizontal»", "id 1 3 1 1 2 5 5 0|id 2 3 3 3 4 6 6 0"},
	"lfit":            {"«scatter Y→x X→id, fit»", "1 1|2 1|3 2|5 2|6 9"},
	"tsline":          {"«line Y→x TIME→id»", "1 1|2 1|3 2|5 2|6 9"},
	"xtline":          {"«line Y→x TIME→id, by(ID→k)»", "1 1 1|1 2 1|1 5 2|2 3 2|2 6 9"},
	"catplot":         {"«bar VAR→x, by(GROUP→k)»", "1 2 0|2 1 1|9 0 1"},
	"xtset":           {"«panel ID→k TIME→id»; generate v = lag(x); list v", ".|1|.|2|.|."},
	"tsset":           {"rename id t; drop in 2; «generate id = 1»; «panel ID→id TIME→t»; generate v = lag(x); list v", ".|.|2|.|2"},
	"areg":            {"«regress Y→x TERMS→id, absorb(VARS→k)»; lincom id", "as regress x id i.k; lincom id"},
	"reghdfe":         {"«regress Y→id TERMS→k, absorb(VARS→x)»; generate n = e(N); list n in 1", "5"},
	"ivreg2":          {"«ivregress 2sls Y→x TERMS→{}, endog(VARS→id) iv(VARS→k)»; lincom id; generate b = r(estimate); list b in 1", "2.27273"},
	"ivreg":           {"generate z = k; «ivregress 2sls Y→x TERMS→{}, endog(VARS→k) iv(VARS→z)»; lincom k; generate se = r(se) * sqrt(5 / 3); list se in 1", "as regress x k; lincom k; generate se = r(se); list se in 1"},
	"didregress":      {treatment + "«regress Y→age TREATED→on TERMS→{}, absorb(GROUP→g TIME→t) cluster(GROUP→g)»; lincom on; generate b = r(estimate); list b in 1", "-21.75"},
	"logistic":        {"generate high = k == 2; generate odd = real(id > 2 & id < 6); «logit Y→high TERMS→odd, or»", "odd 4 6.9282 0.800377 0.423492 0.134195 119.23|intercept 0.5 0.612372 -0.565952 0.571426 0.0453383 5.5141"},
	"margins":         {"generate high = k == 2; logit high id if x != null; «predict p if e(sample)»; «summarize p»; generate m = r(mean); list m in 1", "0.4"},
	"vif":             {"regress y id k; «estat vif»", "id 1.16842 0.855856|k 1.16842 0.855856"},
	"testparm":        {"regress id i.x; «test i.VAR→x»", "as regress id i.x; test `x=2` `x=9`"},
	"outreg2":         {"regress x k; estimates store a; «estimates table NAMES→a, saving(FILE→{a.csv})»; use a.csv; list in 1", "k 4.167"},
	"graph export":    {"bar x, «saving(FILE→{x.png})»", "1 2|2 2|9 1"},
}

func TestAdviceOnOtherProgramsCommands(t *testing.T) {
	s := startWithAwkwardRows(t)
	for typed, advice := range adviceOnCommands {
		advice.check(t, s, s.Fails(typed+" x").Hint)
	}
	// Advice that has brackets or a comma is more than a command's name.
	detailed, followed := regexp.MustCompile(`\w\(|[A-Z], \w+$`), map[string]bool{}
	for _, family := range commands.Catalog().Families() {
		for name, advice := range family.Foreign {
			followed[advice] = followed[advice] || adviceOnCommands[name].script != "" || !detailed.MatchString(advice)
		}
	}
	for advice, isFollowed := range followed {
		if !isFollowed {
			t.Errorf("no test follows %q", advice)
		}
	}
}

func TestComingFromStata(t *testing.T) {
	page, err := os.ReadFile("../../../docs/language.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(page), "| In Stata | Here |\n|---|---|\n")
	rows := slices.Collect(strings.Lines(strings.ReplaceAll(table, `\|`, "|")))
	advice := []following{
		{"replace x = «null» in 1; generate a = «x == null»; count if a | !(«x != null»)", "2"},
		{"generate a = x > 5; list a if «x > 5 | x == null»", ".|true"},
		{"replace x = 0 in 1; generate v = «real(x > 5)» «if x != 0»; list v", ".|0|0|.|0|1"},
		{`list id if «s == null | s == ""»`, "3|4"},
		{"generate a = «ln(x)»; generate b = «log(x)»; list a b in 6", "2.19722 0.954243"},
		{"generate a = «round(x→y, 2)»; generate b = «round(x→y)»; list a b in 3/4", "-2.7 -3|7.13 7"},
		{"generate a = «cumsum(coalesce(x, 0))»; generate b = «cumsum(x)»; generate c = «sum(x)»; list a b c in 3/5", "4 4 15|4 . 15|6 6 15"},
		{"generate a = «greatest(a→x, b→y)»; generate b = «max(x)»; list a b in 2/4", "1 9|2 9|7.126 9"},
		{"generate c = k == 2; «generate v = x if c»; «generate m = mean(v) if c»; list m", ".|.|5.5|5.5|.|5.5"},
		{"by k: generate a = «rowid()»; by k: generate b = «count()»; by k: generate c = «lag(x)»; list a b c in 4/6", "2 3 2|3 3 1|3 3 ."},
		{"replace x = lag(x); list x", ".|1|1|2|.|2"},
		{"bysort k: generate before = id; generate place = rowid(); «sort g→k»; list before place", "1 1|2 2|5 5|3 3|4 4|6 6"},
		{"generate v = 16777217 / 1; count if v == 16777217", "6"},
		{"count; «let» n = r(N); «generate n = r(N)»; count if k == 1; generate v = «$n»; list n v in 1", "6 3"},
		{"«join t on k, how=outer validate(m:1)»; list id k z in 5/7", "5 1 10|6 2 .|. 3 30"},
		{"«use» shops.parquet; «panel» id age; «run» prepare.td; count", "11"},
		{"use shops.parquet; list «inc*» in 1", "52000"},
	}
	if len(rows) != len(advice) {
		t.Fatalf("the table has %d rows, of which %d are tested", len(rows), len(advice))
	}
	for i, row := range rows {
		t.Run(fmt.Sprint("row ", i+1), func(t *testing.T) { advice[i].check(t, startWithAwkwardRows(t), row) })
	}
}
