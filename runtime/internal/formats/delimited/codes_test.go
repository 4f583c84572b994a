package delimited

import (
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/cells"
)

func TestListsOfChoices(t *testing.T) {
	check(t, []example{
		{"beside points", "s,k\n3.5,\"1,2\"\n1,3\n2,\"1,10\"\n", Options{}, `s:DOUBLE k:VARCHAR | 3.5 "1,2" | 1.0 "3" | 2.0 "1,10"`, "list of choices here"},
		{"of three", "k\n\"1,2,3\"\n4\n\"1,2\"\n", Options{}, `k:VARCHAR | "1,2,3" | "4" | "1,2"`, "list of choices here"},
		{"alone", "k\n\"1,2\"\n3\n", Options{}, "k:DOUBLE | 1.2 | 3.0", "add text(k)"},
		{"no list has a sign", "s,k\n3.5,\"-1,2\"\n", Options{}, "s:DOUBLE k:DOUBLE | 3.5 -1.2", "k: read with a decimal comma."},
		{"another column shows the mark", "v;j;k\n3.5;1,05;1,2\n", Options{}, "v:DOUBLE j:DOUBLE k:DOUBLE | 3.5 1.05 1.2", "j, k: read with a decimal comma."},
	})
}

func TestTextsThatBecomeOneNumber(t *testing.T) {
	check(t, []example{
		{"a last zero", column("345.1", "345.10"), Options{}, "x:DOUBLE | 345.1 | 345.1", `x: "345.1" and "345.10" (line 3) became one number. If they are different codes, add text(x).`},
		{"a whole number", "a b\n250.00\n250\n", Options{}, "a b:DOUBLE | 250.0 | 250.0", "text(`a b`)"},
		{"exponents", column("1E2", "10E1"), Options{}, "x:DOUBLE | 100.0 | 100.0", "text(x)"},
		{"zeros with exponents", column("0E12", "0E34"), Options{}, "x:DOUBLE | 0.0 | 0.0", "text(x)"},
		{"far apart", "x\n1.5\n" + strings.Repeat("2.5\n", 500) + "1.50\n", Options{}, "x:DOUBLE | 1.5" + strings.Repeat(" | 2.5", 500) + " | 1.5", "line 503"},
		{"padded, but distinct", column("1.50", "2.5", "3"), Options{}, "x:DOUBLE | 1.5 | 2.5 | 3.0", ""},
		{"zero", column("0", "0.00", "1.25"), Options{}, "x:DOUBLE | 0.0 | 0.0 | 1.25", ""},
	})
}

func TestTextKeepsMarkers(t *testing.T) {
	const text = "p,n\nNA,5\nNG,NA\n"
	check(t, []example{
		{"usual", text, Options{Cells: cells.Options{Text: []string{"p"}}}, `p:VARCHAR n:BIGINT | "NA" 5 | "NG" .`, "as missing"},
		{"the user's", text, Options{Cells: cells.Options{Text: []string{"p"}, Markers: []string{"NA"}}}, `p:VARCHAR n:BIGINT | . 5 | "NG" .`, ""},
	})
}

func TestAmountsStayText(t *testing.T) {
	check(t, []example{
		{"currency", column("$1,200.00", "($182.77)", "-$5"), Options{}, `x:VARCHAR | "$1,200.00" | "($182.77)" | "-$5"`, "currency"},
		{"negatives", column("5", "(12.25)", "7-"), Options{}, `x:VARCHAR | "5" | "(12.25)" | "7-"`, "negative amount"},
	})
}

func TestTwoDigitYears(t *testing.T) {
	in := func(century int, pattern string) Options {
		format, err := cells.ParseDateFormat(pattern)
		if err == nil {
			format, err = format.InCentury(century)
		}
		if err != nil {
			t.Fatal(err)
		}
		return Options{Cells: cells.Options{Dates: format}}
	}
	examples := []example{
		{"1900", column("16-07-68", "02-03-85", "01-01-00"), in(1900, "%d-%m-%y"), "x:DATE | 1968-07-16 | 1985-03-02 | 1900-01-01", ""},
		{"1930", column("01-01-29", "01-01-30"), in(1930, "%d-%m-%y"), "x:DATE | 2029-01-01 | 1930-01-01", ""},
		{"no leap day", column("29-02-00"), in(1900, "%d-%m-%y"), `x:VARCHAR | "29-02-00"`, "fits no column"},
		{"day of the year", column("00.061"), in(1900, "%y.%j"), "x:DATE | 1900-03-02", ""},
	}
	for text, pattern := range map[string]string{
		"16-07-68": "%d-%m-%y", "7/16/68": "%m/%d/%y", "16Jul68": "%d%b%y", "July 16, 68": "%B %d, %y", "16.07.68 0:00": "%d.%m.%y %H:%M",
		"7/16/68 12:00 AM": "%m/%d/%y %I:%M %p",
	} {
		want := "x:DATE | 1968-07-16"
		if strings.Contains(text, ":") {
			want = "x:TIMESTAMP | 1968-07-16 00:00:00"
		}
		examples = append(examples, example{"hint for " + text, column(text), Options{}, `x:VARCHAR | "` + text + `"`, `dateformat("` + pattern + `")`},
			example{"hint followed for " + text, column(text), in(1900, pattern), want, ""})
	}
	check(t, examples)
}
