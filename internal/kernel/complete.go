package kernel

import (
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/kernel/jupyter"
	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
)

// proposal is what could replace the statement from start to the cursor, and the closing bytes after it.
type proposal struct {
	start, closing int
	matches        []jupyter.Match
}

// Complete offers what the command's grammar could take at the cursor. It runs no query.
func (k *Kernel) Complete(code string, cursor int) jupyter.Completion {
	if session, failure := k.session(); failure == nil {
		if t, found := typingAt(session, code, cursor); found {
			for _, propose := range []func() (proposal, bool){t.macros, t.paths, t.names} {
				if p, applies := propose(); applies {
					return jupyter.Completion{Start: cursor - (len(t.text) - p.start), End: cursor + p.closing, Matches: p.matches}
				}
			}
		}
	}
	return jupyter.Completion{Start: cursor, End: cursor}
}

// offers collects the names that start with what has been typed, in any case.
type offers struct {
	typed string
	// spell writes the name of a variable or a table as it must be typed here.
	spell   func(string) string
	matches []jupyter.Match
}

func (o *offers) admits(name string) bool {
	return len(name) >= len(o.typed) && strings.EqualFold(name[:len(o.typed)], o.typed)
}

func (o *offers) words(kind, suffix string, words ...string) {
	for _, word := range words {
		if o.admits(word) {
			o.matches = append(o.matches, jupyter.Match{Text: word + suffix, Kind: kind})
		}
	}
}

func (o *offers) name(name, kind string) {
	if o.admits(name) {
		o.matches = append(o.matches, jupyter.Match{Text: o.spell(name), Kind: kind})
	}
}

func (t typing) macros() (proposal, bool) {
	start := t.runStart(lang.ContinuesName)
	braced := strings.HasSuffix(t.text[:start], "${")
	if !braced && !strings.HasSuffix(t.text[:start], "$") {
		return proposal{}, false
	}
	names := runtime.Macros.Names(t.session.State())
	// The cell's own macros are offered before it has run.
	for _, statement := range t.earlier {
		p := lang.NewParser(statement.Text)
		name := p.Next()
		if command := t.session.Catalog().Find(name.Text); command != nil && command.Script != runtime.Ordinary {
			name = p.Next()
		}
		if name.Kind == lang.Word && slices.ContainsFunc([]string{"=", "in", "of"}, p.Sees) {
			names = append(names, name.Text)
		}
	}
	found, closer := offers{typed: t.text[start:]}, ""
	if braced && !strings.HasPrefix(t.after, "}") {
		closer = "}"
	}
	found.words("macro", closer, distinct(names)...)
	return proposal{start: start, matches: found.matches}, true
}

func (t typing) names() (proposal, bool) {
	start := t.runStart(inName)
	p, found := proposal{start: start}, offers{typed: t.text[start:], spell: lang.QuoteName}
	quote := t.openQuote()
	if quote >= 0 {
		mark := t.text[quote : quote+1]
		p.start, found.typed = quote, strings.ReplaceAll(t.text[quote+1:], mark+mark, mark)
		found.spell = func(name string) string { return enclosed(name, mark) }
		if strings.HasPrefix(t.after, mark) {
			p.closing = len(mark)
		}
	}
	slots := t.expect(t.text[:p.start]).Slots
	inSQL := offering(slots, lang.OfferSQL)
	switch {
	case quote >= 0 && t.text[quote] != map[bool]byte{false: '`', true: '"'}[inSQL]:
		return p, false
	case quote < 0 && inSQL:
		found.spell = sqlName
	}
	offer := func() {
		t.offerData(&found, slots)
		if quote < 0 {
			t.offerWords(&found, slots)
		}
	}
	// What is before the dot may be no part of the name, as in i.region.
	if offer(); found.matches == nil && quote < 0 && strings.Contains(found.typed, ".") {
		p.start = t.runStart(lang.ContinuesName)
		found.typed = t.text[p.start:]
		t.offerData(&found, slots)
	}
	p.matches = found.matches
	return p, true
}

func offering(slots []lang.Slot, wanted ...lang.Offer) bool {
	return slices.ContainsFunc(slots, func(slot lang.Slot) bool { return !namesOption(slot) && slices.Contains(wanted, slot.Offer) })
}

func namesOption(slot lang.Slot) bool { return slot.Start < 0 }

// offerData offers variables, each with its type, and named tables.
func (t typing) offerData(found *offers, slots []lang.Slot) {
	state := t.session.State()
	if state.Data != nil && offering(slots, lang.OfferVariables, lang.OfferExpression, lang.OfferSQL, lang.OfferTopics) {
		for i := range state.Data.Columns {
			found.name(state.Data.Columns[i].Name, string(state.Data.Columns[i].Type))
		}
	}
	if state.Data != nil && offering(slots, lang.OfferSQL) {
		found.name("active", "table")
	}
	if offering(slots, lang.OfferTables, lang.OfferTablesAndPaths, lang.OfferSQL) {
		for _, name := range runtime.Tables.Names(state) {
			found.name(name, "table")
		}
	}
}

// offerWords offers the language's own words.
func (t typing) offerWords(found *offers, slots []lang.Slot) {
	if offering(slots, lang.OfferStatement, lang.OfferTopics) {
		found.words("command", "", commandWords(t.session.Catalog())...)
	}
	if offering(slots, lang.OfferExpression) {
		found.words("function", "(", functionNames()...)
	} else if offering(slots, lang.OfferTopics) {
		found.words("function", "()", functionNames()...)
	}
	for _, slot := range slots {
		switch {
		case namesOption(slot) && slot.TakesValue:
			found.words("option", "(", slot.Name)
		case namesOption(slot):
			found.words("option", "", slot.Name)
		default:
			found.words("keyword", "", slot.Choices...)
		}
	}
}

func enclosed(text, quote string) string {
	return quote + strings.ReplaceAll(text, quote, quote+quote) + quote
}

func sqlName(name string) string {
	if lang.IsBareName(name) {
		return name
	}
	return enclosed(name, `"`)
}
