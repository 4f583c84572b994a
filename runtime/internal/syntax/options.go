package syntax

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tabdat/tabdat-jupyter/internal/lexical"
	"github.com/tabdat/tabdat-jupyter/lang"
)

// Option declares name(value), which may also be typed name=value.
// Shorter spellings follow the name after bars, as in "generate|gen".
func Option[T any](g *Grammar, name string, form Form[T], help string) *Arg[T] {
	declared, arg := slotFor(form, help)
	declared.aliases = strings.Split(name, "|")
	declared.Name = declared.aliases[0]
	declared.Usage, declared.Optional, declared.TakesValue = declared.Name+"("+form.Usage+")", true, true
	g.options = append(g.options, declared)
	return arg
}

// AlsoAsFlag lets an option that was declared stand without its value too, and tells whether it did.
func (g *Grammar) AlsoAsFlag(name string) *bool {
	declared := &g.options[g.findOption(name)]
	declared.bare = new(bool)
	return declared.bare
}

// RequiredOption declares an option that must be given.
func RequiredOption[T any](g *Grammar, name string, form Form[T], help string) *Arg[T] {
	arg := Option(g, name, form, help)
	g.options[len(g.options)-1].Optional = false
	return arg
}

// RepeatedOption declares an option that may be given several times, and gives its values in turn.
func RepeatedOption[T any](g *Grammar, name string, form Form[T], help string) *[]T {
	values, arg := new([]T), Option(g, name, form, help)
	declared := &g.options[len(g.options)-1]
	declared.parse = func(p *Parser) {
		arg.read(p, form.Parse)
		*values = append(*values, arg.Value)
	}
	declared.repeats = true
	return values
}

// Flag declares an option without a value. Its name is written as for Option.
func (g *Grammar) Flag(name, help string) *bool {
	given, aliases := new(bool), strings.Split(name, "|")
	g.options = append(g.options, slot{
		Slot:    Slot{Name: aliases[0], Usage: aliases[0], Help: help, Optional: true},
		aliases: aliases,
		parse:   func(*Parser) { *given = true },
	})
	return given
}

// refusal explains something that Stata's command takes, and ours does not.
type refusal struct {
	starts        []string
	problem, hint string
	underSurvey   bool
}

// Refuse gives the error for an option or a clause that the command lacks. Its first word or symbol is written
// as the name of an Option is, or is || itself.
func (g *Grammar) Refuse(start, problem, hint string) {
	starts := strings.Split(start, "|")
	if start == "||" {
		starts = []string{start}
	}
	g.refusals = append(g.refusals, refusal{starts: starts, problem: problem, hint: hint})
}

func (g *Grammar) explainRefused(p *Parser) {
	for _, refused := range g.refusals {
		if (g.Surveyed || !refused.underSurvey) && slices.ContainsFunc(refused.starts, p.Sees) {
			p.Fail(lang.Errorf(lang.SyntaxError, "%s", refused.problem).At(p.Peek().Span).Hintf("%s", refused.hint))
		}
	}
}

func (g *Grammar) parseOptions(p *Parser, seen []bool) {
	if p.Accept(",") {
		for p.Remaining() != "" {
			if !p.Accept(",") {
				g.parseOption(p, seen)
			}
		}
		for i, option := range g.options {
			if option.Start = -1; !seen[i] && p.err == nil {
				g.expected = append(g.expected, option.Slot)
			}
		}
	}
	g.explainLeftover(p)
	for i, option := range g.options {
		if !option.Optional && !seen[i] {
			p.Failf(lang.Span{Start: p.lastEnd, End: p.lastEnd + 1}, "the option %s is required", option.Usage)
		}
	}
}

func (g *Grammar) findOption(name string) int {
	return slices.IndexFunc(g.options, func(option slot) bool { return slices.Contains(option.aliases, strings.ToLower(name)) })
}

func (g *Grammar) explainLeftover(p *Parser) {
	g.explainRefused(p)
	next := p.Peek()
	if next.Kind == lang.Word && g.findOption(next.Text) >= 0 {
		p.Fail(lang.Errorf(lang.SyntaxError, "unexpected %s", next.Text).At(next.Span).Hintf("options come after a comma"))
	} else if before := p.text[:p.lastEnd]; next.Is("(") && next.Span.Start == p.lastEnd &&
		g.findOption(before[len(strings.TrimRightFunc(before, lexical.ContinuesName)):]) >= 0 {
		p.Fail(lang.Errorf(lang.SyntaxError, "unexpected (").At(next.Span).Hintf("options come after a comma"))
	}
	p.ExpectEnd()
}

func (g *Grammar) parseOption(p *Parser, seen []bool) {
	g.explainRefused(p)
	name := p.Peek()
	if name.Kind != lang.Word {
		p.Expected("an option's name")
		return
	}
	p.Next()
	index := g.findOption(name.Text)
	if index < 0 {
		p.Fail(g.unknownOption(name))
		return
	}
	option, hasValue := g.options[index], p.Sees("(") || strings.HasPrefix(p.Remaining(), "=")
	switch {
	case seen[index] && !option.repeats:
		p.Failf(name.Span, "the option %s is given twice", option.Name)
	case hasValue && !option.TakesValue:
		p.Failf(name.Span, "the option %s takes no value", option.Name)
	case !hasValue && option.bare != nil:
		*option.bare = true
	case !hasValue && option.TakesValue:
		p.Failf(name.Span, "the option %s needs a value, as in %s", option.Name, option.Usage)
	case hasValue:
		g.parseOptionValue(p, option)
	default:
		option.parse(p)
	}
	seen[index] = true
}

func (g *Grammar) unknownOption(name lang.Token) *lang.Error {
	err := lang.Errorf(lang.SyntaxError, "there is no option %s here", name.Text).At(name.Span)
	if name.Is("if") || name.Is("in") {
		return err.Hintf("%s comes before the comma", name.Text)
	}
	var names []string
	for _, option := range g.options {
		names = append(names, option.Name)
	}
	return err.Suggest(name.Text, names)
}

// parseOptionValue finds where the value ends, and has the option's form read just that far.
func (g *Grammar) parseOptionValue(p *Parser, option slot) {
	if strings.HasPrefix(p.Remaining(), "=") {
		p.advance(1)
	}
	opening, bracketed := p.Ahead().Next().Span, p.Accept("(")
	rest := p.Remaining()
	length, closed := valueLength(rest, bracketed)
	if unfinished := bracketed && !closed || rest == ""; unfinished {
		option.Start = p.at
		g.expected = append(g.expected, option.Slot)
		if bracketed {
			p.Failf(opening, "this bracket is never closed")
		} else {
			p.Expected("a value for " + option.Name)
		}
		return
	}
	p.within(length, true, option.parse)
	if bracketed {
		p.advance(1)
	}
}

// valueLength measures up to the closing bracket or, for name=value, up to a space or a comma.
func valueLength(text string, bracketed bool) (length int, closed bool) {
	depth, skipTo := 0, 0
	for at, r := range text {
		switch {
		case at < skipTo:
		case lexical.IsQuote(r):
			skipTo = at + lexical.UnitLength(text, at)
		case r == '(':
			depth++
		case r == ')' && depth > 0:
			depth--
		case r == ')', !bracketed && at > 0 && (r == ',' || unicode.IsSpace(r)):
			return at, true
		}
	}
	return len(text), false
}

// Describe gives an option that has been declared another help.
func (g *Grammar) Describe(name, help string) { g.options[g.findOption(name)].Help = help }
