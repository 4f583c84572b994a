package models

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var panelCommand = command.Command{
	Name:    "panel",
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
			if _, err := c.Data.Active(); err != nil {
				return err
			}
			if id.Given {
				if err := declarePanel(ctx, c, id.Value, time.Value, period); err != nil {
					return err
				}
			}
			if err := describePanel(ctx, c); err != nil || !id.Given || period.Given {
				return err
			}
			return suggestPeriod(ctx, c)
		}
	},
}

var panelClearCommand = command.Command{
	Name:     "panel clear",
	Summary:  "Forget the panel",
	Manual:   "lag and lead go by the order of the rows again.",
	Examples: []string{examplePanel + "panel clear"},
	Declare: func(*syntax.Grammar) command.Run {
		return func(ctx context.Context, c *command.Call) error {
			data, err := c.Data.Active()
			if err != nil {
				return err
			}
			c.Out.Notef("The data are not a panel.")
			if data.Panel == nil {
				return nil
			}
			return setPanel(ctx, c, nil)
		}
	},
}

// setPanel is a step in the data's history, since it changes what lag and lead mean.
func setPanel(ctx context.Context, c *command.Call, panel *state.Panel) error {
	data := *c.State.Data
	data.Panel = panel
	return c.Data.Activate(ctx, data)
}

func declarePanel(ctx context.Context, c *command.Call, idName, timeName syntax.Text, period *syntax.Arg[string]) error {
	data := c.State.Data
	id, err := data.Columns.Find(idName)
	if err != nil {
		return err
	}
	time, err := data.Columns.Find(timeName)
	if err != nil {
		return err
	}
	if err := requireCategories(id, idName.Span); err != nil {
		return err
	}
	if domain := time.Type.Domain(); domain != expr.Numeric && domain != expr.Temporal {
		return lang.Errorf(lang.TypeMismatch, "a panel's time must be a whole number or a date, but %s is %s", lang.QuoteName(time.Name), domain).At(timeName.Span)
	}
	if time.Type.Domain() == expr.Numeric {
		if period.Given {
			return lang.Errorf(lang.TypeMismatch, "period() is for dates, but %s is a number", lang.QuoteName(time.Name)).At(period.Span).
				Hintf("leave it out if the number counts the periods, as a year does; else make a date of it with date()")
		}
		const largestPeriod = 1 << 62
		value := asNumber(time)
		unfit, err := c.Query.Fetch(ctx, data.Select(expr.Schema{time}).Where(expr.Any(
			expr.Relate(expr.NotEqual, value, expr.Apply(expr.Floor, expr.Double, value)),
			expr.Relate(expr.Greater, expr.Apply(expr.Abs, expr.Double, value), expr.Real(largestPeriod)),
		)).Slice(0, 1))
		if err != nil {
			return err
		}
		if len(unfit) > 0 {
			return lang.Errorf(lang.ExecutionError, "a panel's time must be a whole number of at most 18 digits, but %s is %s in a row", lang.QuoteName(time.Name), result.Text(unfit[0][0])).
				At(timeName.Span).Hintf("generate a variable that counts the periods")
		}
	}
	panel := &state.Panel{ID: id.Field, Time: time.Field, Period: expr.Period(period.Or(string(expr.Daily))), Zone: c.State.Settings.Zone}
	if panel.Period == expr.Weekly {
		if panel.Period, err = weeksOf(ctx, c, data.Where(id.Ref().Present()), time.Ref().DayIn(panel.Zone)); err != nil {
			return err
		}
	}
	return setPanel(ctx, c, panel)
}

