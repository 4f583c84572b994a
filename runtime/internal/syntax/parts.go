package syntax

import (
	"errors"

	"github.com/tabdat/tabdat-jupyter/lang"
)

// within has read take the next so many bytes, as if the statement ended after them.
func (p *Parser) within(length int, inBrackets bool, read func(*Parser)) {
	if p.err != nil {
		return
	}
	inner := &Parser{text: p.text[:p.at+length], at: p.at, lastEnd: p.lastEnd, inBrackets: inBrackets}
	read(inner)
	if inner.ExpectEnd(); inner.err != nil {
		p.Fail(inner.err)
	}
	p.calls, p.newNames, p.dotted = append(p.calls, inner.calls...), append(p.newNames, inner.newNames...), append(p.dotted, inner.dotted...)
	p.sawRange, p.sawEnd = p.sawRange || inner.sawRange, p.sawEnd || inner.text == p.text
	p.advance(length)
}

// Bracketed has read take what stands between the next brackets, as if that were a statement.
func (p *Parser) Bracketed(read func(*Parser)) {
	opening := p.Peek().Span
	p.Expect("(")
	length, closed := valueLength(p.Remaining(), true)
	if !closed {
		p.sawEnd = true
		p.Failf(opening, "this bracket is never closed")
	}
	p.within(length, false, read)
	p.Expect(")")
}

// Part is Bracketed for what stands before the next ||. Where there is none, it ends before the statement's options.
func (p *Parser) Part(read func(*Parser)) {
	start, comma, depth := p.Offset(), -1, 0
	ahead := p.Ahead()
	for next := ahead.Peek(); next.Kind != lang.End && (depth > 0 || !next.Is("||")); next = ahead.Peek() {
		switch ahead.Next(); {
		case next.Is("("):
			depth++
		case next.Is(")"):
			depth--
		case next.Is(",") && depth == 0 && comma < 0:
			comma = next.Span.Start
		}
	}
	end := len(p.text)
	if ahead.Sees("||") {
		end = ahead.Offset()
	} else if comma >= 0 {
		end = comma
	}
	p.within(end-start, false, read)
}

// Read fills a grammar's slots from all that is left.
func (p *Parser) Read(g *Grammar) {
	if mistake, found := errors.AsType[*lang.Error](g.Parse(p)); found {
		p.Fail(mistake)
	}
}
