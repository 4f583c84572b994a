package lang_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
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

func outline(blocks []lang.Block) string {
	var parts []string
	for _, block := range blocks {
		part := squeezed(block.Head.Text)
		if block.Kind != lang.Command {
			part += "[" + outline(block.Body) + "]"
		}
		if block.Else != nil {
			part += "else[" + outline(block.Else) + "]"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ";")
}

func TestBlocks(t *testing.T) {
	for text, want := range map[string]string{
		"IF a\nb\nElse\nc\nEND\nd":                      "IF a[b]else[c];d",
		"if a {\nb\n} else {\nc\n}":                     "if a[b]else[c]",
		"if a{ // note\nb\n}\nelse if c {\nd\n}\ne":     "if a[b]else[if c[d]];e",
		"if a\nelse if b\nelse\nc\nend":                 "if a[]else[if b[]else[c]]",
		"if a\nif b {\n}\nelse\nc\nend":                 "if a[if b[]]else[c]",
		"foreach v in a {\nforv i = 1/${n}\nb\nend\n}":  "foreach v in a[forv i = 1/${n}[b]]",
		"quietly {\na\n}\nqui: {\nb\n}":                 "quietly[a];qui:[b]",
		"quietly foreach v in a {\nb\n}":                "quietly foreach v in a[b]",
		"if a\nend = 1\nelse = 2\nif = 3\nqui = 4\nend": "if a[end = 1;else = 2;if = 3;qui = 4]",
		"keep if a\nending\n`end`":                      "keep if a;ending;`end`",
	} {
		if blocks, err := lang.ParseScript(text); err != nil || outline(blocks) != want {
			t.Errorf("%q gives %s, %v; want %s", text, outline(blocks), err, want)
		}
	}
}

func TestMalformedScripts(t *testing.T) {
	for _, c := range []struct {
		text, says string
		line       int
		unfinished bool
	}{
		{"a\nif b\nc", "never closed", 2, true},
		{"a\n/* b", "no closing */", 2, true},
		{"sql \"\"\"\nselect 1", `no closing """`, 1, true},
		{"a ///", "no line follows", 1, true},
		{"a\n\nend", "end has no block", 3, false},
		{"if a\nelse\nelse\nend", "else may come once", 3, false},
		{"foreach v in a\nelse\nend", "else may come once", 2, false},
		{"if a\nend b", "unexpected b", 2, false},
		{"quietly { a\n}", "nothing may follow", 1, false},
		{"a\nb \"\xff\"", "not UTF-8", 2, false},
	} {
		_, err := lang.ParseScript(c.text)
		if err == nil || !strings.Contains(err.Error(), c.says) || err.Statement.Line != c.line || err.Unfinished != c.unfinished {
			t.Errorf("%q gives %#v; want %+v", c.text, err, c)
		}
	}
}

// FuzzScript holds that any text is scanned to its end, and that statements keep their lines.
func FuzzScript(f *testing.F) {
	for _, seed := range []string{
		"use data/*.parquet // a\r\nif $x == 'b' {\n gen `a``b` = 1.5e-3 /* c /* d */ */ ///\n + \"e\"\"\"\n} else {\n}",
		"\ufeffsql \"\"\"\nselect '$a', ${b}\n\"\"\" into t", "across a: gen @_z = `@ x`", "# Parameters\nx = [\"\\xfc\", None]", "a''b'' \xff“",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := lang.ParseScript(lang.FromParameters(text)); err != nil {
			err.Statement.Locate(err.Err.Span)
		}
		statements, _ := lang.SplitStatements(text)
		lastLine := 0
		for _, statement := range statements {
			if statement.Line <= lastLine {
				t.Fatalf("%q starts on line %d, after line %d", statement.Text, statement.Line, lastLine)
			}
			lastLine, _, _, _ = statement.Locate(lang.Span{Start: len(statement.Text), End: len(statement.Text) + 1})
			if expanded, _ := lang.Expand(statement.Text, func(string) (string, bool) { return "", false }); expanded != "" && expanded != statement.Text {
				t.Fatalf("with no macros, %q becomes %q", statement.Text, expanded)
			}
			lang.Substitute(statement.Text, "a `b")
			p, end := lang.NewParser(statement.Text), 0
			for token := p.Next(); token.Kind != lang.End; token = p.Next() {
				if token.Span.Start < end || token.Span.End <= token.Span.Start {
					t.Fatalf("%+v follows a token that ends at %d", token, end)
				}
				end = token.Span.End
				if again := lang.NewParser(lang.QuoteName(token.Text)).Next(); token.IsName() && again.Text != token.Text {
					t.Fatalf("the name %q is read back as %q", token.Text, again.Text)
				}
			}
		}
	})
}
