package markup

import (
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/render/internal/display"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

const columnGap = "  "

// Text writes a block as aligned plain text, with no newline at its end.
// A chart gives its numbers.
func Text(block result.Block) string {
	switch b := block.(type) {
	case result.Note:
		return strings.Join(display.Lines(noteText(b)), "\n")
	case result.Listing:
		return strings.Join(display.Lines(b.Text), "\n")
	case *result.Table:
		return tableText(layOut(b, cellLimit))
	case *result.Chart:
		return tableText(layOut(numbersOf(abridged(b)), cellLimit))
	}
	return ""
}

// OutcomeText is all that a command prints in a terminal, with no newline at its end.
// A blank line sets each table apart from the one before it.
func OutcomeText(outcome result.Outcome) string {
	var parts []string
	for _, block := range outcome.Blocks {
		text := Text(block)
		if text == "" {
			continue
		}
		if tableOf(block) != nil && len(parts) > 0 {
			parts = append(parts, "")
		}
		parts = append(parts, text)
	}
	if outcome.Failure != nil {
		parts = append(parts, FailureText(outcome.Failure))
	}
	return strings.Join(parts, "\n")
}

func noteText(note result.Note) string {
	if note.Tone == result.Warning {
		return "warning: " + note.Text
	}
	return note.Text
}

// tableOf gives a table itself, a chart's numbers, or nil for any other block.
func tableOf(block result.Block) *result.Table {
	switch b := block.(type) {
	case *result.Table:
		return b
	case *result.Chart:
		return numbersOf(b)
	}
	return nil
}

// abridged keeps the first few rows of a chart of points, which nobody reads one by one.
func abridged(chart *result.Chart) *result.Chart {
	const kept = 20
	_, combined := chart.Marks.(figure.Combined)
	if f, _ := chart.Marks.(figure.Figure); (f.Layered() || combined) && chart.Numbers != nil && len(chart.Numbers.Rows) > kept {
		short, table := *chart, *chart.Numbers
		short.Numbers, table.Rows, table.Notes = &table, table.Rows[:kept], []string{"The chart has more points than these."}
		return &short
	}
	return chart
}

// numbersOf gives a chart's table, under the chart's title and above its notes.
func numbersOf(chart *result.Chart) *result.Table {
	var table result.Table
	if chart.Numbers != nil {
		table = *chart.Numbers
	}
	table.Title = chart.Title
	table.Notes = append(append([]string(nil), table.Notes...), chart.Notes...)
	return &table
}

func tableText(g grid) string {
	var lines []string
	if g.title != "" {
		lines = append(lines, g.title)
	}
	if len(g.columns) > 0 {
		lines = append(lines, gridLines(g)...)
	}
	return strings.Join(append(lines, g.notes...), "\n")
}

func gridLines(g grid) []string {
	var lines []string
	add := func(parts []string) {
		lines = append(lines, strings.TrimRight(strings.Join(parts, columnGap), " "))
	}
	g = g.monospaced()
	widths := g.measure(display.Width, len(columnGap))
	addRows := func(rows ...[]cell) {
		for _, row := range rows {
			parts := make([]string, len(row))
			for c, cell := range row {
				parts[c] = pad(cell.text, widths[c], g.columns[c].align)
			}
			add(parts)
		}
	}
	for _, row := range g.spans {
		parts := make([]string, len(row))
		for i, s := range row {
			parts[i] = banner(s.text, s.width(widths, len(columnGap)))
		}
		add(parts)
	}
	rule := make([]string, len(widths))
	for c, width := range widths {
		rule[c] = strings.Repeat("-", width)
	}
	addRows(g.headers())
	add(rule)
	addRows(g.body...)
	if len(g.totals) > 0 {
		add(rule)
		addRows(g.totals...)
	}
	return lines
}

// monospaced writes the room around points into the cells as spaces.
func (g grid) monospaced() grid {
	if !g.paper {
		return g
	}
	reaches := g.reaches(display.Width)
	return g.withCells(func(column int, c cell) cell {
		if !c.pointed {
			return c
		}
		left, right := reaches[column].padding(c, display.Width, spaces)
		return cell{text: left + c.text + right}
	})
}

func spaces(count int) string { return strings.Repeat(" ", count) }

func pad(text string, width int, align alignment) string {
	spare := max(0, width-display.Width(text))
	switch align {
	case flushRight:
		return spaces(spare) + text
	case centred:
		return spaces(spare/2) + text + spaces(spare-spare/2)
	default:
		return text + spaces(spare)
	}
}

// banner centres a spanning header in a rule that shows how far it reaches.
func banner(text string, width int) string {
	spare, fill := width-display.Width(text), " "
	if text != "" && spare >= 4 {
		text, spare, fill = " "+text+" ", spare-2, "-"
	}
	return strings.Repeat(fill, spare/2) + text + strings.Repeat(fill, spare-spare/2)
}
