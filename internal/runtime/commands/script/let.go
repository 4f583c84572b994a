package script

import (
	"context"
	"regexp"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
)

var letCommand = runtime.Command{
	Name: "let", Script: runtime.DefinesMacro,
	Summary: "Name a piece of text",
	Manual: "$name or ${name} then stands for the text in later commands. Within quotes, a macro loses its own quotes, " +
		"and an undefined $name stays as typed. A line \"name = value\" does the same as let.",
	Examples: []string{"let controls = age hours\nlist $controls in 1/2", "let place = north\ncount if region == \"$place\""},
	Declare: func(g *lang.Grammar) runtime.Run {
		name := lang.Required(g, macroName, "the macro's name")
		g.Literal("=")
		text := lang.Required(g, lang.Raw.Offering(lang.OfferExpression), "the rest of the line")
		return func(_ context.Context, c *runtime.Call) error {
			isVariable := c.State.Data != nil && c.State.Data.Columns.Index(name.Value.Text) >= 0
			if c.Implied() && (isVariable || !onlyLiterals(text.Value.Text)) {
				c.Warnf("This defines the macro $%s and changes no data; variables take generate or replace.", name.Value.Text)
			} else if strings.Contains(text.Value.Text, "(") && savedResult.MatchString(text.Value.Text) {
				c.Warnf("The macro holds the text %s, and not its present value; generate keeps a value.", savedResult.FindString(text.Value.Text))
			}
			return c.DefineMacro(name.Value.Text, text.Value.Text)
		}
	},
}

// savedResult matches what a Stata user expects let to compute at once.
var savedResult = regexp.MustCompile(`\b[re]\(\w+\)`)

var macroName = lang.Form[lang.Text]{Usage: "NAME", Parse: func(p *lang.Parser) lang.Text {
	name := p.Name("a macro's name")
	if !lang.IsBareName(name.Text) {
		p.Failf(name.Span, "a macro's name is made of letters, digits and underscores")
	}
	return name
}}

func onlyLiterals(text string) bool {
	p := lang.NewParser(text)
	for p.Remaining() != "" {
		p.Literal()
	}
	return p.Err() == nil
}
