package reshaping

import (
	"cmp"
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/lang/expr"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/plan"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/result"
)

var wideCommand = runtime.Command{
	Name:    "reshape wide",
	Summary: "Turn rows into variables such as inc_2020 and inc_2021",
	Manual: "Makes a row for each group of i(), in the order of their first rows, and a variable VAR_VALUE for each value of j, in the order of those names. " +
		"It warns when it drops other variables, or rows whose j is missing, and when several rows fall in one cell, which then takes the largest value.",
	Examples: []string{"keep if region != null\ncollapse (mean) income, by(urban region)\nreshape wide income, i(urban) j(region)"},
	Declare: func(g *lang.Grammar) runtime.Run {
		list, identifiers := lang.Required(g, lang.Variables, "the variables to spread"), declareIdentifiers(g)
		j := lang.RequiredOption(g, "j", lang.Variable, "the variable whose values become suffixes")
		g.Flag("string", "accepted, but not needed")
		return func(ctx context.Context, c *runtime.Call) error {
			data, err := c.Data()
			if err != nil {
				return err
			}
			spread, listErr := data.Columns.Resolve(list.Value)
			kept, identifiersErr := data.Columns.Resolve(identifiers.Value)
			suffix, jErr := data.Columns.Find(j.Value)
			if err := cmp.Or(listErr, identifiersErr, jErr); err != nil {
				return err
			}
			used, role := slices.Concat(kept, expr.Schema{suffix}, spread), map[string]bool{}
			for _, column := range used {
				if role[column.Name] {
					return lang.Errorf(lang.ExecutionError, "%s can be only one of a variable to spread, i() and j()", lang.QuoteName(column.Name))
				}
				role[column.Name] = true
			}
			wide, err := widen(ctx, c, spread, kept, suffix)
			if err == nil {
				err = warnOfLostRows(ctx, c, kept, suffix)
			}
			if err == nil {
				err = c.ReplaceRows(ctx, wide)
			}
			warnOfDropped(c, data.Columns.Without(used))
			c.Notef("Reshaped to %s.", runtime.Shape(c.State.Data.Relation))
			return err
		}
	},
}

type level struct {
	suffix string
	value  *expr.Expr
}

func levelsOf(ctx context.Context, c *runtime.Call, j expr.Column, most int) (levels []level, err error) {
	distinct := c.State.Data.Where(j.Ref().Present()).Aggregate(expr.Schema{j}).Slice(0, int64(most)+1)
	err = c.Stream(ctx, distinct, func(batch *plan.Batch) error {
		for row := range batch.Rows {
			levels = append(levels, level{result.Text(batch.Vectors[0].Value(row, j.Type)), batch.Vectors[0].Constant(row, j.Type)})
		}
		return nil
	})
	switch {
	case err != nil:
	case len(levels) == 0:
		err = lang.Errorf(lang.ExecutionError, "%s has no values to make variables of", lang.QuoteName(j.Name))
	case len(levels) > most:
		err = lang.Errorf(lang.LimitExceeded, "reshape makes at most %s, and %s has too many values for that",
			runtime.Plural(MaxReshapeColumns, "variable"), lang.QuoteName(j.Name)).Hintf("check that i() and j() are not swapped")
	}
	slices.SortFunc(levels, func(a, b level) int { return cmp.Compare(a.suffix, b.suffix) })
	return levels, err
}

func widen(ctx context.Context, c *runtime.Call, spread, kept expr.Schema, j expr.Column) (plan.Relation, error) {
	levels, err := levelsOf(ctx, c, j, MaxReshapeColumns/len(spread))
	if err != nil {
		return plan.Relation{}, err
	}
	long, position := c.State.Data.Positioned()
	cells := plan.Unnamed(expr.Statistic(expr.Min, position.Ref()))
	var names []lang.Text
	for _, variable := range spread {
		for _, level := range levels {
			name, cell := variable.Name+"_"+level.suffix, variable.Ref().Only(expr.Relate(expr.Equal, j.Ref(), level.value))
			names, cells = append(names, lang.Text{Text: name}), append(cells, plan.Named{Name: name, Expr: expr.Statistic(expr.Max, cell)})
		}
	}
	wide := long.Aggregate(kept, cells...)
	firstRow, made := wide.Columns[len(kept)], wide.Columns[len(kept)+1:]
	for i := range made {
		made[i].Values = spread[i/len(levels)].Values
	}
	return wide.SortDistinct(plan.Ascending(firstRow)...).Select(slices.Concat(kept, made)), kept.RequireNew(names...)
}

func warnOfLostRows(ctx context.Context, c *runtime.Call, kept expr.Schema, j expr.Column) error {
	cells := c.State.Data.Aggregate(append(slices.Clone(kept), j), plan.Named{Expr: expr.RowCount()})
	rows := cells.Columns[len(kept)+1].Ref()
	counts, err := c.Counts(ctx, cells,
		expr.Statistic(expr.Sum, rows.Only(j.Ref().Missing())), expr.CountWhere(expr.All(j.Ref().Present(), expr.Relate(expr.Greater, rows, expr.Int(1)))))
	if counts[0] > 0 {
		c.Warnf("Dropped the values of %s whose %s is missing.", runtime.Plural(counts[0], "row"), lang.QuoteName(j.Name))
	}
	if counts[1] > 0 {
		c.Warnf("Merged the duplicate rows of %s, keeping the largest value. To choose for yourself, collapse first.", runtime.Plural(counts[1], "cell"))
	}
	return err
}
