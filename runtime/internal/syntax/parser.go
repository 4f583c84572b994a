package syntax

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/tabdat/tabdat-jupyter/internal/lexical"
	"github.com/tabdat/tabdat-jupyter/lang"
)

// Parser reads one statement, scanning on demand so that paths and SQL can be taken as typed.
// It keeps its first error, and from then on sees only End: a caller reads on and checks Err once.
type Parser struct {
	text    string
	at      int
	lastEnd int
	nesting int
	err     *lang.Error
	// sawEnd records that more text could have been used, which is what completion asks.
	sawEnd bool
	// inBrackets is true within an option's value, where commas may part the items of a list.
	inBrackets bool
	calls      []*Call
	newNames   []string
	dotted     []Text
	sawRange   bool
	// section is the symbol of the grammar's Section, or "".
	section string
}

// NewParser reads text from its start.
func NewParser(text string) *Parser { return &Parser{text: text} }

// Err gives the first error.
func (p *Parser) Err() error {
	if p.err == nil {
		return nil
	}
	return p.err
}

// Calls gives the calls of functions that have been read, whose names can be checked without any data.
func (p *Parser) Calls() []*Call { return p.calls }

// NewNames gives the names that have been read of things being made.
func (p *Parser) NewNames() []string { return p.newNames }

// Fail records an error, unless there is one already.
func (p *Parser) Fail(err *lang.Error) {
	if p.err == nil {
		p.err = err
	}
}

// Failf records a SyntaxError.
func (p *Parser) Failf(span lang.Span, format string, args ...any) {
	p.Fail(lang.Errorf(lang.SyntaxError, format, args...).At(span))
}

// Expected records that something else should have come next.
func (p *Parser) Expected(what string) {
	if next := p.Peek(); next.Kind == lang.End {
		p.Failf(lang.Span{Start: p.lastEnd, End: p.lastEnd + 1}, "expected %s", what)
	} else {
		p.Failf(next.Span, "expected %s, but found %s", what, p.Source(next.Span))
	}
}

// Source gives the text of a span.
func (p *Parser) Source(span lang.Span) string { return p.text[span.Start:span.End] }

// Offset gives where the next token starts.
func (p *Parser) Offset() int {
	p.at = len(p.text) - len(strings.TrimLeftFunc(p.text[p.at:], unicode.IsSpace))
	return p.at
}

// From gives the span from start to the end of what has been read.
func (p *Parser) From(start int) lang.Span {
	return lang.Span{Start: start, End: max(start, p.lastEnd)}
}

// Remaining gives the text not yet read, without reading it.
func (p *Parser) Remaining() string {
	if p.err != nil {
		return ""
	}
	rest := p.text[p.Offset():]
	p.sawEnd = p.sawEnd || rest == ""
	return rest
}

func (p *Parser) advance(bytes int) lang.Span {
	span := lang.Span{Start: p.at, End: p.at + bytes}
	p.at, p.lastEnd = span.End, span.End
	return span
}

// Skip reads so many bytes of what Remaining gave.
func (p *Parser) Skip(bytes int) lang.Span { return p.advance(bytes) }

// Peek gives the next token without reading it.
func (p *Parser) Peek() lang.Token {
	if p.Remaining() != "" {
		token, err := lang.Scan(p.text, p.at)
		if err == nil {
			return token
		}
		p.Fail(err)
	}
	return lang.Token{Span: lang.Span{Start: p.at, End: p.at}}
}

// Next reads a token.
func (p *Parser) Next() lang.Token {
	token := p.Peek()
	if token.Kind != lang.End {
		p.advance(token.Span.End - p.at)
	}
	return token
}

// Ahead gives a copy of the parser, on which to read without consequence.
func (p *Parser) Ahead() *Parser {
	ahead := *p
	return &ahead
}

// Sees reports whether that symbol or keyword comes next. What comes instead need not be a valid token.
func (p *Parser) Sees(text string) bool {
	if p.Remaining() == "" {
		return false
	}
	token, err := lang.Scan(p.text, p.at)
	return err == nil && token.Is(text)
}

