package files

import (
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/pandas"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// asFrame adds to a file's rows a named index that only its metadata describe.
func asFrame(relation plan.Relation, table *formats.Table) plan.Relation {
	frame, err := pandas.Parse(table.Pandas)
	if err != nil {
		table.Warn("What pandas recorded about this file is damaged, so its index may be absent.")
	}
	for _, period := range frame.Periods {
		if relation.Columns.Index(period.Column) >= 0 {
			table.Note("%s counts pandas periods of frequency %s, from 0 at the start of 1970.", lang.QuoteName(period.Column), period.Frequency)
		}
	}
	if frame.Range == nil {
		return relation
	}
	index, name := *frame.Range, frame.Range.Name
	if relation.Columns.Index(name) >= 0 {
		name = pandas.Unnamed
	}
	switch {
	case relation.Columns.Index(name) >= 0:
		table.Note("Left out the pandas index %s, since a column has that name.", lang.QuoteName(index.Name))
		return relation
	case !index.Has(relation.Rows):
		table.Warn("The pandas index %s is lost: the file describes it for another number of rows. In pandas, write it with index=True.", lang.QuoteName(name))
		return relation
	}
	table.Note("The pandas index is the variable %s.", lang.QuoteName(name))
	steps := expr.Arithmetic(expr.Multiply, expr.Arithmetic(expr.Subtract, expr.RowID(expr.Over{}), expr.Int(1)), expr.Int(index.Step))
	return relation.With(plan.Named{Name: name, Expr: expr.Apply(expr.Cast, expr.BigInt, expr.Arithmetic(expr.Add, expr.Int(index.Start), steps))})
}
