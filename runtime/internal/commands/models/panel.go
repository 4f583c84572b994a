package models

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var panelCommand = command.Command{
	Name: "panel", Purpose: command.Writes, Into: true,
	Summary: "Declare the data a panel, or describe the panel",
	Manual: `No two rows may have the same id and time. The time is a whole number or a date, and the rows may be in any order.

On a panel, lag(x) and lead(x) give the value one period away within the id, which is missing across a gap. A date's periods are days, unless period() names others; any date within a period then stands for it. Weeks run from Monday to Sunday, but dates that all start Stata's weeks, of which a year has 52, go by those.

The option robust clusters by the id. The panel is cleared when its id or time changes, and by commands that make other rows, such as join.`,
	Examples: []string{examplePanel + "generate growth = income / lag(income) - 1", examplePanel + "panel",
		examplePanel + "generate month = dateadd(date(\"2024-01-31\"), year - 2021, \"month\")\npanel shop month, period(month)"},
	Declare: func(g *syntax.Grammar) command.Run {
		id := syntax.Optional(g, syntax.Variable.As("ID"), "the unit, such as a firm or a person")
		time := syntax.Optional(g, syntax.Variable.As("TIME"), "the period")
		period := syntax.Option(g, "period", periodForm, "the step of a time that is a date; day by default")
		g.Check(func() error {
			if period.Given && !id.Given {
				return lang.Errorf(lang.SyntaxError, "period() needs the panel's id and time before it").At(period.Span)
			}
			if id.Given && (!time.Given || id.Value.Text == time.Value.Text) {
				return lang.Errorf(lang.SyntaxError, "a panel needs two variables: an id and a time").At(id.Span)
			}
			return nil
		})
		return func(ctx context.Context, c *command.Call) error {
			return declaration{id: id.Value, time: time.Value, period: expr.Period(period.Value), periodSpan: period.Span}.run(ctx, c)
		}
	},
}

var panelClearCommand = command.Command{
	Name: "panel clear", Purpose: command.Writes,
	Summary:  "Forget the panel",
	Manual:   "lag and lead go by the order of the rows again.",
	Examples: []string{examplePanel + "panel clear"},
	Declare:  func(*syntax.Grammar) command.Run { return clearPanel },
}

func clearPanel(ctx context.Context, c *command.Call) error {
	active, err := c.Data.Active()
	if err != nil {
		return err
	}
	c.Out.Notef("The data are not a panel.")
	if active.Panel == nil {
		return nil
	}
	data := *active
	data.Panel = nil
	return c.Data.Activate(ctx, data)
}

// describePanel also refuses a panel whose rows the id and the time do not tell apart.
func describePanel(ctx context.Context, c *command.Call) error {
	data := c.State.Data
	ids := data.PanelIDs()
	time, hasTime := data.PanelTime()
	switch {
	case ids == nil && !hasTime:
		c.Out.Notef("The data are not a panel; %s ID TIME declares one.", c.Name)
		return nil
	case !hasTime:
		return describeGroups(ctx, c, ids)
	}
	placed, period := place(data.Relation, ids, data.Panel.PeriodOf(time))
	units := placed.Aggregate(ids, plan.Unnamed(
		expr.RowCount(), expr.Statistic(expr.CountDistinct, period.Ref()),
		expr.Statistic(expr.Min, period.Ref()), expr.Statistic(expr.Max, period.Ref()),
		expr.Statistic(expr.Min, time.Ref()), expr.Statistic(expr.Max, time.Ref()))...)
	per := units.Columns.Refs()[len(ids):]
	rows, periods, from, to, first, last := per[0], per[1], per[2], per[3], per[4], per[5]
	hasGap := expr.Relate(expr.GreaterOrEqual, expr.Arithmetic(expr.Subtract, to.CastTo(expr.Double), from.CastTo(expr.Double)), periods)
	totals, err := c.Query.Totals(ctx, units,
		expr.CountWhere(expr.Relate(expr.Less, periods, rows)), expr.RowCount(), expr.Statistic(expr.Sum, rows),
		expr.Statistic(expr.Min, first), expr.Statistic(expr.Max, last), expr.Statistic(expr.Min, rows), expr.Statistic(expr.Max, rows), expr.CountWhere(hasGap))
	if err != nil {
		return err
	}
	if totals[0] != int64(0) {
		return repeatedPeriod(ctx, c, data, time)
	}
	var f figures
	if ids == nil {
		f.put("Rows with a time", "N", totals[2], result.Count)
		f.put("First period", "tmin", totals[3], result.Data)
		f.put("Last period", "tmax", totals[4], result.Data)
		f.put("Has gaps", "gaps", totals[7] != int64(0), result.Data)
		f.show(c, "Series over "+time.Name, describePeriod(data.Panel, time)...)
		return nil
	}
	f.put("Groups", "N_g", totals[1], result.Count)
	f.put("Rows with an id and a time", "N", totals[2], result.Count)
	f.put("First period", "tmin", totals[3], result.Data)
	f.put("Last period", "tmax", totals[4], result.Data)
	f.put("Fewest rows in a group", "g_min", totals[5], result.Count)
	f.put("Most rows in a group", "g_max", totals[6], result.Count)
	f.put("Groups with gaps", "gaps", totals[7], result.Count)
	f.show(c, "Panel of "+ids[0].Name+" over "+time.Name, describePeriod(data.Panel, time)...)
	return nil
}

