package scripting

import (
	"context"
	"math/big"
	"regexp"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var ifCommand = command.Command{
	Name: "if", Script: command.OpensBlock, Reach: command.Looks,
	Summary: "Run commands only when a condition holds",
	Manual: "The commands follow on their own lines, then optionally else (or else if) and more commands, then end. Braces work too.\n\n" +
		"Two single words around == or != are compared as text, or as numbers if both are numbers, which suits macros. " +
		"The words on, off, yes, no, 1 and 0 are true or false. Any other condition is an expression with a single value, as for display.",
	Examples: []string{"let mode = quick\nif $mode == quick\n  head 1\nelse\n  list\nend", "count if urban\nif r(N) > 0\n  display \"some are urban\"\nend"},
	Declare: func(g *syntax.Grammar) command.Run {
		condition := syntax.Required(g, syntax.Form[branchCondition]{Usage: "CONDITION", Offer: syntax.OfferExpression, Parse: parseBranch}, "what must hold")
		return func(ctx context.Context, c *command.Call) error {
			if condition.Value.expression == nil {
				warnOfVariable(c, condition.Value.words)
				c.Script.Branch = condition.Value.holds
				return nil
			}
			value, err := evaluate(ctx, c, condition.Value.expression)
			if _, isBoolean := value.(bool); err == nil && !isBoolean && value != nil {
				return lang.Errorf(lang.TypeMismatch, "a condition must be true or false").At(condition.Span)
			}
			c.Script.Branch = value == true
			return err
		}
	},
}

// branchCondition is an expression or, when that is nil, a comparison of words that is already decided.
type branchCondition struct {
	expression syntax.Node
	words      []string
	holds      bool
}

// warnOfVariable points out "if age == 30", which compares two words and reads no data.
func warnOfVariable(c *command.Call, words []string) {
	for i, word := range words {
		other := words[1-i]
		meantAsValue := !c.Script.UsedMacros || numberWord.MatchString(other) || strings.EqualFold(other, "null")
		if meantAsValue && c.State.Data != nil && c.State.Data.Columns.Index(word) >= 0 {
			c.Out.Warnf("This compares the word %s, and not the variable's values; to choose rows, put if after a command.", word)
		}
	}
}

const comparedWord = `("(?:[^"]|"")*"|'(?:[^']|'')*'|[^\s"'()=!<>&|+*^]*)`

var wordComparison = regexp.MustCompile(`^` + comparedWord + `\s*(==|!=)\s*` + comparedWord + `$`)

var truthWords = map[string]bool{"on": true, "yes": true, "1": true, "off": false, "no": false, "0": false}

func parseBranch(p *syntax.Parser) branchCondition {
	typed := p.Ahead().Rest().Text
	if holds, isTruth := truthWords[strings.ToLower(typed)]; isTruth {
		p.Rest()
		return branchCondition{holds: holds}
	}
	if parts := wordComparison.FindStringSubmatch(typed); parts != nil && !isArithmetic(parts[1], parts[3]) && !isArithmetic(parts[3], parts[1]) {
		p.Rest()
		return branchCondition{words: []string{parts[1], parts[3]}, holds: sameWord(parts[1], parts[3]) == (parts[2] == "==")}
	}
	return branchCondition{expression: p.Expression()}
}

var (
	numberWord     = regexp.MustCompile(expr.NumberPattern)
	arithmeticWord = regexp.MustCompile(`^-?(?:[0-9]*\.?[0-9]+[-/]-?)+[0-9]*\.?[0-9]+$|^_N$`)
)

// isArithmetic tells arithmetic, as in $n-1 == 3, from a word such as 2024-03-01 by the number on the other side.
func isArithmetic(word, other string) bool {
	return arithmeticWord.MatchString(word) && numberWord.MatchString(other)
}

func sameWord(a, b string) bool {
	if numberWord.MatchString(a) && numberWord.MatchString(b) {
		x, _, errA := big.ParseFloat(a, 10, 256, big.ToNearestEven)
		y, _, errB := big.ParseFloat(b, 10, 256, big.ToNearestEven)
		return errA == nil && errB == nil && x.Cmp(y) == 0
	}
	// papermill writes True where a script would write true.
	if strings.EqualFold(a, "true") || strings.EqualFold(a, "false") {
		return strings.EqualFold(a, b)
	}
	return syntax.NewParser(a).Phrase().Text == syntax.NewParser(b).Phrase().Text
}
