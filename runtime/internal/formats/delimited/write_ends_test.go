package delimited

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/cells"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/formattest"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

func TestWritingWarnsJustWhenRowsWouldNotComeBack(t *testing.T) {
	const missing = "missing"
	text := rapid.SampledFrom([]string{missing, missing, missing, "a", "12", "2024", "", "©", "© us", "Source: web", "Notes", "Total", "# x", "key:",
		"---", "(2 rows)", "Closing balance", "Figures may yet change, or not", `{"ImportId":"Q"}`})
	rapid.Check(t, func(rt *rapid.T) {
		// The lengths are those around which the writer starts to forget rows, and its ring turns.
		rows := rapid.IntRange(0, 3).Draw(rt, "samples")*cells.SampleRows + rapid.IntRange(-4, 6).Draw(rt, "more")
		rows = max(rows, 1)
		var schema expr.Schema
		var vectors []plan.Vector
		for i := range rapid.IntRange(1, 3).Draw(rt, "width") {
			v, usual := plan.Vector{Texts: make([]string, rows), Missing: make([]bool, rows)}, text.Draw(rt, "usual")
			for row := range rows {
				if v.Texts[row] = usual; row < 3 || row >= rows-3 {
					v.Texts[row] = text.Draw(rt, "cell")
				}
				v.Missing[row] = v.Texts[row] == missing
			}
			schema, vectors = append(schema, expr.NewColumn(fmt.Sprint("c", i), expr.Varchar)), append(vectors, v)
		}
		table := formattest.Table(schema, rows, vectors...)
		var written strings.Builder
		if err := Write(&written, table, ','); err != nil {
			rt.Fatal(err)
		}
		rowsRead := func(layout cells.Layout) int {
			read, err := readText(t, written.String(), laidOut(layout), blockSize)
			if err != nil {
				rt.Fatal(err)
			}
			shown, err := formattest.Show(read)
			if err != nil {
				rt.Fatal(err)
			}
			return strings.Count(shown, "|")
		}
		var advised cells.Layout
		said := fmt.Sprint(table.Notes)
		if strings.Contains(said, "footer(0)") {
			advised.Footer = new(0)
		}
		if strings.Contains(said, "header_rows(1)") {
			advised.HeaderRows = 1
		}
		if got := rowsRead(advised); got != rows {
			rt.Fatalf("%d of %d rows came back after %s", got, rows, said)
		}
		if advised != (cells.Layout{}) && rowsRead(cells.Layout{}) == rows {
			rt.Fatalf("all rows came back without heeding %s", said)
		}
	})
}