// describeGroups is for a panel that has no time.
func describeGroups(ctx context.Context, c *command.Call, ids expr.Schema) error {
	units := c.State.Data.Where(ids.Complete()).Aggregate(ids, plan.Named{Expr: expr.RowCount()})
	rows := units.Columns[1].Ref()
	totals, err := c.Query.Totals(ctx, units, expr.RowCount(), expr.Statistic(expr.Sum, rows), expr.Statistic(expr.Min, rows), expr.Statistic(expr.Max, rows))
	if err != nil {
		return err
	}
	var f figures
	f.put("Groups", "N_g", totals[0], result.Count)
	f.put("Rows with an id", "N", totals[1], result.Count)
	f.put("Fewest rows in a group", "g_min", totals[2], result.Count)
	f.put("Most rows in a group", "g_max", totals[3], result.Count)
	f.show(c, "Panel of "+ids[0].Name, "It has no time, so L.x is refused, and lag(x) goes by rows.")
	return nil
}

// place gives the rows that have their ids and a period, and a column of the period.
func place(data plan.Relation, ids expr.Schema, period *expr.Expr) (plan.Relation, expr.Column) {
	placed, computed := data.Where(expr.All(ids.Complete(), period.Present())).Compute(plan.Named{Expr: period.CastTo(expr.BigInt)})
	return placed, computed[0]
}

// repeatedPeriod gives an error if two rows of a panel have the same id and period.
func repeatedPeriod(ctx context.Context, c *command.Call, data *state.Dataset, time expr.Column) error {
	ids := data.PanelIDs()
	placed, period := place(data.Relation, ids, data.Panel.PeriodOf(time))
	keys := append(slices.Clone(ids), period)
	cells := placed.Aggregate(keys, plan.Unnamed(expr.RowCount(), expr.Statistic(expr.Min, time.Ref()), expr.Statistic(expr.Max, time.Ref()))...)
	repeated := cells.Where(expr.Relate(expr.Greater, cells.Columns[len(keys)].Ref(), expr.Int(1))).SortDistinct(plan.Ascending(keys...)...)
	rows, err := c.Query.Fetch(ctx, repeated.Slice(0, 1))
	if err != nil || len(rows) == 0 {
		return err
	}
	timeName, count, first, last := lang.QuoteName(time.Name), rows[0][len(keys)], rows[0][len(keys)+1], rows[0][len(keys)+2]
	subject, within, at := timeName+" does", "are", timeName
	hint := "for a panel, name its id first, as in xtset ID " + timeName + "; else drop the repeats"
	if ids != nil {
		name := lang.QuoteName(ids[0].Name)
		id := name + " " + result.Text(rows[0][0])
		subject, within, at, hint = name+" and "+timeName+" do", "have "+id, id+" and "+timeName, "drop the repeats, or collapse them to one row each"
	}
	if step := data.Panel.Period; step != expr.Daily && first != last {
		return lang.Errorf(lang.ExecutionError, "%s not tell the rows apart: %d rows %s in one %s, from %s to %s", subject, count, within, step, result.Text(first), result.Text(last)).
			Hintf("choose a shorter period, or collapse the rows to one for each %s", step)
	}
	if time.Type.Domain() == expr.Temporal && time.Type != expr.Date && first != last {
		hint = "a period is one day; for shorter ones, generate a whole number that counts them"
	}
	return lang.Errorf(lang.ExecutionError, "%s not tell the rows apart: %d rows have %s %s", subject, count, at, result.Text(first)).Hintf("%s", hint)
}
