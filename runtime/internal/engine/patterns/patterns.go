// Package patterns writes a regular expression of the language, which has RE2's meaning, for another library.
package patterns

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// Dialect has a library's spellings of the parts that libraries read differently: the dot, the ends of lines and \b.
type Dialect map[syntax.Op]string

// Spell gives a pattern in the dialect. It reports false where libraries might find different matches.
// replacesAll says that every match is wanted, and not just the first.
func (d Dialect) Spell(text string, replacesAll bool) (spelled string, isSame bool) {
	pattern, err := syntax.Parse(text, syntax.Perl)
	// They differ on an empty match that follows another match.
	if err != nil || !isPortable(pattern) || replacesAll && canBeEmpty(pattern) && !matchesOnce(pattern) {
		return "", false
	}
	return d.spell(pattern), true
}

// UnrolledLength gives the length of a valid pattern with its counted repeats written out.
func (d Dialect) UnrolledLength(text string) int {
	pattern, _ := syntax.Parse(text, syntax.Perl)
	return len(d.spell(pattern.Simplify()))
}

var pieceOfReplacement = regexp.MustCompile(`(?s)\\[0-9\\]|.`)

// Replacement rewrites one in which \1 is a group, by a function for each group's digit and one for each other character.
func Replacement(text string, group, literal func(string) string) string {
	return pieceOfReplacement.ReplaceAllStringFunc(text, func(piece string) string {
		switch {
		case piece == `\\`:
			return literal(`\`)
		case len(piece) == 2 && piece[0] == '\\':
			return group(piece[1:])
		}
		return literal(piece)
	})
}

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

func matchesOnce(pattern *syntax.Regexp) bool {
	return pattern.Op == syntax.OpConcat && pattern.Sub[0].Op == syntax.OpBeginText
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

// spell writes every class out, since \w, \d and \s are ASCII in RE2 and not everywhere.
func (d Dialect) spell(pattern *syntax.Regexp) string {
	var parts []string
	for _, part := range pattern.Sub {
		parts = append(parts, d.spell(part))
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
	case syntax.OpEmptyMatch:
		return "(?:)"
	case syntax.OpAnyChar:
		return "(?s:.)"
	case syntax.OpBeginText:
		return `\A`
	case syntax.OpEndText:
		return `\z`
	}
	return d[pattern.Op]
}
