package syntax

import (
	"errors"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
)

// Grammar is the syntax of one command: its arguments in order, then its clauses (if, in and
// a weight) in any order, then a comma and its options. Declaring a slot gives the place where
// Parse will put the value, so a Grammar serves one statement.
type Grammar struct {
	// Surveyed is true of a statement that has the prefix svy.
	Surveyed bool

	arguments, clauses, options []slot
	checks                      []func() error
	refusals                    []refusal
	template                    *Arg[Text]
	// section is the symbol of its Section, or "".
	section string
	// isPrefix says that a colon comes before the arguments.
	isPrefix bool
	// expected collects the slots that were still open at the end of the text.
	expected []Slot
}

// Slot describes an argument, a clause or an option, for help and completion.
type Slot struct {
	// Name is an option's name or a clause's keyword, and empty for an argument.
	Name    string
	Usage   string
	Help    string
	Offer   Offer
	Choices []string
	// Optional is true when the slot may be left out.
	Optional bool
	// TakesValue is true for an option that is not a flag.
	TakesValue bool
	// Start is where the slot's text begins, in a result of Expected.
	Start int
}

type slot struct {
	Slot
	aliases []string
	repeats bool
	sees    func(*Parser) bool
	parse   func(*Parser)
	// bare, unless nil, is set when the option is given without its value.
	bare *bool
}

// Arg is a slot's value once the statement is parsed.
type Arg[T any] struct {
	Value T
	Given bool
	Span  lang.Span
}

// Or gives the value, or fallback when the slot was left out.
func (a *Arg[T]) Or(fallback T) T {
	if a.Given {
		return a.Value
	}
	return fallback
}

func (a *Arg[T]) read(p *Parser, parse func(*Parser) T) {
	start := p.Offset()
	a.Value, a.Given = parse(p), true
	a.Span = p.From(start)
}

func slotFor[T any](form Form[T], help string) (slot, *Arg[T]) {
	arg := &Arg[T]{}
	return slot{
		Slot:  Slot{Usage: form.Usage, Help: help, Offer: form.Offer, Choices: form.Choices},
		parse: func(p *Parser) { arg.read(p, form.Parse) },
	}, arg
}

// Required declares the next argument.
func Required[T any](g *Grammar, form Form[T], help string) *Arg[T] {
	declared, arg := slotFor(form, help)
	g.arguments = append(g.arguments, declared)
	return arg
}

// Optional declares the next argument, which may be left out.
func Optional[T any](g *Grammar, form Form[T], help string) *Arg[T] {
	declared, arg := slotFor(form, help)
	declared.Optional, declared.sees = true, func(p *Parser) bool { return !p.AtBoundary() || form.MayBeKeyword && p.Peek().Kind == lang.Word }
	g.arguments = append(g.arguments, declared)
	return arg
}

// Literal declares that a symbol or a keyword comes next.
func (g *Grammar) Literal(text string) {
	declared := slot{Slot: Slot{Usage: text}, parse: func(p *Parser) { p.Expect(text) }}
	if lang.IsBareName(text) {
		declared.Offer, declared.Choices = OfferChoices, []string{text}
	}
	g.arguments = append(g.arguments, declared)
}

func (g *Grammar) addClause(described Slot, sees func(*Parser) bool, parse func(*Parser)) {
	described.Optional = true
	g.clauses = append(g.clauses, slot{Slot: described, sees: sees, parse: parse})
}

// Check adds a rule over the parsed slots, such as that two options exclude each other.
// It runs with the syntax check, before any command of the cell.
func (g *Grammar) Check(rule func() error) { g.checks = append(g.checks, rule) }

// Parse reads the rest of a statement into the declared slots.
func (g *Grammar) Parse(p *Parser) error {
	p.section = g.section
	seen := make([]bool, len(g.options))
	if g.isPrefix {
		g.parsePrefix(p, seen)
	}
	for _, argument := range g.arguments {
		g.attempt(p, argument.Slot, func() {
			if argument.sees == nil || argument.sees(p) {
				argument.parse(p)
			}
		})
	}
	g.parseClauses(p)
	g.parseOptions(p, seen)
	for _, rule := range g.checks {
		if p.err != nil {
			break
		}
		if err := rule(); err != nil {
			return err
		}
	}
	return p.Err()
}

// attempt runs a slot's reader, and notes the slot if it could have used more text.
func (g *Grammar) attempt(p *Parser, described Slot, read func()) {
	if p.err != nil {
		return
	}
	described.Start, p.sawEnd = p.Offset(), false
	read()
	if p.sawEnd {
		g.expected = append(g.expected, described)
	}
}

func (g *Grammar) parseClauses(p *Parser) {
	left := slices.Clone(g.clauses)
	for {
		next := slices.IndexFunc(left, func(clause slot) bool { return clause.sees(p) })
		if next < 0 {
			break
		}
		g.attempt(p, left[next].Slot, func() { left[next].parse(p) })
		left = slices.Delete(left, next, next+1)
	}
	for _, clause := range left {
		if p.err == nil && p.Remaining() == "" && clause.Name != "weight" {
			g.expected = append(g.expected, Slot{Offer: OfferChoices, Choices: []string{clause.Name}, Start: p.at})
		}
	}
}

// Expected parses a statement that stops where the user is typing, and gives the slots that
// the next word could fill. An option's name is offered as a slot with that Name and a Start of -1.
func (g *Grammar) Expected(p *Parser) []Slot {
	var syntax *lang.Error
	if err := g.Parse(p); errors.As(err, &syntax) && syntax.Kind == lang.LimitExceeded {
		return nil
	}
	return g.expected
}

// Arguments describes the arguments and clauses, in order.
func (g *Grammar) Arguments() []Slot { return described(slices.Concat(g.arguments, g.clauses)) }

// Options describes the options.
func (g *Grammar) Options() []Slot { return described(g.options) }

func described(slots []slot) []Slot {
	all := make([]Slot, len(slots))
	for i := range slots {
		all[i] = slots[i].Slot
	}
	return all
}

// Usage writes the syntax that follows the command's name.
func (g *Grammar) Usage() string {
	var parts, optional []string
	for _, argument := range g.Arguments() {
		if argument.Optional {
			argument.Usage = "[" + argument.Usage + "]"
		}
		parts = append(parts, argument.Usage)
	}
	comma := ", "
	for _, option := range g.options {
		if option.Optional {
			optional = append(optional, option.Usage)
		} else {
			parts, comma = append(parts, comma+option.Usage), ""
		}
	}
	if g.isPrefix {
		return "[, " + strings.Join(optional, " ") + "]: " + strings.Join(parts, " ")
	}
	if optional != nil {
		parts = append(parts, "["+comma+strings.Join(optional, " ")+"]")
	}
	return strings.ReplaceAll(strings.Join(parts, " "), " ,", ",")
}
