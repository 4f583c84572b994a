package reshaping

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/datum"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var wideCommand = command.Command{
	Name:    "reshape wide",
	Summary: "Turn rows into variables such as inc_2020 and inc_2021",
	Manual: "Makes a row for each group of i(), in the order of their first rows, and a variable VAR_VALUE for each value of j, in the order of those names: y_1, y_10, y_2. " +
		"order(value) goes by the values of j, also where those are numbers held as text: y_1, y_2, y_10. " +
		"It warns when it drops other variables, or rows whose j is missing, and when several rows fall in one cell, which then takes the largest value.",
	Examples: []string{"keep if region != null\ncollapse (mean) income, by(urban region)\nreshape wide income, i(urban) j(region)"},
	Declare: func(g *syntax.Grammar) command.Run {
		list, identifiers := syntax.Required(g, syntax.Variables, "the variables to spread"), declareIdentifiers(g)
		j := syntax.RequiredOption(g, "j", syntax.Variable, "the variable whose values become suffixes")
		order := syntax.Option(g, "order", syntax.Choice("name", "value"), "the order of the new variables; by name is the default")
		g.Flag("string", "accepted, but not needed")
		return func(ctx context.Context, c *command.Call) error {
			data, err := c.Data.Active()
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
			levels, anyMissing, err := levelsOf(ctx, c, suffix, MaxReshapeColumns/len(spread))
			if err != nil {
				return err
			}
			byName, byValue := ordersOf(levels, suffix)
			shown := byName
			if order.Value == "value" {
				shown = byValue
			}
			wide, err := widen(c.State.Data.Relation, spread, kept, suffix, levels, shown)
			if err == nil {
				err = warnOfLostRows(ctx, c, kept, suffix, anyMissing)
			}
			if err == nil {
				err = c.Data.Regroup(ctx, wide, data.Passage, command.NamesInWords("One row for each ", kept))
			}
			warnOfDropped(c, data.Columns.Without(used))
			c.Out.Notef("Reshaped to %s.", wording.Shape(c.State.Data.Relation))
			if !order.Given {
				noteOrder(c, spread[0], suffix, byName, byValue)
			}
			return err
		}
	},
}

func noteOrder(c *command.Call, variable, j expr.Column, byName, byValue []level) {
	for i := range byName {
		if byName[i].rank != byValue[i].rank {
			c.Out.Asidef("The new variables are in the order of their names, with %[1]s_%[2]s before %[1]s_%[3]s; order(value) goes by the values of %[4]s.",
				variable.Name, byName[i].suffix, byValue[i].suffix, lang.QuoteName(j.Name))
			return
		}
	}
}

func warnOfLostRows(ctx context.Context, c *command.Call, kept expr.Schema, j expr.Column, anyMissing bool) error {
	keys := append(slices.Clone(kept), j)
	// Most often each row has a cell of its own, which is much quicker to find out than which do not.
	all, err := c.Query.Count(ctx, c.State.Data.Relation)
	if err != nil {
		return err
	}
	if !anyMissing {
		if cells, err := c.Query.Count(ctx, c.State.Data.Aggregate(keys)); err != nil || cells == all {
			return err
		}
	}
	long, position := c.State.Data.Positioned()
	cells := long.Aggregate(keys, plan.Unnamed(expr.RowCount(), expr.Statistic(expr.Min, position.Ref()))...)
	rows, firstRow := cells.Columns[len(keys)].Ref(), cells.Columns[len(keys)+1]
	repeated := expr.All(j.Ref().Present(), expr.Relate(expr.Greater, rows, expr.Int(1)))
	counts, err := c.Query.Counts(ctx, cells, expr.Statistic(expr.Sum, rows.Only(j.Ref().Missing())), expr.CountWhere(repeated))
	if counts[0] > 0 {
		c.Out.Warnf("Dropped the values of %s whose %s is missing.", wording.Plural(counts[0], "row"), lang.QuoteName(j.Name))
	}
	if counts[1] == 0 {
		return err
	}
	first, err := c.Query.Fetch(ctx, cells.Where(repeated).SortDistinct(plan.Ascending(firstRow)...).Slice(0, 1).Select(keys))
	if err != nil {
		return err
	}
	values := make([]string, len(keys))
	for i, key := range keys {
		values[i] = lang.QuoteName(key.Name) + " = " + datum.Label(first[0][i])
	}
	c.Out.Warnf("Merged the duplicate rows of %s, keeping the largest value; the first has %s. To choose for yourself, collapse first.",
		wording.Plural(counts[1], "cell"), strings.Join(values, ", "))
	return nil
}
