package delimited

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/cells"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/formattest"
)

type example struct {
	name, text   string
	options      Options
	want, phrase string
}

func opener(text string) Opener {
	return func() (io.Reader, error) { return strings.NewReader(text), nil }
}

func readText(t testing.TB, text string, o Options, size int) (*formats.Table, error) {
	return (&file{open: opener(text), options: o, blockSize: size}).read(t.Context())
}

// check reads each example whole and in tiny blocks, which must agree.
func check(t *testing.T, examples []example) {
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			for _, size := range []int{blockSize, 3} {
				table, err := readText(t, e.text, e.options, size)
				formattest.Expect(t, table, err, e.want, e.phrase)
			}
		})
	}
}

func TestFormsOfOneFile(t *testing.T) {
	var examples []example
	for _, form := range [][3]string{
		{"clean", "id,v\n1,1.5\n2,b c\n", ""},
		{"CRLF", "id,v\r\n1,1.5\r\n2,b c\r\n", ""},
		{"CR", "id,v\r1,1.5\r2,b c", ""},
		{"mixed line ends", "id,v\r\n1,1.5\r2,b c\n", ""},
		{"byte-order mark", "\ufeffid,v\n1,1.5\n2,b c\n", ""},
		{"UTF-16", "\xff\xfe" + strings.Join(strings.Split("id,v\n1,1.5\n2,b c\n", ""), "\x00") + "\x00", ""},
		{"spaces", " id , v\n 1 ,\t1.5\n2, \"b c\" \n", ""},
		{"all quoted", "\"id\",\"v\"\n\"1\",\"1.5\"\n\"2\",\"b c\"\n", ""},
		{"semicolons", "id;v\n1;1.5\n2;b c\n", `";"`},
		{"tabs", "id\tv\n1\t1.5\n2\tb c\n", `"\t"`},
		{"bars", "id|v\n1|1.5\n2|b c\n", `"|"`},
		{"sep line", "sep=:\nid:v\n1:1.5\n2:b c\n", `":"`},
		{"blank lines", "\nid,v\n\n1,1.5\n  \n2,b c\n\n", "3 empty lines"},
		{"trailing separators", "id,v\n1,1.5\n2,b c\n,\n,\n\n,,,\n", "4 empty lines"},
		{"empty last column", "id,v,\n1,1.5,\n2,b c,\n", "1 column with no name"},
		{"separator after rows", "id,v\n1,1.5,\n2,b c,\n", "1 column with no name"},
		{"separator after header", "id,v,\n1,1.5\n2,b c\n", ""},
		{"title", "Sales\n\nid,v\n1,1.5\n2,b c\n", `1 title line above the header on line 3: "Sales"`},
		{"padded title", "Sales,\n,\nid,v\n1,1.5\n2,b c\n", "1 title line"},
		{"comments", "# one\n# two\nid,v\n1,1.5\n2,b c\n", "2 title lines"},
		{"title with a comma", "Sales, 2024\n\nid;v\n1;1.5\n2;b c\n", "1 title line"},
	} {
		phrase := cmp.Or(form[2], "is not a number")
		examples = append(examples, example{name: form[0], text: form[1], want: `id:BIGINT v:VARCHAR | 1 "1.5" | 2 "b c"`, phrase: phrase})
	}
	check(t, examples)
}

