package summaries

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/tabular"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// MaxCorrelated bounds a matrix, whose work grows with the square of its variables.
const MaxCorrelated = 100

var correlateCommand = command.Command{
	Name: "correlate", Aliases: []string{"corr", "cor"}, By: true, Tables: true, Reach: command.Reports,
	Summary: "Show Pearson's correlations",
	Manual: "Uses the rows in which all the variables have values. Without by, saves their number as r(N), " +
		"and the correlation of the first two variables as r(rho).\n\n" +
		"With a weight, means and products are weighted. Its kind changes only r(N), which an fweight makes the total of the weights.",
	Examples: []string{"correlate age income hours", "correlate age income hours, pairwise", "correlate age income [aweight=hours]"},
	Declare: func(g *syntax.Grammar) command.Run {
		list, clauses := syntax.Optional(g, syntax.Variables, "the variables; all the numeric ones by default"), declareSample(g)
		pairwise := g.Flag("pairwise", "use, for each pair, all the rows in which both have values")
		return func(ctx context.Context, c *command.Call) error {
			groups, err := c.Check.By()
			if err != nil {
				return err
			}
			variables, err := numericVariables(c, list, groups)
			if err != nil {
				return err
			}
			if len(variables) > MaxCorrelated {
				return lang.Errorf(lang.LimitExceeded, "correlate takes at most %d variables, and these are %d", MaxCorrelated, len(variables))
			}
			s, err := clauses.of(ctx, c)
			if err != nil {
				return err
			}
			return correlate(ctx, c, s, groups, variables, *pairwise)
		}
	},
}

func correlate(ctx context.Context, c *command.Call, s sample, groups, variables expr.Schema, pairwise bool) error {
	if !pairwise {
		s.Relation = s.Where(variables.Complete())
	}
	exprs, pairs := momentsOf(s, variables, pairwise)
	fetched, groupCount, err := c.Query.FirstGroups(ctx, s.Relation, groups, exprs...)
	if err != nil {
		return err
	}
	table := &result.Table{Columns: append(tabular.KeyColumns(groups), result.Column{Name: "Variable", Key: true})}
	for _, variable := range variables {
		table.Columns = append(table.Columns, result.Column{Name: variable.Name, Format: result.Statistic})
	}
	for _, row := range fetched {
		for i, variable := range variables {
			cells := append(slices.Clone(row[:len(groups)]), variable.Name)
			for j := range variables {
				cells = append(cells, pairs[i][j].correlation(row[len(groups):]))
			}
			table.Rows = append(table.Rows, cells)
		}
	}
	tabular.ApplyLabels(groups, table.Rows)
	tabular.NoteCutRows(table, groupCount-int64(len(fetched)), "group")
	state.Saved.Delete(c.State, "r")
	if len(groups) == 0 {
		saved := map[string]result.Value{"rho": pairs[min(1, len(variables)-1)][0].correlation(fetched[0])}
		if rows, _ := result.Float(fetched[0][0]); !pairwise {
			saved["N"], table.Notes = wholeIfPossible(rows), []string{fmt.Sprintf("From %s with no missing value.", countedRows(rows))}
		}
		state.Saved.Set(c.State, "r", saved)
	}
	table.Notes = append(table.Notes, s.notes...)
	c.Out.Show(distinctlyNamed(table))
	c.Out.MarkVariables(table, len(groups)+1, variables)
	return nil
}

// pair says where two variables' covariance and standard deviations stand among the statistics.
// Under a weight these lack their divisor, which cancels.
type pair struct{ covariance, first, second int }

// momentsOf lists the count of rows, and then each distinct moment once.
func momentsOf(s sample, variables expr.Schema, pairwise bool) (statistics []*expr.Expr, pairs [][]pair) {
	statistics, pairs = []*expr.Expr{s.observations()}, make([][]pair, len(variables))
	add := func(statistic *expr.Expr) int {
		statistics = append(statistics, statistic)
		return len(statistics) - 1
	}
	// Unlike its covariance with itself, a constant's standard deviation is exactly 0 in every engine.
	spread := func(x *expr.Expr) int {
		return add(expr.Apply(expr.Finite, expr.Double, expr.Apply(expr.SD, expr.Double, x)))
	}
	relative, together := expr.Relative, func(x, y *expr.Expr) int { return add(expr.Apply(expr.Covariance, expr.Double, x, y)) }
	if s.weight != nil {
		weighted := measure{weight: s.weight, kind: s.kind}
		relative = expr.RelativeInProducts
		spread = func(x *expr.Expr) int { return add(expr.Apply(expr.Sqrt, expr.Double, weighted.of(x).squares())) }
		together = func(x, y *expr.Expr) int {
			if pairwise {
				x, y = x.Only(y.Present()), y.Only(x.Present())
			}
			return add(weighted.of(x).products(y))
		}
	}
	numbers := variables.Refs()
	for i := range variables {
		numbers[i] = relative(numbers[i])
		x := numbers[i]
		own := spread(x)
		pairs[i] = make([]pair, len(variables))
		pairs[i][i] = pair{own, own, own}
		for j := range i {
			y := numbers[j]
			both := pair{together(x, y), own, pairs[j][j].first}
			if pairwise {
				both.first, both.second = spread(x.Only(y.Present())), spread(y.Only(x.Present()))
			}
			pairs[i][j], pairs[j][i] = both, both
		}
	}
	return statistics, pairs
}

// correlation is missing unless both variables vary. It undoes the rounding that could take it past 1.
func (p pair) correlation(statistics []result.Value) result.Value {
	covariance, _ := statistics[p.covariance].(float64)
	first, _ := statistics[p.first].(float64)
	second, _ := statistics[p.second].(float64)
	switch r := covariance / first / second; {
	case math.IsNaN(r) || math.IsInf(r, 0):
		return nil
	case p.first == p.second:
		return 1.0
	default:
		return max(-1, min(1, r))
	}
}
