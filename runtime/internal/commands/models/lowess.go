package models

import (
	"cmp"
	"context"
	"errors"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var lowessCommand = command.Command{
	Name: "lowess", Purpose: command.Writes,
	Summary: "Add a variable that is one smoothed along another",
	Manual: "Cleveland's smoother, as in R: at each X, a line through the nearest rows, with weights that fall with their distance, and then three refits that give outliers less weight. " +
		"Stata's differs, and depends on the order of ties. The result is missing where Y or X is. The rows are held in memory.",
	Examples: []string{"lowess income age, gen(smooth) bandwidth(0.8)\ntwoway (scatter income age) (line smooth age)"},
	Declare: func(g *syntax.Grammar) command.Run {
		y, x := syntax.Required(g, syntax.Variable.As("Y"), "the variable to smooth"), syntax.Required(g, syntax.Variable.As("X"), "the variable to smooth it along")
		rows, name := g.Rows(), syntax.RequiredOption(g, "generate|gen", syntax.NewName, "the new variable")
		share := syntax.Option(g, "bandwidth|bwidth|bw", numberIn("SHARE", "a share above 0, and at most 1", func(f float64) bool { return f > 0 && f <= 1 }),
			"the share of the rows in each window; 2/3 by default")
		return func(ctx context.Context, c *command.Call) error {
			s, err := newSelection(ctx, c, rows)
			if err != nil {
				return err
			}
			smoothed, along := s.measured(y.Value), s.measured(x.Value)
			if err := cmp.Or(s.err, s.rows.Columns.RequireNew(name.Value)); err != nil {
				return err
			}
			if err := s.requireRows(ctx, stats.MostSmoothedRows); err != nil {
				return err
			}
			places, values, err := stats.Lowess(reporting(ctx, c), s.stream(), smoothed, along, share.Or(2.0/3))
			if problem, found := errors.AsType[*stats.Problem](err); found && problem.Cause == stats.TooMuchWork {
				return errorOf(problem).Hintf("round %s to fewer digits, or take a smaller bandwidth()", lang.QuoteName(along.Name))
			} else if err != nil {
				return s.explain(err)
			}
			dictionary := plan.NewDictionary(len(places), expr.Double, plan.Vector{Floats: places}, expr.Double, plan.Vector{Floats: values})
			relation, value := s.unchosen.LookUp(s.variables[along.Parts[0].Variable].value, dictionary)
			c.Out.Notef("Generated %s: %s smoothed along %s.", lang.QuoteName(name.Value.Text), smoothed.Name, along.Name)
			for _, note := range s.leftOutNotes() {
				c.Out.Asidef("%s", note)
			}
			return c.Data.Set(ctx, relation.With(plan.Named{Name: name.Value.Text, Expr: value.Only(expr.All(s.condition, s.complete()))}))
		}
	},
}
