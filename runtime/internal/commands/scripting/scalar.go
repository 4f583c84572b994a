package scripting

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Limits on the number of scalars, and on the total size of those that are text.
const (
	maxScalars     = 10_000
	maxScalarBytes = 64 << 20
)

var scalarCommand = command.Command{
	Name: "scalar", Aliases: []string{"sca", "scalar define"}, Script: command.ComputesMacro,
	Summary: "Keep a computed value",
	Manual: "The expression has a single value, as for display. It is computed once, and keeps its type and every digit. " +
		"NAME then works in expressions, and $NAME anywhere in a command's text. A variable of the same name wins, and scalar(NAME) passes over it.\n\n" +
		"Scalars outlast the data and the program that set them.",
	Examples: []string{
		"summarize income\nscalar average = r(mean)\ngenerate gap = income - average",
		"scalar oldest = max(age)\ndisplay \"The oldest shop is $oldest years old\"",
	},
	Declare: func(g *syntax.Grammar) command.Run {
		name := syntax.Required(g, scalarName, "the scalar's name")
		g.Literal("=")
		node := syntax.Required(g, syntax.Expression, "its value")
		return func(ctx context.Context, c *command.Call) error {
			scalar, err := compute(ctx, c, node.Value, c.Check.ActiveColumns())
			if err != nil {
				return err
			}
			name := name.Value.Text
			if c.Check.ActiveColumns().Index(name) >= 0 {
				c.Check.AdviseOfHiddenScalar(name)
			}
			if text, isMacro := state.Macros.Peek(c.State, name); isMacro && text != scalar.Text() {
				c.Check.Advise(hiddenByMacro(name))
			}
			state.Scalars.Set(c.State, name, scalar)
			return checkScalarLimits(c)
		}
	},
}

func hiddenByMacro(name string) string {
	return "There are both a macro and a scalar named " + name + ", and $" + name + " is the macro."
}

var scalarName = syntax.Form[syntax.Text]{Usage: "NAME", Parse: func(p *syntax.Parser) syntax.Text {
	name := p.Name("a scalar's name")
	word := lang.Token{Kind: lang.Word, Text: name.Text}
	if !lang.IsBareName(name.Text) {
		p.Failf(name.Span, "a scalar's name is made of letters, digits and underscores")
	} else if slices.ContainsFunc([]string{"null", "true", "false", "if"}, word.Is) || slices.Contains([]string{"_all", "_n", "_N", "_b", "_se"}, name.Text) {
		p.Failf(name.Span, "%s has a meaning of its own, and cannot name a scalar", name.Text)
	}
	p.Makes(name.Text)
	return name
}}

func checkScalarLimits(c *command.Call) error {
	count, bytes := 0, 0
	for _, scalar := range state.Scalars.All(c.State) {
		text, _ := scalar.Value.(string)
		count, bytes = count+1, bytes+len(text)
	}
	if count > maxScalars || bytes > maxScalarBytes {
		return lang.Errorf(lang.LimitExceeded, "a session may have at most %s, of %d MiB in all", wording.Plural(maxScalars, "scalar"), maxScalarBytes>>20).
			Hintf("collect many results in a table, with into(NAME, append)")
	}
	return nil
}

var scalarListCommand = command.Command{
	Name: "scalar list", Purpose: command.Reads, Aliases: []string{"scalar dir"}, Tables: true, Reach: command.Looks,
	Summary:  "Show the scalars",
	Manual:   "Each is shown with its type, and with its value as $NAME gives it.",
	Examples: []string{"scalar average = mean(income)\nscalar first = min(opened)\nscalar list"},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := syntax.Optional(g, definedNames(syntax.OfferScalars), "the scalars; all by default")
		return func(_ context.Context, c *command.Call) error {
			names, err := chosen(c, state.Scalars, typed.Value)
			table := &result.Table{Columns: []result.Column{{Name: "Scalar", Key: true}, {Name: "Type"}, {Name: "Value"}}}
			for _, name := range names {
				scalar, _ := state.Scalars.Get(c.State, name)
				table.Rows = append(table.Rows, []result.Value{name, scalar.Constant.Declared().String(), scalar.Text()})
			}
			c.Out.Show(table)
			return err
		}
	},
}

var scalarDropCommand = command.Command{
	Name: "scalar drop", Script: command.ComputesMacro,
	Summary:  "Forget scalars",
	Manual:   "_all stands for all of them.",
	Examples: []string{"scalar n = count()\nscalar drop n"},
	Declare:  dropping(state.Scalars, syntax.OfferScalars),
}
