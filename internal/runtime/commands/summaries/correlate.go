package summaries

import (
	"context"
	"fmt"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/lang/expr"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/plan"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/result"
)

// MaxCorrelated bounds a matrix, whose work grows with the square of its variables.
const MaxCorrelated = 100

var correlateCommand = runtime.Command{
	Name: "correlate", Aliases: []string{"corr", "cor"}, By: true, Tables: true,
	Summary: "Show Pearson's correlations",
	Manual: "Uses the rows in which all the variables have values. Without by, saves their number as r(N), " +
		"and the correlation of the first two variables as r(rho).",
	Examples: []string{"correlate age income hours", "correlate age income hours, pairwise"},
	Declare: func(g *lang.Grammar) runtime.Run {
		choice := runtime.ChooseOptional(g, "the variables; all the numeric ones by default")
		pairwise := g.Flag("pairwise", "use, for each pair, all the rows in which both have values")
		return func(ctx context.Context, c *runtime.Call) error {
			groups, err := c.By()
			if err != nil {
				return err
			}
			variables, err := numericVariables(c, choice.Variables, groups)
			if err != nil {
				return err
			}
			if len(variables) > MaxCorrelated {
				return lang.Errorf(lang.LimitExceeded, "correlate takes at most %d variables, and these are %d", MaxCorrelated, len(variables))
			}
			relation, err := c.Selection(ctx, choice.Rows)
			if err != nil {
				return err
			}
			return correlate(ctx, c, relation, groups, variables, *pairwise)
		}
	},
}

func correlate(ctx context.Context, c *runtime.Call, relation plan.Relation, groups, variables expr.Schema, pairwise bool) error {
	var present []*expr.Expr
	for _, value := range variables.Refs() {
		present = append(present, value.Present())
	}
	if !pairwise {
		relation = relation.Where(expr.All(present...))
	}
	exprs := []*expr.Expr{expr.RowCount()}
	for i := range variables {
		for j := range i + 1 {
			x, y := measure{x: variables[i].Ref()}.real(), measure{x: variables[j].Ref()}.real()
			if pairwise {
				x, y = x.Only(present[j]), y.Only(present[i])
			}
			exprs = append(exprs, over(over(covariance(x, y), expr.Statistic(expr.SD, x)), expr.Statistic(expr.SD, y)))
		}
	}
	fetched, groupCount, err := c.FirstGroups(ctx, relation, groups, exprs...)
	if err != nil {
		return err
	}
	table := &result.Table{Columns: append(runtime.KeyColumns(groups), result.Column{Name: "Variable", Key: true})}
	for _, variable := range variables {
		table.Columns = append(table.Columns, result.Column{Name: variable.Name, Format: result.Statistic})
	}
	for _, row := range fetched {
		for i, variable := range variables {
			cells := append(slices.Clone(row[:len(groups)]), variable.Name)
			for j := range variables {
				cells = append(cells, correlationAt(row[len(groups)+1:], i, j))
			}
			table.Rows = append(table.Rows, cells)
		}
	}
	runtime.ApplyLabels(groups, table.Rows)
	runtime.NoteCutRows(table, groupCount-int64(len(fetched)), "group")
	runtime.Saved.Delete(c, "r")
	if len(groups) == 0 {
		saved := map[string]result.Value{"rho": correlationAt(fetched[0][1:], min(1, len(variables)-1), 0)}
		if rows, _ := fetched[0][0].(int64); !pairwise {
			saved["N"], table.Notes = rows, []string{fmt.Sprintf("From %s with no missing value.", runtime.Plural(rows, "row"))}
		}
		runtime.Saved.Set(c, "r", saved)
	}
	c.Show(distinctlyNamed(table))
	return nil
}

// correlationAt reads a lower triangle, and undoes the rounding that could take a correlation past 1.
func correlationAt(triangle []result.Value, i, j int) result.Value {
	row, column := max(i, j), min(i, j)
	r, defined := triangle[row*(row+1)/2+column].(float64)
	switch {
	case !defined:
		return nil
	case i == j:
		return 1.0
	}
	return max(-1, min(1, r))
}
