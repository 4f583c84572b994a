package polars

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

// respell puts the pattern and the replacement of a term, if it has them, in the syntax of Rust's
// regex, which Polars uses. It reports false where the two libraries might find different matches.
func respell(e *expr.Expr, t *term) bool {
	if e.Op != expr.Matches && e.Op != expr.Extract && e.Op != expr.ReplaceMatches {
		return true
	}
	text, _ := e.Args[1].Value.(string)
	pattern, err := syntax.Parse(text, syntax.Perl)
	// They differ on an empty match that follows another match.
	if err != nil || !isPortable(pattern) || e.Op == expr.ReplaceMatches && canBeEmpty(pattern) {
		return false
	}
	constant := func(text string) *term { return &term{Op: expr.Const, Type: expr.Varchar, Value: &text} }
	t.Args[1] = constant(spell(pattern))
	if e.Op == expr.ReplaceMatches {
		replacement, _ := e.Args[2].Value.(string)
		t.Args[2] = constant(specialInReplacement.ReplaceAllStringFunc(replacement, func(special string) string {
			switch special {
			case "$":
				return "$$"
			case `\\`:
				return `\`
			}
			return "${" + special[1:] + "}"
		}))
	}
	// Rust refuses a pattern whose automaton passes 10 MB.
	const longest = 20_000
	return len(spell(pattern.Simplify())) <= longest
}

var specialInReplacement = regexp.MustCompile(`\$|\\[0-9\\]`)

func isPortable(pattern *syntax.Regexp) bool {
	switch pattern.Op {
	case syntax.OpNoWordBoundary, syntax.OpNoMatch:
		return false
	case syntax.OpCharClass:
		return len(pattern.Rune) > 0 && !slices.ContainsFunc(pattern.Rune, func(r rune) bool { return unicode.Is(unicode.Cs, r) })
	case syntax.OpStar, syntax.OpPlus, syntax.OpRepeat:
		// Rust drops the groups of x{0}, and each library has its own way out of an empty loop.
		if canBeEmpty(pattern.Sub[0]) || pattern.Op == syntax.OpRepeat && pattern.Max == 0 && pattern.MaxCap() > 0 {
			return false
		}
	}
	return !slices.ContainsFunc(pattern.Sub, func(part *syntax.Regexp) bool { return !isPortable(part) })
}

func canBeEmpty(pattern *syntax.Regexp) bool {
	switch pattern.Op {
	case syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return false
	case syntax.OpCapture, syntax.OpPlus, syntax.OpAlternate:
		return slices.ContainsFunc(pattern.Sub, canBeEmpty)
	case syntax.OpRepeat:
		return pattern.Min == 0 || canBeEmpty(pattern.Sub[0])
	case syntax.OpConcat:
		return !slices.ContainsFunc(pattern.Sub, func(part *syntax.Regexp) bool { return !canBeEmpty(part) })
	}
	return true
}

var fixedSpellings = map[syntax.Op]string{
	syntax.OpEmptyMatch: "(?:)", syntax.OpAnyChar: "(?s:.)", syntax.OpAnyCharNotNL: ".", syntax.OpWordBoundary: `(?-u:\b)`,
	syntax.OpBeginLine: "(?m:^)", syntax.OpEndLine: "(?m:$)", syntax.OpBeginText: `\A`, syntax.OpEndText: `\z`,
}

// spell writes every class out, since \w, \d and \s are ASCII in RE2 and Unicode in Rust.
func spell(pattern *syntax.Regexp) string {
	var parts []string
	for _, part := range pattern.Sub {
		parts = append(parts, spell(part))
	}
	repeated := func(count string) string {
		if pattern.Flags&syntax.NonGreedy != 0 {
			count += "?"
		}
		return "(?:" + parts[0] + ")" + count
	}
	switch pattern.Op {
	case syntax.OpLiteral:
		for _, r := range pattern.Rune {
			cases := fmt.Sprintf(`\x{%X}`, r)
			for other := unicode.SimpleFold(r); other != r && pattern.Flags&syntax.FoldCase != 0; other = unicode.SimpleFold(other) {
				cases += fmt.Sprintf(`\x{%X}`, other)
			}
			parts = append(parts, "["+cases+"]")
		}
		return strings.Join(parts, "")
	case syntax.OpCharClass:
		for ends := range slices.Chunk(pattern.Rune, 2) {
			parts = append(parts, fmt.Sprintf(`\x{%X}-\x{%X}`, ends[0], ends[1]))
		}
		return "[" + strings.Join(parts, "") + "]"
	case syntax.OpCapture:
		return "(" + parts[0] + ")"
	case syntax.OpConcat:
		return strings.Join(parts, "")
	case syntax.OpAlternate:
		return "(?:" + strings.Join(parts, "|") + ")"
	case syntax.OpStar:
		return repeated("*")
	case syntax.OpPlus:
		return repeated("+")
	case syntax.OpQuest:
		return repeated("?")
	case syntax.OpRepeat:
		return repeated(strings.Replace(fmt.Sprintf("{%d,%d}", pattern.Min, pattern.Max), "-1", "", 1))
	}
	return fixedSpellings[pattern.Op]
}
