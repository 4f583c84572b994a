package xlsx

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/cells"
)

// grid gathers the rows of an area of a sheet that are not blank, from either of Excel's formats.
type grid struct {
	*workbook
	options Options
	table   *formats.Table
	area    Range
	rows    []cells.Row
	merges  []Range
	// overhead has each column's last cell above the area, from which a merged cell may hang into it.
	overhead     map[int]cells.Row
	slots, given int
	// onlyTable is set for a sheet that is known to hold one row of names, then data, and nothing else.
	onlyTable bool
}

func newGrid(w *workbook, o Options) *grid {
	g := &grid{workbook: w, options: o, table: &formats.Table{}, area: wholeSheet, overhead: map[int]cells.Row{}}
	if o.Range != nil {
		g.area = *o.Range
	}
	if o.Skip != nil {
		g.area.top += min(*o.Skip, excelize.TotalRows)
	}
	return g
}

func (g *grid) noteHidden(row int) {
	if g.area.holds(g.area.left, row) {
		g.table.Note("Rows that the sheet hides were read too.")
	}
}

// add takes a cell by its kind and text in ECMA-376's terms. Cells come in order.
func (g *grid) add(column, row int, kind string, style int, text string) error {
	if !g.area.holds(column, max(row, g.area.top)) || kind == "e" && row < g.area.top {
		return nil
	}
	cell, err := g.cell(row, kind, style, text)
	if err != nil || cell == (cells.Cell{}) {
		return err
	}
	if row < g.area.top {
		g.overhead[column] = cells.Row{Cells: []cells.Cell{cell}, Place: int64(row)}
		return nil
	}
	if n := len(g.rows); n == 0 || g.rows[n-1].Place < int64(row) {
		g.rows = append(g.rows, cells.Row{Place: int64(row), AfterBlank: n > 0 && g.rows[n-1].Place+1 < int64(row)})
	}
	last := &g.rows[len(g.rows)-1]
	if column-g.area.left < len(last.Cells) || last.Place != int64(row) {
		return fmt.Errorf("the cells of row %d are out of order", row)
	}
	g.given++
	return g.put(last, column-g.area.left, cell)
}

func (g *grid) put(row *cells.Row, at int, cell cells.Cell) error {
	lacking := max(0, at+1-len(row.Cells))
	if g.slots += max(1, lacking); g.slots > 1<<24+100*g.given {
		return formats.Errorf("its cells are too scattered to be a table").WithHint("choose the table with range()").PastLimit()
	}
	row.Cells = append(row.Cells, make([]cells.Cell, lacking)...)
	row.Cells[at] = cell
	return nil
}

func (g *grid) cell(row int, kind string, style int, text string) (cells.Cell, error) {
	switch {
	case kind == "inlineStr":
		return cells.Cell{Text: text, Form: cells.Literal}, nil
	case text == "":
		return cells.Cell{}, nil
	case kind == "s":
		index, err := strconv.Atoi(text)
		if err != nil || index < 0 || index >= len(g.strings) {
			return cells.Cell{}, fmt.Errorf("row %d refers to a text that is not there", row)
		}
		return cells.Cell{Text: g.strings[index], Form: cells.Literal}, nil
	case kind == "str":
		return cells.Cell{Text: text, Form: cells.Literal}, nil
	case kind == "b":
		return cells.Cell{Text: strconv.FormatBool(text == "1" || text == "true")}, nil
	case kind == "e":
		g.table.Warn("Cells with the error %s were read as missing.", text)
		return cells.Cell{}, nil
	case kind == "d":
		return cells.Cell{Text: text}, nil
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return cells.Cell{}, fmt.Errorf("%s in row %d is not a number", formats.Excerpt(text), row)
	}
	var cell cells.Cell
	if style >= 0 && style < min(len(g.styles), asHours-1) {
		styled, format := false, g.styles[style]
		if cell.Text, styled = g.spellSerial(x, format.meaning); styled || format.zeros != "" {
			cell.Style = uint16(style + 1)
		}
	}
	if cell.Text == "" {
		cell.Text = g.spellNumber(x)
	}
	return cell, nil
}

// spellNumber uses the mark of decimal(), which is meant for numbers that are stored as text and must not change others.
func (g *grid) spellNumber(x float64) string {
	// Excel writes 17 digits where the shortest form of the same double is what was typed.
	format := byte('f')
	if size := math.Abs(x); size > 1<<53 || size < 1e-9 && x != 0 {
		format = 'e'
	}
	text := strconv.FormatFloat(x, format, -1, 64)
	if g.options.Cells.Decimal == ',' {
		return strings.Replace(text, ".", ",", 1)
	}
	return text
}

