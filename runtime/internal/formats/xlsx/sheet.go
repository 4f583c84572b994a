package xlsx

import (
	"cmp"
	"context"
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// content reads to the end of the element that is open, a cell or a shared string, and joins its text.
func content(d *xml.Decoder, element string) (text string, formula, valued bool, err error) {
	var joined strings.Builder
	for collecting, phonetic, inline := false, false, false; ; {
		token, err := d.RawToken()
		switch token := token.(type) {
		case nil:
			return "", false, false, err
		case xml.StartElement:
			name := token.Name.Local
			phonetic, formula, valued = phonetic || name == "rPh", formula || name == "f", valued || name == "v"
			// Some programs give an inline text as a value too.
			if inline = inline || name == "is"; name == "is" {
				joined.Reset()
			}
			collecting = !phonetic && (name == "v" && !inline || name == "t")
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

// sheetReader gives a grid the cells of a sheet's XML.
type sheetReader struct {
	*grid
	row, column int
}

func (r *sheetReader) visit(d *xml.Decoder, element xml.StartElement) (err error) {
	switch element.Name.Local {
	case "row":
		r.row, r.column = r.row+1, 0
		if number := attribute(element, "r"); number != "" {
			r.row, err = strconv.Atoi(number)
		}
		if hidden := attribute(element, "hidden"); hidden == "1" || hidden == "true" {
			r.noteHidden(r.row)
		}
	case "mergeCell":
		if edges := attribute(element, "ref"); strings.Contains(edges, ":") {
			merge, err := ParseRange(edges)
			if err != nil {
				return fmt.Errorf("it merges the cells %q", edges)
			}
			r.merges = append(r.merges, *merge)
		}
	case "c":
		r.column++
		if name := attribute(element, "r"); name != "" {
			if r.column, r.row, err = excelize.CellNameToCoordinates(name); err != nil {
				return err
			}
		}
		text, formula, valued, err := content(d, "c")
		if err != nil {
			return err
		}
		kind := attribute(element, "t")
		// A library may add to our sheet and leave its start alone. We never write a shared text, or a formula.
		r.onlyTable = r.onlyTable && kind != "s" && !formula
		if formula && text == "" && (kind != "str" || !valued) && r.area.holds(r.column, r.row) {
			r.table.Warn("Some formulas have no stored result, and were read as missing. Open the workbook in a spreadsheet and save it.")
		}
		style, _ := strconv.Atoi(attribute(element, "s"))
		return r.add(r.column, r.row, kind, style, text)
	}
	return err
}
