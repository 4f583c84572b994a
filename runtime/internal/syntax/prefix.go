package syntax

import "github.com/tabdat/tabdat-jupyter/lang"

// AsPrefix declares that a colon comes before the arguments, as in "bayes, seed(1): regress y x". Any option may stand before that too.
func (g *Grammar) AsPrefix() { g.isPrefix = true }

// parsePrefix reads up to the colon, and marks the options that it finds.
func (g *Grammar) parsePrefix(p *Parser, seen []bool) {
	ahead, depth := p.Ahead(), 0
	for next := ahead.Peek(); next.Kind != lang.End && (depth > 0 || !next.Is(":")); next = ahead.Peek() {
		if ahead.Next(); next.Is("(") {
			depth++
		} else if next.Is(")") {
			depth--
		}
	}
	length := len(p.Remaining())
	if ahead.Sees(":") {
		length = ahead.Offset() - p.Offset()
	}
	p.within(length, false, func(p *Parser) { g.parseOptions(p, seen) })
	p.Expect(":")
}
