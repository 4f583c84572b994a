package rows

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var duplicatesTagCommand = command.Command{
	Name:     "duplicates tag",
	Summary:  "Count in each row how many others repeat it",
	Manual:   "The new variable is 0 in a row that has no duplicate. Two missing values count as equal. Rows that if or in leaves out are not compared, and are missing.",
	Examples: []string{"duplicates tag region urban, generate(others)"},
	Declare: func(g *syntax.Grammar) command.Run {
		choice := command.ChooseOptional(g, comparedHelp)
		name := syntax.RequiredOption(g, "generate|gen", syntax.NewName, "the new variable")
		return func(ctx context.Context, c *command.Call) error {
			_, others, err := countOthers(ctx, c, choice)
			if err == nil {
				err = c.State.Data.Columns.RequireNew(name.Value)
			}
			if err != nil {
				return err
			}
			c.Out.Notef("Generated %s.", lang.QuoteName(name.Value.Text))
			return c.Data.Set(ctx, c.State.Data.With(plan.Named{Name: name.Value.Text, Expr: others}))
		}
	},
}

var duplicatesListCommand = command.Command{
	Name: "duplicates list", Purpose: command.Reads, Tables: true, Reach: command.Looks,
	Summary:  "Show the rows that repeat",
	Manual:   "Shows them group by group, in the order of their values, each with its number in the data. Two missing values count as equal.",
	Examples: []string{"duplicates list region urban"},
	Declare: func(g *syntax.Grammar) command.Run {
		choice, noLabel := command.ChooseOptional(g, comparedHelp), command.NoLabel(g)
		return func(ctx context.Context, c *command.Call) error {
			compared, others, err := countOthers(ctx, c, choice)
			if err != nil {
				return err
			}
			rows, row := c.State.Data.Compute(plan.Named{Name: compared.UnusedName("Row"), Expr: expr.RowID(expr.Over{})})
			opensGroup := expr.Relate(expr.Equal, expr.RowID(expr.Over{Partition: compared.Refs()}), expr.Int(1))
			rows, group := rows.Where(expr.Relate(expr.Greater, others, expr.Int(0))).
				Compute(plan.Named{Name: compared.UnusedName("Group"), Expr: expr.Windowed(expr.RunningSum, opensGroup.Number(), expr.Over{Order: compared.Refs()})})
			table, err := c.Query.Preview(ctx, rows.Sort(plan.Ascending(group...)...).Select(slices.Concat(group, row, compared)), !*noLabel)
			if err != nil {
				return err
			}
			if table.Title = "Duplicates in " + wording.Listed(compared.Names()); len(table.Rows) == 0 {
				table.Notes = append(table.Notes, "No row repeats.")
			}
			c.Out.Show(table)
			return nil
		}
	},
}

// countOthers gives for each chosen row how many other chosen rows agree with it on the variables that are compared.
func countOthers(ctx context.Context, c *command.Call, choice command.Choice) (compared expr.Schema, others *expr.Expr, err error) {
	chosen, err := c.Check.Condition(ctx, choice.Rows)
	if err != nil {
		return nil, nil, err
	}
	if compared, err = c.State.Data.Columns.ResolveOrAll(choice.Variables.Value); err != nil {
		return nil, nil, err
	}
	among := func(e *expr.Expr) *expr.Expr {
		if chosen == nil {
			return e
		}
		return e.Only(chosen)
	}
	copies := expr.Windowed(expr.Count, among(expr.Bool(true)), expr.Over{Partition: compared.Refs()})
	return compared, among(expr.Apply(expr.Subtract, expr.BigInt, copies, expr.Constant(expr.BigInt, int64(1)))), nil
}
