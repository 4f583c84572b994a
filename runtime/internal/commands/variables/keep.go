package variables

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var keepCommand = command.Command{
	Name: "keep", By: true,
	Summary:  "Keep variables, or rows",
	Manual:   "With variables, keeps those, in the order given. With if or in, keeps the rows where the condition is true; a missing condition is not true.",
	Examples: []string{"keep name age income", "keep if age >= 18", "by region: keep if income == max(income)"},
	Declare: func(g *syntax.Grammar) command.Run {
		choice, telling := declareVariablesOrRows(g, "the variables to keep")
		return func(ctx context.Context, c *command.Call) error {
			if choice.Rows.Given() {
				return filterRows(ctx, c, choice.Rows, telling, false)
			}
			return selectVariables(ctx, c, choice.Variables.Value)
		}
	},
}

func declareVariablesOrRows(g *syntax.Grammar, help string) (command.Choice, command.Telling) {
	choice, telling := command.ChooseOptional(g, help), command.DeclareTelling(g)
	g.Check(func() error {
		if choice.Variables.Given == choice.Rows.Given() {
			return lang.Errorf(lang.SyntaxError, "give either variables or a choice of rows").At(choice.Variables.Span)
		}
		if choice.Variables.Given && telling.Given() {
			return lang.Errorf(lang.SyntaxError, "reason() and stage() are for a choice of rows, not of variables").At(choice.Variables.Span)
		}
		return nil
	})
	return choice, telling
}

// filterRows keeps the rows that if and in choose, or drops them.
func filterRows(ctx context.Context, c *command.Call, rows *syntax.Rows, telling command.Telling, drops bool) error {
	condition, err := c.Check.Condition(ctx, rows)
	if err != nil {
		return err
	}
	if err := c.Check.ReportLosses(ctx, c.State.Data.Relation, condition); err != nil {
		return err
	}
	if drops {
		// A missing condition keeps the row, so this is not a plain negation.
		condition = condition.IsTrue().Not()
	}
	return c.Data.KeepRows(ctx, c.State.Data.Where(condition), telling.OfFilter(c.Check.RowsInWords(rows, drops)))
}
