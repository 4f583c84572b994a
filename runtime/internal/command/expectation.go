package command

import (
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// Expectation says what could come next in a statement that is being typed.
type Expectation struct {
	// Command is nil until the statement has named one.
	Command *Command
	// Slots could take the next word. A command's name is a slot that offers syntax.OfferStatement.
	Slots []syntax.Slot
}

// Expect reads a statement that stops just before the word being typed.
func (c *Catalog) Expect(text string) Expectation {
	p := syntax.NewParser(text)
	call := c.parseHead(p)
	var slots []syntax.Slot
	if typed := strings.Fields(text); len(typed) > 0 && strings.EqualFold(typed[len(typed)-1], call.Name()) {
		if seconds := c.Subcommands(call.Name()); seconds != nil {
			slots = append(slots, syntax.Slot{Offer: syntax.OfferChoices, Choices: seconds, Start: len(text)})
		}
	}
	switch {
	case call.Command != nil:
		return Expectation{call.Command, append(slots, call.grammar.Expected(p)...)}
	case call.word != "":
		return Expectation{Slots: slots}
	case c.parseHead(syntax.NewParser(text+" x")).word == "x":
		return Expectation{Slots: []syntax.Slot{{Offer: syntax.OfferStatement, Start: len(text)}}}
	// With a bare name in its brackets, by could take this too, for a variable and the order within its groups.
	case c.parseHead(syntax.NewParser(text+" subpop(x > 0): x")).word == "x":
		return Expectation{Slots: []syntax.Slot{{Name: "subpop", TakesValue: true, Start: -1}}}
	}
	return Expectation{Slots: []syntax.Slot{{Offer: syntax.OfferVariables, Start: len(text)}}}
}
