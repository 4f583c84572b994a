package xlsx

import (
	"context"
	"encoding/xml"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/beevik/etree"
	"github.com/xuri/excelize/v2"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

// reads gives what the formulas of each sheet, table and defined name mention. Keys and values are in lower case,
// and a sheet's name ends in "!".
type reads map[string]map[string]bool

// anySheet stands for a reference that is computed, or that spans several sheets.
const anySheet = "indirect"

// formulaWord matches a text, a sheet's name in quotes, or any other word.
var formulaWord = regexp.MustCompile(`"[^"]*"|'((?:[^']|'')+)'!|[^\s"'!()\[\]{},;+\-*/^&=<>%#@$]+!?`)

func sheetKey(name string) string { return strings.ToLower(name) + "!" }

// note records the words of a formula that are among the keys.
func (r reads) note(key, formula string) {
	for _, match := range formulaWord.FindAllStringSubmatch(strings.ToLower(formula), -1) {
		word := match[0]
		if match[1] != "" {
			word = strings.ReplaceAll(match[1], "''", "'") + "!"
		}
		if strings.HasSuffix(word, "!") && strings.Contains(word, ":") {
			word = anySheet
		}
		for end := range strings.SplitSeq(word, ":") {
			if r[end] != nil {
				r[key][end] = true
			}
		}
	}
}

// dependents gives those keys, and all that read them by any way.
func (r reads) dependents(keys ...string) []string {
	for i := 0; i < len(keys); i++ {
		for reader, mentioned := range r {
			if mentioned[keys[i]] && !slices.Contains(keys, reader) {
				keys = append(keys, reader)
			}
		}
	}
	return keys
}

// clearResults removes the stored results of the formulas on each sheet that depends on the replaced one.
// Programs that do not calculate would show them as if they were true, and so would LibreOffice.
func (e *editor) clearResults(ctx context.Context, root *etree.Element, replaced sheet, table *formats.Table) error {
	r, lostTables, err := e.namedThings(root, replaced)
	if err != nil {
		return err
	}
	results := make([][]stretch, len(e.sheets))
	for i, s := range e.sheets {
		if s == replaced {
			continue
		}
		if err := e.read(e.parts[s.ID], func(d *xml.Decoder) (err error) {
			results[i], err = findResults(ctx, d, func(formula string) { r.note(sheetKey(s.Name), formula) })
			return err
		}); err != nil {
			return err
		}
	}
	sources, err := e.pivotSources()
	if err != nil {
		return err
	}
	for _, name := range lostTables {
		if key := strings.ToLower(name); len(r.dependents(key)) > 1 || slices.Contains(sources, key) {
			return formats.Errorf("its sheet %s has the table %s, which formulas or pivot tables elsewhere use", replaced.Name, name).
				WithHint("name another sheet, or in Excel convert the table to a range first")
		}
	}
	stale := r.dependents(sheetKey(replaced.Name), anySheet)
	var cleared []string
	for i, s := range e.sheets {
		if results[i] != nil && slices.Contains(stale, sheetKey(s.Name)) {
			e.cuts[strings.ToLower(e.parts[s.ID])], cleared = results[i], append(cleared, s.Name)
		}
	}
	if cleared != nil {
		table.Warn("Formulas on %s depend on %s, so they have no results until a spreadsheet program opens the workbook and saves it.", formats.List(cleared), replaced.Name)
	}
	if slices.ContainsFunc(sources, func(source string) bool { return slices.Contains(stale, source) }) {
		table.Warn("A pivot table depends on %s, and shows the old data until it is refreshed.", replaced.Name)
	}
	section(root, "calcPr", "sheets", "functionGroups", "externalReferences", "definedNames").CreateAttr("fullCalcOnLoad", "1")
	return nil
}

// namedThings has a key for all that a formula can mention. It also gives the tables of the replaced sheet.
func (e *editor) namedThings(root *etree.Element, replaced sheet) (r reads, lostTables []string, err error) {
	r = reads{anySheet: {}}
	for _, s := range e.sheets {
		r[sheetKey(s.Name)] = map[string]bool{}
		tables, err := e.linked(e.parts[s.ID], "table")
		if err != nil {
			return nil, nil, err
		}
		for _, t := range tables {
			name := t.SelectAttrValue("displayName", "")
			if r[strings.ToLower(name)] = map[string]bool{sheetKey(s.Name): true}; s == replaced {
				lostTables = append(lostTables, name)
			}
		}
	}
	names := root.FindElements("definedNames/definedName")
	keyOf := func(name *etree.Element) string { return strings.ToLower(name.SelectAttrValue("name", "")) }
	for _, name := range names {
		r[keyOf(name)] = map[string]bool{}
	}
	for _, name := range names {
		r.note(keyOf(name), name.Text())
	}
	return r, lostTables, nil
}

// pivotSources gives the keys of what pivot tables read.
func (e *editor) pivotSources() (keys []string, err error) {
	caches, err := e.linked(e.main, "pivotCacheDefinition")
	for _, cache := range caches {
		for _, source := range cache.FindElements("cacheSource/worksheetSource") {
			keys = append(keys, sheetKey(source.SelectAttrValue("sheet", "")), strings.ToLower(source.SelectAttrValue("name", "")))
		}
	}
	return keys, err
}

// findResults hands over each of a sheet's formulas, and finds where their results stand in its XML.
func findResults(ctx context.Context, d *xml.Decoder, each func(formula string)) (results []stretch, err error) {
	// An array formula stands in its first cell alone, and the others hold only results.
	var arrays []*Range
	var inCell, computed bool
	for ctx.Err() == nil {
		start := d.InputOffset()
		token, err := d.Token()
		if err == io.EOF {
			return results, nil
		}
		opening, opens := token.(xml.StartElement)
		switch tag := opening.Name.Local; {
		case !opens:
			if closing, closes := token.(xml.EndElement); closes && closing.Name.Local == "c" {
				inCell = false
			}
		case tag == "c":
			column, row, _ := excelize.CellNameToCoordinates(attribute(opening, "r"))
			arrays = slices.DeleteFunc(arrays, func(area *Range) bool { return area.bottom < row })
			inCell, computed = true, slices.ContainsFunc(arrays, func(area *Range) bool { return area.holds(column, row) })
		case tag == "f" && inCell:
			var formula string
			err, computed = d.DecodeElement(&formula, &opening), true
			each(formula)
			if cells := attribute(opening, "ref"); attribute(opening, "t") == "array" && strings.Contains(cells, ":") {
				if area, err := ParseRange(cells); err == nil {
					arrays = append(arrays, area)
				}
			}
		case tag == "v" && inCell && computed:
			var value string
			if err = d.DecodeElement(&value, &opening); value != "" {
				results = append(results, stretch{start, d.InputOffset()})
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, ctx.Err()
}
