package files

import (
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/datafile"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

func writeOptions(g *syntax.Grammar) *formatOptions {
	o := &formatOptions{}
	declare(g, o, "delimiter", parsed("CHARACTER", parseDelimiter), "the character between values, or tab or space", textKinds,
		func(delimiter byte) { o.Delimiter = delimiter })
	declare(g, o, "sheet", syntax.Phrase.As("NAME"), "the sheet of a workbook", []datafile.Kind{datafile.Excel},
		func(name syntax.Text) { o.Sheet = name.Text })
	declareFlag(g, o, "modify", "add or replace that sheet, and keep the workbook's others", []datafile.Kind{datafile.Excel}, &o.Modify)
	declareFlag(g, o, "bom", "start with a byte-order mark, by which Excel knows UTF-8", textKinds, &o.BOM)
	g.Check(func() error {
		if o.Modify && o.Sheet == "" {
			return lang.Errorf(lang.SyntaxError, "modify needs the name of the sheet to add or replace").Hintf("write sheet(NAME) modify")
		}
		return nil
	})
	return o
}

func overwriteHint(format datafile.Format) string {
	if format.Is(datafile.Excel) {
		return "add sheet(NAME) modify to write one sheet and keep the others, or replace to overwrite the whole workbook"
	}
	return "add the option replace to overwrite it"
}
