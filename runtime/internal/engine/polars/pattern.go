package polars

import (
	"regexp/syntax"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/patterns"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

// rust is the dialect of the library that Polars uses.
var rust = patterns.Dialect{syntax.OpAnyCharNotNL: ".", syntax.OpWordBoundary: `(?-u:\b)`, syntax.OpBeginLine: "(?m:^)", syntax.OpEndLine: "(?m:$)"}

// respell puts the pattern and the replacement of a term, if it has them, in Rust's syntax.
// It reports false where the two libraries might find different matches.
func respell(e *expr.Expr, t *term) bool {
	if e.Op != expr.Matches && e.Op != expr.Extract && e.Op != expr.ReplaceMatches {
		return true
	}
	text, _ := e.Args[1].Value.(string)
	pattern, isSame := rust.Spell(text, e.Op == expr.ReplaceMatches)
	if !isSame {
		return false
	}
	constant := func(text string) *term { return &term{Op: expr.Const, Type: expr.Varchar, Value: &text} }
	t.Args[1] = constant(pattern)
	if e.Op == expr.ReplaceMatches {
		replacement, _ := e.Args[2].Value.(string)
		t.Args[2] = constant(patterns.Replacement(replacement,
			func(digit string) string { return "${" + digit + "}" },
			func(character string) string { return strings.ReplaceAll(character, "$", "$$") }))
	}
	// Rust refuses a pattern whose automaton passes 10 MB.
	const longest = 20_000
	return rust.UnrolledLength(text) <= longest
}
