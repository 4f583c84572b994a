package spark

import (
	"regexp/syntax"
	"sync"
	"unicode"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/patterns"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

// java ends lines at \n alone, and has ASCII words.
var java = patterns.Dialect{
	syntax.OpAnyCharNotNL: `[^\n]`, syntax.OpBeginLine: `(?<![^\n])`, syntax.OpEndLine: `(?![^\n])`,
	syntax.OpWordBoundary: `(?:(?<=\w)(?!\w)|(?<!\w)(?=\w))`,
}

func (l *layers) pattern(text any, replacesAll bool) string {
	typed, _ := text.(string)
	spelled, isSame := java.Spell(typed, replacesAll)
	if !isSame {
		return l.decline("be sure to find the same matches of the pattern %s", typed)
	}
	return textSQL(spelled)
}

func (l *layers) textOperation(e *expr.Expr, args []string) string {
	switch e.Op {
	case expr.Lower:
		return l.inCase("lower", l.let(args[0]))
	case expr.Upper:
		return l.inCase("upper", l.let(args[0]))
	case expr.Proper:
		runs := "regexp_extract_all(" + args[0] + ", " + l.pattern(`\pL[\pL\pM]*|\PL`, true) + ", 0)"
		return "array_join(transform(" + runs + ", run -> concat(" + l.inCase("upper", "left(run, 1)") + ", " + l.inCase("lower", "substring(run, 2)") + ")), '')"
	case expr.Matches:
		return "regexp_like(" + args[0] + ", " + l.pattern(e.Args[1].Value, false) + ")"
	case expr.Extract:
		pattern := l.pattern(e.Args[1].Value, false)
		return l.fill("IF(regexp_like($1, "+pattern+"), regexp_extract($1, "+pattern+", INT($2)), NULL)", args[0], args[2])
	case expr.ReplaceMatches:
		typed, _ := e.Args[2].Value.(string)
		// An escaped digit cannot lengthen the number of the group before it.
		replacement := patterns.Replacement(typed, func(digit string) string { return "$" + digit }, func(character string) string { return `\` + character })
		return "regexp_replace(" + args[0] + ", " + l.pattern(e.Args[1].Value, true) + ", " + textSQL(replacement) + ")"
	case expr.ParseNumber:
		return l.fill(templates[expr.Finite], l.parsed(args[0], expr.NumberPattern, "DOUBLE"))
	case expr.ParseExact:
		if e.Type.Integral() {
			return l.cast(l.parsed(args[0], `^[+-]?[0-9]+$`, widest), expr.HugeInt, e.Type)
		}
		return l.parsed(args[0], expr.NumberPattern, typeSQL(e.Type))
	}
	return ""
}

func (l *layers) parsed(text, pattern, as string) string {
	return l.fill("IF(regexp_like($1, "+l.pattern(pattern, false)+"), TRY_CAST($1 AS "+as+"), NULL)", text)
}

// inCase changes case letter for letter, as the language does. Beyond ASCII, Spark's own functions make SS of ß and look at a letter's neighbours.
func (*layers) inCase(function, text string) string {
	return "IF(octet_length(" + text + ") = length(" + text + "), " + function + "(" + text + "), translate(" + text + ", " + caseTables()[function] + "))"
}

// caseTables has the last two arguments of translate, for each function.
var caseTables = sync.OnceValue(func() map[string]string {
	table := func(change func(rune) rune) string {
		var from, to []rune
		for letter := rune(0); letter <= rune(unicode.CaseRanges[len(unicode.CaseRanges)-1].Hi); letter++ {
			if changed := change(letter); changed != letter {
				from, to = append(from, letter), append(to, changed)
			}
		}
		return textSQL(string(from)) + ", " + textSQL(string(to))
	}
	return map[string]string{"lower": table(unicode.ToLower), "upper": table(func(letter rune) rune {
		if letter == 'ß' {
			return 'ẞ'
		}
		return unicode.ToUpper(letter)
	})}
})
