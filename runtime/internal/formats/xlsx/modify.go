package xlsx

import (
	"archive/zip"
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

// Modify writes a workbook of that size again, with the table in place of the sheet of that name, or else as its last sheet.
func Modify(ctx context.Context, to io.Writer, from io.ReaderAt, size int64, table *formats.Table, sheetName string) error {
	book, err := openWorkbook(from, size)
	if err := cmp.Or(checkSheetName(sheetName), err); err != nil {
		return err
	}
	e := newEditor(book)
	root, err := e.edit(e.main)
	if err != nil {
		return err
	}
	if root.NamespaceURI() != cellNamespace {
		return formats.Errorf("it is a Strict Open XML workbook, which is only read").WithHint("in Excel, save it as an ordinary workbook first")
	}
	var part string
	if at := slices.IndexFunc(book.sheets, func(s sheet) bool { return strings.EqualFold(s.Name, sheetName) }); at >= 0 {
		part, err = book.parts[book.sheets[at].ID], e.clearSheet(ctx, root, at, table)
	} else {
		part, err = e.addSheet(root, sheetName)
		table.Note("Added the sheet %s after %s.", sheetName, formats.List(book.sheetNames()))
	}
	if err != nil {
		return err
	}
	w := writer{table: table, from1904: book.from1904}
	if w.styles, err = e.addStyles(); err != nil {
		return err
	}
	archive := zip.NewWriter(to)
	if err := e.writeKept(archive); err != nil {
		return err
	}
	return w.finish(archive, part)
}

func (e *editor) addSheet(root *etree.Element, name string) (part string, err error) {
	part, id, err := e.add("worksheet", "worksheets/sheet%d.xml")
	list, last := root.SelectElement("sheets"), 0
	if list == nil {
		return "", formats.Errorf("it is damaged: it has no list of sheets")
	}
	for _, other := range list.ChildElements() {
		number, _ := strconv.Atoi(other.SelectAttrValue("sheetId", ""))
		last = max(last, number)
	}
	list.AddChild(element(list, "sheet", "xmlns:r", relationNamespace, "name", name, "sheetId", strconv.Itoa(last+1), "r:id", id))
	return part, err
}

// clearSheet removes all that belongs to a sheet but its name and its place, by which the others know it.
func (e *editor) clearSheet(ctx context.Context, root *etree.Element, place int, table *formats.Table) error {
	old := e.sheets[place]
	part := e.parts[old.ID]
	links, err := e.links(part)
	all, allErr := e.links(e.main)
	if err := cmp.Or(err, allErr); err != nil {
		return err
	}
	switch {
	case !slices.Contains(all, link{"worksheet", part}):
		return formats.Errorf("its sheet %s is a chart or the like, and holds no cells", old.Name).WithHint("name another sheet")
	case slices.ContainsFunc(links, func(l link) bool { return slices.Contains([]string{"slicer", "timeline", "pivotTable"}, l.kind) }):
		return formats.Errorf("its sheet %s has a pivot table or a slicer, which other parts of the workbook rely on", old.Name).WithHint("name another sheet")
	}
	if table.Note("Replaced the sheet %s, and kept any others.", old.Name); slices.ContainsFunc(links, isVisible) {
		table.Warn("The charts, pictures, tables or comments of the old %s went with it.", old.Name)
	}
	// The built-in names are the old cells' filter and print area.
	if names := root.SelectElement("definedNames"); names != nil {
		removeChildren(names, func(name *etree.Element) bool {
			return name.SelectAttrValue("localSheetId", "") == strconv.Itoa(place) && strings.HasPrefix(name.SelectAttrValue("name", ""), "_xlnm.")
		})
		if len(names.ChildElements()) == 0 {
			root.RemoveChild(names)
		}
	}
	if err := e.clearResults(ctx, root, old, table); err != nil {
		return err
	}
	e.removed[strings.ToLower(part)] = true
	return cmp.Or(e.removeDependents(part), e.removeCalculationOrder())
}

func isVisible(l link) bool { return slices.Contains([]string{"drawing", "table", "comments"}, l.kind) }

// removeCalculationOrder removes the list of all cells with formulas. Excel makes it anew, but calls a wrong one damage.
func (e *editor) removeCalculationOrder() error {
	part := e.parts["calcChain"]
	if part == "" {
		return nil
	}
	list, err := e.edit(linksPart(e.main))
	if err != nil {
		return err
	}
	removeChildren(list, func(item *etree.Element) bool { return kindOf(item) == "calcChain" })
	return e.remove(part)
}
