package syntax

import (
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/lexical"
	"github.com/tabdat/tabdat-jupyter/lang"
)

// Template declares that the rest of the statement is another, with @ for a variable's name.
func (g *Grammar) Template(help string) *Arg[Text] {
	g.template = Required(g, Form[Text]{Usage: "COMMAND", Offer: OfferStatement, Parse: func(p *Parser) Text {
		if p.Remaining() == "" {
			p.Expected("a command")
		}
		return p.Rest()
	}}, help)
	return g.template
}

// SampleOfTemplate gives the parsed template, if there is one, with a name for @, so that its syntax
// can be checked before the names are known. Its spans are those of the whole statement.
func (g *Grammar) SampleOfTemplate() string {
	if g.template == nil {
		return ""
	}
	return strings.Repeat(" ", g.template.Span.Start) + Substitute(g.template.Value.Text, "v")
}

// Substitute puts a variable's name for each @ in a template, and quotes the names that then need it.
// Inside a string, where @ may be part of an address, it stays.
func Substitute(template, name string) string {
	var substituted strings.Builder
	var quote byte
	for at := 0; at < len(template); {
		rest := template[at:]
		word := rest[:len(rest)-len(strings.TrimLeftFunc(rest, func(r rune) bool { return r == '@' || lexical.ContinuesName(r) }))]
		length := max(len(word), 1)
		switch filled := strings.ReplaceAll(word, "@", name); {
		case word == "":
			_, quote = followQuotes(template, at, quote, false)
			substituted.WriteByte(template[at])
		case quote == '`':
			substituted.WriteString(strings.ReplaceAll(filled, "`", "``"))
		case quote != 0 || filled == word:
			substituted.WriteString(word)
		case lang.IsBareName(filled):
			substituted.WriteString(lang.QuoteName(filled))
		default:
			substituted.WriteString("`" + strings.ReplaceAll(filled, "`", "``") + "`")
		}
		at += length
	}
	return substituted.String()
}
