package xlsx

import (
	"archive/zip"
	"bytes"
	"io"
	"regexp"
	"strconv"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/cells"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/formattest"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

func bookOf(t *testing.T, rows ...[]any) *excelize.File {
	book := excelize.NewFile()
	for i, row := range rows {
		must(t, book.SetSheetRow("Sheet1", "A"+strconv.Itoa(i+1), &row))
	}
	return book
}

func expect(t *testing.T, book *excelize.File, o Options, want, phrase string) {
	t.Helper()
	table, err := readBytes(t, saved(t, book), o)
	formattest.Expect(t, table, err, want, phrase)
}

func TestWhatAFormatShows(t *testing.T) {
	for _, c := range []struct {
		format             string
		a, b               any
		want, phrase, kept string
	}{
		{"[h]:mm", 1.5, -0.25, "BIGINT | 36 | -6", "x: elapsed times were read as hours", `"36:00:00" | "-06:00:00"`},
		{"[mm]:ss", 0.0625, 1 / 24.0, "DOUBLE | 1.5 | 1.0", "as hours", `"01:30:00" | "01:00:00"`},
		{"h:mm", 0.5, 1.25, "BIGINT | 12 | 30", "as hours", `"12:00:00" | "30:00:00"`},
		{"00000", 2134, 10001, "BIGINT | 2134 | 10001", "leading zeros; text(x) keeps them", `"02134" | "10001"`},
		{`000\-00\-0000`, 1234567, 123456789, "BIGINT | 1234567 | 123456789", "leading zeros", `"001-23-4567" | "123-45-6789"`},
		{"#,##0.00", 1345.1, -0.125, "DOUBLE | 1345.1 | -0.125", "", `"1345.10" | "-0.125"`},
		{"000.0", 8, "V10", `VARCHAR | "8" | "V10"`, "leading zeros", `"008.0" | "V10"`},
		{"0.00%", 0.5, 1, "DOUBLE | 0.5 | 1.0", "", `"0.5" | "1"`},
	} {
		book := bookOf(t, []any{"x"}, []any{c.a}, []any{c.b})
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &c.format})
		must(t, err, book.SetCellStyle("Sheet1", "A2", "A3", style))
		expect(t, book, Options{}, "x:"+c.want, c.phrase)
		expect(t, book, Options{Cells: cells.Options{Text: []string{"x"}}}, "x:VARCHAR | "+c.kept, "")
	}
}

func TestAPlainNumberAmongElapsedTimes(t *testing.T) {
	book := bookOf(t, []any{"x"}, []any{1.5}, []any{8})
	style, err := book.NewStyle(&excelize.Style{NumFmt: 46})
	must(t, err, book.SetCellStyle("Sheet1", "A2", "A2", style))
	expect(t, book, Options{}, "x:BIGINT | 36 | 8", "Cell A3 holds 8 among elapsed times")
}

func TestTextAmongNumbers(t *testing.T) {
	column := func(a, b any) *excelize.File { return bookOf(t, []any{"x"}, []any{a}, []any{b}) }
	expect(t, column("$1,200", "$5"), Options{}, `x:VARCHAR | "$1,200" | "$5"`, "currency")
	expect(t, column("1,2", 3), Options{}, `x:VARCHAR | "1,2" | "3"`, "list of choices")
	expect(t, column("345.10", 345.1), Options{}, "x:DOUBLE | 345.1 | 345.1", "text(x)")
	expect(t, column("1.000,5", 1.234), Options{Cells: cells.Options{Decimal: ','}}, "x:DOUBLE | 1000.5 | 1.234", "")
}

