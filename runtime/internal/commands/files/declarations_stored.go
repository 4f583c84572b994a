package files

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/zone"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
)

// storedOf gives what is declared of a dataset, as a file keeps it.
func storedOf(data *state.Dataset) (stored formats.Declarations) {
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

// declarationsOf undoes storedOf. It refuses what no command could have declared, but does not look at the rows.
func declarationsOf(stored formats.Declarations, columns expr.Schema) (d state.Declarations, err error) {
	field := func(name string) expr.Field {
		if at := columns.Index(name); at >= 0 {
			return columns[at].Field
		}
		if name != "" && err == nil {
			err = formats.Errorf("its declarations name %s, which is not among its variables", lang.QuoteName(name))
		}
		return ""
	}
	if p := stored.Panel; p != nil {
		in, isZone := zone.Named(p.Zone)
		if !isZone || !isSoundPanel(p) {
			return d, formats.DamagedDeclarations()
		}
		d.Panel = &state.Panel{ID: field(p.ID), Time: field(p.Time), Period: expr.Period(p.Period), Delta: p.Delta, Zone: in, DeclaredBy: p.DeclaredBy}
	}
	if s := stored.Survival; s != nil {
		if !isSoundSurvival(s) {
			return d, formats.DamagedDeclarations()
		}
		d.Survival = &state.Survival{Time: field(s.Time), Failure: field(s.Failure), FailsAt: s.FailsAt}
	}
	if s := stored.Survey; s != nil {
		d.Survey = &state.Survey{Unit: field(s.Unit), Weight: field(s.Weight), Strata: field(s.Strata), Correction: field(s.Correction)}
	}
	return d, err
}

func isSoundPanel(p *formats.Panel) bool {
	periods := []expr.Period{expr.Daily, expr.Weekly, expr.StataWeekly, expr.Monthly, expr.Quarterly, expr.HalfYearly, expr.Yearly}
	return p.ID != p.Time && p.Delta >= 1 && slices.Contains(periods, expr.Period(p.Period)) && slices.Contains([]string{"panel", "xtset", "tsset"}, p.DeclaredBy)
}

func isSoundSurvival(s *formats.Survival) bool {
	for _, value := range s.FailsAt {
		switch value.(type) {
		case float64, string:
		default:
			return false
		}
	}
	return s.Time != "" && (s.FailsAt == nil || s.Failure != "" && len(s.FailsAt) > 0 && len(s.FailsAt) <= state.MostFailureValues)
}
