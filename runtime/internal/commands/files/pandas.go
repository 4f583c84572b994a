package files

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/datafile"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/pandas"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

func pandasOptions(g *syntax.Grammar, o *formatOptions) {
	declareFlag(g, o, "pandas_index", "keep a pandas index that only numbers the rows", []datafile.Kind{datafile.Parquet, datafile.Feather}, &o.keepsRowNumbers)
}

// asFrame gives a file's rows with the index that pandas would show, unless that only numbers them.
func (l *loader) asFrame(relation plan.Relation, table *formats.Table) plan.Relation {
	frame, err := pandas.Parse(table.Pandas)
	if err != nil {
		table.Warn("What pandas recorded about this file is damaged, so its index may be absent.")
	}
	for _, period := range frame.Periods {
		if relation.Columns.Index(period.Column) >= 0 {
			table.Note("%s counts pandas periods of frequency %s, from 0 at the start of 1970.", lang.QuoteName(period.Column), period.Frequency)
		}
	}
	if at := relation.Columns.Index(frame.RowNumbers); at >= 0 && len(relation.Columns) > 1 && !l.options.keepsRowNumbers {
		table.Note("Left out %s, which is pandas' index without a name; the option pandas_index keeps it.", frame.RowNumbers)
		return relation.Select(slices.Delete(slices.Clone(relation.Columns), at, at+1))
	}
	if !l.wantsRange(frame) {
		return relation
	}
	index, name := *frame.Range, frame.Range.Name
	if l.options.keepsRowNumbers && (name == "" || relation.Columns.Index(name) >= 0) {
		name = pandas.Unnamed
	}
	switch {
	case relation.Columns.Index(name) >= 0:
		if name != pandas.Unnamed {
			table.Note("Left out the pandas index %s, since a column has that name; the option pandas_index keeps it.", lang.QuoteName(name))
		}
		return relation
	case !index.Has(relation.Rows):
		table.Warn("The pandas index %s is lost: the file describes it for another number of rows. In pandas, write it with index=True.", lang.QuoteName(name))
		return relation
	}
	table.Note("The pandas index is the variable %s.", lang.QuoteName(name))
	steps := expr.Arithmetic(expr.Multiply, expr.Arithmetic(expr.Subtract, expr.RowID(expr.Over{}), expr.Int(1)), expr.Int(index.Step))
	return relation.With(plan.Named{Name: name, Expr: expr.Apply(expr.Cast, expr.BigInt, expr.Arithmetic(expr.Add, expr.Int(index.Start), steps))})
}

// wantsRange reports whether a frame has an index that is to be computed from the places of its rows.
func (l *loader) wantsRange(frame pandas.Frame) bool {
	return frame.Range != nil && (frame.Range.Name != "" || l.options.keepsRowNumbers)
}
