package xlsx

import (
	"context"
	"embed"
	"encoding/json"
	"io/fs"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/python"
)

//go:embed worker/old_workbook.py
var worker embed.FS

// oldBook is the worker's first piece, and oldPiece each of the others.
type (
	oldBook struct {
		From1904 bool
		Sheets   []sheet
		Formats  []storedFormat
	}
	oldPiece struct {
		Sheet int
		Cells []struct {
			Row, Column, Style int
			Kind, Text         string
		}
		// Merges are left, top, right and bottom.
		Merges [][4]int
		Hidden []int
	}
)

// ReadOld reads one sheet of an .xls workbook. The encoding, unless "", overrides that of one from before Excel 97.
func ReadOld(ctx context.Context, host python.Host, path, encoding string, o Options) (*formats.Table, error) {
	source, err := fs.Sub(worker, "worker")
	if err != nil {
		return nil, err
	}
	reader := python.Reader{Format: ".xls", Library: "xlrd", Source: source, Module: "old_workbook"}
	g := newGrid(&workbook{}, o)
	var chosen sheet
	err = reader.Run(ctx, host, path, map[string]string{"encoding": encoding}, func(piece []byte) (err error) {
		if g.sheets != nil {
			return g.addOld(piece, slices.Index(g.sheets, chosen))
		}
		var book oldBook
		if err := json.Unmarshal(piece, &book); err != nil {
			return err
		}
		g.sheets, g.from1904 = book.Sheets, book.From1904
		for _, format := range book.Formats {
			g.styles = append(g.styles, formatOf(format.ID, format.Code))
		}
		chosen, err = g.choose(g.table, o.Sheet)
		return err
	})
	if err != nil {
		return nil, err
	}
	return g.finish(ctx, chosen)
}

func (g *grid) addOld(text []byte, sheet int) error {
	var piece oldPiece
	if err := json.Unmarshal(text, &piece); err != nil || piece.Sheet != sheet {
		return err
	}
	for _, edges := range piece.Merges {
		g.merges = append(g.merges, Range{edges[0], edges[1], edges[2], edges[3]})
	}
	for _, row := range piece.Hidden {
		g.noteHidden(row)
	}
	for _, c := range piece.Cells {
		if err := g.add(c.Column, c.Row, c.Kind, c.Style, c.Text); err != nil {
			return err
		}
	}
	return nil
}
