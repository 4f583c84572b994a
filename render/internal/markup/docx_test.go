package markup_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/beevik/etree"

	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

func wordPart(t *testing.T, file []byte, name string) *etree.Document {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	text, err := fs.ReadFile(archive, name)
	if err != nil {
		t.Fatal(err)
	}
	part := etree.NewDocument()
	if err := part.ReadFromBytes(text); err != nil {
		t.Fatal(err)
	}
	return part
}

// found gives an attribute of each element on a path, or else its text.
func found(part *etree.Document, path, attribute string) (values []string) {
	for _, element := range part.FindElements(path) {
		values = append(values, element.SelectAttrValue(attribute, element.Text()))
	}
	return values
}

// schemaOrder has the sequences of ECMA-376's wml.xsd, less some children that are of no use to us.
var schemaOrder = map[string]string{
	"tbl":    "tblPr tblGrid tr",
	"tblPr":  "tblStyle bidiVisual tblW jc tblInd tblBorders shd tblLayout tblCellMar tblLook",
	"tr":     "trPr tc",
	"tc":     "tcPr p",
	"tcPr":   "tcW gridSpan vMerge tcBorders shd noWrap tcMar vAlign",
	"p":      "pPr r",
	"pPr":    "pStyle keepNext keepLines pBdr shd tabs bidi spacing ind jc rPr",
	"r":      "rPr t",
	"rPr":    "rFonts b bCs i iCs vanish sz szCs rtl",
	"style":  "name basedOn next uiPriority semiHidden qFormat pPr rPr tblPr",
	"sectPr": "pgSz pgMar",
}

func TestWordGetsItsSchemasOrderAndTheSameBytes(t *testing.T) {
	tables := []result.Block{crosstab(), awkward(), wide(), paper(), twoWays(), &result.Table{Title: "no columns"}}
	file := saved(t, "tables.docx", tables...)
	if !bytes.Equal(file, saved(t, "again.docx", tables...)) {
		t.Error("the bytes differ")
	}
	document, styles := wordPart(t, file, "word/document.xml"), wordPart(t, file, "word/styles.xml")
	for _, name := range []string{"[Content_Types].xml", "_rels/.rels", "word/_rels/document.xml.rels", "word/settings.xml"} {
		wordPart(t, file, name)
	}
	for parent, children := range schemaOrder {
		for _, element := range slices.Concat(document.FindElements("//"+parent), styles.FindElements("//"+parent)) {
			places := []int{0}
			for _, child := range element.ChildElements() {
				places = append(places, slices.Index(strings.Fields(children), child.Tag))
			}
			if !slices.IsSorted(places) {
				t.Fatalf("the children of %s are at %v of %s", element.GetPath(), places[1:], children)
			}
		}
	}
	for _, style := range slices.Concat(found(document, "//pStyle", "val"), found(document, "//tblStyle", "val")) {
		if !slices.Contains(found(styles, "//style", "styleId"), style) {
			t.Fatalf("%s is not defined", style)
		}
	}
	texts := found(document, "//t", "")
	for _, text := range append(oddTexts, `a\nb\x00`, "−0.333333") {
		if !slices.Contains(texts, text) {
			t.Errorf("%q is not among the texts", text)
		}
	}
	equal(t, fmt.Sprint(len(document.FindElements("//tbl")), found(document, "//pgSz", "orient")), "5 [landscape]")
}

func TestWordTableIsAJournals(t *testing.T) {
	document := wordPart(t, saved(t, "paper.docx", paper()), "word/document.xml")
	equal(t, fmt.Sprint(found(document, "/document/body/p/pPr/pStyle", "val"), found(document, "//gridSpan", "val"), found(document, "//pgSz", "orient")),
		"[Caption TableNote] [2] [portrait]")
	equal(t, fmt.Sprint(len(document.FindElements("//tblHeader")), len(document.FindElements("//cantSplit"))), "2 7")
	tabs := found(document, "//tr/tc[2]/p/pPr/tabs/tab", "pos")
	if len(tabs) != 3 || len(slices.Compact(tabs)) != 1 {
		t.Errorf("the first model's decimal tabs are at %v", tabs)
	}
}

func twoWays() *result.Table {
	return &result.Table{Columns: []result.Column{{Name: "text"}}, Rows: []row{{"גיל (BMI 2) שנים."}, {"age (שנים 3), mean"}}}
}

func TestWordIsToldEachRunsDirection(t *testing.T) {
	document := wordPart(t, saved(t, "ways.docx", twoWays()), "word/document.xml")
	equal(t, strings.Join(found(document, "//rtl/../../t", ""), "|"), "גיל (|) שנים.|שנים 3")
	equal(t, strings.Join(found(document, "//bidi/../../r/t", ""), "|"), "גיל (|BMI 2|) שנים.")
}
