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

On a panel, lag(x) and lead(x) give the value one period away within the id, which is missing across a gap; a date's periods are days. The option robust clusters by the id. The panel is cleared when its id or time changes, and by commands that make other rows, such as join.`,
	Examples: []string{examplePanel + "generate growth = income / lag(income) - 1", examplePanel + "panel"},
	Declare: func(g *syntax.Grammar) command.Run {
		id := syntax.Optional(g, syntax.Variable.As("ID"), "the unit, such as a firm or a person")
		time := syntax.Optional(g, syntax.Variable.As("TIME"), "the period")
		g.Check(func() error {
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
				if err := declarePanel(ctx, c, id.Value, time.Value); err != nil {
					return err
				}
			}
			return describePanel(ctx, c)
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

func declarePanel(ctx context.Context, c *command.Call, idName, timeName syntax.Text) error {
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
	return setPanel(ctx, c, &state.Panel{ID: id.Field, Time: time.Field})
}

// describePanel also refuses a panel whose rows the id and the time do not tell apart.
func describePanel(ctx context.Context, c *command.Call) error {
	data := c.State.Data
	id, time, declared := data.PanelColumns()
	if !declared {
		c.Out.Notef("The data are not a panel; panel ID TIME declares one.")
		return nil
	}
	scope, err := c.Check.Scope()
	if err != nil {
		return err
	}
	placed, computed := data.Where(expr.All(id.Ref().Present(), time.Ref().Present())).Compute(plan.Named{Expr: scope.Panel.Order[0].CastTo(expr.BigInt)})
	period := computed[0]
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
		notes = append(notes, "A period is one day. For monthly data, declare a time such as 12 * year(d) + month(d).")
	}
	f.show(c, "Panel of "+id.Name+" over "+time.Name, notes...)
	return nil
}

func repeatedPeriod(ctx context.Context, c *command.Call, placed plan.Relation, id, time, period expr.Column) error {
	cells := placed.Aggregate(expr.Schema{id, period}, plan.Unnamed(expr.RowCount(), expr.Statistic(expr.Min, time.Ref()))...)
	repeated := cells.Where(expr.Relate(expr.Greater, cells.Columns[2].Ref(), expr.Int(1))).SortDistinct(plan.Ascending(id, period)...)
	rows, err := c.Query.Fetch(ctx, repeated.Slice(0, 1))
	if err != nil {
		return err
	}
	idName, timeName, first := lang.QuoteName(id.Name), lang.QuoteName(time.Name), rows[0]
	mistake := lang.Errorf(lang.ExecutionError, "%s and %s do not tell the rows apart: %d rows have %[1]s %[4]s and %[2]s %[5]s",
		idName, timeName, first[2], result.Text(first[0]), result.Text(first[3]))
	if time.Type.Domain() == expr.Temporal && time.Type != expr.Date {
		return mistake.Hintf("a period is one day; for shorter ones, generate a whole number that counts them")
	}
	return mistake.Hintf("drop the repeats, or collapse them to one row each")
}