// Accept reads that symbol or keyword if it comes next.
func (p *Parser) Accept(text string) bool {
	found := p.Sees(text)
	if found {
		p.Next()
	}
	return found
}

// Expect reads that symbol or keyword.
func (p *Parser) Expect(text string) {
	if !p.Accept(text) {
		p.Expected(text)
	}
}

// ExpectEnd fails if any text is left.
func (p *Parser) ExpectEnd() {
	if next := p.Peek(); next.Is(";") {
		p.Fail(lang.Errorf(lang.SyntaxError, "unexpected ;").At(next.Span).Hintf("a command ends with its line, and /// continues it"))
	} else if next.Kind != lang.End {
		p.Failf(next.Span, "unexpected %s", p.Source(next.Span))
	}
}

// AtBoundary reports whether a command's own arguments have ended: what comes next is
// nothing, if, in, a weight, a Section or the options.
func (p *Parser) AtBoundary() bool {
	return p.Remaining() == "" || p.Sees(",") || p.Sees("if") || p.seesRowRange() || p.Sees("[") || p.seesSection()
}

// Text is a piece of a statement, without its quotes.
type Text struct {
	Text   string
	Span   lang.Span
	Quoted bool
}

// Name reads one name.
func (p *Parser) Name(what string) Text {
	if !p.Peek().IsName() {
		p.Expected(what)
	}
	token := p.Next()
	return Text{token.Text, token.Span, token.Kind == lang.Backticked}
}

// NewName reads the name of something being made.
func (p *Parser) NewName() Text {
	name := p.Name("a new name")
	if !name.Quoted && (strings.Contains(name.Text, ".") || lang.QuoteName(name.Text) != name.Text) {
		p.Fail(lang.Errorf(lang.SyntaxError, "%s cannot be a bare name", name.Text).At(name.Span).Hintf("write `%s`", name.Text))
	}
	p.Makes(name.Text)
	return name
}

// Makes notes the name of something being made.
func (p *Parser) Makes(name string) {
	if p.err == nil {
		p.newNames = append(p.newNames, name)
	}
}

// Word reads a quoted string, or else the text up to a space or a comma.
func (p *Parser) Word(what string) Text {
	rest := p.Remaining()
	if lexical.IsQuote(lexical.FirstRune(rest)) {
		token := p.Next()
		return Text{token.Text, token.Span, true}
	}
	length := strings.IndexFunc(rest, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
	if length < 0 {
		length = len(rest)
	}
	if length == 0 {
		p.Expected(what)
	}
	return Text{Text: rest[:length], Span: p.advance(length)}
}

// Rest reads all that is left, as typed.
func (p *Parser) Rest() Text {
	rest := strings.TrimRightFunc(p.Remaining(), unicode.IsSpace)
	p.sawEnd = true
	return Text{Text: rest, Span: p.advance(len(rest))}
}

// Phrase reads all that is left: a quoted string's content, or else the text as typed.
func (p *Parser) Phrase() Text {
	rest := p.Rest()
	if content, whole := lexical.WholeQuoted(rest.Text); whole {
		return Text{content, rest.Span, true}
	}
	return rest
}

// Float reads a number, which may be negative.
func (p *Parser) Float() float64 {
	digits, span := p.signedNumber("a number")
	value, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		p.Failf(span, "%s is too large", digits)
	}
	return value
}

// Int reads a whole number, which may be negative.
func (p *Parser) Int() int64 {
	digits, span := p.signedNumber("a whole number")
	value, err := strconv.ParseInt(digits, 10, 64)
	if err != nil {
		p.Failf(span, "expected a whole number of at most 18 digits, but found %s", digits)
	}
	return value
}

func (p *Parser) signedNumber(what string) (string, lang.Span) {
	start, sign := p.Offset(), ""
	if p.Accept("-") {
		sign = "-"
	}
	if p.Peek().Kind != lang.Number {
		p.Expected(what)
	}
	return sign + p.Next().Text, p.From(start)
}
