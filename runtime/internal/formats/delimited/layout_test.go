package delimited

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/cells"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/formattest"
)

const (
	entries     = "day,what,amount\n2024-01-02,rent,-500\n2024-01-03,pay,900\n"
	entriesRead = `day:DATE what:VARCHAR amount:BIGINT | 2024-01-02 "rent" -500 | 2024-01-03 "pay" 900`
)

func laidOut(l cells.Layout) Options { return Options{Layout: l} }

func TestWhatSurroundsATableIsLeftOut(t *testing.T) {
	var examples []example
	for _, c := range [][4]string{
		{"keys and values", "Account,123\nCurrency,EUR\n\n", "", `Skipped 2 title lines above the header on line 4: "Account 123", "Currency EUR"`},
		{"no gap", "Account,123\nCurrency,EUR\n", "", "Skipped 2 title lines"},
		{"padded", "Account,123,\nCurrency,EUR,\n,,\n", "", "skip(0) keeps all that, as 3 more rows; skip(3) leaves it out"},
		{"comments with commas", "# by a, b, c, and d\n# on 2 May, 2024\n", "", "2 title lines"},
		{"comments like names", "# a\n#\n# of one, two\n# or three, four\n#\n", "", "5 title lines"},
		{"a wider summary", "lat,lon,height,zone\n52.5,13.4,38,GMT\n\n", "", `"52.5 13.4 38 GMT"`},
		{"a summary as wide", "measure,count,share\nin,1,0.5\nout,1,0.5\n\n", "", "Left out 3 lines above the header on line 5"},
		{"two blocks", "Statement\n\nName:,Ada\n\nin,out\n1,2\n\n", "", "4 title lines"},
		{"a source in two cells", "", "\nSource,the bank,\nUpdated,2024-02-01,\n", "Left out 2 lines under"},
		{"source", "", "\nSource: the bank\n", `Left out 1 line under the table: "Source: the bank".`},
		{"source with no gap", "", "Source: the bank, 2024\n", "Left out 1 line"},
		{"padded source", "", ",,\nData from the bank,,\nLast Updated: 01/28/2025,,\n", "footer(0) keeps all that, as 3 more rows; footer(2) leaves"},
		{"closing balance", "", "Closing balance,,400\n", `"Closing balance 400"`},
		{"closing balance to one side", "", ",Closing balance,400", `"Closing balance 400"`},
		{"totals and a balance", "", "\nTotal in,,900\nTotal out,,500\nClosing balance,,400\n", "Left out 3 lines"},
		{"a sentence", "", "\nFigures are provisional, and may change.\n", "provisional"},
		{"a sentence under dates", "", "Figures may yet change,,\n", "as 1 more row"},
		{"footnotes", "", "\"---\"\n\"Dataset: Ledger\"\n\"1. Rent is monthly\"\n", "Left out 3 lines"},
		{"a notice", "", "© Crown copyright,,\nCopyright The Bank,,\n", "Left out 2 lines"},
		{"a count of rows", "", "(2 rows)\n", `"(2 rows)"`},
	} {
		examples = append(examples, example{name: c[0], text: c[1] + entries + c[2], want: entriesRead, phrase: c[3]})
	}
	check(t, examples)
}

func TestASummaryOfTheSameShapeIsLeftOut(t *testing.T) {
	check(t, []example{{"totals", "Region,Total\nNorth,3\n\nshop,n\nA,1\nB,2\n", Options{}, `shop:VARCHAR n:BIGINT | "A" 1 | "B" 2`, "skip(0) keeps"}})
}

func TestTheOptionsThatAWarningNamesWork(t *testing.T) {
	const above, under = "Account,123,\n,,\n" + entries, "a,b\nx,1\n,\nSource: y,\n"
	check(t, []example{
		{"kept above", above, laidOut(cells.Layout{Skip: new(0)}),
			`Account:VARCHAR 123:VARCHAR v3:VARCHAR | . . . | "day" "what" "amount" | "2024-01-02" "rent" "-500" | "2024-01-03" "pay" "900"`, "Kept 1 row"},
		{"skipped", above, laidOut(cells.Layout{Skip: new(2)}), entriesRead, ""},
		{"kept under", under, laidOut(cells.Layout{Footer: new(0)}), `a:VARCHAR b:BIGINT | "x" 1 | . . | "Source: y" .`, "Kept 1 row"},
		{"left out", under, laidOut(cells.Layout{Footer: new(1)}), `a:VARCHAR b:BIGINT | "x" 1`, `"Source: y".`},
		{"any row", entries + "END,2\n", laidOut(cells.Layout{Footer: new(1)}), entriesRead, `"END 2"`},
		{"too many", entries, laidOut(cells.Layout{Footer: new(3)}), "error", "footer(3) is more than the 2 rows"},
	})
}

