package variables

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

// notation is how destring is told that numbers are written.
type notation struct {
	ignored string
	// decimal is "point", "comma" or, where neither may stand between thousands, "".
	decimal string
}

const (
	// fixedSpaces are the no-break space, its narrow form and the thin space, which only typesetting puts within a number.
	fixedSpaces = "\u00a0\u202f\u2009"
	anySpace    = "[ " + fixedSpaces + "]"
)

// marksOf gives the decimal mark, and the one that goes with it between thousands.
func marksOf(decimal string) (mark, other string) {
	if decimal == "comma" {
		return ",", "."
	}
	return ".", ","
}

// String spells the options.
func (n notation) String() string {
	var options []string
	if strings.Contains(n.ignored, `"`) {
		options = append(options, "ignore('"+strings.ReplaceAll(n.ignored, "'", "''")+"')")
	} else if n.ignored != "" {
		options = append(options, `ignore("`+n.ignored+`")`)
	}
	if n.decimal != "" {
		options = append(options, "decimal("+n.decimal+")")
	}
	return strings.Join(options, " ")
}

// keeping gives the notation that does not ignore those characters.
func (n notation) keeping(characters string) notation {
	for _, character := range characters {
		n.ignored = strings.ReplaceAll(n.ignored, string(character), "")
	}
	return n
}

// strip removes the ignored characters, and the spaces around what is left.
func (n notation) strip(text *expr.Expr) *expr.Expr {
	for _, character := range slices.Compact(slices.Sorted(slices.Values([]rune(n.ignored)))) {
		text = replaced(text, string(character), "")
	}
	return expr.Apply(expr.Trim, expr.Varchar, text)
}

// plain rewrites stripped text with its sign first, a decimal point and nothing between thousands. Text that is no number stays none.
func (n notation) plain(text *expr.Expr) *expr.Expr {
	text = rewritten(replaced(text, "−", "-"), "^"+anySpace+"+|"+anySpace+"+$", "")
	text = rewritten(text, `^\(`+anySpace+`*([0-9.,](?:.*[0-9.,])?)`+anySpace+`*\)$`, `-\1`)
	// The minus must follow a digit: 5,- is a price of five.
	text = rewritten(text, `^((?:[0-9.,].*)?[0-9])`+anySpace+`*-$`, `-\1`)
	text = rewritten(text, `^([+-])`+anySpace+`+`, `\1`)
	mark, other := marksOf(n.decimal)
	separators := fixedSpaces
	if n.decimal != "" {
		separators += other + " '’"
	}
	text = expr.Apply(expr.If, expr.Varchar, matches(text, grouped(separators, mark)), rewritten(text, "["+separators+"]", ""), text)
	if n.decimal == "comma" {
		// A point that is left stands between no thousands, and must not pass for the decimal mark.
		text = replaced(replaced(text, ".", "?"), ",", ".")
	}
	return text
}

// grouped matches a number with one of the separators between its thousands, or with commas as India has them.
func grouped(separators, mark string) string {
	var groups []string
	for _, separator := range separators {
		if groups = append(groups, fmt.Sprintf(`(?:[%c][0-9]{3})+`, separator)); separator == ',' {
			groups = append(groups, `(?:,[0-9]{2})+,[0-9]{3}`)
		}
	}
	return `^[+-]?[1-9][0-9]{0,2}(?:` + strings.Join(groups, "|") + `)(?:` + regexp.QuoteMeta(mark) + `[0-9]*)?$`
}

func matches(text *expr.Expr, pattern string) *expr.Expr {
	return expr.Apply(expr.Matches, expr.Boolean, text, expr.String(pattern))
}

func replaced(text *expr.Expr, old, with string) *expr.Expr {
	return expr.Apply(expr.ReplaceText, expr.Varchar, text, expr.String(old), expr.String(with))
}

func rewritten(text *expr.Expr, pattern, with string) *expr.Expr {
	return expr.Apply(expr.ReplaceMatches, expr.Varchar, text, expr.String(pattern), expr.String(with))
}
