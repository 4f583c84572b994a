package variables

import (
	"cmp"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// Limits on a recode. Each rule nests its expression one deeper, and each value or range widens it.
const (
	MaxRecodeRules  = 1000
	MaxRecodeValues = 5000
)

// rule is one bracket of a recode.
type rule struct {
	patterns []pattern
	output   syntax.Node
	// label, unless empty, is the value label of the output, which is then the whole number code.
	label string
	code  int64
	span  lang.Span
}

// pattern is a keyword, a value in low, or a range, whose nil ends are open.
type pattern struct {
	keyword   string
	low, high syntax.Node
	isRange   bool
}

func (r rule) isElse() bool {
	return slices.ContainsFunc(r.patterns, func(p pattern) bool { return p.keyword == "else" })
}

// parseRules gives the rules in order, but with else last wherever it was typed.
func parseRules(p *syntax.Parser) []rule {
	var rules, fallback []rule
	for values := 0; len(rules)+len(fallback) == 0 || p.Sees("("); {
		next := parseRule(p)
		if values += len(next.patterns); !next.isElse() {
			rules = append(rules, next)
		} else if fallback = append(fallback, next); len(fallback) > 1 {
			p.Failf(next.span, "there can be only one else")
		}
		if len(rules) > MaxRecodeRules || values > MaxRecodeValues {
			p.Fail(lang.Errorf(lang.LimitExceeded, "recode takes at most %d rules, with %d values in all", MaxRecodeRules, MaxRecodeValues).
				Hintf("join a table of old and new values"))
		}
	}
	return append(rules, fallback...)
}

func parseRule(p *syntax.Parser) (r rule) {
	start := p.Offset()
	p.Expect("(")
	for len(r.patterns) == 0 || p.Remaining() != "" && !p.Sees("=") {
		r.patterns = append(r.patterns, parsePattern(p))
		p.Accept(",")
	}
	p.Expect("=")
	code := p.Ahead()
	if r.output = p.Literal(); p.Peek().Kind == lang.String {
		if r.code, r.label = code.Int(), p.Next().Text; code.Err() != nil {
			p.Failf(r.output.Where(), "only a whole number can have a label")
		}
	}
	p.Expect(")")
	r.span = p.From(start)
	return r
}

func parsePattern(p *syntax.Parser) (parsed pattern) {
	for _, keyword := range []string{"missing", "nonmissing", "else"} {
		if p.Accept(keyword) {
			return pattern{keyword: keyword}
		}
	}
	if p.Accept("min") {
		p.Expect("/")
	} else if parsed.low = p.Literal(); !p.Accept("/") {
		return parsed
	}
	if parsed.isRange = true; !p.Accept("max") {
		parsed.high = p.Literal()
	}
	return parsed
}

func (r rule) condition(literals *expr.Scope, source expr.Column) (*expr.Expr, error) {
	var failure error
	compare := func(op expr.Op, node syntax.Node) *expr.Expr {
		if node == nil {
			return source.Ref().Present()
		}
		value, err := literals.Check(node)
		if failure = cmp.Or(failure, err); err != nil {
			return nil
		}
		compared, mismatch := expr.Compare(op, source.Ref(), value)
		if mismatch != nil && failure == nil {
			mismatch.Message = "in the rules for " + lang.QuoteName(source.Name) + ": " + mismatch.Message
			failure = mismatch.At(node.Where())
		}
		return compared
	}
	conditions := make([]*expr.Expr, len(r.patterns))
	for i, pattern := range r.patterns {
		switch {
		case pattern.keyword == "else":
			conditions[i] = expr.Bool(true)
		case pattern.keyword == "missing":
			conditions[i] = source.Ref().Missing()
		case pattern.keyword == "nonmissing":
			conditions[i] = source.Ref().Present()
		case pattern.isRange:
			conditions[i] = expr.All(compare(expr.GreaterOrEqual, pattern.low), compare(expr.LessOrEqual, pattern.high))
		default:
			conditions[i] = compare(expr.Equal, pattern.low)
		}
	}
	return expr.Any(conditions...), failure
}
