package variables

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var renameCommand = command.Command{
	Name: "rename", Aliases: []string{"ren"}, Across: true,
	Summary:  "Rename variables",
	Manual:   "Lists in brackets rename several at once, old to new, so two variables can swap names. With an option in place of the new names, it takes any list of variables.",
	Examples: []string{"rename income revenue", "rename (age hours) (years open_hours)", "rename income `Income (EUR)`\nrename *, snake"},
	Declare: func(g *syntax.Grammar) command.Run {
		old := syntax.Required(g, syntax.Form[syntax.VarList]{Usage: "OLD|(OLD …)", Offer: syntax.OfferVariables, Parse: func(p *syntax.Parser) syntax.VarList {
			if ahead := p.Ahead(); ahead.VarList() != nil && ahead.Sees(",") {
				return p.VarList()
			}
			if !p.Accept("(") {
				return syntax.VarList{{Name: syntax.Variable.Parse(p)}}
			}
			defer p.Expect(")")
			return p.VarList()
		}}, "the present names")
		names := syntax.Optional(g, syntax.Form[[]syntax.Text]{Usage: "NEW|(NEW …)", Parse: func(p *syntax.Parser) []syntax.Text {
			if !p.Accept("(") {
				return []syntax.Text{p.NewName()}
			}
			defer p.Expect(")")
			return syntax.NewNames.Parse(p)
		}}, "the new names")
		respell := declareSpellings(g, names)
		return func(ctx context.Context, c *command.Call) error {
			data, err := c.Data.Active()
			if err != nil {
				return err
			}
			renamed, err := data.Columns.Resolve(old.Value)
			if err != nil {
				return err
			}
			if !names.Given {
				if renamed, names.Value = respell(renamed); len(renamed) == 0 {
					c.Out.Notef("The names are so already.")
					return nil
				}
			}
			if len(renamed) != len(names.Value) {
				return lang.Errorf(lang.SyntaxError, "%s cannot take %s", wording.Plural(len(renamed), "variable"), wording.Plural(len(names.Value), "name")).At(names.Span)
			}
			// Several variables may trade names; one alone must get a name that is not in use.
			staying := data.Columns
			if len(renamed) > 1 {
				staying = staying.Without(renamed)
			}
			if err := staying.RequireNew(names.Value...); err != nil {
				return err
			}
			columns, changes := slices.Clone(data.Columns), make([]string, len(renamed))
			for i, column := range renamed {
				at := data.Columns.Index(column.Name)
				columns[at].Name, columns[at].Table = names.Value[i].Text, ""
				changes[i] = lang.QuoteName(column.Name) + " to " + lang.QuoteName(columns[at].Name)
			}
			c.Out.Notef("Renamed %s.", wording.Listed(changes))
			return c.Data.Set(ctx, data.Select(columns))
		}
	},
}
