package markup_test

import (
	"cmp"
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"github.com/tabdat/tabdat-jupyter/render/internal/markup"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

func labelled(title string, labels ...string) *result.Table {
	table := &result.Table{Title: title, Columns: []result.Column{{Name: "label"}}}
	for _, label := range labels {
		table.Rows = append(table.Rows, []result.Value{label})
	}
	return table
}

func TestHTMLIsolatesRightToLeftLabels(t *testing.T) {
	page := markup.HTML(labelled("שכר by עיר", "حرارة -3 <b>", "city=עיר: 12"))
	for _, want := range []string{
		`><span dir="rtl">שכר</span> by <span dir="rtl">עיר</span><`,
		`><span dir="rtl">حرارة <span dir="ltr">-3</span> &lt;b&gt;</span><`,
		`>city=<span dir="rtl">עיר</span>: 12<`,
	} {
		if !strings.Contains(page, want) {
			t.Errorf("%s is not in %s", want, page)
		}
	}
}

func TestXeLaTeXSetsWordsFromTheRight(t *testing.T) {
	folder := t.TempDir()
	run := func(program string, arguments ...string) []byte {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") != "true" {
			t.Skipf("%s is not installed", program)
		}
		command := exec.Command(program, arguments...)
		command.Dir = folder
		output, err := command.Output()
		if err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return output
	}
	if len(run("fc-list", "Noto Naskh Arabic")) == 0 && os.Getenv("CI") != "true" {
		t.Skip("Noto Naskh Arabic is not installed")
	}
	paper := `\documentclass{article}\usepackage{fontspec,booktabs,longtable}\tracinglostchars=3\pagestyle{empty}\begin{document}` +
		markup.LaTeX(labelled("", "א ב (kg) -3 ג against ד", "و -3 د (kg) ر")) + `\end{document}`
	if err := os.WriteFile(filepath.Join(folder, "paper.tex"), []byte(paper), 0o600); err != nil {
		t.Fatal(err)
	}
	run("xelatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex")
	type word struct {
		Left float64 `xml:"xMin,attr"`
		Top  float64 `xml:"yMin,attr"`
		Foot float64 `xml:"yMax,attr"`
		Text string  `xml:",chardata"`
	}
	var page struct {
		Words []word `xml:"body>doc>page>word"`
	}
	if err := xml.Unmarshal(run("pdftotext", "-bbox", "paper.pdf", "-"), &page); err != nil {
		t.Fatal(err)
	}
	slices.SortFunc(page.Words, func(a, b word) int { return cmp.Compare(a.Left, b.Left) })
	var rows []string
	for _, number := range page.Words {
		if number.Text != "-3" {
			continue
		}
		var row []string
		for _, w := range page.Words {
			if middle := (w.Top + w.Foot) / 2; number.Top < middle && middle < number.Foot {
				row = append(row, norm.NFKC.String(w.Text)) // A PDF has the form of a letter, and not the letter.
			}
		}
		rows = append(rows, strings.Join(row, "|"))
	}
	slices.Sort(rows)
	if want := []string{"ג|-3|(kg)|ב|א|against|ד", "ر|(kg)|د|-3|و"}; !slices.Equal(rows, want) {
		t.Errorf("from left to right the words are %+q, not %+q", rows, want)
	}
}
