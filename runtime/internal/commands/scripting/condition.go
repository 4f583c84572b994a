package scripting

import (
	"context"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/lexical"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// condition is what if and while decide once. Which of its readings counts depends on the scalars that then exist.
type condition struct {
	typed string
	// words is one that is true or false, or two that are compared. It is nil for any other condition.
	words []string
	// unequal is true when the words stand around !=.
	unequal bool
	// expression is nil when the words do not make one.
	expression syntax.Node
}

func declareCondition(g *syntax.Grammar) command.Run {
	typed := syntax.Required(g, syntax.Form[condition]{Usage: "CONDITION", Offer: syntax.OfferExpression, Parse: parseCondition}, "what must hold")
	return func(ctx context.Context, c *command.Call) error {
		k, columns := typed.Value, c.Check.ActiveColumns()
		adviseOfReturnCodes(c, k.typed)
		if k.words != nil && !k.isOfValues(c) {
			c.Script.Branch = k.wordsHold(c)
			return nil
		} else if k.words != nil {
			columns = columns.Where(func(column expr.Column) bool { return !isScalar(c, column.Name) })
		}
		scalar, err := compute(ctx, c, k.expression, columns)
		if _, isBoolean := scalar.Value.(bool); err == nil && !isBoolean && scalar.Value != nil {
			mistake := lang.Errorf(lang.TypeMismatch, "a condition must be true or false").At(typed.Span)
			if scalar.Constant.Domain() == expr.Numeric {
				return mistake.Hintf("write %s != 0", k.typed)
			}
			return mistake
		}
		c.Script.Branch = scalar.Value == true
		return err
	}
}

const comparedWord = `("(?:[^"]|"")*"|'(?:[^']|'')*'|[^\s"'()=!<>&|+*^]*)`

var wordComparison = regexp.MustCompile(`^` + comparedWord + `\s*(==|!=)\s*` + comparedWord + `$`)

var truthWords = map[string]bool{"on": true, "yes": true, "1": true, "off": false, "no": false, "0": false}

func parseCondition(p *syntax.Parser) condition {
	k := condition{typed: p.Ahead().Rest().Text}
	if _, isTruth := truthWords[strings.ToLower(k.typed)]; isTruth {
		k.words = []string{k.typed}
	} else if parts := wordComparison.FindStringSubmatch(k.typed); parts != nil && !isArithmetic(parts[1], parts[3]) && !isArithmetic(parts[3], parts[1]) {
		k.words, k.unequal = []string{parts[1], parts[3]}, parts[2] == "!="
	} else {
		k.expression = p.Expression()
		return k
	}
	ahead := p.Ahead()
	if node := ahead.Expression(); ahead.Remaining() == "" && ahead.Err() == nil {
		k.expression = node
	}
	p.Rest()
	return k
}

var (
	numberWord     = regexp.MustCompile(expr.NumberPattern)
	arithmeticWord = regexp.MustCompile(`^-?(?:[0-9]*\.?[0-9]+[-/]-?)+[0-9]*\.?[0-9]+$|^_N$`)
)

// isArithmetic tells arithmetic, as in $n-1 == 3, from a word such as 2024-03-01 by the number on the other side.
func isArithmetic(word, other string) bool {
	return arithmeticWord.MatchString(word) && numberWord.MatchString(other)
}

func isScalar(c *command.Call, name string) bool {
	_, defined := state.Scalars.Peek(c.State, name)
	return defined || name == state.ReturnCode
}

// isOfValues reports whether the words are an expression over scalars or subscripts, as in i-1 == n or _b[age] == 0.
// A scalar beside a plain word is not, since that word is text.
func (k condition) isOfValues(c *command.Call) bool {
	hasValue := false
	for _, word := range k.words {
		isLiteral := slices.ContainsFunc([]string{"null", "true", "false", "_N"}, lang.Token{Kind: lang.Word, Text: word}.Is)
		if lang.IsBareName(word) && !isLiteral && !isScalar(c, word) {
			return false
		}
		for p := syntax.NewParser(word); p.Remaining() != ""; {
			name := p.Next()
			takesSubscript := name.Text == "_b" || name.Text == "_se" || c.Check.ActiveColumns().Index(name.Text) >= 0
			hasValue = hasValue || name.IsName() && (isScalar(c, name.Text) || takesSubscript && p.Sees("["))
		}
	}
	return hasValue && k.expression != nil
}

func (k condition) wordsHold(c *command.Call) bool {
	if len(k.words) == 1 {
		return truthWords[strings.ToLower(k.words[0])]
	}
	words := slices.Clone(k.words)
	for i, word := range words {
		if scalar, defined := state.Scalars.Peek(c.State, word); defined {
			words[i] = lexical.Quote(scalar.Text())
		}
	}
	warnOfVariable(c, words)
	return sameWord(words[0], words[1]) != k.unequal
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

var comparedCode = regexp.MustCompile(`\b` + state.ReturnCode + `\s*[=!~]=\s*([0-9]+)`)

// adviseOfReturnCodes points out a test for one of Stata's codes that no error has here.
func adviseOfReturnCodes(c *command.Call, typed string) {
	for _, match := range comparedCode.FindAllStringSubmatch(typed, -1) {
		if code, _ := strconv.Atoi(match[1]); !slices.Contains(c.Script.Catalog.ReturnCodes(), code) {
			c.Check.Advise(fmt.Sprintf("No error has the code %s here; help capture lists the codes, and _rc != 0 finds any.", match[1]))
		}
	}
}
