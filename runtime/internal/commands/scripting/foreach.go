package scripting

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var foreachCommand = command.Command{
	Name: "foreach", Script: command.OpensBlock, Reach: command.Looks,
	Summary: "Repeat commands for each variable or word",
	Manual: "The commands follow on their own lines, up to end or within braces. In them $NAME, or ${NAME} before more letters, " +
		"is the present item. Each command is a step of its own; across changes many variables in one step.",
	Examples: []string{"foreach v of varlist income hours {\n  generate ${v}_log = ln($v)\n}", "foreach place in north south\n  count if region == \"$place\"\nend"},
	Declare: func(g *syntax.Grammar) command.Run {
		name := syntax.Required(g, macroName, "the macro that holds each item")
		items := syntax.Required(g, syntax.Form[loopItems]{Usage: "in WORDS|of varlist VARS", Offer: syntax.OfferVariables, Parse: parseLoopItems}, "the items")
		return func(_ context.Context, c *command.Call) error {
			words := items.Value.words
			if items.Value.variables != nil {
				data, err := c.Data.Active()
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
			c.Script.Macro, c.Script.Values, c.Script.Turns = name.Value.Text, slices.Values(words), len(words)
			return nil
		}
	},
}

type loopItems struct {
	words     []string
	variables syntax.VarList
}

func parseLoopItems(p *syntax.Parser) (items loopItems) {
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