func TestLayout(t *testing.T) {
	check(t, []example{
		{"quotes", "a,b\n\"x,\"\"y\"\"\r\nz\",5\" pipe\n\"Big\" Joe,\" k \"\n", Options{},
			`a:VARCHAR b:VARCHAR | "x,\"y\"\r\nz" "5\" pipe" | "\"Big\" Joe" " k "`, ""},
		{"empty and missing", "a,b\nx,\"\"\ny,\n", Options{}, `a:VARCHAR b:VARCHAR | "x" "" | "y" .`, ""},
		{"all quoted, so empty is missing", "\"a\",\"b\"\n\"x\",\"\"\n", Options{}, `a:VARCHAR b:VARCHAR | "x" .`, ""},
		{"all quoted, but for a last separator", "\"a\",\"b\",\n\"x\",\"\",\n", Options{}, `a:VARCHAR b:VARCHAR | "x" .`, "1 column with no name"},
		{"a row of missing values", "a,b\n1,2\n,\n3,4\n", Options{}, "a:BIGINT b:BIGINT | 1 2 | . . | 3 4", "Kept 1 row"},
		{"one column", "a\n1\n\"\"\n\n2\n", Options{}, "a:BIGINT | 1 | . | 2", "could be a missing value"},
		{"semicolons in one column", "tags\na;b\nc;d\ne\n", Options{}, `tags:VARCHAR | "a;b" | "c;d" | "e"`, ""},
		{"names", ",x,X,x,x_2\n1,2,3,4,5\n", Options{}, "v1:BIGINT x:BIGINT X:BIGINT x_3:BIGINT x_2:BIGINT | 1 2 3 4 5", "v1, x_3"},
		{"index without a name", ",a\n0,5\n", Options{}, "v1:BIGINT a:BIGINT | 0 5", "v1"},
		{"header only", "a,b\n", Options{}, "a:VARCHAR b:VARCHAR", ""},
		{"no header", "1,2\n3,4\n", Options{Layout: cells.Layout{NoHeader: true}}, "v1:BIGINT v2:BIGINT | 1 2 | 3 4", ""},
		{"header like data", "1,2\n3,4\n", Options{}, "1:BIGINT 2:BIGINT | 3 4", "has_header(false)"},
		{"skip", "a,b\n\"\nc,d\n1,2\n", Options{Layout: cells.Layout{Skip: new(2)}}, "c:BIGINT d:BIGINT | 1 2", ""},
		{"totals", "k,v\na,1\nTotal,1\n", Options{}, `k:VARCHAR v:BIGINT | "a" 1 | "Total" 1`, "last line, 3"},
		{"encoding", "a\n5 \x80\n", Options{Encoding: charmap.Windows1252}, `a:VARCHAR | "5 €"`, "currency"},

		{"long row", "a,b\n1,\"2\n2\"\n\n3,4,5\n", Options{}, "error", "line 5 has 3 cells, but line 1 has 2"},
		{"short row", "a,b\r\n1,2\r\n3\r\n", Options{}, "error", "line 3 has 1 cell"},
		{"row names", "a,b\nr1,1,2\nr2,3,4\n", Options{}, "error", "line 2 has 3 cells"},
		{"commas in one column", "name\nSmith, Jo\nDoe, Al\n", Options{}, "error", "delimiter()"},
		{"decimal commas in one column", "x\n1,5\n2,5\n", Options{}, "error", "delimiter()"},
		{"open quote", "a,b\n1,2\n3,\"x\n4,5\n", Options{}, "error", "line 3 opens a quote"},
		{"stray quote", "a,b\n1,\"x\n2,\"y\"\n", Options{}, "error", "line 2 has text after a closing quote"},
		{"not UTF-8", "a\nx\n\xfc\n", Options{}, "error", "line 3 is not UTF-8 text; name the file's encoding with encoding()"},
		{"UTF-16 without a mark", "a\x00\n\x001\x00", Options{}, "error", "encoding()"},
		{"empty", "\n\n", Options{}, "error", "empty"},
	})
}

func column(values ...string) string { return "x\n\"" + strings.Join(values, "\"\n\"") + "\"\n" }

