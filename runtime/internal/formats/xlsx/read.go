package xlsx

import (
	"bufio"
	"context"
	"encoding/xml"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/cells"
)

// Options are the user's choices. The zero value reads the table on the first visible sheet.
type Options struct {
	Cells cells.Options
	// Sheet is a name or, failing that, a position from 1.
	Sheet string
	Range *Range
	cells.Layout
}

// Range is a rectangle of cells, counted from 1, with its edges.
type Range struct{ left, top, right, bottom int }

var wholeSheet = Range{1, 1, excelize.MaxColumns, excelize.TotalRows}

func (r Range) holds(column, row int) bool {
	return column >= r.left && column <= r.right && row >= r.top && row <= r.bottom
}

var rangePattern = regexp.MustCompile(`^([A-Z]{1,3})([0-9]{0,7})(?::([A-Z]{1,3})([0-9]{0,7}))?$`)

// ParseRange reads B2:D9, B:D, or B2 for everything from that cell on.
func ParseRange(text string) (*Range, error) {
	r := wholeSheet
	parts := rangePattern.FindStringSubmatch(strings.ToUpper(strings.ReplaceAll(text, "$", "")))
	for i, edge := range []*int{&r.left, &r.top, &r.right, &r.bottom} {
		if parts == nil || parts[i+1] == "" {
			continue
		}
		// What is not a column or a row leaves a number below 1.
		if *edge, _ = strconv.Atoi(parts[i+1]); i%2 == 0 {
			*edge, _ = excelize.ColumnNameToNumber(parts[i+1])
		}
	}
	if parts == nil || r.left < 1 || r.top < 1 || r.right < r.left || r.bottom < r.top {
		return nil, formats.Errorf("%s is not a range of cells", formats.Excerpt(text)).WithHint("write range(B2:D90), range(B:D) or range(B2)")
	}
	return &r, nil
}

// Read reads one sheet of a workbook of that size.
func Read(ctx context.Context, from io.ReaderAt, size int64, o Options) (*formats.Table, error) {
	w, err := openWorkbook(from, size)
	if err != nil {
		return nil, err
	}
	r := sheetReader{grid: newGrid(w, o)}
	chosen, err := w.choose(r.table, o.Sheet)
	if err != nil {
		return nil, err
	}
	if err := w.readStrings(ctx); err != nil {
		return nil, err
	}
	err = w.open(w.parts[chosen.ID], func(part io.Reader) error {
		buffered := bufio.NewReader(part)
		// The decoder will name the fault of a part that cannot be read this far.
		start, _ := buffered.Peek(len(ownSheetStart))
		r.onlyTable = string(start) == ownSheetStart
		d := xml.NewDecoder(buffered)
		return eachElement(ctx, d, func(element xml.StartElement) error { return r.visit(d, element) })
	})
	if err != nil {
		return nil, err
	}
	return r.finish(ctx, chosen)
}

func (w *workbook) sheetNames() (names []string) {
	for _, s := range w.sheets {
		names = append(names, s.Name)
	}
	return names
}

func (w *workbook) choose(table *formats.Table, name string) (sheet, error) {
	at := slices.IndexFunc(w.sheets, func(s sheet) bool {
		return strings.EqualFold(s.Name, name) || name == "" && (s.State == "" || s.State == "visible")
	})
	if position, err := strconv.Atoi(name); at < 0 && err == nil {
		at = position - 1
	}
	if at < 0 || at >= len(w.sheets) {
		return sheet{}, formats.Errorf("it has no sheet %s", formats.Excerpt(name)).WithHint("its sheets are %s", formats.List(w.sheetNames()))
	}
	if name == "" && len(w.sheets) > 1 {
		table.Note("Read the sheet %s; sheet() chooses among %s.", w.sheets[at].Name, formats.List(w.sheetNames()))
	}
	return w.sheets[at], nil
}
