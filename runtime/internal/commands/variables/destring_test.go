package variables_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// saveTexts writes texts that are parted by bars, as the variable x of texts.parquet.
func saveTexts(session commandtest.Session, texts string) {
	session.Must(fmt.Sprintf("sql select unnest(string_split('%s', '|')) as x into texts", strings.ReplaceAll(texts, "'", "''")), "save texts.parquet, replace")
}

func destring(session commandtest.Session, mode commandtest.Mode, options string) (numbers, warnings string) {
	for _, block := range session.Must("use texts.parquet"+mode.Options, "destring x, replace "+options).Blocks {
		if note, isNote := block.(result.Note); isNote && note.Tone == result.Warning {
			warnings += note.Text
		}
	}
	return strings.NewReplacer("[", "", "]", "", "<nil>", ".").Replace(fmt.Sprint(session.Rows("list x"))), warnings
}

func TestDestringReadsNumbersAsTheyAreWritten(t *testing.T) {
	session := commandtest.New(t)
	for _, c := range []struct{ texts, options, want string }{
		{"1.234,56 €|12,50\u00a0€|-0,5|,5|1.000.000|NA|.|1,5E3", `decimal(comma) ignore("€")`, "1234.56 12.5 -0.5 0.5 1e+06 . . 1500"},
		{"1 234,5|1\u00a0234,5|1\u202f234\u202f567,5\u202f€|(1.234,5 €)|12,5 €-", `decimal(comma) ignore("€")`, "1234.5 1234.5 1.2345675e+06 -1234.5 -12.5"},
		{"1.234|12", "decimal(comma)", "1234 12"},
		{"1,234.5|1'234.5|12,34,567|1.234", "decimal(point)", "1234.5 1234.5 1.234567e+06 1.234"},
		{"$1,200.00|($182.77)|$(5)|( $ 7 )|-$3|- $ 4", `ignore("$,")`, "1200 -182.77 -5 -7 -3 -4"},
		{"5-|12.5-|−3|7−|1\u00a0000|1e-3", "", "-5 -12.5 -3 -7 1000 0.001"},
		{"(9007199254740993)|9.007.199.254.740.993", "decimal(comma)", "-9007199254740993 9007199254740993"},
		{"9.007.199.254.740.993,25-|0,5", "decimal(comma)", "-9007199254740993.25 0.50"},
		{"1.234,56|1.234.567|1.000", `decimal(comma) ignore(".")`, "1234.56 1.234567e+06 1000"},
		{"1,200|12,34,567|1,234,567.5", `ignore(",")`, "1200 1.234567e+06 1.2345675e+06"},
		{"Rs.1200|Rs. 1,200|123.456.789", `ignore("Rs.,")`, "1200 1200 123456789"},
		{"(555) 123-4567", `ignore("() -")`, "5551234567"},
	} {
		saveTexts(session, c.texts)
		for _, mode := range commandtest.Modes() {
			if got, warnings := destring(session, mode, c.options); got != c.want || warnings != "" {
				t.Errorf("%s, %s, %s: got %s, want %s; warned %q", c.texts, c.options, mode.Name, got, c.want, warnings)
			}
		}
	}
}

func TestDestringGuessesNothing(t *testing.T) {
	session := commandtest.New(t)
	for options, texts := range map[string]string{
		"":               "1,200|1,5|(-5)|-5-|(5-)|(5|5)|()|-|5.-|1 234|1-2|1\u00a023",
		"decimal(comma)": "1.5|1.23,4|1,234.5|0.123|1234.567|1,2,3|5,-|1.234 567|,",
		"decimal(point)": "1,5|1.234,5|0,123|1 234,567|1,2345",
	} {
		saveTexts(session, texts)
		for _, mode := range commandtest.Modes() {
			got, warnings := destring(session, mode, options+" force")
			if count := fmt.Sprintf("in %d rows", strings.Count(texts, "|")+1); strings.Trim(got, ". ") != "" || !strings.Contains(warnings, count) {
				t.Errorf("%s, %s, %s: got %s; warned %q", texts, options, mode.Name, got, warnings)
			}
		}
	}
}

var offeredOptions = regexp.MustCompile(`ignore\("[^"]*"\)( decimal\(\w+\))?|decimal\(\w+\)`)

func TestDestringAdviceWorks(t *testing.T) {
	session := commandtest.New(t)
	follow := func(advice string) string {
		var readings []string
		for _, options := range offeredOptions.FindAllString(advice, -1) {
			numbers, warnings := destring(session, commandtest.Modes()[0], options)
			readings = append(readings, numbers+warnings)
		}
		return strings.Join(readings, " or ")
	}
	for _, c := range []struct{ texts, options, want string }{
		{"1.234,56 €|12,50 €", "", "1234.56 12.5"},
		{"1.234,56 €|12,50 €", `ignore("€.")`, "1234.56 12.5"},
		{"$1,200.00|($182.77)", "", "1200 -182.77"},
		{"$5|£7", "", "5 7"},
		{"12.5%", "decimal(comma)", "12.5"},
		{"$1,200", "", "1200 or 1.2"},
	} {
		saveTexts(session, c.texts)
		if hint := session.Fails("destring x, replace " + c.options).Hint; follow(hint) != c.want {
			t.Errorf("%s: the hint %q gives %s, want %s", c.texts, hint, follow(hint), c.want)
		}
	}
	for _, c := range []struct{ texts, options, want string }{
		{"1.234,56 €|12,50 €", `ignore("€,")`, "1234.56 12.5"},
		{"1.234,567", `ignore(".,")`, "1234.567"},
		{"0,125", `ignore(",")`, "0.125"},
		{"1234,567", `ignore(",")`, "1234.567"},
		{"1,234", `ignore(",") decimal(comma)`, "1.234"},
		{"$1,200.50", `ignore("$,.")`, "1200.5"},
		{"$5|($7)", `ignore("$()")`, "5 -7"},
	} {
		saveTexts(session, c.texts)
		for _, mode := range commandtest.Modes() {
			if _, warning := destring(session, mode, c.options); follow(warning) != c.want {
				t.Errorf("%s, %s: the warning %q gives %s, want %s", c.texts, mode.Name, warning, follow(warning), c.want)
			}
		}
	}
}
