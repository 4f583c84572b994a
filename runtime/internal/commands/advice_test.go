package commands_test

import (
	"fmt"
	"regexp"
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
		"isnull(x)":          values("«x == null»", "false|false|false|true|false|false"),
		"nonmissing(x)":      values("«x != null»", "true|true|true|false|true|true"),
		"total(x)":           {"by id: generate v = «coalesce(sum(x), 0)»; list v", "1|1|2|0|2|9"},
		"avg(x)":             values("«mean(x)»", "3|3|3|3|3|3"),
		"pctile(x)":          values("«quantile(x, 0.25)»", "1|1|1|1|1|1"),
		"std(x)":             values("«(x - mean(x)) / sd(x)»", "-0.589768|-0.589768|-0.294884|.|-0.294884|1.7693"),
		"rowtotal(x, y)":     values("«coalesce(a→x, 0) + coalesce(b→y, 0)»", "3.5|1|-0.7|7.126|-97|9"),
		"rowmax(x, y)":       values("«greatest(a→x, b→y, …→k)»", "2.5|1|2|7.126|2|9"),
		"rowmin(x, y)":       values("«least(a→x, b→y, …→k)»", "1|1|-2.7|2|-99|0"),
		"ifelse(x, 1, 0)":    values("«cond(condition→{x > 1}, a→1, b→0)»", "0|0|1|.|1|1"),
		"uniform()":          {"generate v = «runiform()»; count if inrange(v, 0, 1) & v != lag(v)", "5"},
		"pow(x, k)":          values("«x ^ y→k»", "1|1|4|.|2|81"),
		"log2(x)":            values("«ln(x) / ln(2)»", "0|0|1|.|1|3.16993"),
		"log1p(x)":           values("«ln(1 + x)»", "0.693147|0.693147|1.09861|.|1.09861|2.30259"),
		"length(s)":          values("«strlen(s)»", "13|13|0|.|5|3"),
		"regexs(1)":          values(`«regexextract(s, pattern→{"o(.)"}, group→1)»`, "'| |.|.|.|."),
		`regexr(s, "o", 0)`:  values(`«regexreplace(s, "^(.*?)(?:PATTERN→{o|,})", "\1»0")`, "0'neil mc-coy|  tw0  words ||.|a0b,c|été"),
		"td(1)":              {`count if d == «date("2024-03-01")»`, "1"},
		"tc(1)":              values(`«timestamp("2024-03-01 09:30")» > d`, "true|true|.|true|true|false"),
		"clock(s, 1)":        values(`hour(«timestamp(s→{"1/3/2024 9:30"}, "%d/%m/%Y %H:%M")»)`, "9|9|9|9|9|9"),
		"ss(d)":              values(`«second(t→{dhms(d, 1, 2, 3.5)})»`, "3|3|.|3|3|3"),
		"dofc(d)":            values(`«date(t→{dhms(d, 23, 0, 0)})» == d`, "true|true|.|true|true|true"),
		"cofd(d)":            values(`«timestamp(d)» == dhms(d, 0, 0, 0)`, "true|true|.|true|true|true"),
		"firstdayofmonth(d)": values(`«startof(d, "month")»`, "2024-03-01|1959-12-01|.|2023-12-01|1960-01-01|2024-12-01"),
		"yday(d)":            values("«doy(d)»", "61|365|.|365|1|366"),
		"mofd(d)":            values("«12 * (year(d) - 1960) + month(d) - 1»", "770|-1|.|767|0|779"),
		"x % 2":              values("«mod(x→y, y→2)»", "0.5|.|1.3|1.126|1|0"),
	} {
		advice.check(t, s, s.Fails("use rows", "transform (v = "+typed+")").Hint)
	}
	// The nearest names here mean something else.
	for _, typed := range []string{"generate v = sin(x)", "ivprobit x y", "lrtest a b"} {
		if hint := s.Fails("use rows", typed).Hint; strings.Contains(hint, "did you mean") {
			t.Errorf("%s gets the hint %q", typed, hint)
		}
	}
}

const treatment = "use shops.parquet; generate g = mod(id, 4); generate t = floor((id - 1) / 4); generate on = real(g > 1 & t > 0); "

