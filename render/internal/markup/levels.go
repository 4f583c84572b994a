package markup

import (
	"slices"
	"strings"
)

// inLevels joins the two columns that name a paper's rows, where the second has no header, as journals print them.
// A name with several rows gets a line of its own, and they are indented beneath it.
func (g grid) inLevels() grid {
	if !g.paper || len(g.columns) < 3 || !g.columns[1].key || strings.TrimSpace(g.columns[1].header.text) != "" || len(g.totals) > 0 {
		return g
	}
	var body [][]cell
	for rows := g.body; len(rows) > 0; {
		end := 1
		for end < len(rows) && rows[end][0].text == "" {
			end++
		}
		body, rows = append(body, levelsOf(rows[:end])...), rows[end:]
	}
	g.body, g.columns = body, slices.Delete(slices.Clone(g.columns), 1, 2)
	g.spans = slices.Clone(g.spans)
	for r, row := range g.spans {
		// Columns with no header above them have a span each.
		g.spans[r] = slices.Clone(row[1:])
		for i := range g.spans[r] {
			g.spans[r][i].first--
		}
	}
	return g
}

func levelsOf(rows [][]cell) [][]cell {
	name := rows[0][0]
	if len(rows) == 1 {
		if rows[0][1].text != "" {
			name.text += ", " + rows[0][1].text
		}
		return [][]cell{slices.Concat([]cell{name}, rows[0][2:])}
	}
	heading := make([]cell, len(rows[0])-1)
	levels := [][]cell{heading}
	for _, row := range rows {
		level := slices.Clone(row[1:])
		level[0].indent = 1
		levels = append(levels, level)
	}
	heading[0] = name
	for c := 1; c < len(heading); c++ {
		// What only the first row has, such as a p-value, is about them all.
		if !slices.ContainsFunc(levels[2:], func(level []cell) bool { return level[c].text != "" }) {
			heading[c], levels[1][c] = levels[1][c], cell{}
		}
	}
	return levels
}
