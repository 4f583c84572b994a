package files

import (
	"math"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/datafile"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/delimited"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/xlsx"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var (
	textKinds     = []datafile.Kind{datafile.CSV, datafile.TSV}
	workbookKinds = []datafile.Kind{datafile.Excel, datafile.OldExcel}
	jsonKinds     = []datafile.Kind{datafile.JSON, datafile.JSONLines}
)

// layoutOptions say where the table is in a text file or a workbook.
func layoutOptions(g *syntax.Grammar, o *formatOptions) {
	const mostHeaderRows, mostFooterRows = 20, 1000
	gridded := slices.Concat(textKinds, workbookKinds)
	declare(g, o, "delimiter", readDelimiterForm, "the character between values, or tab, or space, or spaces for any run of them", textKinds,
		func(delimiter byte) { o.Delimiter = delimiter })
	declare(g, o, "fixed", fieldsForm, "columns by their first and last character, as in id 1-3 name 4-8", textKinds,
		func(fields []delimited.Field) { o.Fields = fields })
	declare(g, o, "sheet", syntax.Phrase.As("NAME"), "the sheet of a workbook", workbookKinds, func(name syntax.Text) { o.Sheet = name.Text })
	declare(g, o, "range", parsed("CELLS", xlsx.ParseRange), "the cells of the sheet to read, as in B2:D90", workbookKinds,
		func(area *xlsx.Range) { o.Range = area })
	declare(g, o, "has_header", syntax.Choice("true", "false"), "whether the first row holds names; if not, they are v1, v2 and so on",
		slices.Concat(gridded, jsonKinds), func(answer string) { o.NoHeader = answer == "false" })
	declare(g, o, "header_rows", syntax.Whole(1, mostHeaderRows), "the rows of the header; the first gives names, and the others labels", gridded,
		func(rows int64) { o.HeaderRows = int(rows) })
	declare(g, o, "skip", syntax.Whole(0, math.MaxInt32), "the number of lines above the table", gridded,
		func(lines int64) { o.Skip = new(int(lines)) })
	declare(g, o, "footer", syntax.Whole(0, mostFooterRows), "the number of lines with text under the table", gridded,
		func(rows int64) { o.Footer = new(int(rows)) })
	g.Check(func() error {
		for _, option := range o.given {
			headed := option.name == "header_rows()" || option.name == "has_header()" && !o.NoHeader
			switch {
			case o.Fields != nil && (headed || option.name == "delimiter()"):
				return lang.Errorf(lang.SyntaxError, "%s cannot go with fixed(), which names and places the columns itself", option.name).
					At(option.span).Hintf("skip() passes over a header")
			case o.NoHeader && headed:
				return lang.Errorf(lang.SyntaxError, "header_rows() cannot go with has_header(false)").
					At(option.span).Hintf("skip() passes over a header")
			}
		}
		return nil
	})
}

var readDelimiterForm = parsed("CHARACTER", func(typed string) (byte, error) {
	if strings.EqualFold(typed, "spaces") {
		return delimited.Spaces, nil
	}
	return parseDelimiter(typed)
})

func parseDelimiter(typed string) (byte, error) {
	if named, found := map[string]byte{"tab": '\t', `\t`: '\t', "space": ' ', "comma": ','}[strings.ToLower(typed)]; found {
		return named, nil
	}
	if len(typed) != 1 || typed == `"` {
		return 0, formats.Errorf("a delimiter is one ASCII character, other than a quote").WithHint(`write delimiter(";") or delimiter(tab)`)
	}
	return typed[0], nil
}

var fieldsForm = syntax.Form[[]delimited.Field]{Usage: "NAME FROM-TO ...", Parse: func(p *syntax.Parser) (fields []delimited.Field) {
	for ; (fields == nil || p.Remaining() != "") && p.Err() == nil; p.Accept(",") {
		name := p.Name("a column's name")
		if slices.ContainsFunc(fields, func(f delimited.Field) bool { return f.Name == name.Text }) {
			p.Fail(lang.Errorf(lang.SyntaxError, "%s is named twice", name.Text).At(name.Span).Hintf("give each column a name of its own"))
		}
		place := p.Word("its place, such as 4-8")
		field, err := delimited.ParseField(name.Text, place.Text)
		failAt(p, place, err)
		fields = append(fields, field)
	}
	return fields
}}
