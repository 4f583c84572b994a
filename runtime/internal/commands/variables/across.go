package variables

import (
	"context"
	"errors"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var acrossCommand = command.Command{
	Name: "across", By: true,
	Summary: "Apply a command to each of several variables",
	Manual: "Runs generate, replace, rename, recode or destring once for each variable, with @ for its name outside strings. " +
		"It changes all or nothing, and is one step for undo. numeric and text stand for all the variables of that domain, unless a variable has that name.",
	Examples: []string{"across age income: generate @_z = (@ - mean(@)) / sd(@)", "across text: replace @ = upper(@)"},
	Declare: func(g *syntax.Grammar) command.Run {
		list := syntax.Required(g, syntax.Variables, "the variables")
		g.Literal(":")
		template := g.Template("the command to apply, with @ for the variable")
		return func(ctx context.Context, c *command.Call) error {
			data, err := c.Data.Active()
			if err != nil {
				return err
			}
			variables, err := selectByDomain(data.Columns, list.Value)
			if err != nil {
				return err
			}
			statements := variables.Names()
			for i, name := range statements {
				statements[i] = syntax.Substitute(template.Value.Text, name)
			}
			failed, err := c.Script.RunNested(ctx, statements)
			if mistake, isOurs := errors.AsType[*lang.Error](err); isOurs {
				placed := mistake.At(template.Span)
				placed.Message = "for " + lang.QuoteName(variables[failed].Name) + ": " + placed.Message
				return placed
			} else if err != nil {
				return err
			}
			c.Out.Notef("Applied the command to %s.", wording.Listed(variables.Names()))
			return nil
		}
	},
}

func selectByDomain(columns expr.Schema, list syntax.VarList) (selected expr.Schema, err error) {
	for one := range slices.Chunk(list, 1) {
		name := one[0].Name
		found, err := columns.Resolve(one)
		if domain := expr.Domain(name.Text); err != nil && !name.Quoted && (domain == expr.Numeric || domain == expr.Text) {
			if found, err = columns.Where(func(column expr.Column) bool { return column.Type.Domain() == domain }), nil; len(found) == 0 {
				err = lang.Errorf(lang.UnknownVariable, "no variable is %s", domain).At(name.Span)
			}
		}
		if err != nil {
			return nil, err
		}
		selected = append(selected, found.Without(selected)...)
	}
	return selected, nil
}
