package syntax

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
)

const comparisonLevel = 2

// binaryLevels lists the operators from the loosest to the tightest. Signs and ^ are tighter still.
var binaryLevels = [][]string{{"|"}, {"&"}, {"==", "!=", "~=", "<", "<=", ">", ">="}, {"+", "-"}, {"*", "/"}}

// foreignOperators maps other languages' spellings to advice.
var foreignOperators = map[string]string{
	"=": "compare with ==", "and": "write & for and", "&&": "write & for and", "or": "write | for or", "||": "write | for or",
	"**": "write ^ for a power", "%": "write mod(x, y)", "is": "write x == null or x != null",
}

// Expression reads an expression.
func (p *Parser) Expression() Node { return p.unlessForeign(p.binary(0)) }

// ExpressionBeforeFormat reads an expression after which a display format may come.
func (p *Parser) ExpressionBeforeFormat() Node {
	node := p.binary(0)
	if p.seesFormat() {
		return node
	}
	return p.unlessForeign(node)
}

// unlessForeign fails if another language's operator follows an expression.
func (p *Parser) unlessForeign(node Node) Node {
	next := p.Peek()
	if advice, foreign := foreignOperators[strings.ToLower(next.Text)]; foreign && !p.seesSection() && (next.Kind == lang.Word || next.Kind == lang.Symbol) {
		p.Fail(lang.Errorf(lang.SyntaxError, "%s is not an operator here", next.Text).At(next.Span).Hintf("%s", advice))
	}
	return node
}

func (p *Parser) above(start int, children ...Node) place {
	at := place{span: p.From(start)}
	for _, child := range children {
		at.depth = max(at.depth, child.height()+1)
	}
	if at.depth > MaxExpressionDepth {
		p.Fail(lang.Errorf(lang.LimitExceeded, "an expression may chain at most %d operators", MaxExpressionDepth).At(at.span).
			Hintf("build it in several steps"))
	}
	return at
}

func (p *Parser) binary(level int) Node {
	if level == len(binaryLevels) {
		return p.unary(p.power)
	}
	start := p.Offset()
	left := p.binary(level + 1)
	for count := 0; ; count++ {
		operator := p.Peek()
		if operator.Kind != lang.Symbol || !slices.Contains(binaryLevels[level], operator.Text) {
			return left
		}
		if level == comparisonLevel && count > 0 {
			p.Fail(lang.Errorf(lang.SyntaxError, "comparisons cannot be chained").At(operator.Span).
				Hintf("join them with &, or write inrange(x, low, high)"))
		}
		p.Next()
		right := p.binary(level + 1)
		left = &Binary{p.above(start, left, right), strings.Replace(operator.Text, "~", "!", 1), left, right}
	}
}

func (p *Parser) unary(operand func() Node) Node {
	start := p.Offset()
	p.nesting++
	defer func() { p.nesting-- }()
	if p.nesting > MaxExpressionNesting {
		p.Fail(lang.Errorf(lang.LimitExceeded, "an expression may nest at most %d deep", MaxExpressionNesting).At(lang.Span{Start: start, End: start + 1}).
			Hintf("build it in several steps"))
	}
	for _, operator := range []string{"-", "!", "~"} {
		if p.Accept(operator) {
			inner := p.unary(operand)
			return &Unary{p.above(start, inner), strings.Replace(operator, "~", "!", 1), inner}
		}
	}
	return operand()
}

func (p *Parser) power() Node {
	start := p.Offset()
	base := p.operand()
	if !p.Accept("^") {
		return base
	}
	exponent := p.unary(p.operand)
	if p.Sees("^") {
		// Stata groups these from the left and mathematics from the right.
		p.Fail(lang.Errorf(lang.SyntaxError, "a^b^c is ambiguous").At(p.Peek().Span).Hintf("write (a^b)^c or a^(b^c)"))
	}
	return &Binary{p.above(start, base, exponent), "^", base, exponent}
}

