package state

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/zone"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

// Panel identifies rows by an id and a time, which is a whole number or a date.
// A single series has no ID, and groups without an order have no Time.
type Panel struct {
	ID, Time expr.Field
	// Period is the unit of a time that is a date.
	Period expr.Period
	// Delta is how many units make one period.
	Delta int64
	// Zone gives a time with a zone its day. It is the one in which the rows were found to be apart, whatever is set later.
	Zone zone.Zone
	// DeclaredBy is panel, xtset or tsset. Advice names the same one, since robust clusters in every estimator only after panel.
	DeclaredBy string
}

// UnitOf numbers the unit of the panel's time.
func (p *Panel) UnitOf(time expr.Column) *expr.Expr {
	if time.Type.Domain() != expr.Temporal {
		return time.Ref()
	}
	return p.Period.Number(time.Ref().DayIn(p.Zone))
}

// PeriodOf numbers the period of the panel's time.
func (p *Panel) PeriodOf(time expr.Column) *expr.Expr {
	if p.Delta <= 1 {
		return p.UnitOf(time)
	}
	return expr.Apply(expr.Floor, expr.Double, expr.Apply(expr.Divide, expr.Double, p.UnitOf(time).CastTo(expr.Double), expr.Real(float64(p.Delta)))).CastTo(expr.BigInt)
}

// OffsetOf counts the units from the start of its period to the panel's time.
func (p *Panel) OffsetOf(time expr.Column) *expr.Expr {
	return expr.Apply(expr.Mod, expr.BigInt, p.UnitOf(time).CastTo(expr.BigInt), expr.Constant(expr.BigInt, p.Delta))
}

func (d *Dataset) columnsOf(field expr.Field) expr.Schema {
	if at := slices.IndexFunc(d.Columns, func(column expr.Column) bool { return column.Field == field }); at >= 0 {
		return expr.Schema{d.Columns[at]}
	}
	return nil
}

// PanelIDs gives the panel's id, or no column if there is none.
func (d *Dataset) PanelIDs() expr.Schema {
	if d.Panel == nil {
		return nil
	}
	return d.columnsOf(d.Panel.ID)
}

// PanelTime gives the panel's time, if there is one.
func (d *Dataset) PanelTime() (time expr.Column, declared bool) {
	if d.Panel != nil {
		if found := d.columnsOf(d.Panel.Time); found != nil {
			return found[0], true
		}
	}
	return time, false
}

// PanelKeys gives those of the id and the time that there are.
func (d *Dataset) PanelKeys() expr.Schema {
	if time, declared := d.PanelTime(); declared {
		return append(d.PanelIDs(), time)
	}
	return d.PanelIDs()
}

// PanelColumns gives the panel's id and time, if it has both.
func (d *Dataset) PanelColumns() (id, time expr.Column, declared bool) {
	if keys := d.PanelKeys(); len(keys) == 2 {
		return keys[0], keys[1], true
	}
	return id, time, false
}
