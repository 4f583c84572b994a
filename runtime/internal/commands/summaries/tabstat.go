package summaries

import (
	"cmp"
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var tabstatCommand = command.Command{
	Name: "tabstat", By: true, Tables: true, Reach: command.Looks,
	Summary: "Show chosen statistics of variables, overall or by groups",
	Manual: "The statistics are " + statisticNames + ". Percentiles are Stata's: the first value past the share, or midway " +
		"between two values where the share falls exactly between them. Rows whose group is missing are a group of their own.\n\n" + weightsManual,
	Examples: []string{"tabstat income hours, stats(count mean sd median)", "tabstat income, by(region) stats(p25 p50 p75)"},
	Declare: func(g *syntax.Grammar) command.Run {
		list, clauses := syntax.Required(g, syntax.Variables, "the variables"), declareSample(g)
		by := syntax.Option(g, "by", syntax.Variables, "the groups")
		wanted := syntax.Option(g, "stats|statistics|stat|s", syntax.Form[[]statistic]{
			Usage: "STATS", Offer: syntax.OfferChoices, Choices: statisticForm.Choices, Parse: syntax.List(statisticForm.Parse),
		}, "the statistics; the mean by default")
		noLabel := command.NoLabel(g)
		return func(ctx context.Context, c *command.Call) error {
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
			table.Notes = append(table.Notes, s.notesOn(wanted...)...)
			c.Out.Show(table)
			c.Out.MarkVariables(table, 0, groups)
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
func groupsOf(c *command.Call, option syntax.VarList) (expr.Schema, error) {
	prefix, err := c.Check.By()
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
