package script

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
)

var foreachCommand = runtime.Command{
	Name: "foreach", Script: runtime.OpensBlock,
	Summary: "Repeat commands for each variable or word",
	Manual: "The commands follow on their own lines, up to end or within braces. In them $NAME, or ${NAME} before more letters, " +
		"is the present item. Each command is a step of its own; across changes many variables in one step.",
	Examples: []string{"foreach v of varlist income hours {\n  generate ${v}_log = ln($v)\n}", "foreach place in north south\n  count if region == \"$place\"\nend"},
	Declare: func(g *lang.Grammar) runtime.Run {
		name := lang.Required(g, macroName, "the macro that holds each item")
		items := lang.Required(g, lang.Form[loopItems]{Usage: "in WORDS|of varlist VARS", Offer: lang.OfferVariables, Parse: parseLoopItems}, "the items")
		return func(_ context.Context, c *runtime.Call) error {
			words := items.Value.words
			if items.Value.variables != nil {
				data, err := c.Data()
				if err != nil {
					return err
				}
				columns, err := data.Columns.Resolve(items.Value.variables)
				if err != nil {
					return err
				}
				for _, column := range columns {
					words = append(words, lang.QuoteName(column.Name))
				}
			}
			c.Repeat(name.Value.Text, slices.Values(words))
			return nil
		}
	},
}

type loopItems struct {
	words     []string
	variables lang.VarList
}

func parseLoopItems(p *lang.Parser) (items loopItems) {
	if p.Accept("of") {
		if kind := p.Peek(); kind.Is("numlist") || kind.Is("local") || kind.Is("global") || kind.Is("newlist") {
			p.Fail(lang.Errorf(lang.SyntaxError, "foreach takes no %s", kind.Text).At(kind.Span).
				Hintf("write foreach x in $macro, foreach x in 1 2 5, or forvalues x = 1/5"))
		} else if !p.Accept("var") {
			p.Expect("varlist")
		}
		return loopItems{variables: p.VarList()}
	}
	if !p.Accept("in") {
		p.Expected("in or of varlist")
	}
	for p.Remaining() != "" {
		// A word keeps its quotes, so that it is still one word where the macro is used.
		if !p.Accept(",") {
			items.words = append(items.words, p.Source(p.Word("a word").Span))
		}
	}
	return items
}
