package models

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var xtdataCommand = command.Command{
	Name: "xtdata", Purpose: command.Writes,
	Summary: "Add variables that are a panel's means, or the differences from those",
	Manual: "within adds VAR_within, the value less the mean of its id; unlike in Stata, the overall mean is not added back. between adds VAR_between, that mean, in every row of the id. " +
		"Each mean is of the values that the variable has. The rows stay as they are.",
	Examples: []string{examplePanel + "xtdata income hours, within\nxtdata income, between"},
	Declare: func(g *syntax.Grammar) command.Run {
		typed, rows := syntax.Required(g, syntax.Variables, "the variables"), g.Rows()
		within, between := g.Flag("within|fe", "each value less the mean of its id"), g.Flag("between|be", "the mean of each id")
		g.Check(func() error {
			if *within == *between {
				return lang.Errorf(lang.SyntaxError, "xtdata needs one of the options within and between").At(typed.Span)
			}
			return nil
		})
		return func(ctx context.Context, c *command.Call) error {
			s, err := newSelection(ctx, c, rows)
			if err != nil {
				return err
			}
			ids := c.State.Data.PanelIDs()
			if ids == nil {
				return needsPanel(c.Name)
			}
			var made []plan.Named
			var names []string
			for _, column := range s.columns(typed.Value) {
				value := s.variables[s.quantity(column, typed.Span, "generate a number from it")].value.Only(expr.All(s.condition, ids.Complete()))
				one := plan.Named{Name: column.Name + "_between", Expr: expr.Windowed(expr.Mean, value, expr.Over{Partition: ids.Refs()})}
				if one.Expr = one.Expr.Only(expr.All(s.condition, ids.Complete())); *within {
					one = plan.Named{Name: column.Name + "_within", Expr: expr.Arithmetic(expr.Subtract, value, one.Expr)}
				}
				s.fail(s.rows.Columns.RequireNew(syntax.Text{Text: one.Name, Span: typed.Span}))
				made, names = append(made, one), append(names, lang.QuoteName(one.Name))
			}
			if s.err != nil {
				return s.err
			}
			c.Out.Notef("Generated %s.", wording.Listed(names))
			return c.Data.Set(ctx, s.unchosen.With(made...))
		}
	},
}
