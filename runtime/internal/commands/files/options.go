package files

import (
	"errors"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/cells"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/database"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/datafile"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// formatOptions are the options that only some formats take.
type formatOptions struct {
	datafile.Options
	// member chooses among the tables of an archive. The other options are those of that table.
	member string
	// selection chooses among the rows of a database.
	selection database.Selection
	given     []givenOption
}

type givenOption struct {
	name  string
	span  lang.Span
	kinds []datafile.Kind
}

// declare adds an option that applies to those kinds of file.
func declare[T any](g *syntax.Grammar, o *formatOptions, name string, form syntax.Form[T], help string, kinds []datafile.Kind, set func(T)) {
	arg := syntax.Option(g, name, form, help)
	g.Check(func() error {
		if arg.Given {
			set(arg.Value)
			o.given = append(o.given, givenOption{name + "()", arg.Span, kinds})
		}
		return nil
	})
}

// declareFlag adds a flag that applies to those kinds of file.
func declareFlag(g *syntax.Grammar, o *formatOptions, name, help string, kinds []datafile.Kind, flag *bool) {
	given := g.Flag(name, help)
	g.Check(func() error {
		if *flag = *given; *given {
			o.given = append(o.given, givenOption{name: name, kinds: kinds})
		}
		return nil
	})
}

// check refuses an option that the format would ignore. The zero Format stands for a named table.
func (o *formatOptions) check(format datafile.Format) error {
	for _, option := range o.given {
		if !format.Is(option.kinds...) {
			kinds := make([]string, len(option.kinds))
			for i, kind := range option.kinds {
				kinds[i] = string(kind)
			}
			return lang.Errorf(lang.SyntaxError, "%s is only for these formats: %s", option.name, strings.Join(kinds, ", ")).At(option.span)
		}
	}
	return nil
}

func readOptions(g *syntax.Grammar) *formatOptions {
	o := &formatOptions{}
	layoutOptions(g, o)
	untyped := slices.Concat(textKinds, workbookKinds, jsonKinds)
	encoded := slices.Concat(textKinds, jsonKinds, labelledKinds, []datafile.Kind{datafile.OldExcel})
	declare(g, o, "na", markersForm, "the texts that mean missing; na() means that none does", untyped,
		func(markers []string) { o.Cells.Markers = markers })
	declare(g, o, "decimal", decimalForm, "the decimal mark", untyped, func(mark byte) { o.Cells.Decimal = mark })
	declare(g, o, "dateformat", parsed("PATTERN", cells.ParseDateFormat), `how dates are written, as in "%d/%m/%Y"`, untyped,
		func(format *cells.DateFormat) { o.Cells.Dates = format })
	century := syntax.Option(g, "century", syntax.Whole(1, 9900), "the first of the hundred years that a two-digit year can mean")
	g.Check(func() (err error) {
		if century.Given {
			o.Cells.Dates, err = o.Cells.Dates.InCentury(int(century.Value))
		}
		if mistake := mistakeAt(century.Span, err); mistake != nil {
			return mistake
		}
		return nil
	})
	declare(g, o, "text", columnsForm, "columns to keep as text", untyped, func(patterns []string) { o.Cells.Text = patterns })
	declare(g, o, "encoding", encodingForm, "the text's encoding, as in windows-1252; UTF-8 by default", encoded,
		func(name string) { o.Encoding = name })
	member := syntax.Option(g, "member", syntax.Phrase.As("NAME"), "the table to read from a zip archive or a SAS transport file that holds several")
	g.Check(func() error {
		o.member = member.Value.Text
		return nil
	})
	labelledOptions(g, o)
	return o
}

// parsed makes a form of a function that reads an option's whole text.
func parsed[T any](usage string, parse func(string) (T, error)) syntax.Form[T] {
	return syntax.Form[T]{Usage: usage, Parse: func(p *syntax.Parser) T {
		typed := p.Phrase()
		value, err := parse(typed.Text)
		failAt(p, typed, err)
		return value
	}}
}

func failAt(p *syntax.Parser, typed syntax.Text, err error) {
	if mistake := mistakeAt(typed.Span, err); mistake != nil {
		p.Fail(mistake)
	}
}

func mistakeAt(span lang.Span, err error) *lang.Error {
	if fault, failed := errors.AsType[*formats.Error](err); failed {
		return lang.Errorf(lang.SyntaxError, "%w", fault).At(span).Hintf("%s", fault.Hint)
	}
	return nil
}

var (
	decimalForm = parsed("point|comma", func(typed string) (byte, error) {
		if mark, found := map[string]byte{"point": '.', ".": '.', "comma": ',', ",": ','}[strings.ToLower(typed)]; found {
			return mark, nil
		}
		return 0, formats.Errorf("the decimal mark is point or comma")
	})
	encodingForm = parsed("NAME", func(name string) (string, error) {
		_, err := formats.Encoding(name)
		return name, err
	})
	markersForm = syntax.Form[[]string]{Usage: "TEXTS", Parse: func(p *syntax.Parser) []string {
		markers := []string{}
		for ; p.Remaining() != "" && p.Err() == nil; p.Accept(",") {
			markers = append(markers, p.Word("a text that means missing").Text)
		}
		return markers
	}}
	columnsForm = syntax.Form[[]string]{Usage: "VARS", Parse: syntax.List(func(p *syntax.Parser) string { return p.VarItem().Name.Text })}
)
