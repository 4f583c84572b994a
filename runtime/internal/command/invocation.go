package command

import (
	"errors"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// Invocation is one statement, parsed.
type Invocation struct {
	// Command is nil for a statement that names no known command.
	Command *Command
	// Calls are the functions that it calls, whose names can be checked without any data.
	Calls []*syntax.Call
	// NewNames are those that it spells out of the variables, tables and the like that it makes.
	NewNames []string
	grammar  *syntax.Grammar
	run      Run
	saving   *syntax.Arg[Saving]
	into     *syntax.Arg[intoOption]
	prefixes
	// word is the command's name as typed, for a statement that names no known command.
	word string
	// implied is true for "name = value".
	implied bool
	// expanded is true when a macro stood in the statement.
	expanded bool
	// hasRanges is true when a list of variables has a pattern or a range.
	hasRanges bool
	// dottedNames are the variables that may be such as L.x.
	dottedNames []syntax.Text
}

type prefixes struct {
	by, byOrder syntax.VarList
	// bysort is true for the spellings of by that sort in Stata.
	bysort bool
	survey *syntax.Survey
	// Quiet is true after quietly.
	Quiet bool
}

func (c *Command) instantiate() *Invocation {
	call := &Invocation{Command: c, grammar: &syntax.Grammar{}, saving: &syntax.Arg[Saving]{}, into: &syntax.Arg[intoOption]{}}
	call.run = c.Declare(call.grammar)
	if c.Tables {
		call.saving = syntax.Option(call.grammar, "saving", savingForm,
			"also write the table to a .html, .tex, .md, .docx, .csv or .xlsx file; overwriting the last three takes saving(FILE, replace)")
	}
	if c.Tables || c.Into {
		call.into = syntax.Option(call.grammar, "into", intoForm, intoHelp)
	}
	return call
}

// Name gives the command's declared name, or else the word that stands for one.
func (i *Invocation) Name() string {
	if i.Command != nil {
		return i.Command.Name
	}
	return i.word
}

// Reach gives that of a statement which names a known command.
func (i *Invocation) Reach() Reach {
	if len(i.NewNames) > 0 || i.into.Given || slices.ContainsFunc(i.Calls, expr.DrawsRandom) {
		return Changes
	}
	return i.Command.Reach
}

// Parse expands a statement's macros and reads it. Even with an error it gives an Invocation, which
// has a name, and the statement that the error's span refers to.
func (c *Catalog) Parse(statement lang.Statement, macro syntax.Macros) (lang.Statement, *Invocation, error) {
	expanded, mistake := syntax.Expand(statement.Text, macro)
	if mistake != nil {
		parsed, _ := c.ParseName(statement.Text)
		return statement, parsed, mistake
	}
	parsed, err := c.parse(expanded)
	parsed.expanded, statement.Text = expanded != statement.Text, expanded
	return statement, parsed, err
}

// ParseName reads a statement only as far as the command's name.
func (c *Catalog) ParseName(text string) (*Invocation, error) {
	p := syntax.NewParser(text)
	parsed := c.parseHead(p)
	return parsed, p.Err()
}

func (c *Catalog) parse(text string) (call *Invocation, err error) {
	call = &Invocation{}
	defer recoverAsError(&err)
	p := syntax.NewParser(text)
	if call = c.parseHead(p); p.Err() != nil {
		return call, p.Err()
	}
	return call, c.parseArguments(call, p)
}

// parseNested reads the statement that another applies.
func (c *Catalog) parseNested(text string, outer *Invocation) (*Invocation, error) {
	p := syntax.NewParser(text)
	start := p.Offset()
	nested := c.parseHead(p)
	switch {
	case p.Err() != nil:
		return nil, p.Err()
	case !nested.Command.Across:
		admitted := slices.DeleteFunc(c.Names(), func(name string) bool { return !c.Find(name).Across })
		return nil, lang.Errorf(lang.SyntaxError, "%s applies one of %s, and not %s", outer.Name(), strings.Join(admitted, ", "), nested.Name()).
			At(p.From(start)).Hintf("foreach repeats any command")
	case nested.by == nil && outer.by != nil && !nested.Command.By:
		return nil, lang.Errorf(lang.SyntaxError, "%s cannot follow by", nested.Name()).At(p.From(start))
	case nested.by == nil:
		nested.prefixes = outer.prefixes
	}
	return nested, c.parseArguments(nested, p)
}

func (c *Catalog) parseArguments(call *Invocation, p *syntax.Parser) error {
	err := call.grammar.Parse(p)
	call.Calls, call.NewNames, call.hasRanges = p.Calls(), p.NewNames(), p.SawRange()
	call.dottedNames = p.DottedNames()
	if sample := call.grammar.SampleOfTemplate(); err == nil && sample != "" {
		var nested *Invocation
		if nested, err = c.parseNested(sample, call); err == nil {
			call.Calls = nested.Calls
		}
	}
	if mistake, isOurs := errors.AsType[*lang.Error](err); isOurs && mistake.Kind == lang.SyntaxError && mistake.Hint == "" {
		err = mistake.Hintf("the syntax is: %s", call.Command.Usage())
	}
	return err
}

// parseHead reads the prefixes and the command's name.
func (c *Catalog) parseHead(p *syntax.Parser) *Invocation {
	var before prefixes
	for !p.SeesAssignment() {
		if p.AcceptQuietly() {
			before.Quiet = true
		} else if before.by == nil && (p.Sees("by") || p.Sees("bysort") || p.Sees("bys")) {
			before.bysort = !p.Next().Is("by")
			before.parseBy(p)
		} else if before.survey == nil && p.Sees(syntax.SurveyWord) && c.Find(syntax.SurveyWord) == nil {
			before.survey = p.SurveyPrefix()
		} else {
			break
		}
	}
	first, implied := p.Peek(), p.SeesAssignment() && c.assignment != nil
	command := c.assignment
	if !implied {
		command = c.parseName(p)
	}
	if command == nil {
		return &Invocation{word: strings.ToLower(first.Text)}
	}
	call := command.instantiate()
	call.prefixes, call.implied = before, implied
	if before.by != nil && !command.By {
		p.Fail(lang.Errorf(lang.SyntaxError, "%s cannot follow by", command.Name).At(first.Span).Hintf("the syntax is: %s", command.Usage()))
	}
	switch call.grammar.Surveyed = before.survey != nil; {
	case before.survey == nil:
	case !command.Survey:
		p.Fail(lang.Errorf(lang.SyntaxError, "%s cannot follow svy", command.Name).At(first.Span).Hintf("these can: %s", strings.Join(c.Surveying(), ", ")))
	case before.by != nil:
		p.Fail(lang.Errorf(lang.SyntaxError, "by cannot go with svy").At(first.Span).
			Hintf("write svy, subpop(CONDITION): for each group; mean, total and proportion also take over()"))
	}
	return call
}

func (b *prefixes) parseBy(p *syntax.Parser) {
	b.by = p.VarList()
	if p.Accept("(") {
		b.byOrder = p.VarList()
		p.Expect(")")
	}
	if p.Accept(",") {
		p.Expect("sort")
		b.bysort = true
	}
	p.Expect(":")
}

func (c *Catalog) parseName(p *syntax.Parser) *Command {
	first := p.Peek()
	if first.Kind != lang.Word {
		p.Expected("a command")
		return nil
	}
	p.Next()
	// "use data.csv" must not be scanned as tokens, so the second word is read on a copy.
	second := p.Ahead().Next()
	pair := first.Text + " " + second.Text
	if command := c.Find(pair); command != nil && second.Kind == lang.Word && (c.Find(first.Text) == nil || !p.SeesAssignment()) {
		p.Next()
		return command
	}
	if command := c.Find(first.Text); command != nil {
		return command
	}
	err := lang.Errorf(lang.SyntaxError, "there is no command %s", first.Text).At(first.Span)
	if advice := c.Advice(pair); advice != "" {
		p.Fail(lang.Errorf(lang.SyntaxError, "there is no command %s", pair).At(first.Span.To(second.Span)).Hintf("%s", advice))
	} else if seconds := c.Subcommands(first.Text); seconds != nil {
		p.Failf(first.Span, "%s must be followed by one of %s", first.Text, strings.Join(seconds, ", "))
	} else if advice := c.Advice(first.Text); advice != "" {
		p.Fail(err.Hintf("%s", advice))
	} else {
		p.Fail(err.Hintf("help lists the commands").SuggestKeyword(first.Text, append(c.Names(), Prefixes()...)))
	}
	return nil
}
