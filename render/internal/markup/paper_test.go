package markup_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/beevik/etree"

	"github.com/tabdat/tabdat-jupyter/render/internal/markup"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

func paper() *result.Table {
	estimate := result.Estimate{Value: -0.512, StdErr: 0.173, Stars: 2, Decimals: new(3)}
	return &result.Table{
		Title: "Effects", Notes: []string{"Age ≥ 65, by χ²."},
		Columns: []result.Column{{Name: "Term", Key: true}, {Name: "a", Groups: []string{"y"}}, {Name: "b", Groups: []string{"y"}}},
		Rows: []row{
			{"dose", estimate, result.Share{Count: int64(301), Percent: 25.0}},
			{"", result.StdErr{Of: estimate}, "[-0.1, 0.9]"},
			{"own", "1-2 h", "<0.001"},
		},
		Totals: []row{{"Controls", "Yes", nil}, {"N", result.Tally(1204), result.Tally(7)}},
	}
}

func TestPointsLineUpInText(t *testing.T) {
	equal(t, markup.Text(paper()), `
Effects
          ---------- y -----------
Term           a            b
--------  -----------  -----------
dose         -0.512**  301 (25.0)
             (0.173)   [-0.1, 0.9]
own          1-2 h      <0.001
--------  -----------  -----------
Controls      Yes
N         1,204          7
Age ≥ 65, by χ².`)
}

func TestPointsLineUpInMarkup(t *testing.T) {
	for format, c := range map[string]struct{ text, halves string }{
		"HTML":  {markup.HTML(paper()), `min-width:([\d.]+)em;text-align:right">([^<]*)</span><span[^>]*?min-width:([\d.]+)em[^>]*>([^<]*)`},
		"LaTeX": {markup.LaTeX(paper()), `\\makebox\[([\d.]+)em]\[r]{(.*?)}\\makebox\[([\d.]+)em]\[l]{(.*?)} [&\\]`},
	} {
		var cells []string
		boxes := map[string]bool{}
		for _, match := range regexp.MustCompile(c.halves).FindAllStringSubmatch(c.text, -1) {
			cells, boxes[match[1]+" "+match[3]] = append(cells, match[2]+"|"+match[4]), true
		}
		plain := strings.NewReplacer("$-$", "−", `\textless`, "<", "&lt;", "<", `\ `, " ", "{", "", "}", "").Replace(strings.Join(cells, "  "))
		if plain != "−0|.512**  301| (25.0)  (0|.173)  <0|.001  1,204|  7|" || len(boxes) != 2 {
			t.Errorf("%s has %s in boxes of %v", format, plain, boxes)
		}
		if !strings.Contains(strings.NewReplacer("$-$", "−", "{", "", "}", "").Replace(c.text), "[−0.1, 0.9]") {
			t.Errorf("%s does not have the interval whole:\n%s", format, c.text)
		}
	}
	shown := strings.NewReplacer("\u2007", "_", "\u00a0", "'").Replace(markup.Markdown(paper()))
	for _, cell := range []string{` __'−0.512\*\* `, ` ___(0.173)_' `, ` 1,204_____' `} {
		if !strings.Contains(shown, cell) {
			t.Errorf("no %s in\n%s", cell, shown)
		}
	}
}

// broadPaper is too wide for a page in the usual type.
func broadPaper(groups, rows int) *result.Table {
	table := &result.Table{Columns: []result.Column{{Name: "Variable", Key: true}}, Notes: paper().Notes, Rows: make([]row, rows)}
	for g := range groups {
		table.Columns = append(table.Columns, result.Column{Name: fmt.Sprint("Those who were given dose ", g)})
	}
	for r := range table.Rows {
		table.Rows[r] = row{"Body mass at the first visit (g)"}
		for range groups {
			table.Rows[r] = append(table.Rows[r], result.Share{Count: int64(1000 * r), Percent: 25.0})
		}
	}
	return table
}

