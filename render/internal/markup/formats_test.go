package markup_test

import (
	"bytes"
	"encoding/xml"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/tabdat/tabdat-jupyter/render/internal/markup"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var sampleFolder = flag.String("samples", "", "write awkward tables in every format to this folder")

var oddTexts = []string{
	`<script>alert("x")</script>`, "$5 and $6", `a & b_c % #1 {x} \end ~^`, "[1] *x* `y` |z|", "--- it's", "=1+1", "Ελληνικά кириллица", "企鹅",
}

// awkward has odd text in every place that a table holds text.
func awkward() *result.Table {
	table := &result.Table{Title: oddTexts[0] + oddTexts[1], Notes: oddTexts[1:3], Columns: []result.Column{
		{Name: oddTexts[0], Key: true}, {Name: "text", Header: oddTexts[1], Groups: oddTexts[2:3]}, {Name: "number", Groups: oddTexts[2:3]},
	}}
	for i, text := range oddTexts {
		table.Rows = append(table.Rows, row{text, text, float64(i-3) / 3})
	}
	table.Rows = append(table.Rows, row{nil, nil, nil}, row{"a\nb\x00", strings.Repeat("long words ", 20) + strings.Repeat("x", 60), 1e-9})
	return table
}

func wide() *result.Table {
	table := &result.Table{Columns: []result.Column{{Name: "region", Key: true}}, Rows: make([]row, 60)}
	for c := range 24 {
		table.Columns = append(table.Columns, result.Column{Name: fmt.Sprint("c", c), Format: result.Count, Groups: []string{"year", fmt.Sprint(2000 + c/3)}})
	}
	for r := range table.Rows {
		table.Rows[r] = row{fmt.Sprint("region ", r)}
		for c := range 24 {
			table.Rows[r] = append(table.Rows[r], int64(r*c*1013))
		}
	}
	return table
}

func saved(t *testing.T, path string, blocks ...result.Block) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := markup.Save(blocks, path, &file); err != nil {
		t.Fatal(err)
	}
	if *sampleFolder != "" {
		if err := os.WriteFile(filepath.Join(*sampleFolder, path), file.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return file.Bytes()
}

func TestHTMLKeepsTextAsText(t *testing.T) {
	for _, block := range []result.Block{awkward(), result.Note{Text: oddTexts[0]}, result.Listing{Text: oddTexts[0]}} {
		page := markup.HTML(block)
		var texts []string
		for decoder := xml.NewDecoder(strings.NewReader(page)); ; {
			token, err := decoder.Token()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatal(err)
			}
			if text, ok := token.(xml.CharData); ok {
				texts = append(texts, string(text))
			}
		}
		wanted := oddTexts[:1]
		if _, ok := block.(*result.Table); ok {
			wanted = oddTexts
		}
		for _, text := range wanted {
			if !slices.Contains(texts, text) {
				t.Errorf("%q is not among %q", text, texts)
			}
		}
		if strings.Contains(page, "<script") || !strings.Contains(page, "mathjax_ignore") {
			t.Errorf("unsafe: %s", page)
		}
	}
}

func TestHTMLSpansHeadersAndSetsTotalsApart(t *testing.T) {
	page := string(saved(t, "tables.html", crosstab(), awkward(), result.Note{Text: "look out", Tone: result.Warning}, wide()))
	for _, part := range []string{`scope="colgroup" colspan="2"`, `text-align:right">1,200<`, `<tfoot>`, `title="missing"`, strings.Repeat("x", 60)} {
		if !strings.Contains(page, part) {
			t.Errorf("the page lacks %s", part)
		}
	}
}

func TestLaTeXOfACrosstab(t *testing.T) {
	table := crosstab()
	table.Rows[0][0] = "[a]_1"
	_, tabular, _ := strings.Cut(markup.LaTeX(table), `\begin{tabular}`)
	tabular, _, _ = strings.Cut(tabular, `\end{tabular}`)
	equal(t, tabular, `{lrrr}
\toprule
\multicolumn{1}{c}{} & \multicolumn{2}{c}{island} & \multicolumn{1}{c}{} \\
\cmidrule(lr){2-3}
species & Biscoe & Dream & Total \\
\midrule
{[}a{]}\_1 & 1,200 & 5 & 1,205 \\
{\ttfamily\char34}\textless{}missing\textgreater{}{\ttfamily\char34} & 1 & 0 & 1 \\
\textless{}missing\textgreater{} & 2 & . & 2 \\
\midrule
Total & 1,203 & 5 & 1,208 \\
\bottomrule
`)
}

func TestLaTeXCompilesWithinThePage(t *testing.T) {
	if _, err := exec.LookPath("xelatex"); err != nil {
		t.Skip("xelatex is not installed")
	}
	body := saved(t, "tables.tex", crosstab(), awkward(), result.Listing{Text: strings.Join(oddTexts, "\n  ")}, &result.Table{Title: "no columns"})
	body = append(body, markup.LaTeX(awkward())+markup.LaTeX(wide())...)
	// Short tables without notes, which together fill several pages.
	bare := &result.Table{Columns: crosstab().Columns, Rows: crosstab().Rows}
	body = append(body, strings.Repeat(markup.LaTeX(bare), 30)...)
	compile := exec.Command("xelatex", "-halt-on-error", "-interaction=nonstopmode", "-no-pdf", "paper.tex")
	compile.Dir = t.TempDir()
	paper := `\documentclass[11pt]{article}\usepackage{fontspec,booktabs,longtable}\textwidth=6.5in\begin{document}` + "\n" + string(body) + `\end{document}`
	if err := os.WriteFile(filepath.Join(compile.Dir, "paper.tex"), []byte(paper), 0o600); err != nil {
		t.Fatal(err)
	}
	if log, err := compile.CombinedOutput(); err != nil || bytes.Contains(log, []byte(`Overfull`)) {
		t.Errorf("%v\n%s", err, log)
	}
}

func TestMarkdown(t *testing.T) {
	table := crosstab()
	table.Rows[0][0], table.Notes = "a|*b*", []string{"1. $5"}
	equal(t, string(saved(t, "tables.md", table)), `
**Penguins**

| species       | island: Biscoe | island: Dream | Total |
| :------------ | -------------: | ------------: | ----: |
| a\|\*b\*      |          1,200 |             5 | 1,205 |
| "\<missing\>" |              1 |             0 |     1 |
| \<missing\>   |              2 |             . |     2 |
| Total         |          1,203 |             5 | 1,208 |

1\. \$5
`)
}

func exacting() *result.Table {
	return &result.Table{
		Columns: []result.Column{{Name: "=name"}, {Name: "mean", Format: result.Statistic}, {Name: "id"}, {Name: "day"}},
		Rows: []row{
			{"=1+1", 1.0 / 3, int64(9007199254740993), result.Date(19723)},
			{"-5", nil, result.Decimal("12.50"), result.Date(-30000)},
		},
	}
}

func TestCSVKeepsEveryDigitAndRunsNoFormula(t *testing.T) {
	equal(t, string(saved(t, "tables.CSV", exacting(), crosstab())), `
'=name,mean,id,day
'=1+1,0.3333333333333333,9007199254740993,2024-01-01
-5,,12.50,1887-11-12

species,Biscoe,Dream,Total
企鹅,1200,5,1205
"""<missing>""",1,0,1
<missing>,2,,2
Total,1203,5,1208
`)
}

func TestExcelKeepsEveryDigitAndRunsNoFormula(t *testing.T) {
	book, err := excelize.OpenReader(bytes.NewReader(saved(t, "tables.xlsx", exacting(), crosstab(), awkward())))
	if err != nil {
		t.Fatal(err)
	}
	raw, err := book.GetRows("Table 1", excelize.Options{RawCellValue: true})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, fmt.Sprint(raw), "[[=name mean id day] [=1+1 0.3333333333333333 9007199254740993 45292] [-5  12.5 1887-11-12]]")
	for cell, wanted := range map[string]excelize.CellType{"A2": excelize.CellTypeSharedString, "C2": excelize.CellTypeSharedString, "B2": excelize.CellTypeUnset} {
		if kind, err := book.GetCellType("Table 1", cell); err != nil || kind != wanted {
			t.Errorf("%s has type %v: %v", cell, kind, err)
		}
	}
	shown, err := book.GetRows("Table 2")
	if err != nil {
		t.Fatal(err)
	}
	equal(t, fmt.Sprint(shown[1:4]), "[[ island] [species Biscoe Dream Total] [企鹅 1,200 5 1,205]]")
}

