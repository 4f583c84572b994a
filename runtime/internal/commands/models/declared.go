package models

import (
	"cmp"
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/zone"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Declarations gives what is declared of a dataset, as a file keeps it.
func Declarations(data *state.Dataset) (stored formats.Declarations) {
	name := func(field expr.Field) string {
		column, _ := data.Declared(field)
		return column.Name
	}
	if p := data.Panel; p != nil {
		stored.Panel = &formats.Panel{ID: name(p.ID), Time: name(p.Time), Period: string(p.Period), Delta: p.Delta, Zone: p.Zone.String(), DeclaredBy: p.DeclaredBy}
	}
	if s := data.Survival; s != nil {
		stored.Survival = &formats.Survival{Time: name(s.Time), Failure: name(s.Failure), FailsAt: s.FailsAt}
	}
	if s := data.Survey; s != nil {
		stored.Survey = &formats.Survey{Unit: name(s.Unit), Weight: name(s.Weight), Strata: name(s.Strata), Correction: name(s.Correction)}
	}
	return stored
}

// Redeclare puts a file's declarations on its data, after the checks of the commands that made them,
// since another program may have changed the rows and kept the metadata. It sorts nothing.
func Redeclare(ctx context.Context, c *command.Call, data *state.Dataset, stored formats.Declarations, span lang.Span) (err error) {
	name := func(text string) syntax.Text {
		if text != "" && data.Columns.Index(text) < 0 && err == nil {
			err = formats.Errorf("its declarations name %s, which is not among its variables", lang.QuoteName(text))
		}
		return syntax.Text{Text: text, Span: span}
	}
	if p := stored.Panel; p != nil {
		if typed := (declaration{id: name(p.ID), time: name(p.Time), delta: p.Delta, deltaSpan: span}); err == nil {
			err = typed.redeclare(ctx, c, data, p)
		}
	}
	if s := stored.Survival; s != nil {
		time, rule := name(s.Time), failureRule{name(s.Failure), s.FailsAt}
		if s.Time == "" || !rule.isSound() {
			return formats.DamagedDeclarations()
		}
		if err == nil {
			data.Survival, err = survivalOf(ctx, c, data, time, rule)
		}
	}
	if s := stored.Survey; s != nil {
		if names := (designNames{name(s.Unit), name(s.Weight), name(s.Strata), name(s.Correction)}); err == nil {
			data.Survey, err = names.survey(ctx, c, data)
		}
	}
	return err
}

// isSound reports whether failure() could have been told this.
func (r failureRule) isSound() bool {
	for _, value := range r.values {
		switch value.(type) {
		case float64, string:
		default:
			return false
		}
	}
	return r.values == nil || r.name.Text != "" && len(r.values) > 0 && len(r.values) <= mostFailureValues
}

func (d declaration) redeclare(ctx context.Context, c *command.Call, data *state.Dataset, stored *formats.Panel) error {
	period := expr.Period(stored.Period)
	in, isZone := zone.Named(stored.Zone)
	if !isZone || stored.ID == stored.Time || stored.Delta < 1 || period == "" || period != expr.StataWeekly && unitOption(period) == "" ||
		!slices.Contains([]string{panelCommand.Name, xtsetCommand.Name, tssetCommand.Name}, stored.DeclaredBy) {
		return formats.DamagedDeclarations()
	}
	data.Panel = &state.Panel{Period: period, Delta: stored.Delta, Zone: in, DeclaredBy: stored.DeclaredBy}
	err := d.addKeys(ctx, c, data)
	if time, hasTime := data.PanelTime(); hasTime && err == nil {
		return repeatedPeriod(ctx, c, data, time)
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
