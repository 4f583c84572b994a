package xlsx

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// CheckSize refuses a table that a sheet cannot hold under its header.
func CheckSize(rows int64, columns int) error {
	if rows >= excelize.TotalRows || columns > excelize.MaxColumns {
		return formats.Errorf("a sheet holds at most %d rows under its header, and %d columns", excelize.TotalRows-1, excelize.MaxColumns).
			WithHint("keep fewer, or write .csv or .parquet")
	}
	return nil
}

const dayFormat, dayAndTimeFormat = "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"

// ownSheetStart begins every sheet that any release has written, and so tells the reader that it holds a table and nothing else.
// A spreadsheet program that saves the workbook, perhaps with a title or a note, puts its own elements before the columns.
const ownSheetStart = xml.Header + `<worksheet xmlns="` + cellNamespace + `"><cols>`

// styles are the numbers that our cells' styles have in a workbook.
type styles struct{ plain, bold, day, dayAndTime int }

type writer struct {
	styles
	table    *formats.Table
	from1904 bool
	letters  []string
	rows     int64
	buffer   bytes.Buffer
}

// Write writes a workbook of one sheet. Text is never written as a formula.
// The library makes all but the sheet's cells, in which it would cut each number to 15 digits.
func Write(to io.Writer, table *formats.Table, sheetName string) error {
	const sheetPart = "xl/worksheets/sheet1.xml"
	w := writer{table: table}
	empty, err := w.emptyBook(cmp.Or(sheetName, "Sheet1"))
	if err != nil {
		return err
	}
	archive := zip.NewWriter(to)
	for _, part := range empty.File {
		if part.Name != sheetPart {
			err = cmp.Or(err, archive.Copy(part))
		}
	}
	if err != nil {
		return err
	}
	return w.finish(archive, sheetPart)
}

// finish writes the table as an archive's last part.
func (w *writer) finish(archive *zip.Writer, part string) error {
	sheet, err := archive.Create(part)
	if err := cmp.Or(err, w.header()); err != nil {
		return err
	}
	err = w.table.Rows(func(batch *plan.Batch) error {
		if err := w.batch(batch); err != nil {
			return err
		}
		_, err := w.buffer.WriteTo(sheet)
		return err
	})
	if err != nil {
		return err
	}
	w.table.NoteWrittenAsText(plan.IsShownAsText)
	w.table.NoteLostLabels()
	w.buffer.WriteString("</sheetData></worksheet>")
	_, err = w.buffer.WriteTo(sheet)
	return cmp.Or(err, archive.Close())
}

func checkSheetName(name string) error {
	book := excelize.NewFile()
	err := book.SetSheetName("Sheet1", name)
	if strings.ContainsFunc(name, unicode.IsControl) {
		err = errors.New("it has a control character")
	}
	if err != nil {
		return formats.Errorf("a sheet cannot be named %s: %v", formats.Excerpt(name), err)
	}
	return book.Close()
}

func (w *writer) emptyBook(name string) (*zip.Reader, error) {
	if err := checkSheetName(name); err != nil {
		return nil, err
	}
	book := excelize.NewFile()
	failures := [4]error{3: book.SetSheetName("Sheet1", name)}
	w.day, failures[0] = book.NewStyle(&excelize.Style{CustomNumFmt: new(dayFormat)})
	w.dayAndTime, failures[1] = book.NewStyle(&excelize.Style{CustomNumFmt: new(dayAndTimeFormat)})
	w.bold, failures[2] = book.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	var packed bytes.Buffer
	if err := errors.Join(errors.Join(failures[:]...), book.Write(&packed), book.Close()); err != nil {
		return nil, err
	}
	return zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
}