// layout adds to the user's choices what a range, or the sheet itself, has settled.
func (g *grid) layout() cells.Layout {
	layout := g.options.Layout
	if g.onlyTable || g.options.Range != nil {
		layout.Skip = new(0)
	}
	if g.onlyTable || g.area.bottom < excelize.TotalRows {
		layout.Footer = cmp.Or(layout.Footer, new(0))
	}
	if g.onlyTable {
		layout.HeaderRows = cmp.Or(layout.HeaderRows, 1)
	}
	return layout
}

// finish finds the table among the rows of that sheet.
func (g *grid) finish(ctx context.Context, chosen sheet) (*formats.Table, error) {
	if len(g.rows) == 0 {
		return nil, formats.Errorf("its sheet %s has no values to read", chosen.Name).WithHint("its sheets are %s", formats.List(g.sheetNames()))
	}
	anyShape := func(cells.Row) bool { return true }
	head := cells.FindHead(g.rows[:min(len(g.rows), cells.SampleRows)], widthOf(g.rows), g.layout())
	rows, top := g.rows[head.Size():], g.rows[0].Place
	if head.Size() > 0 {
		top = g.rows[head.Size()-1].Place + 1
	}
	foot, err := head.FindFoot(rows, anyShape)
	if err != nil {
		return nil, err
	}
	rows = rows[:len(rows)-len(foot)]
	var last cells.Row
	var blanks int64
	if len(rows) > 0 {
		last = rows[len(rows)-1]
		blanks = last.Place - top + 1 - int64(len(rows))
	}
	head.Note(g.table, "row", anyShape)
	head.NoteFoot(g.table, "row", foot, anyShape)
	cells.NoteRows(g.table, "row", last, blanks)
	if err := g.fillMerged(ctx, rows, top); err != nil {
		return nil, err
	}
	g.settleCells(rows)
	o := g.options.Cells
	o.Place, o.Points, o.TypedNumbers, o.Shown = "row", true, true, g.shown
	return g.table, cells.Fill(g.table, head.Columns(max(widthOf(head.Headings), widthOf(rows))), rows, o)
}

func widthOf(rows []cells.Row) (width int) {
	for _, row := range rows {
		width = max(width, len(row.Cells))
	}
	return width
}

// fillMerged copies each merged cell down the rows of data that it covers. Those start at the sheet's row top.
func (g *grid) fillMerged(ctx context.Context, rows []cells.Row, top int64) error {
	for _, merge := range g.merges {
		from, found := slices.BinarySearchFunc(rows, int64(merge.top), func(r cells.Row, place int64) int { return cmp.Compare(r.Place, place) })
		source, at := g.overhead[merge.left], merge.left-g.area.left
		if found && at >= 0 && at < len(rows[from].Cells) {
			source = cells.Row{Cells: rows[from].Cells[at:], Place: rows[from].Place}
			from++
		}
		if source.Place != int64(merge.top) || source.Cells[0].Text == "" || int64(merge.bottom) < top {
			continue
		}
		if merge.right > merge.left {
			g.table.Note("A cell that is merged across columns has its value in the first of them only.")
		}
		end := from
		for ; end < len(rows) && rows[end].Place <= int64(merge.bottom); end++ {
			if err := cmp.Or(ctx.Err(), g.put(&rows[end], at, source.Cells[0])); err != nil {
				return err
			}
		}
		if end > from {
			g.table.Note("A cell that is merged down several rows has its value in each of them.")
		}
	}
	return nil
}

// settleCells empties empty texts, and turns the times of a column into hours if any of them is no time of day.
func (g *grid) settleCells(rows []cells.Row) {
	inHours := make([]bool, widthOf(rows))
	for _, row := range rows {
		for i, cell := range row.Cells {
			// Empty text looks like a blank cell, and is what pandas and many formulas write for a missing value.
			if cell.Text == "" {
				row.Cells[i] = cells.Cell{}
			} else if g.isClock(cell) && !inHours[i] {
				hours := hoursOf(cell.Text)
				inHours[i] = g.styles[cell.Style-1].meaning == elapsed || hours < 0 || hours >= 24
			}
		}
	}
	warned := false
	for _, row := range rows {
		for i, cell := range row.Cells {
			switch {
			case !inHours[i]:
			case g.isClock(cell):
				row.Cells[i] = cells.Cell{Text: g.spellNumber(hoursOf(cell.Text)), Style: asHours}
			case !warned && cell.Form == cells.Bare && cell.Text != "" && cell.Text != "0":
				name, _ := excelize.CoordinatesToCellName(g.area.left+i, int(row.Place))
				g.table.Warn("Cell %s holds %s among elapsed times, but has no format of time. It was read as it is.", name, cell.Text)
				warned = true
			}
		}
	}
}

func (g *grid) isClock(cell cells.Cell) bool {
	return cell.Style != 0 && g.styles[cell.Style-1].meaning != quantity
}
