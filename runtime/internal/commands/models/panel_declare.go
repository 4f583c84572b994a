package models

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// declaration is what panel, xtset or tsset was told. What was left out is empty.
type declaration struct {
	id, time              syntax.Text
	period                expr.Period
	delta                 int64
	periodSpan, deltaSpan lang.Span
	likeStata             bool
}

func (d declaration) span() lang.Span { return cmp.Or(d.time.Span, d.id.Span) }

// run declares the panel, if any variable is named, and describes it.
func (d declaration) run(ctx context.Context, c *command.Call) error {
	if _, err := c.Data.Active(); err != nil {
		return err
	}
	if d.id.Text+d.time.Text != "" {
		if err := d.declare(ctx, c); err != nil {
			return err
		}
	}
	if err := describePanel(ctx, c); err != nil || d.time.Text == "" || d.period != "" || d.delta != 0 {
		return err
	}
	return suggestPeriod(ctx, c, func(period expr.Period) string {
		var names []string
		for _, key := range c.State.Data.PanelKeys() {
			names = append(names, lang.QuoteName(key.Name))
		}
		if d.likeStata {
			return fmt.Sprintf("Write %s %s, %s; daily says that days are meant.", c.Name, strings.Join(names, " "), unitOption(period))
		}
		return fmt.Sprintf("Write panel %s, period(%s); period(day) says that days are meant.", strings.Join(names, " "), period)
	})
}

// declare is a step in the data's history, since it changes what lag and lead mean.
func (d declaration) declare(ctx context.Context, c *command.Call) error {
	data := *c.State.Data
	data.Panel = &state.Panel{Period: cmp.Or(d.period, expr.Daily), Delta: max(d.delta, 1), Zone: c.State.Settings.Zone, DeclaredBy: c.Name}
	if err := d.addKeys(ctx, c, &data); err != nil {
		return err
	}
	return c.Data.Activate(ctx, data)
}

// addKeys completes the panel of data that are not active yet.
func (d declaration) addKeys(ctx context.Context, c *command.Call, data *state.Dataset) error {
	if d.id.Text != "" {
		id, err := data.Columns.Find(d.id)
		if err == nil {
			err = requireCategories(id, d.id.Span)
		}
		if err != nil {
			return err
		}
		data.Panel.ID = id.Field
	}
	if d.time.Text == "" {
		return nil
	}
	return d.addTime(ctx, c, data)
}

func (d declaration) addTime(ctx context.Context, c *command.Call, data *state.Dataset) error {
	time, err := data.Columns.Find(d.time)
	if err != nil {
		return err
	}
	panel := data.Panel
	panel.Time = time.Field
	switch domain := time.Type.Domain(); {
	case domain == expr.Numeric:
		panel.Period, err = expr.Daily, d.requireWhole(ctx, c, data, time)
	case domain != expr.Temporal:
		err = lang.Errorf(lang.TypeMismatch, "a panel's time must be a whole number or a date, but %s is %s", lang.QuoteName(time.Name), domain).At(d.time.Span)
	case d.period == expr.Weekly:
		panel.Period, err = weeksOf(ctx, c, data.Where(data.PanelIDs().Complete()), time.Ref().DayIn(panel.Zone))
	}
	if err == nil && panel.Delta > 1 {
		err = d.requireSteps(ctx, c, data, time)
	}
	if err == nil && d.likeStata {
		err = sortByPanel(ctx, c, data)
	}
	return err
}

func (d declaration) requireWhole(ctx context.Context, c *command.Call, data *state.Dataset, time expr.Column) error {
	if d.period != "" && !d.likeStata {
		return lang.Errorf(lang.TypeMismatch, "period() is for dates, but %s is a number", lang.QuoteName(time.Name)).At(d.periodSpan).
			Hintf("leave it out if the number counts the periods, as a year does; else make a date of it with date()")
	}
	largest, digits := float64(1<<62), 18
	if d.delta > 1 {
		// The time is then divided, in a DOUBLE.
		largest, digits = 1e15, 15
	}
	value := asNumber(time)
	unfit, err := c.Query.Fetch(ctx, data.Select(expr.Schema{time}).Where(expr.Any(
		expr.Relate(expr.NotEqual, value, expr.Apply(expr.Floor, expr.Double, value)),
		expr.Relate(expr.Greater, expr.Apply(expr.Abs, expr.Double, value), expr.Real(largest)),
	)).Slice(0, 1))
	if err != nil || len(unfit) == 0 {
		return err
	}
	return lang.Errorf(lang.ExecutionError, "a panel's time must be a whole number of at most %d digits, but %s is %s in a row", digits, lang.QuoteName(time.Name), result.Text(unfit[0][0])).
		At(d.time.Span).Hintf("generate a variable that counts the periods")
}

// requireSteps refuses times of one id that are not a whole number of periods apart.
func (d declaration) requireSteps(ctx context.Context, c *command.Call, data *state.Dataset, time expr.Column) error {
	ids, offset := data.PanelIDs(), data.Panel.OffsetOf(time)
	units := data.Where(ids.Complete()).Aggregate(ids, plan.Named{Expr: neverVaries(offset)})
	uneven, err := c.Query.Count(ctx, units.Where(units.Columns[len(ids)].Ref().Not()))
	if err != nil || uneven == 0 {
		return err
	}
	return lang.Errorf(lang.ExecutionError, "some values of %s are not a multiple of %d apart", lang.QuoteName(time.Name), d.delta).At(d.deltaSpan).
		Hintf("give a delta() that divides all the distances, or leave it out")
}
