package markup

import (
	"fmt"
	"strings"
)

// tabular is the columns of a grid that LaTeX sets side by side.
type tabular struct {
	grid
	widths, shown []int
}

func (t tabular) short() string {
	letters, head, body := t.parts()
	return fmt.Sprintf("\\begin{tabular}{%s}\n%s%s\\bottomrule\n\\end{tabular}", letters, head, body)
}

// long may break across pages.
func (t tabular) long() string {
	letters, head, body := t.parts()
	return fmt.Sprintf("\\LTpre=2pt\\LTpost=2pt\n\\begin{longtable}[l]{%s}\n%s\\endhead\n\\bottomrule\n\\endfoot\n%s\\end{longtable}\n", letters, head, body)
}

func (t tabular) parts() (letters, head, body string) {
	head = "\\toprule\n"
	for _, row := range t.spans {
		head += t.spanning(row)
	}
	headers := make([]string, len(t.shown))
	for i, c := range t.shown {
		letters += string(t.columns[c].align[:1])
		headers[i] = textLaTeX(t.columns[c].header, t.widths[c], "b", t.columns[c].align)
	}
	reaches := t.reaches(points)
	if body = t.rows(t.body, reaches); len(t.totals) > 0 {
		body += "\\midrule\n" + t.rows(t.totals, reaches)
	}
	return letters, head + rowLaTeX(headers) + "\\midrule\n", body
}

func rowLaTeX(cells []string) string { return strings.Join(cells, " & ") + " \\\\\n" }

func (t tabular) rows(rows [][]cell, reaches []reach) string {
	var out strings.Builder
	cells := make([]string, len(t.shown))
	for _, row := range rows {
		for i, c := range t.shown {
			switch cell := row[c].typeset(); {
			case cell.pointed:
				before, after := cell.halves()
				cells[i] = fmt.Sprintf(`\makebox[%s][r]{%s}\makebox[%s][l]{%s}`, ems(reaches[c].before), escapeLaTeX(before), ems(reaches[c].after), escapeLaTeX(after))
			default:
				cells[i] = textLaTeX(cell, t.widths[c], "t", t.columns[c].align)
			}
		}
		out.WriteString(rowLaTeX(cells))
	}
	return out.String()
}

func (t tabular) spanning(row []span) string {
	var cells []string
	var rules strings.Builder
	at := 1
	for _, s := range row {
		count := 0
		for _, c := range t.shown {
			if s.first <= c && c < s.first+s.count {
				count++
			}
		}
		if count == 0 {
			continue
		}
		text := textLaTeX(cell{text: s.text}, min(s.width(t.widths, columnPadding), usualWidth*count/s.count), "b", centred)
		cells = append(cells, fmt.Sprintf(`\multicolumn{%d}{c}{%s}`, count, text))
		if s.text != "" {
			fmt.Fprintf(&rules, `\cmidrule(lr){%d-%d}`, at, at+count-1)
		}
		at += count
	}
	if rules.Len() == 0 {
		return ""
	}
	return rowLaTeX(cells) + rules.String() + "\n"
}

// textLaTeX wraps a cell that is wider than its column. Its top or bottom line is then level with the row.
func textLaTeX(c cell, width int, level string, align alignment) string {
	text := escapeLaTeX(c.text)
	if c.wraps(width) {
		ragged := map[alignment]string{flushLeft: `\raggedright`, flushRight: `\raggedleft`, centred: `\centering`}[align]
		text = fmt.Sprintf(`\parbox[%s]{%s}{%s\strut %s\strut}`, level, ems(width-c.indent*points("00")), ragged, text)
	}
	return strings.Repeat(`\quad{}`, c.indent) + text
}

// ems gives points of 10-point type as a length that shrinks with the type.
func ems(points int) string { return fmt.Sprintf("%gem", float64(points)/10) }