func TestNumbers(t *testing.T) {
	with := func(o cells.Options) Options { return Options{Cells: o} }
	check(t, []example{
		{"late decimal", "x\n" + strings.Repeat("1\n", 300) + "2.6\n", Options{}, "x:DOUBLE" + strings.Repeat(" | 1.0", 300) + " | 2.6", ""},
		{"int64", column("9223372036854775807", "-9223372036854775808"), Options{}, "x:BIGINT | 9223372036854775807 | -9223372036854775808", ""},
		{"long id", column("9223372036854775808"), Options{}, "x:DECIMAL(38,0) | 9223372036854775808", ""},
		{"long beside a fraction", column("9007199254740993", "0.5"), Options{}, "x:DECIMAL(38,1) | 9007199254740993.0 | 0.5", ""},
		{"cents past a double", column("99999999999999.99"), Options{}, "x:DECIMAL(38,2) | 99999999999999.99", ""},
		{"padded past a double's print", column("2111614.131154131100000000"), Options{}, "x:DECIMAL(38,18) | 2111614.131154131100000000", ""},
		{"printed doubles", column("0.30000000000000004", "1.000000000000000056e-01", "5e-324"), Options{}, "x:DOUBLE | 0.30000000000000004 | 0.1 | 5e-324", ""},
		{"past a double", column("1e999", "1"), Options{}, `x:VARCHAR | "1e999" | "1"`, "more digits"},
		{"leading zeros", column("007", "12"), Options{}, `x:VARCHAR | "007" | "12"`, "leading zeros"},
		{"telephone", column("+4930123456"), Options{}, `x:VARCHAR | "+4930123456"`, "as written"},
		{"signs", column("+5", "−2.5", ".5", "1E3"), Options{}, "x:DOUBLE | 5.0 | -2.5 | 0.5 | 1000.0", ""},
		{"not finite", column("NaN", "-inf", "1"), Options{}, "x:DOUBLE | NaN | -Inf | 1.0", "na(NaN"},
		{"Go's spellings", column("0x10", "1_000"), Options{}, `x:VARCHAR | "0x10" | "1_000"`, ""},
		{"decimal comma", column("1,5", "1.234,5", "1.234", "1\u00a0000,25"), Options{}, "x:DOUBLE | 1.5 | 1234.5 | 1234.0 | 1000.25", "decimal comma"},
		{"thousands", column("1,234.5", "1,234"), Options{}, "x:DOUBLE | 1234.5 | 1234.0", "thousands"},
		{"1,234", column("1,234", "5"), Options{}, `x:VARCHAR | "1,234" | "5"`, "decimal(point) or decimal(comma)"},
		{"1,234 with a point", column("1,234", "5"), with(cells.Options{Decimal: '.'}), "x:BIGINT | 1234 | 5", ""},
		{"1,234 with a comma", column("1,234", "5"), with(cells.Options{Decimal: ','}), "x:DOUBLE | 1.234 | 5.0", ""},
		{"1.234 beside commas", "a;b\n1,5;1.234\n", Options{}, `a:DOUBLE b:VARCHAR | 1.5 "1.234"`, "two ways"},
		{"1.234 among semicolons", "a;b\n1;1.234\n", Options{}, "a:BIGINT b:DOUBLE | 1 1.234", "decimal(comma)"},
		{"both marks", column("1,5", "2.5"), Options{}, `x:VARCHAR | "1,5" | "2.5"`, `"1,5" on line 2`},
		{"one odd cell", column("1", "2", "about 3", "4"), Options{}, `x:VARCHAR | "1" | "2" | "about 3" | "4"`, `x stayed text: "about 3" on line 4`},
		{"booleans", "a,b,c\nF,NO,true\nT,YES,FALSE\n", Options{}, `a:VARCHAR b:VARCHAR c:BOOLEAN | "F" "NO" true | "T" "YES" false`, ""},
		{"text()", "a,b\n1,2\n", with(cells.Options{Text: []string{"b"}}), `a:BIGINT b:VARCHAR | 1 "2"`, ""},
		{"text() of no column", "a\n1\n", with(cells.Options{Text: []string{"b"}}), "error", "text() names b"},

		{"Namibia", "n,c\n1,NA\n", Options{}, `n:BIGINT c:VARCHAR | 1 "NA"`, ""},
		{"the file's marker", "n,c\nNA,NULL\n1,NA\n2,\"NA\"\n", Options{}, `n:BIGINT c:VARCHAR | . "NULL" | 1 . | 2 "NA"`, `"NA" as missing`},
		{"every marker", column("1", "NA", "N/A", "#N/A", "NULL", "."), Options{}, "x:BIGINT | 1 | . | . | . | . | .", "as missing"},
		{"na()", "n,c\n-99,NA\n1,-99\n", with(cells.Options{Markers: []string{"-99"}}), `n:BIGINT c:VARCHAR | . "NA" | 1 .`, ""},
	})
}

