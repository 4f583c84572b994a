package summaries

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// describedForm is a way to describe a variable.
type describedForm int

const (
	byMean describedForm = iota
	byMedian
	byTruth
	byCategories
)

// described is one variable of a table1.
type described struct {
	expr.Column
	form  describedForm
	exact bool
	// decimals is nil unless they were asked for.
	decimals *int
	// categories are its values, which for a boolean are true and then false.
	categories []result.Value
	// in has a summary for each column of the table.
	in []columnSummary
	comparison
}

func (v *described) isMeasured() bool { return v.form == byMean || v.form == byMedian }

// amount is some rows' number of observations, and the sum of their weights.
type amount struct{ observations, weight float64 }

func amountOf(values []result.Value) (a amount) {
	a.observations, _ = result.Float(values[0])
	a.weight, _ = result.Float(values[1])
	return a
}

// sampleColumn is a group, or the whole sample.
type sampleColumn struct {
	key  result.Value
	size amount
}

// columnSummary describes a variable in one column.
type columnSummary struct {
	present, missing               amount
	mean, sd, lower, median, upper result.Value
	categories                     []amount
}

// read takes one scan for the groups and one for the whole sample, and as many for each variable that has categories.
func (d *description) read(ctx context.Context) error {
	if len(d.groups) > 0 {
		rows, err := d.fewGroups(ctx, d.Relation, d.groups[0], d.statistics(d.groups)...)
		if err != nil {
			return err
		}
		for _, row := range rows {
			d.addColumn(row[0], row[1:])
		}
	}
	overall, err := d.call.Query.Totals(ctx, d.Relation, d.statistics(nil)...)
	if err != nil {
		return err
	}
	d.addColumn(nil, overall)
	for _, v := range d.variables {
		if v.form == byCategories {
			if err := d.readCategories(ctx, v); err != nil {
				return err
			}
		}
	}
	return nil
}

// statistics lists what addColumn reads.
func (d *description) statistics(groups expr.Schema) []*expr.Expr {
	exprs := []*expr.Expr{d.observations(), d.frequency()}
	for _, v := range d.variables {
		m := d.measure(v.Column, groups)
		exprs = append(exprs, m.count(), m.totalWeight())
		if v.isMeasured() {
			exprs = append(exprs, m.mean(), m.sd())
		}
		if v.form == byMedian {
			exprs = append(exprs, m.percentile(25), m.percentile(50), m.percentile(75))
		}
		if v.form == byTruth {
			m = m.of(m.x.Only(m.x))
			exprs = append(exprs, m.count(), m.totalWeight())
		}
	}
	return exprs
}

func (d *description) addColumn(key result.Value, values []result.Value) {
	take := func(count int) (taken []result.Value) {
		taken, values = values[:count], values[count:]
		return taken
	}
	size := amountOf(take(2))
	d.columns = append(d.columns, sampleColumn{key, size})
	for _, v := range d.variables {
		s := columnSummary{present: amountOf(take(2))}
		s.missing = size.less(s.present)
		if v.isMeasured() {
			s.mean, s.sd = take(1)[0], take(1)[0]
		}
		if v.form == byMedian {
			s.lower, s.median, s.upper = take(1)[0], take(1)[0], take(1)[0]
		}
		if v.form == byTruth {
			held := amountOf(take(2))
			v.categories, s.categories = []result.Value{true, false}, []amount{held, s.present.less(held)}
		}
		v.in = append(v.in, s)
	}
}

// less leaves no weight where it leaves no row, however the two sums were rounded.
func (a amount) less(part amount) amount {
	if a.observations == part.observations {
		return amount{}
	}
	return amount{a.observations - part.observations, max(a.weight-part.weight, 0)}
}

func (d *description) fewGroups(ctx context.Context, relation plan.Relation, variable expr.Column, exprs ...*expr.Expr) ([][]result.Value, error) {
	exprs, err := d.call.Query.Precise(ctx, relation, expr.Schema{variable}, exprs...)
	if err != nil {
		return nil, err
	}
	rows, err := d.call.Query.Fetch(ctx, relation.Group(expr.Schema{variable}, plan.Unnamed(exprs...)...).Slice(0, MaxTable1Categories+1))
	if len(rows) > MaxTable1Categories {
		return nil, lang.Errorf(lang.LimitExceeded, "table1 shows at most %d categories, and %s has more", MaxTable1Categories, lang.QuoteName(variable.Name)).
			Hintf("group its values with recode; if it is a measurement, make it a number with destring")
	}
	return rows, err
}

func (d *description) readCategories(ctx context.Context, v *described) error {
	categories, err := d.fewGroups(ctx, d.Relation, v.Column, d.observations(), d.frequency())
	if err != nil {
		return err
	}
	cells := map[string]amount{}
	if len(d.groups) > 0 {
		rows, err := d.call.Query.Fetch(ctx, d.Aggregate(expr.Schema{v.Column, d.groups[0]}, plan.Unnamed(d.observations(), d.frequency())...))
		if err != nil {
			return err
		}
		for _, row := range rows {
			cells[identify(row[:2])] = amountOf(row[2:])
		}
	}
	for _, category := range slices.DeleteFunc(categories, func(row []result.Value) bool { return row[0] == nil }) {
		v.categories = append(v.categories, category[0])
		for i, column := range d.columns {
			cell := amountOf(category[1:])
			if i < d.overall() {
				cell = cells[identify([]result.Value{category[0], column.key})]
			}
			v.in[i].categories = append(v.in[i].categories, cell)
		}
	}
	return nil
}

// overall is the position of the whole sample's column.
func (d *description) overall() int { return len(d.columns) - 1 }
