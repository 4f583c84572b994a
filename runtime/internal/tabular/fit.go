package tabular

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// MaxCells bounds a table in a notebook. That is about 20 MB of output, which a browser takes some seconds to lay out.
const MaxCells = 200_000

// A long text counts as one cell more for each textInCell bytes, up to the longestShown that a display keeps of it.
const textInCell, longestShown = 50, 4000

// CutToFit gives a table without the rows that pass MaxCells, and says so.
func CutToFit(table *result.Table) *result.Table {
	cells := 0
	fitting := slices.IndexFunc(table.Rows, func(row []result.Value) bool {
		for _, value := range row {
			if labelled, isLabelled := value.(result.Labelled); isLabelled {
				value = labelled.Label
			}
			text, _ := value.(string)
			cells += 1 + min(len(text), longestShown)/textInCell
		}
		return cells > MaxCells
	})
	if fitting < 0 {
		return table
	}
	cut := *table
	cut.Rows, cut.Truncated = table.Rows[:max(1, fitting)], true
	cut.Notes = slices.DeleteFunc(slices.Clone(table.Notes), func(note string) bool { return strings.Contains(note, MoreRowsAdvice) })
	cut.Notes = append(cut.Notes, fmt.Sprintf("Cut after %s, since a notebook holds no larger table; browse scrolls through data of any size.", wording.Plural(len(cut.Rows), "row")))
	return &cut
}
