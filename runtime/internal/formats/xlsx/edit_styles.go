package xlsx

import (
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"
)

// bareStyles are the least that Excel accepts, for a workbook that has none.
const bareStyles = `<styleSheet xmlns="` + cellNamespace + `"><fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>` +
	`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
	`<borders count="1"><border/></borders></styleSheet>`

// addStyles puts the styles of our cells after the workbook's own, whose numbers then stay as they are.
func (e *editor) addStyles() (ours styles, err error) {
	part := e.parts["styles"]
	if part == "" {
		if part, _, err = e.add("styles", "styles%d.xml"); err != nil {
			return ours, err
		}
		bare := etree.NewDocument()
		_ = bare.ReadFromString(bareStyles) // it is well formed
		e.edited[strings.ToLower(part)] = bare
	}
	root, err := e.edit(part)
	if err != nil {
		return ours, err
	}
	fonts := section(root, "fonts", "numFmts")
	cells := section(root, "cellXfs", "numFmts", "fonts", "fills", "borders", "cellStyleXfs")
	if len(fonts.ChildElements()) == 0 {
		placeOf(fonts, element(fonts, "font"))
	}
	bold := fonts.ChildElements()[0].Copy()
	section(bold, "b").RemoveAttr("val")
	style := func(format, font int) int {
		return placeOf(cells, element(cells, "xf", "numFmtId", strconv.Itoa(format), "fontId", strconv.Itoa(font),
			"fillId", "0", "borderId", "0", "applyNumberFormat", "1", "applyFont", "1"))
	}
	return styles{plain: style(0, 0), bold: style(0, placeOf(fonts, bold)),
		day: style(numberFormat(root, dayFormat), 0), dayAndTime: style(numberFormat(root, dayAndTimeFormat), 0)}, nil
}

// placeOf adds an item to a list unless it is there, so that writing a sheet again and again adds nothing.
func placeOf(list, item *etree.Element) int {
	wanted, items := spelled(item), list.ChildElements()
	if at := slices.IndexFunc(items, func(other *etree.Element) bool { return spelled(other) == wanted }); at >= 0 {
		return at
	}
	list.AddChild(item)
	list.CreateAttr("count", strconv.Itoa(len(items)+1))
	return len(items)
}

func spelled(item *etree.Element) string {
	var text strings.Builder
	item.WriteTo(&text, &etree.WriteSettings{})
	return text.String()
}

// numberFormat gives the number of a format, which it adds if need be. Conditional styles take theirs from the same series.
func numberFormat(root *etree.Element, code string) int {
	const lastBuiltIn = 163
	list, last := section(root, "numFmts"), lastBuiltIn
	for _, format := range root.FindElements(".//numFmt") {
		id, _ := strconv.Atoi(format.SelectAttrValue("numFmtId", ""))
		if format.Parent() == list && format.SelectAttrValue("formatCode", "") == code {
			return id
		}
		last = max(last, id)
	}
	placeOf(list, element(list, "numFmt", "numFmtId", strconv.Itoa(last+1), "formatCode", code))
	return last + 1
}