func TestExcelHoldsTheClockOfAZoneAndShowsItsOffset(t *testing.T) {
	table := &result.Table{Columns: []result.Column{{Name: "at"}}, Rows: []row{{result.Timestamp{Micros: 1704036600e6, Zoned: true, Offset: 9 * 3600}}}}
	book, err := excelize.OpenReader(bytes.NewReader(saved(t, "times.xlsx", table)))
	if err != nil {
		t.Fatal(err)
	}
	shown, err := book.GetCellValue("Table 1", "A2")
	if err != nil {
		t.Fatal(err)
	}
	equal(t, shown, "2024-01-01 00:30:00+09")
}

func TestSaveSaysWhyItCannot(t *testing.T) {
	long := &result.Table{Columns: []result.Column{{Name: "a"}}, Rows: []row{{strings.Repeat("x", 40000)}}}
	for path, c := range map[string]struct {
		block result.Block
		want  string
	}{
		"a.png":  {crosstab(), "a table is saved as .html"},
		"a.jpg":  {&result.Chart{}, "a chart is saved as .png"},
		"a.csv":  {result.Note{Text: "done"}, "no table or chart"},
		"a.docx": {broadPaper(63, 1), "at most 63 columns, and this one has 64"},
		"b.docx": {broadPaper(62, 101), "too wide for Word's largest page"},
		"a.tex":  {broadPaper(400, 1), "wider than LaTeX can set"},
		"a.xlsx": {long, "cell A2 is longer than Excel's limit"},
	} {
		if err := markup.Save([]result.Block{c.block}, path, io.Discard); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}
