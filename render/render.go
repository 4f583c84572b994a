// Package render shows results: as text, HTML, LaTeX and JSON, and charts as pictures.
// It alone rounds numbers, aligns cells and escapes text, so users' text stays text in each form.
package render

import (
	"io"

	"github.com/tabdat/tabdat-jupyter/render/internal/chart"
	"github.com/tabdat/tabdat-jupyter/render/internal/markup"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Text gives a block for a terminal. A chart is given as the table of its numbers.
func Text(block result.Block) string { return markup.Text(block) }

// HTML gives a block as a fragment of a page.
func HTML(block result.Block) string { return markup.HTML(block) }

// LaTeX gives a block as a part of a document that uses the packages booktabs and longtable.
func LaTeX(block result.Block) string { return markup.LaTeX(block) }

// OutcomeText gives all that a command showed, and then its failure, for a terminal.
func OutcomeText(outcome result.Outcome) string { return markup.OutcomeText(outcome) }

// JSON gives an outcome in one line, as tabdat --json prints it.
func JSON(outcome result.Outcome) []byte { return markup.JSON(outcome) }

// Traceback gives a failure as lines with ANSI emphasis, as Jupyter shows errors.
func Traceback(failure *result.Failure) []string { return markup.Traceback(failure) }

// Save writes blocks to w in the format that path's extension names: their tables as
// html, tex, md, docx, csv or xlsx, or their chart as png, svg or pdf. Saved as a table, a
// chart gives its numbers.
func Save(blocks []result.Block, path string, w io.Writer) error { return markup.Save(blocks, path, w) }

// Picture is an encoded chart, with its notes drawn beneath it.
type Picture struct {
	Data []byte
	// Width and Height are the size to show it at, in CSS pixels. A PNG has twice as many each way.
	Width, Height int
}

// PNG draws a chart in pixels.
func PNG(c *result.Chart) (Picture, error) {
	picture, err := chart.Draw(c, chart.PNG)
	return Picture(picture), err
}

// SVG draws a chart in shapes.
func SVG(c *result.Chart) (Picture, error) {
	picture, err := chart.Draw(c, chart.SVG)
	return Picture(picture), err
}
