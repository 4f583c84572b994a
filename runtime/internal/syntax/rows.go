package syntax

import "github.com/tabdat/tabdat-jupyter/lang"

// Rows is a command's choice of rows: if EXPR and in FIRST/LAST. Either may be absent.
type Rows struct {
	If Node
	In *RowRange
}

// Given reports whether the command was restricted at all.
func (r *Rows) Given() bool { return r.If != nil || r.In != nil }

// RowRange counts rows from 1, both ends included. A negative position counts from the end: -1 is the last row.
type RowRange struct {
	First, Last int64
	Span        lang.Span
}

// seesRowRange looks past the keyword, so that a variable may still be called in.
func (p *Parser) seesRowRange() bool {
	if !p.Sees("in") {
		return false
	}
	ahead := p.Ahead()
	ahead.Next()
	if next := ahead.Next(); next.Is("f") || next.Is("l") {
		return ahead.Sees("/") || ahead.AtBoundary()
	} else if next.Is("-") {
		return ahead.Peek().Kind == lang.Number
	} else {
		return next.Kind == lang.Number
	}
}

func (p *Parser) rowRange() *RowRange {
	start := p.Offset()
	first := p.rowPosition()
	last := first
	if p.Accept("/") {
		last = p.rowPosition()
	}
	if (first < 0) == (last < 0) && first > last {
		p.Failf(p.From(start), "the range of rows ends before it starts")
	}
	return &RowRange{first, last, p.From(start)}
}

func (p *Parser) rowPosition() int64 {
	start := p.Offset()
	switch {
	case p.Accept("f"):
		return 1
	case p.Accept("l"):
		return -1
	}
	position := p.Int()
	if position == 0 {
		p.Failf(p.From(start), "rows are counted from 1")
	}
	return position
}

// Rows declares that the command takes if and in, after its own arguments.
func (g *Grammar) Rows() *Rows {
	rows := &Rows{}
	g.If(&rows.If, "only the rows where this is true")
	g.addClause(Slot{Name: "in", Usage: "in FIRST/LAST", Help: "only these rows; l is the last, and -5 the fifth from the end"},
		(*Parser).seesRowRange, func(p *Parser) {
			p.Next()
			rows.In = p.rowRange()
		})
	return rows
}

// If declares if alone, for a command whose condition is not a choice of rows.
func (g *Grammar) If(condition *Node, help string) {
	g.addClause(Slot{Name: "if", Usage: "if CONDITION", Help: help, Offer: OfferExpression},
		func(p *Parser) bool { return p.Sees("if") }, func(p *Parser) {
			p.Next()
			*condition = p.Expression()
		})
}
