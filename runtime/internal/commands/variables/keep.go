package variables

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var keepCommand = command.Command{
	Name: "keep", By: true,
	Summary:  "Keep variables, or rows",
	Manual:   "With variables, keeps those, in the order given. With if or in, keeps the rows where the condition is true; a missing condition is not true.",
	Examples: []string{"keep name age income", "keep if age >= 18", "by region: keep if income == max(income)"},
	Declare: func(g *syntax.Grammar) command.Run {
		choice := declareVariablesOrRows(g, "the variables to keep")
		return func(ctx context.Context, c *command.Call) error {
			if choice.Rows.Given() {
				return filterRows(ctx, c, choice.Rows, func(condition *expr.Expr) *expr.Expr { return condition })
			}
			return selectVariables(ctx, c, choice.Variables.Value)
		}
	},
}

func declareVariablesOrRows(g *syntax.Grammar, help string) command.Choice {
	choice := command.ChooseOptional(g, help)
	g.Check(func() error {
		if choice.Variables.Given == choice.Rows.Given() {
			return lang.Errorf(lang.SyntaxError, "give either variables or a choice of rows").At(choice.Variables.Span)
		}
		return nil
	})
	return choice
}

// filterRows keeps the rows for which kept, given the command's condition, is true.
func filterRows(ctx context.Context, c *command.Call, rows *syntax.Rows, kept func(*expr.Expr) *expr.Expr) error {
	condition, err := c.Check.Condition(ctx, rows)
	if err != nil {
		return err
	}
	if err := c.Check.ReportLosses(ctx, c.State.Data.Relation, condition); err != nil {
		return err
	}
	return c.Data.KeepRows(ctx, c.State.Data.Where(kept(condition)))
}
