package lang_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/lang"
)

func squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestSplitStatements(t *testing.T) {
	for text, want := range map[string][]string{
		"a\nb\r\nc\rd\r\n":                     {"a", "b", "c", "d"},
		"\ufeff* note\na":                      {"a"},
		"\t* note\n  # note\n#| echo: false\n": nil,
		"//note\n/// note\na":                  {"a"},
		"a // note\nb\t# note\nc #":            {"a", "b", "c"},
		"\u00a0* note\na\u00a0// note":         {"a"},
		"a * b\nc#d e #f":                      {"a * b", "c#d e #f"},
		"regress y i.a # i.b # c.x":            {"regress y i.a # i.b # c.x"},
		"a /// note\r\n * b\r\nc":              {"a * b", "c"},
		"a /* x /* y */\n z */ b":              {"a b"},
		"a/* note */+b /*x*//*y*/ c":           {"a +b c"},
		"f(/*x*/1,/*y*/2)":                     {"f( 1, 2)"},
		"a /* see data/*.csv */ b":             {"a b"},
		"use https://a.b/c//d#e // note":       {"use https://a.b/c//d#e"},
		"use data/*.parquet\nuse data/*/*.csv": {"use data/*.parquet", "use data/*/*.csv"},
		"use data/* , lazy\nuse data/* // x":   {"use data/* , lazy", "use data/*"},
		`a "x // y" '/* z' ` + "`# ///` // c":  {`a "x // y" '/* z' ` + "`# ///`"},
		`a "say ""hi"" // b" // c`:             {`a "say ""hi"" // b"`},
		"a it's // b's\nc // \"":               {"a it's", "c"},
		`use "C:\data\" // note`:               {`use "C:\data\"`},
		"sql select 7 // 2 /* x\nb":            {"sql select 7 // 2 /* x", "b"},
		"QUI: SQL \"\"\"\n* # //\n\"\"\" // c": {`QUI: SQL """ * # // """`},
		`sql """select 1 "a"""" into t`:        {`sql """select 1 "a"""" into t`},
		"sql = 1 // note\nsqlite // note":      {"sql = 1", "sqlite"},
	} {
		statements, err := lang.SplitStatements(text)
		var got []string
		for _, statement := range statements {
			got = append(got, squeezed(statement.Text))
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gives %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestLocateCountsLinesAndCodePoints(t *testing.T) {
	statements, _ := lang.SplitStatements("* one\r\n/* é\n */ a /// é\n  /* ü */ é größe  \nb")
	at := strings.Index(statements[0].Text, "größe")
	line, column, width, excerpt := statements[0].Locate(lang.Span{Start: at, End: at + len("größe")})
	if line != 4 || column != 13 || width != 5 || excerpt != "          é größe" || statements[1].Line != 5 {
		t.Errorf("got line %d, column %d, width %d in %q, and then line %d", line, column, width, excerpt, statements[1].Line)
	}
}
