package rows

import (
	"context"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var isidCommand = command.Command{
	Name: "isid", Purpose: command.Reads, Reach: command.Looks, ReturnCode: 459,
	Summary:  "Check that variables tell all rows apart",
	Manual:   "Fails when two rows agree on all the variables, or when one of them is missing.",
	Examples: []string{"isid id", "isid region age, missok"},
	Declare: func(g *syntax.Grammar) command.Run {
		choice, missingAllowed := command.Choose(g, "the variables"), g.Flag("missok", "let missing count as a value")
		return func(ctx context.Context, c *command.Call) error {
			relation, err := choice.Of(ctx, c)
			if err != nil {
				return err
			}
			groups, copies := countCopies(relation)
			rowsWhere := func(condition *expr.Expr) *expr.Expr { return expr.Statistic(expr.Sum, copies.Ref().Only(condition)) }
			counts, err := c.Query.Counts(ctx, groups, rowsWhere(relation.Columns.Complete().Not()), rowsWhere(expr.Relate(expr.Greater, copies.Ref(), expr.Int(1))))
			names := wording.Listed(relation.Columns.Names())
			switch {
			case err != nil:
				return err
			case counts[0] > 0 && !*missingAllowed:
				return lang.Errorf(lang.ExecutionError, "%s cannot identify %s with a missing value", names, wording.Plural(counts[0], "row")).
					At(choice.Variables.Span).Hintf("the option missok lets missing count as a value")
			case counts[1] > 0:
				return lang.Errorf(lang.ExecutionError, "the values of %s are not unique: %s have a duplicate", names, wording.Plural(counts[1], "row")).
					At(choice.Variables.Span).Hintf("see them with by %s: list if count() > 1", strings.Join(relation.Columns.QuotedNames(), " "))
			}
			c.Out.Asidef("Every row has its own %s.", names)
			return nil
		}
	},
}
