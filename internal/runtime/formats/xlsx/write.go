package xlsx

import (
	"cmp"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"github.com/tabdat/tabdat-jupyter/internal/lang/expr"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/formats"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/plan"
)

// CheckSize refuses a table that a sheet cannot hold under its header.
func CheckSize(rows int64, columns int) error {
	if rows >= excelize.TotalRows || columns > excelize.MaxColumns {
		return formats.Errorf("a sheet holds at most %d rows under its header, and %d columns", excelize.TotalRows-1, excelize.MaxColumns).
			WithHint("keep fewer, or write .csv or .parquet")
	}
	return nil
}

type writer struct {
	table           *formats.Table
	stream          *excelize.StreamWriter
	day, dayAndTime int
	rows            int64
}

// Write writes a workbook of one sheet, spilling into the scratch folder. Text is never written as a formula.
func Write(to io.Writer, table *formats.Table, sheetName, scratch string) (err error) {
	book := excelize.NewFile(excelize.Options{TmpDir: scratch})
	defer func() { err = errors.Join(err, book.Close()) }()
	w := writer{table: table}
	if err := w.start(book, cmp.Or(sheetName, "Sheet1")); err != nil {
		return err
	}
	if err := table.Rows(w.batch); err != nil {
		return err
	}
	if err := w.stream.Flush(); err != nil {
		return err
	}
	table.NoteWrittenAsText(func(t expr.Type) bool { return plan.LayoutOf(t) == plan.InTexts && t.Domain() != expr.Numeric })
	table.NoteLostLabels()
	return book.Write(to)
}

func (w *writer) start(book *excelize.File, name string) error {
	if err := CheckSize(0, len(w.table.Schema)); err != nil {
		return err
	}
	if err := book.SetSheetName("Sheet1", name); err != nil {
		return formats.Errorf("a sheet cannot be named %s: %v", formats.Excerpt(name), err)
	}
	var failures [4]error
	var bold int
	w.day, failures[0] = book.NewStyle(&excelize.Style{CustomNumFmt: new("yyyy-mm-dd")})
	w.dayAndTime, failures[1] = book.NewStyle(&excelize.Style{CustomNumFmt: new("yyyy-mm-dd hh:mm:ss")})
	bold, failures[2] = book.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	w.stream, failures[3] = book.NewStreamWriter(name)
	if err := errors.Join(failures[:]...); err != nil {
		return err
	}
	header := make([]any, len(w.table.Schema))
	for i, column := range w.table.Schema {
		if refusal := refuseText(column.Name); refusal != "" {
			return formats.Errorf("a column cannot be named %s: %s", formats.Excerpt(column.Name), refusal).WithHint("rename it")
		}
		header[i] = excelize.Cell{StyleID: bold, Value: column.Name}
		if column.Type == expr.TimestampTZ {
			w.table.Note("Excel has no time zones, so times were written in UTC.")
		}
		// A date that is wider than its column shows as ####.
		if column.Type.Domain() == expr.Temporal {
			if err := w.stream.SetColWidth(i+1, i+1, 19); err != nil {
				return err
			}
		}
	}
	return w.stream.SetRow("A1", header)
}

func (w *writer) batch(batch *plan.Batch) error {
	if err := CheckSize(w.rows+int64(batch.Rows), 0); err != nil {
		return err
	}
	values := make([]any, len(batch.Vectors))
	for row := range batch.Rows {
		void := true
		for i := range values {
			v, column := &batch.Vectors[i], &w.table.Schema[i]
			if values[i] = nil; v.IsMissing(row) {
				continue
			}
			var refusal string
			if values[i], refusal = w.value(column.Type, v, row); refusal != "" {
				return formats.CannotHold(column.Name, w.rows, formats.Spell(column.Type, v, row), refusal)
			}
			void = void && values[i] == ""
		}
		if void {
			if slices.Contains(values, "") {
				w.table.Note("Empty text in a row that holds nothing else reads back as missing.")
			}
			values[0] = ""
		}
		w.rows++
		if err := w.stream.SetRow("A"+strconv.FormatInt(w.rows+1, 10), values); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) value(t expr.Type, v *plan.Vector, row int) (value any, refusal string) {
	const lastDay = 2932896 // 9999-12-31
	switch t {
	case expr.Boolean:
		return v.Bools[row], ""
	case expr.Date, expr.Timestamp, expr.TimestampTZ:
		days, style := float64(v.Ints[row]), w.day
		if t != expr.Date {
			if days, style = days/formats.MicrosPerDay, w.dayAndTime; v.Ints[row]%1000 != 0 {
				return nil, "Excel's times stop at milliseconds"
			}
		}
		if days+serialOf1970 < firstTrueSerial || days >= lastDay+1 {
			return nil, "Excel's calendar is right only from March 1900 to 9999"
		}
		return excelize.Cell{StyleID: style, Value: days + serialOf1970}, ""
	}
	if v.Texts != nil && t.Domain() != expr.Numeric {
		return v.Texts[row], refuseText(v.Texts[row])
	}
	x, exact := formats.AsDouble(t, v, row)
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return nil, "Excel has no such number"
	case !exact || v.Floats == nil && math.Abs(x) >= 1e15:
		return nil, "Excel keeps only 15 digits"
	case t == expr.Float:
		return float32(x), ""
	}
	return x, ""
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
