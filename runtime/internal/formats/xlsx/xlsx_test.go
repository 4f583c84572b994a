package xlsx

import (
	"bytes"
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/cells"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/formattest"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func readBytes(t *testing.T, data []byte, o Options) (*formats.Table, error) {
	return Read(t.Context(), bytes.NewReader(data), int64(len(data)), o)
}

func saved(t *testing.T, book *excelize.File) []byte {
	data, err := book.WriteToBuffer()
	must(t, err)
	return data.Bytes()
}

func TestSheetsAndRanges(t *testing.T) {
	book := excelize.NewFile()
	_, err := book.NewSheet("Costs")
	must(t, err,
		book.SetSheetRow("Sheet1", "B1", &[]any{"Visits"}),
		book.SetSheetRow("Sheet1", "B3", &[]any{"zip", "n", "ok", "at"}),
		book.SetSheetRow("Sheet1", "B4", &[]any{"10001", 0.1, true, time.Date(2024, 2, 29, 10, 30, 1, 0, time.UTC)}),
		book.SetSheetRow("Sheet1", "B6", &[]any{"02134", "NA"}),
		book.SetSheetRow("Costs", "A1", &[]any{"x ", " y"}),
		book.SetSheetRow("Costs", "A2", &[]any{1}),
		book.SetCellFormula("Costs", "B2", "A2*2"))
	data := saved(t, book)
	area, err := ParseRange("c4:$D$4")
	must(t, err)
	for _, c := range []struct {
		options      Options
		want, phrase string
	}{
		{Options{}, `zip:VARCHAR n:DOUBLE ok:BOOLEAN at:TIMESTAMP | "10001" 0.1 true 2024-02-29 10:30:01 | "02134" . . .`, "1 title row"},
		{Options{Range: area, Layout: cells.Layout{NoHeader: true}}, "v1:DOUBLE v2:BOOLEAN | 0.1 true", "sheet() chooses"},
		{Options{Sheet: "costs"}, "x:BIGINT y:VARCHAR | 1 .", "no stored result"},
		{Options{Sheet: "2"}, "x:BIGINT y:VARCHAR | 1 .", "no stored result"},
		{Options{Sheet: "Income"}, "error", "Sheet1, Costs"},
	} {
		table, err := readBytes(t, data, c.options)
		formattest.Expect(t, table, err, c.want, c.phrase)
	}
	table, err := readBytes(t, data[:len(data)/2], Options{})
	formattest.Expect(t, table, err, "error", "cut short")
	for _, bad := range []string{"", "3", "B0", "D1:B2", "ZZZ1", "A1:"} {
		if _, err := ParseRange(bad); err == nil {
			t.Errorf("%q was taken for a range", bad)
		}
	}
}

func TestNumberFormatsMakeDates(t *testing.T) {
	for _, c := range []struct {
		format   string
		serial   float64
		from1904 bool
		want     string
	}{
		{"dd/mm/yyyy", 45351, false, "DATE | 2024-02-29"},
		{"dd/mm/yyyy", 43889, true, "DATE | 2024-02-29"},
		{"[$-409]mmm\\ yy", 1, false, "DATE | 1900-01-01"},
		{"dd/mm/yyyy", 45351.5, false, "TIMESTAMP | 2024-02-29 12:00:00"},
		{"h:mm", 0.75, false, `VARCHAR | "18:00:00"`},
		{`0 "days";[Red]0`, 45351, false, "BIGINT | 45351"},
		{"0.00E+00", 2.5, false, "DOUBLE | 2.5"},
	} {
		book := excelize.NewFile()
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &c.format})
		must(t, err, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &c.from1904}), book.SetCellValue("Sheet1", "A1", "x"),
			book.SetCellValue("Sheet1", "A2", c.serial), book.SetCellStyle("Sheet1", "A2", "A2", style))
		table, err := readBytes(t, saved(t, book), Options{})
		formattest.Expect(t, table, err, "x:"+c.want, "")
	}
}

func TestWritingKeepsOrRefuses(t *testing.T) {
	for _, c := range []struct {
		t            expr.Type
		rows         int
		v            plan.Vector
		want, phrase string
	}{
		{expr.Double, 2, plan.Vector{Floats: []float64{0.30000000000000004, 1.2345678901234567e20}}, "x:DOUBLE | 0.30000000000000004 | 1.2345678901234567e+20", ""},
		{expr.Varchar, 3, plan.Vector{Texts: []string{"=1+1", " <a>\r\n", "_x0041_"}}, `x:VARCHAR | "=1+1" | " <a>\r\n" | "_x0041_"`, ""},
		{expr.BigInt, 2, plan.Vector{Ints: []int64{1, 0}, Missing: []bool{false, true}}, "x:BIGINT | 1 | .", ""},
		{expr.BigInt, 1, plan.Vector{Ints: []int64{1e15 + 1}}, "error", "15 digits"},
		{expr.Double, 1, plan.Vector{Floats: []float64{math.Inf(1)}}, "error", "no such number"},
		{expr.Date, 1, plan.Vector{Ints: []int64{-30000}}, "error", "1900"},
		{expr.Varchar, 1, plan.Vector{Texts: []string{strings.Repeat("x", 32768)}}, "error", "32,767"},
		{expr.Varchar, 1, plan.Vector{Texts: []string{"\x01"}}, "error", "control characters"},
		{expr.Boolean, 1 << 20, plan.Vector{Bools: make([]bool, 1<<20)}, "error", "1048575 rows"},
	} {
		var data bytes.Buffer
		table := formattest.Table(expr.Schema{expr.NewColumn("x", c.t)}, c.rows, c.v)
		err := Write(&data, table, "")
		if err == nil {
			table, err = readBytes(t, data.Bytes(), Options{})
		}
		formattest.Expect(t, table, err, c.want, c.phrase)
	}
}
