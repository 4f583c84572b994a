package rows

import (
	"context"
	"fmt"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

const comparedHelp = "the variables to compare; all by default"

var duplicatesReportCommand = command.Command{
	Name: "duplicates report", Purpose: command.Reads, Tables: true, Reach: command.Reports,
	Summary:  "Count the rows that repeat",
	Manual:   "Two missing values count as equal. Saves the number of rows as r(N), and of distinct ones as r(unique_value).",
	Examples: []string{"duplicates report", "duplicates report region urban"},
	Declare: func(g *syntax.Grammar) command.Run {
		choice := command.ChooseOptional(g, comparedHelp)
		return func(ctx context.Context, c *command.Call) error {
			relation, err := choice.Of(ctx, c)
			if err != nil {
				return err
			}
			groups, copies := countCopies(relation)
			sizes, err := c.Query.Fetch(ctx, groups.Group(expr.Schema{copies}, plan.Named{Expr: expr.RowCount()}))
			if err != nil {
				return err
			}
			table := &result.Table{Columns: []result.Column{{Name: "Copies", Key: true}, {Name: "Rows", Format: result.Count}, {Name: "Surplus", Format: result.Count}}}
			var rows, distinct int64
			for _, size := range sizes {
				copies, _ := size[0].(int64)
				times, _ := size[1].(int64)
				table.Rows = append(table.Rows, []result.Value{copies, copies * times, (copies - 1) * times})
				rows, distinct = rows+copies*times, distinct+times
			}
			table.Title = fmt.Sprintf("Duplicates in %s", wording.Listed(relation.Columns.Names()))
			table.Totals = [][]result.Value{{"Total", rows, rows - distinct}}
			state.Saved.Set(c.State, "r", map[string]result.Value{"N": rows, "unique_value": distinct})
			c.Out.Show(table)
			return nil
		}
	},
}

// countCopies gives each distinct row of a relation, and the column that says how often it occurs.
func countCopies(relation plan.Relation) (plan.Relation, expr.Column) {
	groups := relation.Aggregate(relation.Columns, plan.Named{Expr: expr.RowCount()})
	return groups, groups.Columns[len(relation.Columns)]
}

var duplicatesDropCommand = command.Command{
	Name:     "duplicates drop",
	Summary:  "Keep the first of the rows that repeat",
	Manual:   "Two missing values count as equal. Rows that if or in leaves out are neither compared nor dropped.",
	Examples: []string{"duplicates drop", "duplicates drop region"},
	Declare: func(g *syntax.Grammar) command.Run {
		choice := command.ChooseOptional(g, comparedHelp)
		g.Flag("force", "accepted, but not needed")
		telling := command.DeclareTelling(g)
		return func(ctx context.Context, c *command.Call) error {
			data, err := c.Data.Active()
			if err != nil {
				return err
			}
			compared, err := data.Columns.ResolveOrAll(choice.Variables.Value)
			if err != nil {
				return err
			}
			reason := state.Saying("Duplicate rows")
			if choice.Variables.Given {
				reason = command.NamesInWords("Duplicates of ", compared)
			}
			return thin(ctx, c, choice.Rows, telling.OfFilter(reason), compared.Refs(), func(peers []*expr.Expr) *expr.Expr {
				return expr.Relate(expr.Equal, expr.RowID(expr.Over{Partition: peers}), expr.Int(1))
			})
		}
	},
}

// thin drops rows among those that if and in choose. Kept is given the keys on which a row's peers agree with it.
func thin(ctx context.Context, c *command.Call, rows *syntax.Rows, passage state.Passage, keys []*expr.Expr, kept func(peers []*expr.Expr) *expr.Expr) error {
	chosen, err := c.Check.Condition(ctx, rows)
	if err != nil {
		return err
	}
	if chosen == nil {
		return c.Data.KeepRows(ctx, c.State.Data.Where(kept(keys)), passage)
	}
	return c.Data.KeepRows(ctx, c.State.Data.Where(expr.Any(chosen.IsTrue().Not(), kept(append(keys, chosen.IsTrue())))), passage)
}
