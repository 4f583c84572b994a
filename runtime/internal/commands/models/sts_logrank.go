package models

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/tabular"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// mostComparedGroups bounds the work at each failure, which grows with their square.
const mostComparedGroups = 200

var stsTestCommand = command.Command{
	Name: "sts test", Aliases: []string{"sts t"}, Tables: true,
	Summary: "Test that groups survive alike",
	Manual: "The log-rank test, of the times that stset declared. It compares each group's failures with those expected if all groups had one hazard. " +
		"With strata(), subjects are compared only with others of their stratum.",
	Examples: []string{exampleSurvival + "sts test region", exampleSurvival + "generate odd = mod(id, 2)\nsts test region, strata(odd)"},
	Declare: func(g *syntax.Grammar) command.Run {
		group := syntax.Required(g, syntax.Variable, "the groups")
		rows := g.Rows()
		strata := syntax.Option(g, "strata|st", syntax.Variables, "compare within the groups of these variables")
		g.Flag("logrank|l", "the only test, and the default")
		return func(ctx context.Context, c *command.Call) error {
			s, err := newSelection(ctx, c, rows)
			if err != nil {
				return err
			}
			keys := expr.Schema{s.column(group.Value)}
			if strata.Given {
				keys = append(keys, s.columns(strata.Value)...)
			}
			if s.err == nil && slices.Contains(keys[1:].Fields(), keys[0].Field) {
				return lang.Errorf(lang.ExecutionError, "%s makes the groups, and cannot also make the strata", lang.QuoteName(keys[0].Name)).At(strata.Span)
			}
			counts, err := s.countExits(ctx, keys, group.Span)
			if err != nil {
				return err
			}
			return counts.logRank(ctx, group.Span)
		}
	},
}

// logRank compares the groups of the first key within those of the others.
func (e *exits) logRank(ctx context.Context, span lang.Span) error {
	c, strata := e.call, e.keys[1:]
	group, err := e.groups(ctx, e.keys[0], span, mostComparedGroups)
	if err != nil {
		return err
	}
	if len(group.names) < 2 {
		return lang.Errorf(lang.ExecutionError, "%s has only one value in these rows, so there is nothing to compare", lang.QuoteName(group.Name)).At(span)
	}
	order := append(plan.Ascending(strata...), plan.SortKey{Expr: e.time.Ref(), Descending: true}, plan.SortKey{Expr: group.Ref()})
	counts := sample{rows: e.counts.SortDistinct(order...), variables: []*variable{group, {value: asNumber(e.time)}, {value: e.leaving}, {value: e.failing}}}
	for _, stratum := range strata {
		counts.variables = append(counts.variables, e.variables[e.position(stratum, true)])
	}
	test, err := stats.NewLogRank(ctx, counts.source(c, &leftOut{}), len(group.names))
	if err != nil {
		return explain(err)
	}
	table := &result.Table{Title: "Failures by " + group.Name, Columns: append(tabular.KeyColumns(e.keys[:1]),
		result.Column{Name: "Observed", Format: result.Count}, result.Column{Name: "Expected", Format: result.Statistic})}
	for code, observed := range test.Observed {
		table.Rows = append(table.Rows, []result.Value{group.levels.Values.ValueIn(c.State.Settings.Zone, code, group.levels.Type), int64(observed), test.Expected[code]})
	}
	tabular.ApplyLabels(e.keys[:1], table.Rows)
	if len(strata) > 0 {
		table.Notes = append(table.Notes, "Expected within the strata of "+wording.Listed(strata.Names())+".")
	}
	table.Notes = append(table.Notes, e.leftOutNotes()...)
	c.Out.MarkVariables(table, 0, e.keys[:1])
	c.Out.Show(table)
	var f figures
	var notes []string
	f.count("Observations", "N", int(e.subjects))
	f.test("", "df", "df", test.Test)
	if test.Test.DF1 < len(group.names)-1 {
		notes = append(notes, "Some groups are never at risk together at a failure, so there are fewer degrees of freedom.")
	}
	f.show(c, "Log-rank test", notes...)
	return nil
}