func TestOnlyANotebooksWideDataComeInPanels(t *testing.T) {
	for name, fragment := range map[string]string{"saved data": string(saved(t, "wide.tex", wide())), "a notebook's paper table": markup.LaTeX(broadPaper(7, 3))} {
		if rules := strings.Count(fragment, `\toprule`); rules != 1 {
			t.Errorf("%s: %d top rules", name, rules)
		}
	}
	if rules := strings.Count(markup.LaTeX(wide()), `\toprule`); rules < 2 {
		t.Errorf("a notebook's wide data have %d top rules", rules)
	}
}

func TestAFragmentFitsInAFloatAndOutsideOne(t *testing.T) {
	inBoth := func(table *result.Table) string {
		fragment := string(saved(t, "paper.tex", table))
		return fragment + `\begin{table}\centering\caption{Mine}` + fragment + `\end{table}\clearpage`
	}
	body := inBoth(paper()) + inBoth(broadPaper(5, 45)) + string(saved(t, "long.tex", broadPaper(3, 70)))
	for engine, document := range map[string]string{
		"pdflatex": `\begin{document}` + body,
		"xelatex":  `\usepackage{fontspec,graphicx}\begin{document}` + body + inBoth(broadPaper(9, 3)),
	} {
		if _, err := exec.LookPath(engine); err != nil {
			t.Skipf("%s is not installed", engine)
		}
		compile := exec.Command(engine, "-halt-on-error", "-interaction=nonstopmode", "paper.tex")
		compile.Dir = t.TempDir()
		if err := os.WriteFile(filepath.Join(compile.Dir, "paper.tex"), []byte(`\documentclass{article}\usepackage{booktabs,longtable}`+document+`\end{document}`), 0o600); err != nil {
			t.Fatal(err)
		}
		if log, err := compile.CombinedOutput(); err != nil || bytes.Contains(log, []byte("Overfull")) || bytes.Contains(log, []byte("Float too large")) {
			t.Errorf("%s: %v\n%s", engine, err, log)
		}
	}
}

func TestLevelsAreIndentedInPrint(t *testing.T) {
	table := &result.Table{
		Columns: []result.Column{{Name: "Variable", Key: true}, {Name: "Statistic", Header: " ", Key: true}, {Name: "a", Groups: []string{"arm"}}, {Name: "p"}},
		Rows:    []row{{"N", "", result.Tally(9), ""}, {"age", "mean", result.Tally(40), 0.5}, {"sex", "f", result.Tally(4), 0.1}, {"", "m", result.Tally(5), ""}},
	}
	_, body, _ := strings.Cut(regexp.MustCompile(`\\makebox\[.*?]\[.]{(.*?)}`).ReplaceAllString(string(saved(t, "levels.tex", table)), "$1"), `\cmidrule`)
	body, _, _ = strings.Cut(body, `\bottomrule`)
	equal(t, body, `(lr){2-2}
Variable & a & p \\
\midrule
N & 9 &  \\
age, mean & 40 & 0.5 \\
sex &  & 0.1 \\
\quad{}f & 4 &  \\
\quad{}m & 5 &  \\
`)
	document := wordPart(t, saved(t, "levels.docx", table), "word/document.xml")
	equal(t, fmt.Sprint(found(document, "//pStyle[@val='TableLevel']/../../r/t", "")), "[f m]")
}

func TestAPapersHTMLTableHoldsItsTitleAndNotes(t *testing.T) {
	page := etree.NewDocument()
	table := paper()
	table.Title, table.Notes = oddTexts[0], oddTexts[:3]
	if err := page.ReadFromString(markup.HTML(table)); err != nil {
		t.Fatal(err)
	}
	equal(t, fmt.Sprint(found(page, "//table/caption", ""), found(page, "//tfoot/tr/td/div/div", "")), fmt.Sprint(oddTexts[:1], oddTexts[:3]))
}