func TestRowsOfDataAreNotTakenForNotes(t *testing.T) {
	check(t, []example{
		{"sparse", "who,x,y\nAda,1,2\nBo,,\n", Options{}, `who:VARCHAR x:BIGINT y:BIGINT | "Ada" 1 2 | "Bo" . .`, ""},
		{"sparse and long", "who,x\nAda,1\nThe Isle of Man,\n", Options{}, `who:VARCHAR x:BIGINT | "Ada" 1 | "The Isle of Man" .`, ""},
		{"sparse after a gap", "who,x\nAda,1\n\nBo,\n", Options{}, `who:VARCHAR x:BIGINT | "Ada" 1 | "Bo" .`, "1 empty line"},
		{"named like a note", "k,n\nSearch,1\nSource: web,2\n", Options{}, `k:VARCHAR n:BIGINT | "Search" 1 | "Source: web" 2`, ""},
		{"a kind of right", "k,n\nPatent,1\nCopyright,\n", Options{}, `k:VARCHAR n:BIGINT | "Patent" 1 | "Copyright" .`, ""},
		{"a sign", "k,n\n®,1\n©,\n", Options{}, `k:VARCHAR n:BIGINT | "®" 1 | "©" .`, ""},
		{"lines of text", "line\nHello there\nNote: this is data\n", Options{}, `line:VARCHAR | "Hello there" | "Note: this is data"`, ""},
		{"items of an account", "k,n\nOpening balance,1\nSales,2\nClosing balance,3\n", Options{},
			`k:VARCHAR n:BIGINT | "Opening balance" 1 | "Sales" 2 | "Closing balance" 3`, "It was kept"},
		{"a dated balance", entries + "2024-01-31,Closing balance,400\n", Options{}, entriesRead + ` | 2024-01-31 "Closing balance" 400`, "It was kept"},
		{"a word after a gap", "k,n\na,1\n\nb,unknown\nc,2\nd,3\n", Options{}, `k:VARCHAR n:VARCHAR | "a" "1" | "b" "unknown" | "c" "2" | "d" "3"`, "stayed text"},
		{"an amount like a year", "k,n\na,2000\nb,15\n", Options{}, `k:VARCHAR n:BIGINT | "a" 2000 | "b" 15`, ""},
		{"cut short", entries + "2024-01-0", Options{}, "error", "line 4 has 1 cell"},
		{"cut within a name", "who,x\nAda,1\nThe Isle of M", Options{}, "error", "footer()"},
		{"bad bytes in a footer", entries + "\nSource: \xfc\n", Options{}, "error", "line 5 is not UTF-8"},
	})
}

func TestAFooterIsFoundAfterManyBlocks(t *testing.T) {
	text := "n,s\n" + strings.Repeat("1,\"a\nb\"\n", 3*footerBytes/8) + "\nSource: us\n"
	for _, size := range []int{1000, footerBytes, len(text) - 5, blockSize} {
		table, err := readText(t, text, Options{}, size)
		formattest.Expect(t, table, err, "n:BIGINT s:VARCHAR"+strings.Repeat(` | 1 "a\nb"`, 3*footerBytes/8), "Source: us")
	}
}