func TestDates(t *testing.T) {
	with := func(pattern string) Options {
		format, err := cells.ParseDateFormat(pattern)
		if err != nil {
			t.Fatal(err)
		}
		return Options{Cells: cells.Options{Dates: format}}
	}
	check(t, []example{
		{"plain forms", column("2024-02-29", "2024/3/1", "5 Mar 2024", "06mar2024", "March 7, 1900"), Options{},
			"x:DATE | 2024-02-29 | 2024-03-01 | 2024-03-05 | 2024-03-06 | 1900-03-07", ""},
		{"no such day", column("2023-02-28", "2023-02-29"), Options{}, `x:VARCHAR | "2023-02-28" | "2023-02-29"`, "line 3 is not a date"},
		{"times", column("2024-01-02", "2024-01-02T03:04:05.25", "2024-01-02 12:04 AM"), Options{},
			"x:TIMESTAMP | 2024-01-02 00:00:00 | 2024-01-02 03:04:05.25 | 2024-01-02 00:04:00", ""},
		{"zones", column("2024-01-02T03:00Z", "2024-01-02 03:00:00+05:30"), Options{},
			"x:TIMESTAMP WITH TIME ZONE | 2024-01-02 03:00:00+00:00 | 2024-01-01 21:30:00+00:00", ""},
		{"some zones", column("2024-01-02T03:00Z", "2024-01-02"), Options{}, `x:VARCHAR | "2024-01-02T03:00Z" | "2024-01-02"`, "no time zone"},
		{"nanoseconds", column("2024-01-02 03:04:05.123456789"), Options{}, `x:VARCHAR | "2024-01-02 03:04:05.123456789"`, ""},
		{"day first", column("01/02/2024", "25.04.2024"), Options{}, "x:DATE | 2024-02-01 | 2024-04-25", "day, month, year"},
		{"month first", column("1/2/2024", "4/25/2024"), Options{}, "x:DATE | 2024-01-02 | 2024-04-25", "month, day, year"},
		{"both orders", column("25/4/2024", "4/25/2024"), Options{}, `x:VARCHAR | "25/4/2024" | "4/25/2024"`, "month first"},
		{"either order", column("01/02/2024"), Options{}, `x:VARCHAR | "01/02/2024"`, "dateformat("},
		{"short year", column("25/02/24"), Options{}, `x:VARCHAR | "25/02/24"`, "two-digit year"},
		{"dateformat", column("01/02/24"), with("%m/%d/%y"), "x:DATE | 2024-01-02", "1969 to 2068; century(1900)"},
		{"dateformat orders times too", column("01/02/2024 10:00"), with("%d/%m/%Y"), "x:TIMESTAMP | 2024-02-01 10:00:00", ""},
		{"dateformat contradicted", column("01/02/2024", "04/25/2024"), with("%d/%m/%Y"), `x:VARCHAR | "01/02/2024" | "04/25/2024"`, "line 3 does not fit"},
		{"packed", "d,n\n20240131,20240131\n20240201,7\n", with("%Y%m%d"), "d:DATE n:BIGINT | 2024-01-31 20240131 | 2024-02-01 7", ""},
	})
}

func FuzzBlocksAgree(f *testing.F) {
	f.Add("a,b\n\"1\r\n\",\"\"\"\"\r2,x\"y\n", 2)
	f.Add("t\n\na;b\n1,5; \"2\" \n;\n", 5)
	f.Fuzz(func(t *testing.T, text string, size int) {
		show := func(size int) string {
			table, err := readText(t, text, Options{}, size)
			if err != nil {
				return "error"
			}
			shown, err := formattest.Show(table)
			if err != nil && strings.HasPrefix(err.Error(), "it changed") {
				t.Fatalf("the second pass disagrees with the first: %v", err)
			} else if err != nil {
				return "error"
			}
			return fmt.Sprint(shown, table.Notes)
		}
		if whole, cut := show(1<<16), show(1+size&15); whole != cut {
			t.Fatalf("whole: %s\nin blocks: %s", whole, cut)
		}
	})
}
