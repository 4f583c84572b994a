package scripting

import (
	"context"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

const maxPrograms = 2000

var programCommand = command.Command{
	Name: "program", Aliases: []string{"prog"}, Script: command.OpensBlock,
	Summary: "Define a command of your own",
	Manual: "Its commands follow on their own lines, up to end. NAME then runs them, and args names its arguments. Defining it again replaces it.\n\n" +
		"A program sees the macros that were set outside all programs. Those that it sets are its own, and end with it; scalars, tables and the data are shared. " +
		"exit leaves the program, and a preserve that is still open then is restored.",
	Examples: []string{"program spread\n  args v\n  quietly summarize $v\n  scalar range = r(max) - r(min)\nend\nspread income\ndisplay range"},
	Declare: func(g *syntax.Grammar) command.Run {
		name := syntax.Required(g, syntax.Form[syntax.Text]{Usage: "NAME", Parse: parseProgramName}, "the program's name; Stata's word define may come first")
		return func(_ context.Context, c *command.Call) error {
			name := name.Value.Text
			known := c.Script.Catalog.Find(name)
			switch {
			case known != nil && known.Program != nil:
			case isReserved(name, known):
				return lang.Errorf(lang.TargetExists, "%s is part of the language, and cannot name a program", name)
			case known != nil || c.Script.Catalog.Subcommands(name) != nil:
				c.Out.Warnf("This program hides the command %[1]s; program drop %[1]s brings that back.", name)
			}
			state.Programs.Set(c.State, name, &state.Program{Name: name, File: c.Script.File, Definition: c.Script.Block})
			if len(state.Programs.Names(c.State)) > maxPrograms {
				return lang.Errorf(lang.LimitExceeded, "a session may have at most %s", wording.Plural(maxPrograms, "program"))
			}
			return nil
		}
	},
}

func parseProgramName(p *syntax.Parser) syntax.Text {
	name := p.ProgramName()
	if p.Sees(",") {
		p.Fail(lang.Errorf(lang.SyntaxError, "a program takes no options").At(p.Rest().Span).Hintf(returnsByScalar))
	}
	return name
}

// isReserved is true of the words that shape a script, and of the commands that the session itself runs for an editor or a program.
func isReserved(name string, known *command.Command) bool {
	return known != nil && known.Script != command.Ordinary ||
		slices.Contains(append(command.ReservedPrefixes(), "bys", "qui", "end", "else", "sql", "input", "help", "display", "restore"), name)
}

var programListCommand = command.Command{
	Name: "program list", Purpose: command.Reads, Aliases: []string{"program dir", "prog list", "prog dir"}, Reach: command.Looks,
	Summary:  "Show the programs",
	Manual:   "Each is shown as it was typed. help NAME does the same for one.",
	Examples: []string{"program hello\n  display \"hello\"\nend\nprogram list"},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := syntax.Optional(g, definedNames(syntax.OfferPrograms), "the programs; all by default")
		return func(_ context.Context, c *command.Call) error {
			names, err := chosen(c, state.Programs, typed.Value)
			if len(names) == 0 {
				c.Out.Notef("No program is defined.")
				return err
			}
			var sources []string
			for _, name := range names {
				program, _ := state.Programs.Peek(c.State, name)
				sources = append(sources, program.Definition.Source)
			}
			c.Out.Show(result.Listing{Text: strings.Join(sources, "\n\n")})
			return nil
		}
	},
}

var programDropCommand = command.Command{
	Name: "program drop", Aliases: []string{"prog drop"}, Script: command.ComputesMacro,
	Summary:  "Forget programs",
	Manual:   "_all stands for all of them. A program can be defined again without this.",
	Examples: []string{"program hello\n  display \"hello\"\nend\nprogram drop hello"},
	Declare:  dropping(state.Programs, syntax.OfferPrograms),
}

var argsCommand = command.Command{
	Name: "args", Script: command.ComputesMacro, MakesOnlyMacros: true,
	Summary: "Name a program's arguments",
	Manual: "Each name becomes a macro that holds one argument, which is empty if the call has fewer. More arguments than names are an error.\n\n" +
		"Spaces and commas part the arguments, except within quotes and brackets. One in double quotes loses them, so it can be a list of variables; " +
		"to use it as a text, write \"$NAME\".",
	Examples: []string{"program fit\n  args y terms\n  regress $y $terms\nend\nfit income \"age hours\""},
	Declare: func(g *syntax.Grammar) command.Run {
		names := syntax.Required(g, syntax.Form[[]syntax.Text]{Usage: "NAMES", Parse: syntax.List(parseNewMacro)}, "a macro for each argument")
		return func(_ context.Context, c *command.Call) error {
			if c.Script.Within == nil {
				return lang.Errorf(lang.SyntaxError, "args belongs in a program").Hintf("a script sees the macros that let has set before it runs")
			}
			arguments := slices.Concat(c.Script.Within.Arguments, make([]string, len(names.Value)))
			for i, name := range names.Value {
				if err := c.Script.DefineMacro(name.Text, arguments[i]); err != nil {
					return err
				}
			}
			return nil
		}
	},
}
