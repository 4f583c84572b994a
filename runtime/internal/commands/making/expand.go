package making

import (
	"context"
	"math"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var expandCommand = command.Command{
	Name:    "expand",
	Summary: "Copy rows",
	Manual: "Each row is to occur that many times, rounded to a whole number. A row stays as it is if that is below 2 or missing, or if if or in leaves it out. " +
		"The copies go at the end, in the order of their originals. " + limitManual,
	Examples: []string{"expand 2 if urban, generate(copy)", "expand hours / 20\nsort id"},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := syntax.Required(g, syntax.Expression.As("N|EXPR"), "how often each row is to occur")
		rows, mark := g.Rows(), syntax.Option(g, "generate|gen", syntax.NewName, "a new variable, which is 0 in the originals and 1 in the copies")
		return func(ctx context.Context, c *command.Call) error {
			times, err := timesOf(ctx, c, typed.Value, rows)
			if err == nil && mark.Given {
				err = c.State.Data.Columns.RequireNew(mark.Value)
			}
			if err != nil {
				return err
			}
			data, row := numbered(c.State.Data.Relation)
			runs, added, err := fetchCopies(ctx, c, data.Project(plan.Unnamed(row.Ref(), times)...), typed.Span)
			if err != nil {
				return err
			}
			originals := c.State.Data.Relation
			if mark.Given {
				originals, data = originals.With(marked(mark.Value.Text, 0)), data.With(marked(mark.Value.Text, 1))
			}
			c.Out.Notef("Added %s.", wording.Plural(added, "row"))
			if added == 0 {
				return c.Data.Set(ctx, originals)
			}
			copied := expr.NewColumn("", expr.BigInt)
			index, err := loadNumbers(ctx, c, expr.Schema{copied}, runs.rowNumbers)
			if err != nil {
				return err
			}
			copies := index.Join(plan.InnerJoin, data.Select(append(slices.Clone(data.Columns), row)), expr.Relate(expr.Equal, copied.Ref(), row.Ref()))
			return c.Data.AddRows(ctx, followedBy(originals, copies.SortDistinct(index.Order...).Select(data.Columns)), state.Repeated, "Copies of rows")
		}
	},
}

// timesOf gives a DOUBLE that is missing in the rows that are left out.
func timesOf(ctx context.Context, c *command.Call, node syntax.Node, rows *syntax.Rows) (*expr.Expr, error) {
	scope, err := c.Check.Scope()
	if err != nil {
		return nil, err
	}
	times, err := scope.Check(node)
	if err != nil {
		return nil, err
	}
	if times = times.Concrete(); times.Domain() != expr.Numeric {
		return nil, lang.Errorf(lang.TypeMismatch, "expand needs a number, but this is %s", times.Domain()).At(node.Where())
	}
	chosen, err := c.Check.Condition(ctx, rows)
	if times = expr.Apply(expr.Finite, expr.Double, times.CastTo(expr.Double)); chosen != nil {
		times = times.Only(chosen)
	}
	if err == nil {
		err = c.Check.Settle(ctx, c.State.Data.Relation, &times)
	}
	return times, err
}

// copyRun is the copies of the row with that number.
type copyRun struct{ row, copies int64 }

type copyRuns []copyRun

// fetchCopies reads rows that have their number, and how often they are to occur.
func fetchCopies(ctx context.Context, c *command.Call, rows plan.Relation, span lang.Span) (runs copyRuns, total int64, err error) {
	const leastWithCopy = 1.5
	err = c.Query.Stream(ctx, rows.Where(expr.Relate(expr.GreaterOrEqual, rows.Columns[1].Ref(), expr.Real(leastWithCopy))), func(batch *plan.Batch) error {
		for i := range batch.Rows {
			copies := math.Round(batch.Vectors[1].Floats[i]) - 1
			if copies > float64(MaxAddedRows-total) {
				return errTooManyRows(c, span)
			}
			runs, total = append(runs, copyRun{batch.Vectors[0].Ints[i], int64(copies)}), total+int64(copies)
		}
		return nil
	})
	return runs, total, err
}

// rowNumbers gives, for each copy, the number of its original.
func (runs copyRuns) rowNumbers(yield func([]int64) bool) {
	row := make([]int64, 1)
	for _, run := range runs {
		for range run.copies {
			if row[0] = run.row; !yield(row) {
				return
			}
		}
	}
}