// Literal reads a single value: a number with its sign, a string, null, true or false.
func (p *Parser) Literal() Node {
	start := p.Offset()
	if p.Accept("-") {
		if p.Peek().Kind != lang.Number {
			p.Expected("a number")
		}
		number := p.operand()
		return &Unary{p.above(start, number), "-", number}
	}
	if next := p.Peek(); next.Kind != lang.Number && next.Kind != lang.String && !slices.ContainsFunc([]string{"null", "true", "false", "."}, next.Is) {
		p.Expected("a number, a quoted string, true, false or null")
	}
	if next := p.Peek(); next.Is("true") || next.Is("false") {
		return &Identifier{place: place{span: p.Next().Span}, Name: next.Text}
	}
	return p.operand()
}

func (p *Parser) operand() Node {
	token := p.Peek()
	leaf := place{span: token.Span}
	switch {
	case token.Kind == lang.Number:
		return &NumberLiteral{leaf, p.Next().Text}
	case token.Kind == lang.String:
		return &StringLiteral{leaf, p.Next().Text}
	case p.Accept("null"):
		return &NullLiteral{place: leaf}
	case p.Accept("("):
		inner := p.Expression()
		p.Expect(")")
		return inner
	case token.Is("."):
		return p.dot()
	case token.Is("not") && p.nameFollows():
		p.Fail(lang.Errorf(lang.SyntaxError, "not is not an operator here").At(token.Span).Hintf("write ! for not"))
	case token.IsName() && !token.Is("if"):
		return p.nameOrCall()
	default:
		p.Expected("a value")
	}
	return &NullLiteral{place: leaf}
}

func (p *Parser) dot() Node {
	dot := p.Next().Span
	if next := p.Peek(); next.Kind == lang.Word && next.Span.Start == dot.End && len(next.Text) == 1 {
		p.Fail(lang.Errorf(lang.SyntaxError, "there is no .%s here, but only one missing value", next.Text).At(dot.To(next.Span)).
			Hintf("write . for any missing value; use FILE, reasons keeps a file's kinds of them in VAR_reason"))
	}
	return &NullLiteral{place{span: dot}, true}
}

// seesSubscript tells x[1] from the variable before a weight, as in "if x[weight=w]".
func (p *Parser) seesSubscript() bool {
	ahead := p.Ahead()
	if !ahead.Accept("[") {
		return false
	}
	touches := ahead.at == p.lastEnd+1
	first := ahead.Next()
	if first.IsName() && ahead.Sees("=") {
		return false
	}
	return touches || first.Kind == lang.Number || first.Is("_n")
}

func (p *Parser) subscript(variable *Identifier) Node {
	p.Expect("[")
	index := p.Expression()
	p.Expect("]")
	at := p.above(variable.span.Start, index)
	return &Subscript{at, variable, index, strings.Join(strings.Fields(p.Source(at.span)), "")}
}

func (p *Parser) nameFollows() bool {
	ahead := p.Ahead()
	ahead.Next()
	return !ahead.AtBoundary() && ahead.Peek().IsName()
}

// listedOperator matches the start of L.(x + z) and of L(2).x.
var listedOperator = regexp.MustCompile(`^(?:[LFDSlfds]\d*)+(?:\.\(|\([-\d/ ]+\)\.)`)

func (p *Parser) nameOrCall() Node {
	name := p.Name("a name")
	if coefficient := p.Coefficient(name); coefficient != nil {
		return coefficient
	}
	if p.seesSubscript() {
		return p.subscript(Named(name))
	}
	if listedOperator.MatchString(p.text[name.Span.Start:]) {
		p.Fail(lang.Errorf(lang.SyntaxError, "an operator takes brackets only in a model's terms").At(name.Span).
			Hintf("put it on each variable, as in L2.x - L2.z"))
	}
	if name.Quoted || !p.Accept("(") {
		return Named(name)
	}
	var args []Node
	if !p.Accept(")") {
		for args = append(args, p.Expression()); p.Accept(","); {
			args = append(args, p.Expression())
		}
		p.Expect(")")
	}
	call := &Call{p.above(name.Span.Start, args...), name, args}
	p.calls = append(p.calls, call)
	return call
}