var adviceOnCommands = map[string]following{
	"tostring":     {"«generate s→v = string(x→y)»; list v", "2.5|.|-2.7|7.126|-99|0"},
	"clonevar":     {`label define two 2 "two"; label values x two; «transform (new = old→x)»; list new`, "1|1|two|.|two|9"},
	"split":        {`«generate s2 = word(s, 2)»; «transform (first rest = split(s, ","))»; list s2 first rest if inlist(id, 2, 5)`, "words   two  words  .|. a b,c"},
	"mvdecode":     {"«recode x→y (-99 = .)»; list y", "2.5|.|-2.7|7.126|.|0"},
	"mvencode":     {"«recode x (missing = 0)»; list x", "1|1|2|0|2|9"},
	"joinby":       {"keep id k; «join TABLE→rows on KEYS→k, validate(m:m)»; count", "18"},
	"frame":        {"«store NAME→kept»; keep in 1; «use NAME→kept»; count", "6"},
	"contract":     {"«generate n = 1»; «collapse (sum) n, by(VARS→x)»; list", "1 2|2 2|9 1|. 1"},
	"table":        {"«tabulate, rows(a→k) columns(b→x) values(x→id) stat(mean)»", "1 1.5 5 . 2.66667|2 . 3 6 4.5"},
	"pwcorr":       {"«correlate VARS→{id k x}, pairwise»", "id 1 0.48795 0.782131|k 0.48795 1 0.672977|x 0.782131 0.672977 1"},
	"centile":      {"«tabstat VARS→id, stats(p25 p50 p75)»", "id 2 3.5 5"},
	"dtable":       {"«table1 VARS→id, by(GROUP→k)»", "N  3 3 6|id mean (SD) 2.7 (2.1) 4.3 (1.5) 3.5 (1.9)"},
	"local":        {"summarize x; «scalar m = r(mean)»; «let name = text→m»; summarize id; generate v = «$name»; list v in 1", "3"},
	"do":           {"use shops.parquet; «run FILE→{prepare.td}»; count", "11"},
	"insheet":      {"«use FILE→t.csv»; list", "1 10|3 30"},
	"outsheet":     {"keep id; «export FILE→out.csv»; use out.csv; list", "1|2|3|4|5|6"},
	"graph bar":    {"«bar GROUP→k, values(VAR→x) stat(mean)»", "2 5.5|1 1.33333"},
	"graph hbar":   {"«bar GROUP→k, values(VAR→x) stat(mean) horizontal»", "2 5.5|1 1.33333"},
	"graph pie":    {"«bar VAR→x, percent»", "1 40|2 40|9 20"},
	"graph box":    {"«box VAR→id, over(GROUP→k)»", "id 1 3 1 1 2 5 5 0|id 2 3 3 3 4 6 6 0"},
	"graph hbox":   {"«box VAR→id, over(GROUP→k) horizontal»", "id 1 3 1 1 2 5 5 0|id 2 3 3 3 4 6 6 0"},
	"lfit":         {"«scatter Y→x X→id, fit»", "1 1|2 1|3 2|5 2|6 9"},
	"tsline":       {"«line Y→x TIME→id»", "1 1|2 1|3 2|5 2|6 9"},
	"xtline":       {"«line Y→x TIME→id, by(ID→k)»", "1 1 1|1 2 1|1 5 2|2 3 2|2 6 9"},
	"catplot":      {"«bar VAR→x, by(GROUP→k)»", "1 2 0|2 1 1|9 0 1"},
	"areg":         {"«regress Y→x TERMS→id, absorb(VARS→k)»; lincom id", "as regress x id i.k; lincom id"},
	"reghdfe":      {"«regress Y→id TERMS→k, absorb(VARS→x)»; generate n = e(N); list n in 1", "5"},
	"ivreg2":       {"«ivregress 2sls Y→x TERMS→{}, endog(VARS→id) iv(VARS→k)»; lincom id; generate b = r(estimate); list b in 1", "2.27273"},
	"ivreg":        {"generate z = k; «ivregress 2sls Y→x TERMS→{}, endog(VARS→k) iv(VARS→z) small»; lincom k", "as regress x k; lincom k"},
	"ivreghdfe":    {"generate z = id; «ivregress 2sls Y→x TERMS→{}, endog(VARS→id) iv(VARS→z) absorb(VARS→k)»; lincom id", "as regress x id i.k; lincom id"},
	"ppmlhdfe":     {"«poisson Y→x TERMS→id, absorb(VARS→k) robust»; lincom id", "as poisson x id i.k, robust; lincom id"},
	"didregress":   {treatment + "«regress Y→age TREATED→on TERMS→{}, absorb(GROUP→g TIME→t) cluster(GROUP→g)»; lincom on; generate b = r(estimate); list b in 1", "-21.75"},
	"logistic":     {"generate high = k == 2; generate odd = real(id > 2 & id < 6); «logit Y→high TERMS→odd, or»", "odd 4 6.9282 0.800377 0.423492 0.134195 119.23|intercept 0.5 0.612372 -0.565952 0.571426 0.0453383 5.5141"},
	"vif":          {"regress y id k; «estat vif»", "id 1.16842 0.855856|k 1.16842 0.855856"},
	"testparm":     {"regress id i.x; «test i.VAR→x»", "as regress id i.x; test `x=2` `x=9`"},
	"outreg2":      {"regress x k; estimates store a; «estimates table NAMES→a, saving(FILE→{a.csv})»; use a.csv; list in 1", "k 4.167"},
	"estadd":       {`regress x k; estimates store a; «estimates table NAMES→a, row("LABEL→Sample" CELLS→All)» saving(a.csv); use a.csv; list in 5`, "Sample All"},
	"statsby":      {"«by GROUPS→k: regress Y→id TERMS→{}, into(NAME→fits)»; «use NAME→fits»; list k coefficient", "1 2.66667|2 4.33333"},
	"parmest":      {"regress x k, «into(NAME→fit)»; «use NAME→fit»; list term coefficient", "k 4.16667|intercept -2.83333"},
	"matrix":       {"regress x k; generate b = «_b[TERM→k]»; correlate id k, «into(NAME→r)»; «use NAME→r»; list", "id 1 0.48795|k 0.48795 1"},
	"postfile":     {"summarize x if k == 1, «into(NAME→posted, append)»; summarize x if k == 2, into(posted, append); «use NAME→posted»; list mean", "1.33333|5.5"},
	"simulate":     {"«forvalues» i = 1/2; use rows; generate v = id * $i; «quietly regress Y→v TERMS→{}, into(NAME→draws, append)»; end; «use NAME→draws»; list coefficient", "3.5|7"},
	"bootstrap":    {"«regress Y→id TERMS→{}, vce(bootstrap, reps(200) seed(1))»; generate n = e(N_reps); list n in 1", "200"},
	"bsqreg":       {"«qreg Y→id TERMS→{}, vce(bootstrap)»; generate b = _b[intercept]; count if inrange(b, 3, 4) & e(N_reps) > 0", "6"},
	"estat icc":    {"mixed k || x:; generate share = «e(icc)» - _b[`var(x)`] / (_b[`var(x)`] + _b[`var(residual)`]); count if abs(share) < 1e-12", "6"},
	"graph export": {"bar x, «saving(FILE→{x.png})»", "1 2|2 2|9 1"},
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
