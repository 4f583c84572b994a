package xlsx

import (
	"cmp"
	"context"
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/cells"
)

// Excel's serial numbers of 1970-01-01, and of the day after the 29 February 1900 that it believes in.
const (
	serialOf1970       = 25569
	serialOf1970In1904 = 24107
	firstTrueSerial    = 61
)

// content reads to the end of the element that is open, a cell or a shared string, and joins its text.
func content(d *xml.Decoder, element string) (text string, formula, valued bool, err error) {
	var joined strings.Builder
	for collecting, phonetic := false, false; ; {
		token, err := d.RawToken()
		switch token := token.(type) {
		case nil:
			return "", false, false, err
		case xml.StartElement:
			name := token.Name.Local
			phonetic, formula, valued = phonetic || name == "rPh", formula || name == "f", valued || name == "v"
			collecting = !phonetic && (name == "v" || name == "t")
		case xml.CharData:
			if collecting {
				joined.Write(token)
			}
		case xml.EndElement:
			if token.Name.Local == element {
				return unescape(joined.String()), formula, valued, nil
			}
			collecting, phonetic = false, phonetic && token.Name.Local != "rPh"
		}
	}
}

// eachElement walks a part to its end, which must be the end of its outermost element.
func eachElement(ctx context.Context, d *xml.Decoder, visit func(xml.StartElement) error) error {
	for root, closed := "", false; ; {
		token, err := d.RawToken()
		switch token := token.(type) {
		case nil:
			if err == io.EOF && closed {
				return nil
			}
			return err
		case xml.StartElement:
			if root == "" {
				root = token.Name.Local
			}
			if err := cmp.Or(ctx.Err(), visit(token)); err != nil {
				return err
			}
		case xml.EndElement:
			closed = token.Name.Local == root
		}
	}
}

func (w *workbook) readStrings(ctx context.Context) error {
	if w.parts["sharedStrings"] == "" {
		return nil
	}
	return w.read(w.parts["sharedStrings"], func(d *xml.Decoder) error {
		return eachElement(ctx, d, func(element xml.StartElement) error {
			if element.Name.Local != "si" {
				return nil
			}
			text, _, _, err := content(d, "si")
			w.strings = append(w.strings, text)
			return err
		})
	})
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// sheetReader gathers the rows of an area that are not blank.
type sheetReader struct {
	*workbook
	table        *formats.Table
	area         Range
	rows         []cells.Row
	row, column  int
	slots, given int
}

func (r *sheetReader) visit(d *xml.Decoder, element xml.StartElement) (err error) {
	switch element.Name.Local {
	case "row":
		r.row, r.column = r.row+1, 0
		if number := attribute(element, "r"); number != "" {
			r.row, err = strconv.Atoi(number)
		}
		if hidden := attribute(element, "hidden"); (hidden == "1" || hidden == "true") && r.area.holds(r.area.left, r.row) {
			r.table.Note("Rows that the sheet hides were read too.")
		}
	case "mergeCell":
		r.table.Note("Merged cells have their value in the first cell only.")
	case "c":
		r.column++
		if name := attribute(element, "r"); name != "" {
			if r.column, r.row, err = excelize.CellNameToCoordinates(name); err != nil {
				return err
			}
		}
		text, formula, valued, err := content(d, "c")
		if err != nil || !r.area.holds(r.column, r.row) {
			return err
		}
		kind := attribute(element, "t")
		if formula && text == "" && (kind != "str" || !valued) {
			r.table.Warn("Some formulas have no stored result, and were read as missing. Open the workbook in a spreadsheet and save it.")
		}
		style, _ := strconv.Atoi(attribute(element, "s"))
		cell, err := r.cell(kind, style, text)
		if err != nil || cell == (cells.Cell{}) {
			return err
		}
		return r.put(cell)
	}
	return err
}

func (r *sheetReader) put(cell cells.Cell) error {
	if n := len(r.rows); n == 0 || r.rows[n-1].Place < int64(r.row) {
		r.rows = append(r.rows, cells.Row{Place: int64(r.row), AfterBlank: n > 0 && r.rows[n-1].Place+1 < int64(r.row)})
	}
	row := &r.rows[len(r.rows)-1]
	gap := r.column - r.area.left - len(row.Cells)
	if gap < 0 || row.Place != int64(r.row) {
		return fmt.Errorf("the cells of row %d are out of order", r.row)
	}
	if r.slots, r.given = r.slots+gap+1, r.given+1; r.slots > 1<<24+100*r.given {
		return formats.Errorf("its cells are too scattered to be a table").WithHint("choose the table with range()").PastLimit()
	}
	row.Cells = append(append(row.Cells, make([]cells.Cell, gap)...), cell)
	return nil
}

func (r *sheetReader) cell(kind string, style int, text string) (cells.Cell, error) {
	switch {
	case kind == "inlineStr":
		return cells.Cell{Text: text, Form: cells.Literal}, nil
	case text == "":
		return cells.Cell{}, nil
	case kind == "s":
		index, err := strconv.Atoi(text)
		if err != nil || index < 0 || index >= len(r.strings) {
			return cells.Cell{}, fmt.Errorf("row %d refers to a text that is not there", r.row)
		}
		return cells.Cell{Text: r.strings[index], Form: cells.Literal}, nil
	case kind == "str":
		return cells.Cell{Text: text, Form: cells.Literal}, nil
	case kind == "b":
		return cells.Cell{Text: strconv.FormatBool(text == "1" || text == "true")}, nil
	case kind == "e":
		r.table.Warn("Cells with the error %s were read as missing.", text)
		return cells.Cell{}, nil
	case kind == "d":
		return cells.Cell{Text: text}, nil
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return cells.Cell{}, fmt.Errorf("%s in row %d is not a number", formats.Excerpt(text), r.row)
	}
	if style >= 0 && style < len(r.styles) && r.styles[style] != quantity {
		if text, ok := r.spellSerial(x, r.styles[style]); ok {
			return cells.Cell{Text: text}, nil
		}
	}
	// Excel writes 17 digits where the shortest form of the same double is what was typed.
	format := byte('f')
	if size := math.Abs(x); size > 1<<53 || size < 1e-9 && x != 0 {
		format = 'e'
	}
	return cells.Cell{Text: strconv.FormatFloat(x, format, -1, 64)}, nil
}

// spellSerial gives ISO 8601 text, to the millisecond, which is all that a serial number can tell.
func (w *workbook) spellSerial(serial float64, m meaning) (string, bool) {
	const millisPerDay, lastSerial = 24 * 60 * 60 * 1000, 2958466
	if !(serial >= 0 && serial < lastSerial) {
		return "", false
	}
	millis := int64(math.Round(serial * millisPerDay))
	if m == timeOfDay && serial < firstTrueSerial {
		return fmt.Sprintf("%02d", millis/3_600_000) + time.UnixMilli(millis).UTC().Format(":04:05.999"), true
	}
	epoch := int64(serialOf1970)
	if w.from1904 {
		epoch = serialOf1970In1904
	} else if serial < firstTrueSerial-1 {
		epoch--
	}
	layout := "2006-01-02 15:04:05.999"
	if m == day && millis%millisPerDay == 0 {
		layout = time.DateOnly
	}
	return time.UnixMilli(millis - epoch*millisPerDay).UTC().Format(layout), true
}
