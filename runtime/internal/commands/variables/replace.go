package variables

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var replaceCommand = command.Command{
	Name: "replace", By: true, Across: true,
	Summary: "Change a variable's values",
	Manual: "Only rows where the condition is true change. The new value must be null or of the variable's domain; " +
		"a numeric type widens as needed, with a warning if that rounds a value. Every row sees the old values, so lag(x) does not cascade as it does in Stata.",
	Examples: []string{"replace hours = 60 if hours > 60", "replace income = null if income < 0"},
	Declare: func(g *syntax.Grammar) command.Run {
		name := syntax.Required(g, syntax.Variable, "the variable to change")
		assignment := declareAssignment(g)
		return func(ctx context.Context, c *command.Call) error {
			data, err := c.Data.Active()
			if err != nil {
				return err
			}
			target, err := data.Columns.Find(name.Value)
			if err != nil {
				return err
			}
			value, condition, err := assignment.check(ctx, c)
			if err != nil {
				return err
			}
			assigned, mismatch := expr.Assign(c.State.Settings.Zone, target, value, condition)
			if mismatch != nil {
				return mismatch.At(assignment.value.Span)
			}
			c.Out.Notef("Replaced %s.", lang.QuoteName(target.Name))
			if assigned.Declared() != target.Type {
				c.Out.Asidef("Its type is now %s, and was %s.", assigned.Declared(), target.Type)
			}
			return compute(ctx, c, plan.Named{Name: target.Name, Expr: assigned})
		}
	},
}
