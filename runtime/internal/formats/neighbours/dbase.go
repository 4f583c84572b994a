package neighbours

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

// A dBASE table has a header and then a descriptor for each field, both of this size. A field's name is cut to ten bytes.
const dbaseBlock, dbaseName = 32, 10

// deleted is the place of a row that is marked so.
const deleted = -1

// readTable gives the place of each row of the .dbf file beside a shapefile. Rows with one id are parts of one place.
func (l *Links) readTable(shapes, field string) (places []int, _ error) {
	extension := ".dbf"
	if filepath.Ext(shapes) == ".SHP" {
		extension = ".DBF"
	}
	l.Table = strings.TrimSuffix(shapes, filepath.Ext(shapes)) + extension
	table, err := os.ReadFile(l.Table)
	if err != nil {
		return nil, formats.Errorf("its ids are in %s, which cannot be read", filepath.Base(l.Table)).WithHint("keep a shapefile's .shp and .dbf files together")
	} else if len(table) < dbaseBlock {
		return nil, formats.Errorf("%s is cut short", filepath.Base(l.Table))
	}
	rows, start, width := int(binary.LittleEndian.Uint32(table[4:])), int(binary.LittleEndian.Uint16(table[8:])), int(binary.LittleEndian.Uint16(table[10:]))
	if width == 0 || start+rows*width > len(table) {
		return nil, formats.Errorf("%s is cut short", filepath.Base(l.Table))
	}
	var names []string
	// Each row starts with a byte that marks it as deleted.
	for at, offset := dbaseBlock, 1; at+dbaseBlock <= start && table[at] != '\r'; at += dbaseBlock {
		name, _, _ := bytes.Cut(table[at:at+dbaseName+1], []byte{0})
		size := int(table[at+16])
		if !strings.EqualFold(string(name), field[:min(len(field), dbaseName)]) || offset+size > width {
			names, offset = append(names, string(name)), offset+size
			continue
		}
		for row := range rows {
			cells := table[start+row*width:][:width]
			if places = append(places, deleted); cells[0] != '*' {
				places[row] = l.place(string(bytes.Trim(cells[offset:][:size], " \x00")))
			}
		}
		return places, nil
	}
	return nil, formats.Errorf("it has no field %s", field).WithHint("rename the variable of id() after the field that has the ids; the fields are %s", strings.Join(names, ", "))
}