func (w *writer) header() error {
	if err := CheckSize(0, len(w.table.Schema)); err != nil {
		return err
	}
	w.buffer.WriteString(ownSheetStart)
	for i, column := range w.table.Schema {
		if refusal := refuseText(column.Name); refusal != "" {
			return formats.Errorf("a column cannot be named %s: %s", formats.Excerpt(column.Name), refusal).WithHint("rename it")
		}
		if strings.TrimSpace(column.Name) != column.Name {
			w.table.Note("The name %s reads back without the spaces around it.", formats.Excerpt(column.Name))
		}
		if column.Type == expr.TimestampTZ {
			w.table.Note("Excel has no time zones, so times were written in UTC.")
		}
		// A date that is wider than its column shows as ####.
		width := min(max(utf8.RuneCountInString(column.Name)+2, 12), 40)
		if column.Type.Domain() == expr.Temporal {
			width = max(width, 19)
		}
		fmt.Fprintf(&w.buffer, `<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, i+1, width)
		letters, _ := excelize.ColumnNumberToName(i + 1)
		w.letters = append(w.letters, letters)
	}
	w.buffer.WriteString(`</cols><sheetData><row r="1">`)
	for i, column := range w.table.Schema {
		w.put(i, "1", textCell(column.Name, w.bold))
	}
	w.buffer.WriteString("</row>")
	return nil
}

// cell is a value's text, with the kind and the style under which a sheet stores it.
type cell struct {
	kind, text string
	style      int
}

// escapeStart finds text that a reader would take for the escape of a character, as _x000D_ is.
var escapeStart = regexp.MustCompile(`_(x[0-9A-Fa-f]{4})`)

func textCell(text string, style int) cell {
	if strings.Contains(text, "_x") {
		text = escapeStart.ReplaceAllString(text, "_x005F_$1")
	}
	return cell{"inlineStr", text, style}
}

func numberCell(x float64, style int) cell {
	format := byte('f')
	if size := math.Abs(x); size >= 1e15 || size < 1e-5 && x != 0 {
		format = 'E'
	}
	return cell{"n", strconv.FormatFloat(x, format, -1, 64), style}
}

func (w *writer) put(column int, row string, c cell) {
	w.buffer.WriteString(`<c r="` + w.letters[column] + row + `" s="` + strconv.Itoa(cmp.Or(c.style, w.plain)) + `" t="` + c.kind + `">`)
	if c.kind != "inlineStr" {
		w.buffer.WriteString("<v>" + c.text + "</v></c>")
		return
	}
	w.buffer.WriteString(`<is><t xml:space="preserve">`)
	_ = xml.EscapeText(&w.buffer, []byte(c.text)) // a Buffer never fails
	w.buffer.WriteString("</t></is></c>")
}

func (w *writer) batch(batch *plan.Batch) error {
	if err := CheckSize(w.rows+int64(batch.Rows), 0); err != nil {
		return err
	}
	for row := range batch.Rows {
		number := strconv.FormatInt(w.rows+2, 10)
		w.buffer.WriteString(`<row r="` + number + `">`)
		present := false
		for i := range batch.Vectors {
			v, column := &batch.Vectors[i], &w.table.Schema[i]
			if v.IsMissing(row) {
				continue
			}
			value, refusal := w.value(column.Type, v, row)
			if refusal != "" {
				return formats.CannotHold(column.Name, w.rows, formats.Spell(column.Type, v, row), refusal)
			}
			w.put(i, number, value)
			if present = true; value.text == "" {
				w.table.Note("Empty text reads back from a workbook as missing.")
			}
		}
		// A row with no cell would be skipped as blank.
		if !present {
			w.put(0, number, textCell("", 0))
		}
		w.buffer.WriteString("</row>")
		w.rows++
	}
	return nil
}

func (w *writer) value(t expr.Type, v *plan.Vector, row int) (value cell, refusal string) {
	const lastDay = 2932896 // 9999-12-31
	switch t {
	case expr.Boolean:
		if v.Bools[row] {
			return cell{kind: "b", text: "1"}, ""
		}
		return cell{kind: "b", text: "0"}, ""
	case expr.Date, expr.Timestamp, expr.TimestampTZ:
		days, style := float64(v.Ints[row]), w.day
		if t != expr.Date {
			if days, style = days/formats.MicrosPerDay, w.dayAndTime; v.Ints[row]%1000 != 0 {
				return value, "Excel's times stop at milliseconds"
			}
		}
		if days+serialOf1970 < firstTrueSerial || days >= lastDay+1 {
			return value, "Excel's calendar is right only from March 1900 to 9999"
		}
		if !w.from1904 {
			return numberCell(days+serialOf1970, style), ""
		}
		if days+serialOf1970In1904 < 0 {
			return value, "this workbook's calendar starts in 1904"
		}
		return numberCell(days+serialOf1970In1904, style), ""
	}
	if plan.IsShownAsText(t) {
		text := v.Text(row, t)
		return textCell(text, 0), refuseText(text)
	}
	x, exact := formats.AsDouble(t, v, row)
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return value, "Excel has no such number"
	case !exact || v.Floats == nil && math.Abs(x) >= 1e15:
		return value, "Excel keeps only 15 digits"
	case t == expr.Float:
		x = expr.Shown(float32(x))
	}
	return numberCell(x, 0), ""
}

func refuseText(text string) string {
	if len(text) > excelize.TotalCellChars && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars {
		return "a cell holds at most 32,767 characters"
	}
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xfffe || r == 0xffff }) {
		return "a workbook's XML cannot hold its control characters"
	}
	return ""
}
