package labels

import (
	"context"
	"maps"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var setNamesForm = syntax.Form[[]syntax.Text]{Usage: "SETS", Parse: syntax.List(setName.Parse)}

var listCommand = command.Command{
	Name: "label list", Purpose: command.Reads, Aliases: []string{"lab list", "la list"}, Tables: true, Reach: command.Looks,
	Summary:  "List sets of value labels",
	Manual:   "Lists the sets that the data use and those that label define made. describe shows which variables use which.",
	Examples: []string{"encode region, generate(area)\nlabel list"},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := syntax.Optional(g, setNamesForm, "the sets to list; all by default")
		return func(_ context.Context, c *command.Call) error {
			names := typed.Value
			if !typed.Given {
				for _, name := range setNames(c) {
					names = append(names, syntax.Text{Text: name})
				}
			}
			if names == nil {
				c.Out.Notef("There are no value labels.")
				return nil
			}
			table := &result.Table{Columns: []result.Column{{Name: "Set", Key: true}, {Name: "Code", Key: true}, {Name: "Label"}}}
			for _, name := range names {
				set, err := requireSet(c, name)
				if err != nil {
					return err
				}
				for _, code := range slices.Sorted(maps.Keys(set.Texts)) {
					table.Rows = append(table.Rows, []result.Value{set.Name, code, set.Texts[code]})
				}
			}
			c.Out.Show(table)
			return nil
		}
	},
}
