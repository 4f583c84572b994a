package markup

import "fmt"

// Only TeX knows the page and the font, so it tries ever smaller type on \tabdatTable, and leaves the last in \tabdatBox.
const (
	usualSizes = `\ifdefined\tabdatBox\else\newsavebox\tabdatBox\fi
\def\tabdatExcess{0\ifdim\wd\tabdatBox>\linewidth1\fi\ifdim\dimexpr\ht\tabdatBox+\dp\tabdatBox>0.85\textheight1\fi}%
\let\tabdatNotes\footnotesize\small\sbox\tabdatBox\tabdatTable
\ifnum\tabdatExcess>0 \let\tabdatNotes\scriptsize\footnotesize\tabcolsep=4pt\sbox\tabdatBox\tabdatTable\fi
`
	// Scaling comes before the smallest sizes, whose letters are drawn wide.
	scaleToLine = `\ifdefined\resizebox\ifdim\wd\tabdatBox>\linewidth\sbox\tabdatBox{\resizebox{0.999\linewidth}{!}{\usebox\tabdatBox}}\fi\fi
`
	smallestSizes = `\ifnum\tabdatExcess>0 \scriptsize\tabcolsep=3pt\sbox\tabdatBox\tabdatTable\fi
\ifnum\tabdatExcess>0 \fontsize{6}{7}\selectfont\tabcolsep=2pt\sbox\tabdatBox\tabdatTable\fi
`
	// What is too wide even so takes both margins, and TeX still warns of it.
	shareMargins = `\noindent\ifdim\wd\tabdatBox>\linewidth\kern\dimexpr(\linewidth-\wd\tabdatBox)/2\relax\fi` + "\n"
	// Notes are as wide as the table, unless that is a few words.
	openNotes = `\begin{minipage}{\ifdim\wd\tabdatBox<12em 12em\else\wd\tabdatBox\fi}`
)

// wholeLaTeX sets all the columns side by side. A float's \centering reaches the title and the table.
func wholeLaTeX(g grid, needs columnWidths, mostLines int) string {
	room := min(max(usualWidth, totalWidth(needs.headersWrapped, columnPadding)), shrunkWidth)
	t := tabular{grid: g, widths: needs.within(room, columnPadding)}
	for c := range g.columns {
		t.shown = append(t.shown, c)
	}
	title, notes := "", paragraphs(`\tabdatNotes`, g.notes)
	if g.title != "" {
		title = "{\\noindent\\bfseries\\strut " + escapeLaTeX(g.title) + "\\par}\\nopagebreak\\smallskip\n"
	}
	if g.height(t.widths) > mostLines {
		// A longtable goes in no box, so a blank of its estimated width stands in for it.
		blank := fmt.Sprintf("\\def\\tabdatTable{\\hskip%s\\hskip%d\\tabcolsep}%%\n", ems(totalWidth(t.widths, 0)), 2*len(t.widths))
		if notes != "" {
			notes = `\ifdim\wd\tabdatBox>\linewidth\wd\tabdatBox=\linewidth\fi\nopagebreak\noindent` + openNotes + "\n" + notes + "\\end{minipage}\\par\n"
		}
		return title + blank + usualSizes + smallestSizes + t.long() + notes
	}
	boxed := `\usebox\tabdatBox`
	if notes != "" {
		boxed = openNotes + boxed + "\\par\\smallskip\n" + notes + `\end{minipage}`
	}
	return title + "\\def\\tabdatTable{%\n" + t.short() + "}%\n" + usualSizes + scaleToLine + smallestSizes + shareMargins + boxed + "\\par\n"
}
