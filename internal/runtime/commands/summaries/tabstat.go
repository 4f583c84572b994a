package summaries

import (
	"cmp"
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/lang/expr"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/result"
)

var tabstatCommand = runtime.Command{
	Name: "tabstat", By: true, Tables: true,
	Summary: "Show chosen statistics of variables, overall or by groups",
	Manual: "The statistics are " + statisticNames + ". Percentiles are Stata's: the first value past the share, or midway " +
		"between two values where the share falls exactly between them. Rows whose group is missing are a group of their own.",
	Examples: []string{"tabstat income hours, stats(count mean sd median)", "tabstat income, by(region) stats(p25 p50 p75)"},
	Declare: func(g *lang.Grammar) runtime.Run {
		list, clauses := lang.Required(g, lang.Variables, "the variables"), declareSample(g)
		by := lang.Option(g, "by", lang.Variables, "the groups")
		wanted := lang.Option(g, "stats|statistics|stat|s", lang.Form[[]statistic]{
			Usage: "STATS", Offer: lang.OfferChoices, Choices: statisticForm.Choices, Parse: lang.List(statisticForm.Parse),
		}, "the statistics; the mean by default")
		noLabel := runtime.NoLabel(g)
		return func(ctx context.Context, c *runtime.Call) error {
			groups, err := groupsOf(c, by.Value)
			if err != nil {
				return err
			}
			variables, err := c.State.Data.Columns.Resolve(list.Value)
			wanted := wanted.Or([]statistic{mean})
			for _, statistic := range wanted {
				err = cmp.Or(err, statistic.admit(variables, list.Span))
			}
			if err != nil {
				return err
			}
			s, err := clauses.of(ctx, c)
			if err != nil {
				return err
			}
			p, _, err := profileOf(ctx, c, s, groups, variables, wanted)
			if err != nil {
				return err
			}
			table := p.table(0, len(wanted), !*noLabel)
			table.Notes = append(table.Notes, s.notes...)
			c.Show(table)
			if len(groups) == 0 {
				return nil
			}
			overall, _, err := profileOf(ctx, c, s, nil, variables, wanted)
			for _, row := range overall.rows {
				table.Totals = append(table.Totals, slices.Concat(totalKeys(len(groups)), row))
			}
			return err
		}
	},
}

// groupsOf gives the variables of the by prefix, and then those of an option.
func groupsOf(c *runtime.Call, option lang.VarList) (expr.Schema, error) {
	prefix, err := c.By()
	if err != nil {
		return nil, err
	}
	groups, err := c.State.Data.Columns.Resolve(option)
	return slices.Concat(prefix, groups.Without(prefix)), err
}

// totalKeys fills the key columns of a row of totals.
func totalKeys(count int) []result.Value {
	keys := make([]result.Value, count)
	keys[0] = "Total"
	return keys
}
