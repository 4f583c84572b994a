package markup

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"github.com/tabdat/tabdat-jupyter/internal/zone"
	"github.com/tabdat/tabdat-jupyter/render/internal/display"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// excelDigits is how many significant digits Excel keeps of a number.
const excelDigits = 15

// writeXLSX writes a workbook with a sheet for each table.
func writeXLSX(w io.Writer, tables []*result.Table) (err error) {
	book := excelize.NewFile()
	defer func() { err = errors.Join(err, book.Close()) }()
	styles := map[look]int{}
	for i, table := range tables {
		s := &sheet{book: book, styles: styles, name: fmt.Sprintf("Table %d", i+1), row: 1}
		if i == 0 {
			s.check(book.SetSheetName(book.GetSheetName(0), s.name))
		} else {
			_, s.err = book.NewSheet(s.name)
		}
		if s.writeTable(table); s.err != nil {
			return s.err
		}
	}
	return book.Write(w)
}

// sheet writes rows from the top, and keeps the first error.
type sheet struct {
	book   *excelize.File
	styles map[look]int
	name   string
	row    int
	err    error
}

type look struct {
	bold         bool
	align        string
	rule         string
	numberFormat string
}

func (s *sheet) check(err error) {
	if s.err == nil {
		s.err = err
	}
}

func (s *sheet) writeTable(table *result.Table) {
	g := layOut(table, cellLimit)
	if table.Title != "" {
		s.put(0, table.Title, look{bold: true})
		s.row++
	}
	for _, row := range spansOf(table.Columns) {
		for _, span := range row {
			s.put(span.first, span.text, look{bold: true, align: "center"})
			if span.count > 1 {
				s.check(s.book.MergeCell(s.name, s.address(span.first), s.address(span.first+span.count-1)))
			}
		}
		s.row++
	}
	aligns := make([]string, len(g.columns))
	for c, width := range g.measure(display.Width, 0) {
		aligns[c] = string(g.columns[c].align)
		s.put(c, headerOf(table.Columns[c]), look{bold: true, align: aligns[c], rule: "bottom"})
		letters, err := excelize.ColumnNumberToName(c + 1)
		s.check(err)
		s.check(s.book.SetColWidth(s.name, letters, letters, float64(min(width, cellLimit)+3)))
	}
	values := display.ForReaders(table)
	for r, row := range slices.Concat(g.body, g.totals) {
		s.row++
		for c, cell := range row {
			value, format := excelValue(storedValue(display.InPrint(valueAt(values[r], c)), g.columns[c].key && r < len(g.body)), cell.text)
			style := look{bold: r >= len(g.body) || g.columns[c].total, align: aligns[c], numberFormat: format}
			if r == len(g.body) {
				style.rule = "top"
			}
			s.put(c, value, style)
		}
	}
	for _, note := range table.Notes {
		s.row++
		s.put(0, note, look{})
	}
}

// excelValue gives a value that Excel holds without loss, and the number format under
// which it reads as shown.
func excelValue(value result.Value, shown string) (any, string) {
	switch v := value.(type) {
	case nil, bool, string:
		return v, ""
	case float64:
		if !math.IsNaN(v) && !math.IsInf(v, 0) {
			return v, numberFormat(shown)
		}
	case int64, result.Decimal:
		digits := strings.Trim(strings.ReplaceAll(result.Text(v), ".", ""), "-0")
		if number, err := strconv.ParseFloat(result.Text(v), 64); err == nil && len(digits) <= excelDigits {
			return number, numberFormat(shown)
		}
	case result.Date:
		if year := v.Time().Year(); 1900 < year && year <= 9999 {
			return v.Time(), "yyyy-mm-dd"
		}
	case result.Timestamp:
		// Only a cell's format has a place for the offset.
		clock, format := v.Time().Add(time.Duration(v.Offset)*time.Second), "yyyy-mm-dd hh:mm:ss"
		if v.Offset != 0 {
			format += `"` + string(zone.AppendOffset(nil, int64(v.Offset))) + `"`
		}
		if year := clock.Year(); 1900 < year && year <= 9999 && v.Micros%1000 == 0 {
			return clock, format
		}
	}
	return result.Text(value), ""
}

func numberFormat(shown string) string {
	if strings.Contains(shown, "e") {
		return "0.000E+00"
	}
	format := "0"
	if strings.Contains(shown, ",") {
		format = "#,##0"
	}
	if _, fraction, found := strings.Cut(shown, "."); found {
		format += "." + strings.Repeat("0", len(fraction))
	}
	return format
}

func (s *sheet) address(column int) string {
	address, err := excelize.CoordinatesToCellName(column+1, s.row)
	s.check(err)
	return address
}

func (s *sheet) put(column int, value any, style look) {
	address := s.address(column)
	if text, ok := value.(string); ok && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars {
		s.check(fmt.Errorf("the text for cell %s is longer than Excel's limit of %d characters", address, excelize.TotalCellChars))
	}
	if number, ok := value.(float64); ok {
		// SetCellValue would round it to 15 digits.
		s.check(s.book.SetCellDefault(s.name, address, result.Text(number)))
	} else {
		s.check(s.book.SetCellValue(s.name, address, value))
	}
	s.check(s.book.SetCellStyle(s.name, address, address, s.styleOf(style)))
}

func (s *sheet) styleOf(l look) int {
	if id, known := s.styles[l]; known {
		return id
	}
	style := &excelize.Style{
		Font:      &excelize.Font{Family: "Calibri", Size: 11, Bold: l.bold},
		Alignment: &excelize.Alignment{Horizontal: l.align},
	}
	if l.rule != "" {
		style.Border = []excelize.Border{{Type: l.rule, Color: "000000", Style: 1}}
	}
	if l.numberFormat != "" {
		style.CustomNumFmt = &l.numberFormat
	}
	id, err := s.book.NewStyle(style)
	s.check(err)
	s.styles[l] = id
	return id
}
