package syntax

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tabdat/tabdat-jupyter/internal/lexical"
	"github.com/tabdat/tabdat-jupyter/lang"
)

// BlockKind tells a plain command from the blocks that hold others.
type BlockKind int

// The kinds of Block.
const (
	Command BlockKind = iota
	If
	Foreach
	Forvalues
	Quietly
)

// Block is a command, or a control statement with the blocks under it. A control statement's
// head stays text until it is reached, because its macros may not be defined before then.
type Block struct {
	Kind BlockKind
	// Head is the statement, with any braces blanked.
	Head       lang.Statement
	Body, Else []Block
}

var blockOpeners = map[string]BlockKind{"if": If, "foreach": Foreach, "forvalues": Forvalues, "forval": Forvalues, "forv": Forvalues}

// ParseScript reads a cell or a script into blocks.
func ParseScript(text string) ([]Block, *lang.ScriptError) {
	statements, err := lang.SplitStatements(text)
	if err != nil {
		return nil, err
	}
	reader := blockReader{statements: statements}
	blocks := reader.body(0)
	if reader.err == nil && len(reader.statements) > 0 {
		stray := reader.statements[0]
		reader.fail(stray, lang.Errorf(lang.SyntaxError, "%s has no block to close", NewParser(stray.Text).Next().Text), false)
	}
	return blocks, reader.err
}

type blockReader struct {
	statements []lang.Statement
	err        *lang.ScriptError
}

func (r *blockReader) fail(statement lang.Statement, err *lang.Error, unfinished bool) {
	if r.err == nil {
		r.err = &lang.ScriptError{Err: err, Statement: statement, Unfinished: unfinished}
	}
	r.statements = nil
}

func closesBlock(statement lang.Statement) bool {
	p := NewParser(statement.Text)
	return slices.ContainsFunc([]string{"end", "else", "}"}, p.Sees) && !p.SeesAssignment()
}

// body reads blocks up to a statement that closes one.
func (r *blockReader) body(depth int) []Block {
	var blocks []Block
	for len(r.statements) > 0 && !closesBlock(r.statements[0]) {
		statement := r.statements[0]
		r.statements = r.statements[1:]
		blocks = append(blocks, r.block(statement, depth))
	}
	return blocks
}

func (r *blockReader) block(head lang.Statement, depth int) Block {
	p := NewParser(head.Text)
	kind := Command
	if p.AcceptQuietly() && p.Accept("{") {
		if kind = Quietly; p.Remaining() != "" {
			r.fail(head, lang.Errorf(lang.SyntaxError, "nothing may follow {").At(p.Rest().Span).Hintf("put each command on a line of its own"), false)
		}
	} else if first := p.Peek(); first.Kind == lang.Word && !p.SeesAssignment() {
		kind = blockOpeners[strings.ToLower(first.Text)]
	}
	if kind == Command {
		return Block{Head: head}
	}
	if depth == MaxBlockNesting {
		r.fail(head, lang.Errorf(lang.LimitExceeded, "blocks may nest at most %d deep", MaxBlockNesting), false)
	}
	head.Text = strings.TrimSuffix(strings.TrimRightFunc(head.Text, unicode.IsSpace), "{")
	block := Block{Kind: kind, Head: head, Body: r.body(depth + 1)}
	r.close(&block, depth)
	return block
}

// close reads a block's end, or its else and all that belongs to it.
func (r *blockReader) close(block *Block, depth int) {
	if len(r.statements) == 0 {
		r.fail(block.Head, lang.Errorf(lang.SyntaxError, "this block is never closed").
			Hintf("put its commands on the lines below, and then end, or } if it opens with {"), true)
		return
	}
	closing := r.statements[0]
	r.statements = r.statements[1:]
	p := NewParser(closing.Text)
	mayContinue := block.Kind == If && block.Else == nil
	// Stata puts else on the line after the closing brace.
	if p.Accept("}") && mayContinue && p.Remaining() == "" && len(r.statements) > 0 && opensElse(r.statements[0]) {
		r.close(block, depth)
		return
	}
	if p.Sees("else") && !mayContinue {
		p.Failf(p.Peek().Span, "else may come once, within an if")
	}
	if p.Accept("else") {
		if p.Sees("if") {
			closing.Text = lexical.Blanked(closing.Text[:p.Offset()]) + closing.Text[p.Offset():]
			block.Else = []Block{r.block(closing, depth+1)}
			return
		}
		p.Accept("{")
		block.Else = append([]Block{}, r.body(depth+1)...)
		defer r.close(block, depth)
	} else {
		p.Accept("end")
	}
	if p.ExpectEnd(); p.err != nil {
		r.fail(closing, p.err, false)
	}
}

// SeesAssignment reports whether "name =" comes next, in which the name may be any keyword.
func (p *Parser) SeesAssignment() bool {
	ahead := p.Ahead()
	return ahead.Next().Kind == lang.Word && ahead.Sees("=")
}

// AcceptQuietly reads the prefix quietly if it comes next.
func (p *Parser) AcceptQuietly() bool {
	if p.SeesAssignment() || !p.Accept("quietly") && !p.Accept("qui") {
		return false
	}
	p.Accept(":")
	return true
}

func opensElse(statement lang.Statement) bool {
	return NewParser(statement.Text).Sees("else") && strings.HasSuffix(strings.TrimSpace(statement.Text), "{")
}
