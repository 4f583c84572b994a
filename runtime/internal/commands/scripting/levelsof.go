package scripting

import (
	"context"
	"regexp"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/lexical"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

const maxLevels = 50_000

var levelsofCommand = command.Command{
	Name: "levelsof", Purpose: command.Reads, Script: command.ComputesMacro, Reach: command.Reports, MakesOnlyMacros: true,
	Summary: "List a variable's distinct values, for a loop",
	Manual: "The values are in their own order, with every digit and without their labels. A text is in quotes unless it is one plain word, " +
		"so in a loop write \"$NAME\" to compare with it, and date(\"$NAME\") for a date.\n\n" +
		"r(r) is the number of values, r(N) that of the rows, and r(levels) the list.",
	Examples: []string{
		"levelsof region, local(places)\nforeach place in $places {\n  count if region == \"$place\"\n}",
		"levelsof region if income > 60000, local(rich) separate(\", \")\ncount if inlist(region, $rich)",
	},
	Declare: func(g *syntax.Grammar) command.Run {
		name, rows := syntax.Required(g, syntax.Variable, "the variable"), g.Rows()
		macro := syntax.Option(g, "local|l", syntax.Form[syntax.Text]{Usage: "NAME", Parse: parseNewMacro}, "the macro that gets the list")
		missing := g.Flag("missing|miss", "end with null if a value is missing")
		separator := syntax.Option(g, "separate|sep|s", syntax.Phrase, "put this between the values, and every text in quotes")
		clean := g.Flag("clean", "put no text in quotes")
		return func(ctx context.Context, c *command.Call) error {
			selection, err := c.Check.Selection(ctx, rows)
			if err != nil {
				return err
			}
			column, err := selection.Columns.Find(name.Value)
			if err != nil {
				return err
			}
			if !*missing {
				selection = selection.Where(column.Ref().Present())
			}
			levels, err := c.Query.Fetch(ctx, selection.Group(expr.Schema{column}, plan.Unnamed(expr.RowCount())...).Slice(0, maxLevels+1))
			if err != nil {
				return err
			} else if len(levels) > maxLevels {
				return lang.Errorf(lang.LimitExceeded, "levelsof lists at most %s", wording.Plural(maxLevels, "value")).At(name.Span).
					Hintf("the prefix by runs a command for each group")
			}
			words, total := make([]string, len(levels)), int64(0)
			for i, level := range levels {
				words[i], total = state.Scalar{Value: level[0]}.Text(), total+level[1].(int64)
				if strings.ContainsAny(words[i], "\r\n") {
					return lang.Errorf(lang.ExecutionError, "a value of %s has a line break, which no command could hold", lang.QuoteName(column.Name)).At(name.Span).
						Hintf("encode the variable, and list its codes")
				}
				isText := column.Type.Domain() == expr.Text
				if level[0] != nil && !*clean && (!plainWord.MatchString(words[i]) || isText && (separator.Given || strings.EqualFold(words[i], "null"))) {
					words[i] = lexical.Quote(words[i])
				}
			}
			list := strings.Join(words, separator.Or(syntax.Text{Text: " "}).Text)
			state.Saved.Set(c.State, "r", map[string]result.Value{"r": int64(len(levels)), "N": total, "levels": list})
			if list != "" {
				c.Out.Notef("%s", list)
			}
			if !macro.Given {
				return nil
			}
			return c.Script.DefineMacro(macro.Value.Text, list)
		}
	},
}

var plainWord = regexp.MustCompile(`^[\pL\pM\pN_.+-]+$`)

// parseNewMacro marks the statement as one that makes a name, which a notebook must know of.
func parseNewMacro(p *syntax.Parser) syntax.Text {
	name := macroName.Parse(p)
	p.Makes(name.Text)
	return name
}
