package rows

import (
	"context"
	"fmt"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/lang/expr"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/plan"
)

var assertCommand = runtime.Command{
	Name: "assert", By: true,
	Summary:  "Check that a condition is true in every row",
	Manual:   "A row whose condition is missing fails too; leave such rows out with if.",
	Examples: []string{"assert age > 0", "assert income >= 0 if income != null", "count\nassert r(N) == 12"},
	Declare: func(g *lang.Grammar) runtime.Run {
		claim, rows := lang.Required(g, lang.Expression.As("CONDITION"), "what must be true"), g.Rows()
		return func(ctx context.Context, c *runtime.Call) error {
			scope, err := c.Scope()
			if err != nil {
				return err
			}
			holds, err := scope.CheckCondition(claim.Value)
			if err != nil {
				return err
			}
			chosen, err := c.Condition(ctx, rows)
			if err == nil {
				err = c.Settle(ctx, c.State.Data.Relation, &holds)
			}
			if err != nil {
				return err
			}
			failure, err := failureOf(ctx, c, holds, chosen)
			if failure != nil {
				return failure.At(claim.Span)
			}
			c.Asidef("The assertion holds.")
			return err
		}
	},
}

func failureOf(ctx context.Context, c *runtime.Call, holds, chosen *expr.Expr) (*lang.Error, error) {
	relation, ofRows := c.State.Data.Relation, holds.ReadsRows() || chosen != nil
	if !ofRows {
		// A claim about no row in particular can be false though there are no rows.
		relation = plan.SingleRow()
	}
	fails := expr.All(chosen, holds.IsTrue().Not())
	counts, err := c.Counts(ctx, relation, expr.CountWhere(fails), expr.CountWhere(expr.All(chosen, holds.Missing())))
	if err != nil || counts[0] == 0 {
		return nil, err
	}
	if !ofRows {
		return lang.Errorf(lang.ExecutionError, "the assertion is %s", map[bool]string{false: "false", true: "missing"}[counts[1] > 0]), nil
	}
	first, err := c.Counts(ctx, relation, expr.Statistic(expr.Min, expr.RowID(expr.Over{}).Only(fails)))
	if err != nil {
		return nil, err
	}
	finding := fmt.Sprintf("the assertion fails in %s, first in row %d", runtime.Plural(counts[0], "row"), first[0])
	if counts[1] > 0 {
		return lang.Errorf(lang.ExecutionError, "%s; it is missing in %s of them", finding, runtime.Grouped(counts[1])).
			Hintf("to pass over missing values, add if x != null"), nil
	}
	return lang.Errorf(lang.ExecutionError, "%s", finding), nil
}
