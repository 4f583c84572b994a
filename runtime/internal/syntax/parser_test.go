package syntax_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

func bracketed(node syntax.Node) string {
	switch node := node.(type) {
	case *syntax.Identifier:
		return "<" + node.Name + ">"
	case *syntax.NumberLiteral:
		return node.Digits
	case *syntax.StringLiteral:
		return fmt.Sprintf("%q", node.Value)
	case *syntax.NullLiteral:
		return "null"
	case *syntax.Subscript:
		return node.Variable.Name + "[" + bracketed(node.Index) + "]"
	case *syntax.Unary:
		return "(" + node.Operator + bracketed(node.Operand) + ")"
	case *syntax.Binary:
		return "(" + bracketed(node.Left) + node.Operator + bracketed(node.Right) + ")"
	case *syntax.Call:
		var args []string
		for _, arg := range node.Args {
			args = append(args, bracketed(arg))
		}
		return node.Function.Text + "(" + strings.Join(args, ",") + ")"
	}
	return ""
}

func told(err error) string {
	if mistake, isOurs := errors.AsType[*lang.Error](err); isOurs {
		return mistake.Message + "; " + mistake.Hint
	}
	return ""
}

func TestExpressions(t *testing.T) {
	for text, want := range map[string]string{
		"1-2-3*4/5":               "((1-2)-((3*4)/5))",
		"-2^-.5":                  "(-(2^(-.5)))",
		"a|b&!c==1e-3":            "(<a>|(<b>&((!<c>)==1e-3)))",
		"a<.&b [_n-1]>=c[d[k]]":   "((<a><null)&(b[(<_n>-1)]>=c[d[<k>]]))",
		"~a ~= b":                 "((!<a>)!=<b>)",
		"NULL==`null`":            "(null==<null>)",
		"f( ) + g(a.b,`x``y`_z)":  "(f()+g(<a.b>,<x`y_z>))",
		`"a""b\" != 'c''d'`:       `("a\"b\\"!="c'd")`,
		"in + by*end - not + 名前é": "(((<in>+(<by>*<end>))-<not>)+<名前é>)",
	} {
		p := syntax.NewParser(text)
		got := bracketed(p.Expression())
		if p.ExpectEnd(); p.Err() != nil || got != want {
			t.Errorf("%s gives %s, %v; want %s", text, got, p.Err(), want)
		}
	}
}

func TestMistakesInExpressions(t *testing.T) {
	for text, says := range map[string]string{
		"2^3^4": "ambiguous", "1 < a < 3": "inrange", "a = 1": "==", "a and b": "write &", "a || b": "write |", "not a": "write !",
		"a < .b": "one missing value", "a[_n-1": "expected ]", "L(2).a": "L2.x", "1st": "backticks", "``": "cannot be empty",
		"`v' + 1": "$v", "`v'_z + `v'": "${v}", "a == “b”": "straight quotes", "a\u200b": "U+200B", "a;": "///", "(a": "expected )",
	} {
		p := syntax.NewParser(text)
		p.Expression()
		if p.ExpectEnd(); !strings.Contains(told(p.Err()), says) {
			t.Errorf("%s gives %q; want %s", text, told(p.Err()), says)
		}
	}
}

// parseSample reads VARS [if] [in] [weight] [, by(VARS) title(TEXT) missing], and tells what it found or what was wrong.
func parseSample(text string) string {
	g := &syntax.Grammar{}
	variables, rows, weight := syntax.Optional(g, syntax.Variables, ""), g.Rows(), g.Weights()
	by, title, missing := syntax.Option(g, "by", syntax.Variables, ""), syntax.Option(g, "title", syntax.Phrase, ""), g.Flag("missing|m", "")
	if err := g.Parse(syntax.NewParser(text)); err != nil {
		return told(err)
	}
	var found []string
	add := func(given bool, part string) {
		if given {
			found = append(found, part)
		}
	}
	for _, item := range variables.Value {
		add(true, strings.TrimSuffix(item.Name.Text+".."+item.Through.Text, ".."))
	}
	add(rows.If != nil, "if:"+bracketed(rows.If))
	if rows.In != nil {
		add(true, fmt.Sprintf("in:%d:%d", rows.In.First, rows.In.Last))
	}
	add(weight.Given, "weight:"+weight.Value.Text)
	add(by.Given, fmt.Sprint("by:", len(by.Value)))
	add(title.Given, "title:"+title.Value.Text)
	add(*missing, "missing")
	return strings.Join(found, " ")
}

func TestGrammar(t *testing.T) {
	for text, want := range map[string]string{
		"a-d inc_* x? `if`":             "a..d inc_* x? if",
		"in by in in -3/L IF in>1":      "in by in if:(<in>>1) in:-3:-1",
		"a[fw=w]in f/2,M":               "a in:1:2 weight:w missing",
		", by=a title=x":                "by:1 title:x",
		`, BY = (a b), title = "x, y"`:  "by:2 title:x, y",
		", by ( a, b ) title(a (b), c)": "by:2 title:a (b), c",
		`, title(it's ")") m`:           `title:it's ")" missing`,
		"a,":                            "a",
		"a [pw=w]":                      "a weight:w",
		"a [iw=w]":                      "there is no iw; the kinds of weight are fweight, aweight and pweight",
		"a in 0":                        "rows are counted from 1; ",
		"a in 5/2":                      "the range of rows ends before it starts; ",
		"a by(g)":                       "unexpected (; options come after a comma",
		", m if a":                      "there is no option if here; if comes before the comma",
		", mising":                      "there is no option mising here; did you mean missing?",
		", m missing":                   "the option missing is given twice; ",
		", m=1":                         "the option missing takes no value; ",
		", by=":                         "expected a value for by; ",
		", by(a":                        "this bracket is never closed; ",
		", `missing`":                   "expected an option's name, but found `missing`; ",
	} {
		if got := parseSample(text); got != want {
			t.Errorf("%s gives %q; want %q", text, got, want)
		}
	}
}

func TestQueries(t *testing.T) {
	for text, want := range map[string]string{
		"select 1 INTO t":                                     "select 1|t",
		"select 1; into `a b`":                                "select 1;|a b",
		"select 7 // 2 into t; // note":                       "select 7 // 2|t",
		"select 1 into t -- it's kept":                        "select 1|t",
		"select 1 -- goes into t":                             "select 1 -- goes into t|",
		"select ';) into t // x'":                             "select ';) into t // x'|",
		"unpivot a on b into name n value v":                  "unpivot a on b into name n value v|",
		`"""select 1 "a"""" into t`:                           `select 1 "a"|t`,
		"select $q$) into t --$q$":                            "select $q$) into t --$q$|",
		"select 1 /* /* */ ) ' */ into t":                     "select 1 /* /* */ ) ' */|t",
		"select a$b$ from u into t":                           "select a$b$ from u|t",
		"select 1 /* /* */ $$ */ ); delete from t; select (1": "never opened",
		"select 1) union (select 2":                           "never opened",
		"/* a */ delete from t":                               "read-only",
		"into t":                                              "expected a query",
	} {
		p := syntax.NewParser(text)
		query := syntax.SQL.Parse(p)
		p.ExpectEnd()
		if got := query.SQL.Text + "|" + query.Into.Text; p.Err() == nil && got != want || p.Err() != nil && !strings.Contains(told(p.Err()), want) {
			t.Errorf("%s gives %q, %v; want %q", text, got, p.Err(), want)
		}
	}
}
