package rows

import (
	"context"
	"fmt"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var assertCommand = command.Command{
	Name: "assert", Purpose: command.Reads, By: true, Reach: command.Looks, ReturnCode: 9,
	Summary:  "Check that a condition is true in every row",
	Manual:   "A row whose condition is missing fails too; leave such rows out with if.",
	Examples: []string{"assert age > 0", "assert income >= 0 if income != null", "count\nassert r(N) == 12"},
	Declare: func(g *syntax.Grammar) command.Run {
		claim, rows := syntax.Required(g, syntax.Expression.As("CONDITION"), "what must be true"), g.Rows()
		return func(ctx context.Context, c *command.Call) error {
			scope, err := c.Check.Scope()
			if err != nil {
				return err
			}
			holds, err := scope.CheckCondition(claim.Value)
			if err != nil {
				return err
			}
			chosen, err := c.Check.Condition(ctx, rows)
			if err == nil {
				err = c.Check.Settle(ctx, c.State.Data.Relation, &holds)
			}
			if err != nil {
				return err
			}
			failure, err := failureOf(ctx, c, holds, chosen)
			if failure != nil {
				return failure.At(claim.Span)
			}
			c.Out.Asidef("The assertion holds.")
			return err
		}
	},
}

func failureOf(ctx context.Context, c *command.Call, holds, chosen *expr.Expr) (*lang.Error, error) {
	relation, ofRows := c.State.Data.Relation, holds.ReadsRows() || chosen != nil
	if !ofRows {
		// A claim about no row in particular can be false though there are no rows.
		relation = plan.SingleRow()
	}
	fails := expr.All(chosen, holds.IsTrue().Not())
	counts, err := c.Query.Counts(ctx, relation, expr.CountWhere(fails), expr.CountWhere(expr.All(chosen, holds.Missing())))
	if err != nil || counts[0] == 0 {
		return nil, err
	}
	if !ofRows {
		outcome := "false"
		if counts[1] > 0 {
			outcome = "missing"
		}
		return lang.Errorf(lang.ExecutionError, "the assertion is %s", outcome), nil
	}
	first, err := c.Query.Counts(ctx, relation, expr.Statistic(expr.Min, expr.RowID(expr.Over{}).Only(fails)))
	if err != nil {
		return nil, err
	}
	finding := fmt.Sprintf("the assertion fails in %s, first in row %d", wording.Plural(counts[0], "row"), first[0])
	if counts[1] > 0 {
		return lang.Errorf(lang.ExecutionError, "%s; it is missing in %s of them", finding, wording.Grouped(counts[1])).
			Hintf("to pass over missing values, add if x != null"), nil
	}
	return lang.Errorf(lang.ExecutionError, "%s", finding), nil
}
