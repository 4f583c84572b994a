package models

import (
	"cmp"
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/tabular"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var stsListCommand = command.Command{
	Name: "sts list", Aliases: []string{"sts l"}, Tables: true,
	Summary: "List the Kaplan-Meier survivor function",
	Manual: "Declare the times first, with stset. There is a row for each time at which a subject fails or is censored, " +
		"and those who are censored are still at risk at that time. The standard error is Greenwood's, and the interval is made on ln(-ln S).",
	Examples: []string{exampleSurvival + "sts list", exampleSurvival + "sts list, by(region) into(curves)"},
	Declare: func(g *syntax.Grammar) command.Run {
		rows := g.Rows()
		by := syntax.Option(g, "by", syntax.Variables, "estimate a function for each group of these variables")
		level := declareLevel(g)
		return func(ctx context.Context, c *command.Call) error {
			s, err := newSelection(ctx, c, rows)
			if err != nil {
				return err
			}
			var keys expr.Schema
			if by.Given {
				keys = s.columns(by.Value)
			}
			counts, err := s.countExits(ctx, keys, by.Span)
			if err != nil {
				return err
			}
			table, err := counts.table(ctx, level.Or(stats.UsualLevel))
			if err != nil {
				return err
			}
			c.Out.Show(table)
			state.Saved.Set(c.State, "r", map[string]result.Value{"N": counts.subjects})
			return nil
		}
	},
}

// exits has a row for each group and time, which counts the subjects who leave then.
type exits struct {
	*selection
	counts   plan.Relation
	keys     expr.Schema
	time     expr.Column
	subjects int64
	// leaving counts those who fail or are censored, and failing the first kind.
	leaving, failing *expr.Expr
}

// countExits completes a selection with the declared times and some keys, and counts the rows that it leaves out.
func (s *selection) countExits(ctx context.Context, keys expr.Schema, span lang.Span) (*exits, error) {
	time, failure := s.survival()
	for _, key := range keys {
		s.grouping(key, span)
	}
	if s.err != nil {
		return nil, s.err
	}
	e := &exits{selection: s, keys: keys, time: s.variables[time.Parts[0].Variable].Column}
	if slices.Contains(keys.Fields(), e.time.Field) {
		return nil, lang.Errorf(lang.ExecutionError, "%s is the survival time, and cannot also make the groups", lang.QuoteName(e.time.Name)).At(span)
	}
	tallies := []*expr.Expr{expr.CountWhere(s.complete()), expr.RowCount()}
	for _, v := range s.variables {
		tallies = append(tallies, expr.CountWhere(v.value.Missing()))
	}
	totals, err := s.call.Query.Counts(ctx, s.rows, tallies...)
	if err != nil {
		return nil, err
	}
	e.subjects, s.left = totals[0], leftOut{rows: int(totals[1] - totals[0])}
	for _, lacking := range totals[2:] {
		s.left.lacking = append(s.left.lacking, lacking > 0)
	}
	if e.subjects == 0 {
		return nil, lang.Errorf(lang.ExecutionError, "no subject is at risk in these rows").Hintf("a subject needs a time above 0, and no missing failure or group")
	}
	failing := expr.RowCount()
	if failure.Parts != nil {
		failing = expr.CountWhere(expr.Relate(expr.Equal, s.variables[failure.Parts[0].Variable].value, expr.Real(1)))
	}
	e.counts = s.rows.Where(s.complete()).Aggregate(append(slices.Clone(keys), e.time), plan.Unnamed(expr.RowCount(), failing)...)
	e.leaving, e.failing = asNumber(e.counts.Columns[len(keys)+1]), asNumber(e.counts.Columns[len(keys)+2])
	return e, nil
}

// inOrder gives the keys, the time, and three numbers: those who leave, those who fail, and all of the group.
func (e *exits) inOrder() plan.Relation {
	all := expr.Windowed(expr.Sum, e.leaving, expr.Over{Partition: e.keys.Refs()})
	counts, numbers := e.counts.Compute(plan.Unnamed(e.leaving, e.failing, all)...)
	order := append(slices.Clone(e.keys), e.time)
	return counts.SortDistinct(plan.Ascending(order...)...).Select(slices.Concat(order, numbers))
}

func (e *exits) table(ctx context.Context, level float64) (*result.Table, error) {
	c, at := e.call, len(e.keys)
	rows, total, err := c.Query.FetchFirst(ctx, e.inOrder())
	if err != nil {
		return nil, err
	}
	if int64(len(rows)) < total && c.Out.Stores() {
		return nil, lang.Errorf(lang.LimitExceeded, "into() stores at most %s, and there are %s", wording.Plural(len(rows), "time"), wording.Grouped(total)).
			Hintf("round the times up to a coarser unit, and stset those")
	}
	variables := append(slices.Clone(e.keys), e.time)
	table := &result.Table{Title: "Kaplan-Meier survivor function", Columns: tabular.KeyColumns(variables)}
	for _, name := range []string{"At risk", "Failed", "Censored"} {
		table.Columns = append(table.Columns, result.Column{Name: name, Format: result.Count})
	}
	table.Columns = slices.Concat(table.Columns, statisticColumns("Survivor", "Std Err"), intervalColumns(level))
	var curve stats.Survivor
	for _, row := range rows {
		leaving, _ := row[at+1].(float64)
		failing, _ := row[at+2].(float64)
		if all, _ := row[at+3].(float64); curve.AtRisk == 0 {
			// The last group has run out, so this row starts the next.
			curve = stats.NewSurvivor(all)
		}
		cells := append(row[:at+1:at+1], int64(curve.AtRisk), int64(failing), int64(leaving-failing))
		curve.Pass(failing, leaving-failing)
		lower, upper := curve.Interval(level)
		table.Rows = append(table.Rows, append(cells, curve.Share, number(curve.StdErr()), number(lower), number(upper)))
	}
	tabular.ApplyLabels(e.keys, table.Rows)
	tabular.NoteCutRows(table, total-int64(len(rows)), "time")
	table.Notes = append(table.Notes, e.leftOutNotes()...)
	c.Out.MarkVariables(table, 0, variables)
	return table, nil
}

// groups gives a key as a factor whose levels are known, of which there may be so many.
func (e *exits) groups(ctx context.Context, key expr.Column, span lang.Span, most int) (*variable, error) {
	group := e.variables[e.factor(key, "n", span)]
	found, err := e.call.Query.Count(ctx, e.rows.Where(e.complete()).Aggregate(expr.Schema{key}, plan.Named{Expr: expr.RowCount()}))
	if err != nil {
		return nil, err
	}
	if found > int64(most) {
		return nil, lang.Errorf(lang.LimitExceeded, "%s takes at most %d groups, and %s has %s", e.call.Name, most, lang.QuoteName(group.Name), wording.Grouped(found)).
			At(span).Hintf("recode it into fewer, or choose some with if")
	}
	return group, cmp.Or(e.err, e.readLevels(ctx, group))
}
