package models

import (
	"cmp"
	"context"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// declaring runs a command that may revise the declarations of a copy of the data, and then describes them. Describing alone is no step for undo.
func declaring(describe command.Run, revise func(context.Context, *command.Call, *state.Dataset) error) command.Run {
	return func(ctx context.Context, c *command.Call) error {
		active, err := c.Data.Active()
		if err != nil {
			return err
		}
		data := *active
		if err = revise(ctx, c, &data); err == nil && data.Declarations != active.Declarations {
			err = c.Data.Activate(ctx, data)
		}
		if err != nil {
			return err
		}
		return describe(ctx, c)
	}
}

// CheckDeclarations puts declarations that came from elsewhere through the checks of the commands that make them. It sorts nothing.
func CheckDeclarations(ctx context.Context, c *command.Call, data *state.Dataset) (err error) {
	name := func(field expr.Field) syntax.Text {
		column, _ := data.Declared(field)
		return syntax.Text{Text: column.Name}
	}
	if p := data.Panel; p != nil {
		err = declaration{id: name(p.ID), time: name(p.Time), delta: p.Delta}.addKeys(ctx, c, data)
	}
	if time, hasTime := data.PanelTime(); hasTime && err == nil {
		err = repeatedPeriod(ctx, c, data, time)
	}
	if s := data.Survival; s != nil && err == nil {
		_, err = survivalOf(ctx, c, data, name(s.Time), failureRule{name(s.Failure), s.FailsAt})
	}
	if s := data.Survey; s != nil && err == nil {
		_, err = designNames{name(s.Unit), name(s.Weight), name(s.Strata), name(s.Correction)}.survey(ctx, c, data)
	}
	return err
}

// requireFinite refuses NaN and the infinities, which some files hold, and also negative numbers unless they are allowed.
func requireFinite(ctx context.Context, c *command.Call, data *state.Dataset, field expr.Field, role string, mayBeNegative bool) error {
	column, named := data.Declared(field)
	if !named || mayBeNegative && !column.Type.Floating() {
		return nil
	}
	value := asNumber(column)
	unfit, rule := expr.All(value.Present(), expr.Apply(expr.Finite, expr.Double, value).Missing()), ""
	if !mayBeNegative {
		unfit, rule = expr.Any(unfit, expr.Relate(expr.Less, value, expr.Real(0))), "a number of zero or more"
	}
	rows, err := c.Query.Fetch(ctx, data.Select(expr.Schema{column}).Where(unfit).Slice(0, 1))
	if err != nil || len(rows) == 0 {
		return err
	}
	name := lang.QuoteName(column.Name)
	mistake := lang.Errorf(lang.ExecutionError, "%s must be %s, but %s is %s in a row", role, cmp.Or(rule, "a finite number"), name, result.Text(rows[0][0]))
	if found, isReal := rows[0][0].(float64); isReal && number(found) == nil {
		return mistake.Hintf("replace %s = %[1]s + 0 makes such values missing", name)
	}
	return mistake
}