func TestHeadersOfSeveralRows(t *testing.T) {
	const survey = "Q1,Q2\nHappy?,Owns\n\"{\"\"ImportId\"\":\"\"QID1\"\"}\",x\n4,\"1,2\"\n5,3\n"
	for _, c := range []struct {
		text         string
		rows         int
		want, phrase string
	}{
		{"t,rain\ntime,mm\n1,2\n", 2, `t "time" rain "mm"`, ""},
		{"who,Men,,Women,,\n,n,%,n,%,\nx,1,2,3,4,\n", 2, `who "" Men "n" Men_2 "%" Women "n" Women_2 "%"`, "Men_2"},
		{",Men,,Women,\nwho,n,%,n,%\nx,1,2,3,4\n", 2, `who "" Men "n" Men_2 "%" Women "n" Women_2 "%"`, "Men_2"},
		{"Title\n\nk,A,,B\n,x,,\n,p,q,r\nz,1,2,3\n", 3, `k "" A "x p" A_2 "x q" B "r"`, "1 title line"},
		{"a,b\n,\n1,2\n3,4\n", 2, `a "" b ""`, "Kept 1 row"},
		{"a,b\n1,2\n3,4\n", 2, `a "1" b "2"`, "as headings, not as data"},
		{survey, 0, `Q1 "Happy?" Q2 "Owns"`, "header_rows(1) keeps all that, as 2 more rows"},
		{survey, 3, `Q1 "Happy?" Q2 "Owns"`, "list of choices here"},
		{survey, 1, `Q1 "" Q2 ""`, "stayed text"},
		{"t,rain\ntime,mm\n1,2\n", 0, `t "" rain ""`, "header_rows(2)"},
		{"t,rain\nTime,Rain\ns,mm\n1,2\n3,4\n", 0, `t "" rain ""`, "header_rows(3)"},
		{"who,Men,,Women,\n,n,pct,n,pct\nx,1,2,3,4\n", 0, `who "" Men "" v3 "" Women "" v5 ""`, "header_rows(2)"},
		{"who,In,,Out,\n,2019,2020,2019,2020\nx,1,2,3,4\n", 0, `who "" In "" v3 "" Out "" v5 ""`, "header_rows(2)"},
		{",Men,,Women,\nwho,n,m,n,m\nx,1,2,3,4\n", 0, `who "" n "" m "" n_2 "" m_2 ""`, "header_rows(2)"},
	} {
		table, err := readText(t, c.text, laidOut(cells.Layout{HeaderRows: c.rows}), blockSize)
		if err != nil {
			t.Errorf("%q: %v", c.text, err)
			continue
		}
		var got []string
		for _, column := range table.Schema {
			got = append(got, fmt.Sprintf("%s %q", column.Name, column.Label))
		}
		said := fmt.Sprint(table.Notes)
		if strings.Join(got, " ") != c.want || !strings.Contains(said, c.phrase) || c.phrase == "" && table.Notes != nil {
			t.Errorf("%q gave %s and %s, not %s and %q", c.text, got, said, c.want, c.phrase)
		}
	}
}

func TestAlignedColumns(t *testing.T) {
	const aligned = "  id   name\t x\n 101  \"A b\"  -1.5 \r\n\n 102  c\"d     .5\n"
	fields := Options{Fields: []Field{{"id", 1, 2}, {"name", 3, 6}, {"x", 7, 9}}}
	check(t, []example{
		{"runs of spaces", aligned, Options{Delimiter: Spaces}, `id:BIGINT name:VARCHAR x:DOUBLE | 101 "A b" -1.5 | 102 "c\"d" 0.5`, "1 empty line"},
		{"quoted line ends", "a b\n\"x\ny\"\t\"z\"\n", Options{Delimiter: Spaces}, `a:VARCHAR b:VARCHAR | "x\ny" "z"`, ""},
		{"an empty cell", "a  b\n1  2\n   3\n", Options{Delimiter: Spaces}, "error", "fixed()"},
		{"one space", "a b c\n1  3\n", Options{Delimiter: ' '}, "a:BIGINT b:VARCHAR c:BIGINT | 1 . 3", ""},
		{"one space for many", "a b\n1  3\n", Options{Delimiter: ' '}, "error", "delimiter(spaces)"},
		{"the hint", " a  b\n 1  2\n", Options{}, `a  b:VARCHAR | "1  2"`, "delimiter(spaces)"},
		{"no hint for names", "full name\nAda Lovelace\n", Options{}, `full name:VARCHAR | "Ada Lovelace"`, ""},
		{"fixed", "11Zoë 1.5\n12\"B,\n         x\n13Cy    7\r\n", fields, `id:BIGINT name:VARCHAR x:DOUBLE | 11 "Zoë" 1.5 | 12 "\"B," . | . . . | 13 "Cy" 7.0`, ""},
	})
}
