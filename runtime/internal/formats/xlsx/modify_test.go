package xlsx

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/formattest"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// sparseBook has no styles, a prefix on each element as .NET writes it, and Excel's list of formulas. Its second sheet has those cells.
func sparseBook(t *testing.T, cells string) []byte {
	const x = ` xmlns:x="` + cellNamespace + `"`
	related := func(kinds ...string) (list string) {
		for _, kind := range kinds {
			kind, target, _ := strings.Cut(kind, " ")
			list += `<Relationship Id="` + target + `" Type="` + relationNamespace + "/" + kind + `" Target="` + target + `.xml"/>`
		}
		return "<Relationships>" + list + "</Relationships>"
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, content := range map[string]string{
		contentTypes:          `<Types><Override PartName="/calc.xml"/></Types>`,
		"_rels/.rels":         related("officeDocument book"),
		"_rels/book.xml.rels": related("worksheet data", "worksheet other", "calcChain calc"),
		"book.xml": `<x:workbook` + x + ` xmlns:r="` + relationNamespace + `"><x:sheets><x:sheet name="Data" sheetId="1" r:id="data"/>` +
			`<x:sheet name="Other" sheetId="7" r:id="other"/></x:sheets><x:definedNames><x:definedName name="Rate">Data!$A$2</x:definedName></x:definedNames></x:workbook>`,
		"calc.xml": "<calcChain/>", "data.xml": `<x:worksheet` + x + `/>`,
		"other.xml": `<x:worksheet` + x + `><x:sheetData><x:row>` + cells + `</x:row></x:sheetData></x:worksheet>`,
	} {
		part, _ := archive.Create(name)
		_, err := io.WriteString(part, content)
		must(t, err)
	}
	must(t, archive.Close())
	return packed.Bytes()
}

// modified writes a date to a sheet, and checks that it reads back.
func modified(t *testing.T, book []byte, sheetName string) (part func(string) string) {
	var packed bytes.Buffer
	table := formattest.Table(expr.Schema{expr.NewColumn("x", expr.Date)}, 1, plan.Vector{Ints: []int64{1}})
	must(t, Modify(t.Context(), &packed, bytes.NewReader(book), int64(len(book)), table, sheetName))
	table, err := readBytes(t, packed.Bytes(), Options{Sheet: sheetName})
	formattest.Expect(t, table, err, "x:DATE | 1970-01-02", "")
	archive, err := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
	must(t, err)
	return func(name string) string {
		content, _ := fs.ReadFile(archive, name)
		return string(content)
	}
}

func TestReplacingASheetLeavesNoStaleResult(t *testing.T) {
	for formula, stale := range map[string]bool{
		"data!A1": true, "SUM('Data'!A:A)": true, "1+rate": true, "SUM(A1:Rate)": true, "SUM(First:Last!A1)": true, `INDIRECT(B9&amp;"!A1")`: true,
		"1+1": false, `"Data!A1"`: false, "OldData!A1": false, "Rates+Data": false,
	} {
		cells := `<x:c r="A1"><x:f t="array" ref="A1:B1">` + formula + `</x:f><x:v>11</x:v></x:c><x:c r="B1"><x:v>22</x:v></x:c><x:c r="C1"><x:v>33</x:v></x:c>`
		book, want := sparseBook(t, cells), cells
		if !strings.Contains(modified(t, book, "New")("other.xml"), cells) {
			t.Errorf("%s: adding a sheet changed another", formula)
		}
		if stale {
			want = strings.NewReplacer("<x:v>11</x:v>", "", "<x:v>22</x:v>", "").Replace(cells)
		}
		if got := modified(t, book, "Data")("other.xml"); !strings.Contains(got, want) {
			t.Errorf("%s: got %s", formula, got)
		}
	}
}

func TestModifyKeepsTheListsOfAWorkbookTrue(t *testing.T) {
	part := modified(t, sparseBook(t, ""), "Data")
	if lists := part("calc.xml") + part(contentTypes) + part("_rels/book.xml.rels"); strings.Contains(lists, "calc") {
		t.Errorf("the list of formulas is left in %s", lists)
	}
	if book := part("book.xml"); !strings.Contains(book, `</x:definedNames><x:calcPr fullCalcOnLoad="1"/>`) {
		t.Errorf("Excel is not told to calculate: %s", book)
	}
	part = modified(t, sparseBook(t, ""), "New")
	if !strings.Contains(part("book.xml"), `name="New" sheetId="8"`) || !strings.Contains(part(contentTypes), `"/worksheets/sheet1.xml"`) {
		t.Errorf("the new sheet is not declared in %s and %s", part("book.xml"), part(contentTypes))
	}
}

func TestModifyMindsPivotTables(t *testing.T) {
	book := excelize.NewFile()
	_, err := book.NewSheet("Pivot")
	must(t, err, book.SetSheetRow("Sheet1", "A1", &[]string{"g", "x"}), book.SetSheetRow("Sheet1", "A2", &[]any{"a", 1}),
		book.AddPivotTable(&excelize.PivotTableOptions{DataRange: "Sheet1!A1:B2", PivotTableRange: "Pivot!A1:B3",
			Rows: []excelize.PivotTableField{{Data: "g"}}, Data: []excelize.PivotTableField{{Data: "x"}}}))
	data := saved(t, book)
	for _, c := range []struct{ sheet, want, phrase string }{{"Sheet1", "x:BIGINT | 1", "until it is refreshed"}, {"Pivot", "error", "has a pivot table"}} {
		table := formattest.Table(expr.Schema{expr.NewColumn("x", expr.BigInt)}, 1, plan.Vector{Ints: []int64{1}})
		err := Modify(t.Context(), io.Discard, bytes.NewReader(data), int64(len(data)), table, c.sheet)
		formattest.Expect(t, table, err, c.want, c.phrase)
	}
}
