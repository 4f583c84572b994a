package variables

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
)

var renameCommand = runtime.Command{
	Name: "rename", Aliases: []string{"ren"}, Across: true,
	Summary:  "Rename variables",
	Manual:   "Lists in brackets rename several at once, old to new, so two variables can swap names. With an option in place of the new names, it takes any list of variables.",
	Examples: []string{"rename income revenue", "rename (age hours) (years open_hours)", "rename income `Income (EUR)`\nrename *, snake"},
	Declare: func(g *lang.Grammar) runtime.Run {
		old := lang.Required(g, lang.Form[lang.VarList]{Usage: "OLD|(OLD …)", Offer: lang.OfferVariables, Parse: func(p *lang.Parser) lang.VarList {
			if ahead := p.Ahead(); ahead.VarList() != nil && ahead.Sees(",") {
				return p.VarList()
			}
			if !p.Accept("(") {
				return lang.VarList{{Name: lang.Variable.Parse(p)}}
			}
			defer p.Expect(")")
			return p.VarList()
		}}, "the present names")
		names := lang.Optional(g, lang.Form[[]lang.Text]{Usage: "NEW|(NEW …)", Parse: func(p *lang.Parser) []lang.Text {
			if !p.Accept("(") {
				return []lang.Text{p.NewName()}
			}
			defer p.Expect(")")
			return lang.NewNames.Parse(p)
		}}, "the new names")
		respell := declareSpellings(g, names)
		return func(ctx context.Context, c *runtime.Call) error {
			data, err := c.Data()
			if err != nil {
				return err
			}
			renamed, err := data.Columns.Resolve(old.Value)
			if err != nil {
				return err
			}
			if !names.Given {
				if renamed, names.Value = respell(renamed); len(renamed) == 0 {
					c.Notef("The names are so already.")
					return nil
				}
			}
			if len(renamed) != len(names.Value) {
				return lang.Errorf(lang.SyntaxError, "%s cannot take %s", runtime.Plural(len(renamed), "variable"), runtime.Plural(len(names.Value), "name")).At(names.Span)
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
			c.Notef("Renamed %s.", runtime.Listed(changes))
			return c.SetData(ctx, data.Select(columns))
		}
	},
}
