// Package xlsx reads and writes Excel workbooks (ECMA-376), and reads the older .xls through Python.
//
// It reads the XML itself, because excelize's row reader gives neither a cell's type nor its
// number format, and without those a date is a number and "007" is seven.
package xlsx

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"path"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

// maxPart is the most that one part of a workbook may unpack to. archive/zip holds a part to its stated size.
const maxPart = 4 << 30

type sheet struct {
	Name  string `xml:"name,attr"`
	State string `xml:"state,attr"`
	ID    string `xml:"id,attr"`
}

type workbook struct {
	archive *zip.Reader
	sheets  []sheet
	// parts gives each relationship's file, by its id and by the last word of its type.
	parts    map[string]string
	from1904 bool
	strings  []string
	styles   []cellFormat
}

func openWorkbook(from io.ReaderAt, size int64) (*workbook, error) {
	archive, err := zip.NewReader(from, size)
	if err != nil {
		return nil, formats.Errorf("it is not an Excel workbook, or is cut short")
	}
	w := &workbook{archive: archive, parts: map[string]string{}}
	if err := w.readRelationships(""); err != nil {
		return nil, err
	}
	main := w.parts["officeDocument"]
	var book struct {
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []sheet `xml:"sheets>sheet"`
	}
	if err := w.decode(main, &book); err != nil {
		return nil, err
	}
	w.sheets, w.from1904 = book.Sheets, book.Properties.From1904
	if err := w.readRelationships(main); err != nil {
		return nil, err
	}
	return w, w.readStyles()
}

func (w *workbook) read(name string, use func(*xml.Decoder) error) error {
	return w.open(name, func(part io.Reader) error { return use(xml.NewDecoder(part)) })
}

// open gives one part of the archive to use.
func (w *workbook) open(name string, use func(io.Reader) error) error {
	for _, file := range w.archive.File {
		if !strings.EqualFold(file.Name, name) {
			continue
		}
		if file.UncompressedSize64 > maxPart {
			return formats.Errorf("its part %s unpacks to more than %d GB", name, maxPart>>30).PastLimit()
		}
		if err := formats.CheckUnpacked(file.CompressedSize64, file.UncompressedSize64); err != nil {
			return err
		}
		part, err := file.Open()
		if err == nil {
			defer func() { _ = part.Close() }()
			err = use(part)
		}
		if _, ours := err.(*formats.Error); err == nil || ours {
			return err
		}
		return fmt.Errorf("its part %s is damaged: %w", name, err)
	}
	return formats.Errorf("it is not an Excel workbook: it has no part %s", formats.Excerpt(name))
}

func (w *workbook) decode(name string, into any) error {
	return w.read(name, func(d *xml.Decoder) error { return d.Decode(into) })
}

func (w *workbook) readRelationships(part string) error {
	var list struct {
		Items []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:"Type,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	err := w.decode(linksPart(part), &list)
	for _, item := range list.Items {
		target := targetOf(part, item.Target)
		w.parts[item.ID], w.parts[path.Base(item.Type)] = target, target
	}
	return err
}

func linksPart(part string) string {
	folder, file := path.Split(part)
	return folder + "_rels/" + file + ".rels"
}

// targetOf gives the part to which one of a part's relationships leads.
func targetOf(part, written string) string {
	if target, absolute := strings.CutPrefix(written, "/"); absolute {
		return target
	}
	return path.Join(path.Dir(part), written)
}

type storedFormat struct {
	ID   int    `xml:"numFmtId,attr"`
	Code string `xml:"formatCode,attr"`
}

func (w *workbook) readStyles() error {
	if w.parts["styles"] == "" {
		return nil
	}
	var styles struct {
		Formats []storedFormat `xml:"numFmts>numFmt"`
		Cells   []storedFormat `xml:"cellXfs>xf"`
	}
	err := w.decode(w.parts["styles"], &styles)
	codes := map[int]string{}
	for _, f := range styles.Formats {
		codes[f.ID] = cmp.Or(f.Code, "General")
	}
	for _, f := range styles.Cells {
		w.styles = append(w.styles, formatOf(f.ID, codes[f.ID]))
	}
	return err
}

var escapes = regexp.MustCompile(`(_x[0-9A-Fa-f]{4}_)+`)

// unescape reads the _x000D_ form, in which a workbook holds what XML cannot.
func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapes.ReplaceAllStringFunc(text, func(run string) string {
		var units []uint16
		for ; run != ""; run = run[len("_x000D_"):] {
			unit, _ := strconv.ParseUint(run[2:6], 16, 16)
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}
