//go:build libreoffice

package files_test

import (
	"encoding/xml"
	"math"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
)

// printedWord has its place in points.
type printedWord struct {
	Text   string  `xml:",chardata"`
	Left   float64 `xml:"xMin,attr"`
	Right  float64 `xml:"xMax,attr"`
	Top    float64 `xml:"yMin,attr"`
	Bottom float64 `xml:"yMax,attr"`
}

type printedPage struct {
	Width  float64       `xml:"width,attr"`
	Height float64       `xml:"height,attr"`
	Words  []printedWord `xml:"word"`
}

func printed(t *testing.T, name string) []printedPage {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), "pdftotext", "-bbox", "out/"+name+".pdf", "-").Output()
	if err != nil {
		t.Fatalf("Poppler's pdftotext must be on the PATH, and read %s: %v", name, err)
	}
	var document struct {
		Pages []printedPage `xml:"body>doc>page"`
	}
	if err := xml.Unmarshal(output, &document); err != nil {
		t.Fatal(err)
	}
	// A sign from another font parts a word.
	for p, page := range document.Pages {
		var words []printedWord
		for _, word := range page.Words {
			if last := len(words) - 1; last >= 0 && math.Abs(word.Left-words[last].Right) < 0.5 {
				words[last].Text, words[last].Right = words[last].Text+word.Text, word.Right
			} else {
				words = append(words, word)
			}
		}
		document.Pages[p].Words = words
	}
	return document.Pages
}

func (p printedPage) find(t *testing.T, text string) printedWord {
	t.Helper()
	i := slices.IndexFunc(p.Words, func(w printedWord) bool { return w.Text == text })
	if i < 0 {
		t.Fatalf("%s is not whole on the page: %v", text, p.Words)
	}
	return p.Words[i]
}

// expectPointsInLine checks the first number of each line, whatever the font: those that are alike before their
// points start together, and those that are alike after them end together.
func (p printedPage) expectPointsInLine(t *testing.T, above printedWord) {
	t.Helper()
	number, digit := regexp.MustCompile(`^\(?−?\d[\d,]*(\.\d+)?[)*]*$`), regexp.MustCompile(`\d`)
	words := slices.DeleteFunc(slices.Clone(p.Words), func(w printedWord) bool { return !number.MatchString(w.Text) || w.Top >= above.Top-1 })
	firsts := slices.DeleteFunc(slices.Clone(words), func(w printedWord) bool {
		return slices.ContainsFunc(words, func(other printedWord) bool { return math.Abs(other.Top-w.Top) < 1 && other.Left < w.Left })
	})
	var starts, ends int
	for _, a := range firsts {
		for _, b := range firsts {
			beforeA, afterA, _ := strings.Cut(digit.ReplaceAllString(a.Text, "0"), ".")
			beforeB, afterB, _ := strings.Cut(digit.ReplaceAllString(b.Text, "0"), ".")
			apart := 0.0
			if beforeA == beforeB && afterA != afterB {
				starts, apart = starts+1, a.Left-b.Left
			} else if beforeA != beforeB && afterA == afterB {
				ends, apart = ends+1, a.Right-b.Right
			}
			if apart > 2 {
				t.Errorf("%v and %v are %.1f points out of line", a, b, apart)
			}
		}
	}
	if starts == 0 || ends == 0 {
		t.Errorf("too few numbers to compare: %v", firsts)
	}
}

func TestLibreOfficePrintsOurWordTables(t *testing.T) {
	session := commandtest.New(t)
	session.Must(`sql select i % 10 as dose, i % 7 * 10 as age, 300 + i % 13 - 25 * (i % 10) as score, ['north', 'south'][1 + i % 2] as region, `+
		`case when i % 40 = 0 then 'rare' else 'usual' end as kind from range(200) t(i) into trial`,
		"table1 dose score kind, by(region) smd saving(groups.docx)", "table1 dose score kind, saving(first.docx)",
		"regress score dose age", "estimates table, decimals(3) saving(models.docx)",
		"tabulate kind region, chi2 saving(cross.docx)", "list in 1/120, saving(long.docx)", "tabulate region score if score > 270, saving(wide.docx)",
		`sql select unnest(['<w:br/>&amp;', '{PAGE}', 'a' || chr(7) || chr(65534), '企鹅', 'שלום']) as text into odd`, "list, saving(odd.docx)")
	convert(t, "pdf", "groups.docx", "first.docx", "models.docx", "cross.docx", "long.docx", "wide.docx", "odd.docx")

	first := printed(t, "first")[0]
	first.expectPointsInLine(t, printedWord{Top: math.Inf(1)})
	if name, level := first.find(t, "kind"), first.find(t, "rare,"); level.Top <= name.Top || level.Left < name.Left+5 {
		t.Errorf("%v is not indented beneath %v", level, name)
	}
	models := printed(t, "models")[0]
	note, foot := models.find(t, "Standard"), models.find(t, "Observations")
	models.expectPointsInLine(t, note)
	if note.Top < foot.Bottom || note.Bottom-note.Top >= foot.Bottom-foot.Top {
		t.Errorf("the note %v is not beneath %v in smaller type", note, foot)
	}
	if !slices.ContainsFunc(models.Words, func(w printedWord) bool { return strings.HasPrefix(w.Text, "−2") }) {
		t.Errorf("no true minus sign: %v", models.Words)
	}
	for _, name := range []string{"groups", "cross"} {
		page := printed(t, name)[0]
		over, left, right := page.find(t, "region"), page.find(t, "north"), page.find(t, "south")
		if middle := (over.Left + over.Right) / 2; over.Bottom > left.Top || middle < left.Left || middle > right.Right {
			t.Errorf("%s: %v does not span %v and %v", name, over, left, right)
		}
	}
	printed(t, "cross")[0].find(t, "Pearson")
	long := printed(t, "long")
	for _, page := range long {
		page.find(t, "score")
	}
	if wide := printed(t, "wide")[0]; len(long) < 2 || long[0].Width > long[0].Height || wide.Width < wide.Height || wide.find(t, "Total").Right > wide.Width {
		t.Errorf("the long table has %d pages, and the wide one a page of %g by %g", len(long), wide.Width, wide.Height)
	}
	// A PDF would need a font for each script.
	convert(t, "txt:Text (encoded):UTF8", "odd.docx")
	if text, err := os.ReadFile("out/odd.txt"); err != nil || !strings.Contains(string(text), "<w:br/>&amp;\n{PAGE}\na\\a\\ufffe\n企鹅\nשלום\n") {
		t.Errorf("LibreOffice reads %q (%v)", text, err)
	}
}