// describePanel also refuses a panel whose rows the id and the time do not tell apart.
func describePanel(ctx context.Context, c *command.Call) error {
	data := c.State.Data
	id, time, declared := data.PanelColumns()
	if !declared {
		c.Out.Notef("The data are not a panel; panel ID TIME declares one.")
		return nil
	}
	placed, period := place(data.Relation, id, data.Panel.PeriodOf(time))
	units := placed.Aggregate(expr.Schema{id}, plan.Unnamed(
		expr.RowCount(), expr.Statistic(expr.CountDistinct, period.Ref()),
		expr.Statistic(expr.Min, period.Ref()), expr.Statistic(expr.Max, period.Ref()),
		expr.Statistic(expr.Min, time.Ref()), expr.Statistic(expr.Max, time.Ref()))...)
	per := units.Columns.Refs()
	rows, periods, from, to, first, last := per[1], per[2], per[3], per[4], per[5], per[6]
	hasGap := expr.Relate(expr.GreaterOrEqual, expr.Arithmetic(expr.Subtract, to.CastTo(expr.Double), from.CastTo(expr.Double)), periods)
	totals, err := c.Query.Totals(ctx, units,
		expr.CountWhere(expr.Relate(expr.Less, periods, rows)), expr.RowCount(), expr.Statistic(expr.Sum, rows),
		expr.Statistic(expr.Min, first), expr.Statistic(expr.Max, last), expr.Statistic(expr.Min, rows), expr.Statistic(expr.Max, rows), expr.CountWhere(hasGap))
	if err != nil {
		return err
	}
	if totals[0] != int64(0) {
		return repeatedPeriod(ctx, c, placed, id, time, period)
	}
	var f figures
	f.put("Groups", "N_g", totals[1], result.Count)
	f.put("Rows with an id and a time", "N", totals[2], result.Count)
	f.put("First period", "tmin", totals[3], result.Data)
	f.put("Last period", "tmax", totals[4], result.Data)
	f.put("Fewest rows in a group", "g_min", totals[5], result.Count)
	f.put("Most rows in a group", "g_max", totals[6], result.Count)
	f.put("Groups with gaps", "gaps", totals[7], result.Count)
	var notes []string
	if time.Type.Domain() == expr.Temporal {
		notes = append(notes, describePeriod(data.Panel, time))
	}
	f.show(c, "Panel of "+id.Name+" over "+time.Name, notes...)
	return nil
}

// place gives the rows that have an id and a period, and a column of the period.
func place(data plan.Relation, id expr.Column, period *expr.Expr) (plan.Relation, expr.Column) {
	placed, computed := data.Where(expr.All(id.Ref().Present(), period.Present())).Compute(plan.Named{Expr: period.CastTo(expr.BigInt)})
	return placed, computed[0]
}

func repeatedPeriod(ctx context.Context, c *command.Call, placed plan.Relation, id, time, period expr.Column) error {
	cells := placed.Aggregate(expr.Schema{id, period}, plan.Unnamed(expr.RowCount(), expr.Statistic(expr.Min, time.Ref()), expr.Statistic(expr.Max, time.Ref()))...)
	repeated := cells.Where(expr.Relate(expr.Greater, cells.Columns[2].Ref(), expr.Int(1))).SortDistinct(plan.Ascending(id, period)...)
	rows, err := c.Query.Fetch(ctx, repeated.Slice(0, 1))
	if err != nil {
		return err
	}
	idName, timeName, first := lang.QuoteName(id.Name), lang.QuoteName(time.Name), rows[0]
	if step := c.State.Data.Panel.Period; step != expr.Daily && first[3] != first[4] {
		return lang.Errorf(lang.ExecutionError, "%s and %s do not tell the rows apart: %d rows have %[1]s %[4]s in one %[5]s, from %[6]s to %[7]s",
			idName, timeName, first[2], result.Text(first[0]), step, result.Text(first[3]), result.Text(first[4])).
			Hintf("choose a shorter period, or collapse the rows to one for each %s", step)
	}
	mistake := lang.Errorf(lang.ExecutionError, "%s and %s do not tell the rows apart: %d rows have %[1]s %[4]s and %[2]s %[5]s",
		idName, timeName, first[2], result.Text(first[0]), result.Text(first[3]))
	if time.Type.Domain() == expr.Temporal && time.Type != expr.Date && first[3] != first[4] {
		return mistake.Hintf("a period is one day; for shorter ones, generate a whole number that counts them")
	}
	return mistake.Hintf("drop the repeats, or collapse them to one row each")
}