func TestMergedCells(t *testing.T) {
	book := bookOf(t, []any{"region", "sales"}, []any{nil, "in", "out"}, []any{"North", 1, 2}, []any{nil, 3, 4}, []any{nil, 5, 6}, []any{"South", 7, 8})
	must(t, book.MergeCell("Sheet1", "A1", "A2"), book.MergeCell("Sheet1", "B1", "C1"), book.MergeCell("Sheet1", "A3", "A5"))
	expect(t, book, Options{Layout: cells.Layout{HeaderRows: 2}},
		`region:VARCHAR sales:BIGINT sales_2:BIGINT | "North" 1 2 | "North" 3 4 | "North" 5 6 | "South" 7 8`, "in each of them")
	expect(t, book, Options{},
		`region:VARCHAR sales:VARCHAR v3:VARCHAR | . "in" "out" | "North" "1" "2" | "North" "3" "4" | "North" "5" "6" | "South" "7" "8"`, "header_rows(2)")
	area, err := ParseRange("A5:B6")
	must(t, err)
	expect(t, book, Options{Range: area, Layout: cells.Layout{NoHeader: true}}, `v1:VARCHAR v2:BIGINT | "North" 5 | "South" 7`, "in each of them")
}

func TestWhatSurroundsATableIsLeftOut(t *testing.T) {
	book := bookOf(t, []any{"Station", "Kew"}, []any{"Height", 5}, nil, []any{"day", "rain", "sun"}, []any{1, 2, 3}, nil, []any{"Source: the Met Office"})
	const want = "day:BIGINT rain:BIGINT sun:BIGINT | 1 2 3"
	expect(t, book, Options{}, want, `Left out 2 rows above the header on row 4: "Station Kew", "Height 5". skip(0) keeps all that, as 2 more rows; skip(3)`)
	expect(t, book, Options{Layout: cells.Layout{Skip: new(3)}}, want, "footer(0) keeps all that, as 1 more row")
	area, err := ParseRange("A4:C7")
	must(t, err)
	expect(t, book, Options{Range: area}, `day:VARCHAR rain:BIGINT sun:BIGINT | "1" 2 3 | "Source: the Met Office" . .`, "stayed text")
}

func TestOurOwnSheetIsAllDataUntilAnotherProgramSavesIt(t *testing.T) {
	const first, whole = `k:VARCHAR n:BIGINT | "a" 1`, `k:VARCHAR n:BIGINT | "a" 1 | "Source: web" .`
	table := formattest.Table(expr.Schema{expr.NewColumn("k", expr.Varchar), expr.NewColumn("n", expr.BigInt)}, 2,
		plan.Vector{Texts: []string{"a", "Source: web"}}, plan.Vector{Ints: []int64{1, 0}, Missing: []bool{false, true}})
	var written, added bytes.Buffer
	theirs := saved(t, bookOf(t, []any{"x"}))
	must(t, Write(&written, table, "Ours"), Modify(t.Context(), &added, bytes.NewReader(theirs), int64(len(theirs)), table, "Ours"))
	for _, data := range [][]byte{written.Bytes(), added.Bytes()} {
		read, err := readBytes(t, data, Options{Sheet: "Ours"})
		formattest.Expect(t, read, err, whole, "")
		read, err = readBytes(t, data, Options{Sheet: "Ours", Layout: cells.Layout{Footer: new(1)}})
		formattest.Expect(t, read, err, first, "Left out 1 row")
	}
	book, err := excelize.OpenReader(&written)
	must(t, err)
	must(t, book.SetCellStr("Ours", "A3", "Source: typed in later"))
	expect(t, book, Options{}, first, "footer(0) keeps")
}

func TestInlineTextIsReadOnce(t *testing.T) {
	data := saved(t, bookOf(t, []any{"x"}, []any{12}))
	from, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	must(t, err)
	var changed bytes.Buffer
	to := zip.NewWriter(&changed)
	for _, file := range from.File {
		part, err := file.Open()
		must(t, err)
		content, err := io.ReadAll(part)
		copied, createErr := to.Create(file.Name)
		must(t, err, createErr)
		_, err = copied.Write(regexp.MustCompile(`<c r="A2"><v>12</v>`).ReplaceAll(content, []byte(`<c r="A2" t="inlineStr"><v>12</v><is><t>12</t></is>`)))
		must(t, err)
	}
	must(t, to.Close())
	table, err := readBytes(t, changed.Bytes(), Options{})
	formattest.Expect(t, table, err, `x:VARCHAR | "12"`, "stored as text")
}
