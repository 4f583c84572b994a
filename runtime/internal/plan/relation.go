package plan

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

// UnknownRows stands in Relation.Rows until the rows are counted.
const UnknownRows = -1

// Relation is a plan with names for its fields. Renaming, dropping and reordering columns
// change only Columns. Its methods return a new Relation and alter no slice.
type Relation struct {
	Node    Node
	Columns expr.Schema
	// Carried columns, such as a model's estimation sample, follow the rows unseen by users and files.
	Carried expr.Schema
	// Rows is the number of rows, or UnknownRows.
	Rows int64
}

// Named is an expression that is to become a column.
type Named struct {
	Name string
	Expr *expr.Expr
}

// FromStored reads a stored table that has those columns.
func FromStored(table *Table, columns expr.Schema) Relation {
	return Relation{Node: &ScanStored{table}, Columns: columns, Rows: table.Rows}
}

// SingleRow has one row and no columns, on which constants can be computed.
func SingleRow() Relation { return Relation{Node: &OneRow{}, Rows: 1} }

// Select shows those columns, which the plan must already give.
func (r Relation) Select(columns expr.Schema) Relation {
	r.Columns = columns
	return r
}

// Compute adds fields to the plan and describes them, but does not show them: Select does.
// The expressions may hold statistics with an Over, nested to any depth.
func (r Relation) Compute(values ...Named) (Relation, expr.Schema) {
	columns, exprs := make(expr.Schema, len(values)), make([]*expr.Expr, len(values))
	for i, value := range values {
		exprs[i] = value.Expr.Concrete()
		columns[i] = exprs[i].Column(value.Name)
	}
	r.Node, exprs = liftWindows(r.Node, exprs)
	outputs := make([]Output, len(values))
	for i := range outputs {
		outputs[i] = Output{columns[i].Field, exprs[i]}
	}
	r.Node = derive(r.Node, outputs)
	return r, columns
}

// derive puts outputs beside those of the step before, unless they read them. A command for each
// of a thousand variables then makes a plan one step deep.
func derive(input Node, outputs []Output) Node {
	if last, isDerive := input.(*Derive); isDerive && !readsAny(outputs, last.Outputs) {
		return &Derive{last.Input, slices.Concat(last.Outputs, outputs), last.effort.with(outputs)}
	}
	return &Derive{input, outputs, effort{}.with(outputs)}
}

func readsAny(outputs, earlier []Output) bool {
	read := map[expr.Field]bool{}
	for _, output := range outputs {
		output.Expr.Walk(func(part *expr.Expr) { read[part.Field] = true })
	}
	return slices.ContainsFunc(earlier, func(output Output) bool { return read[output.Field] })
}

// Project shows those expressions alone.
func (r Relation) Project(values ...Named) Relation {
	computed, columns := r.Compute(values...)
	return computed.Select(columns)
}

// With computes columns from the present ones. Each takes the place, and the labels, of a column
// of its name, or else goes at the end.
func (r Relation) With(values ...Named) Relation {
	computed, added := r.Compute(values...)
	columns := slices.Clone(r.Columns)
	for _, column := range added {
		if index := r.Columns.Index(column.Name); index >= 0 {
			columns[index] = column.Replacing(columns[index])
		} else {
			columns = append(columns, column)
		}
	}
	return computed.Select(columns)
}

// Where keeps the rows for which the condition is true. A nil condition keeps all.
func (r Relation) Where(condition *expr.Expr) Relation {
	if condition == nil {
		return r
	}
	input, lifted := liftWindows(r.Node, []*expr.Expr{condition})
	r.Node, r.Rows = &Filter{input, lifted[0]}, UnknownRows
	return r
}

// Slice skips offset rows and keeps the next limit.
func (r Relation) Slice(offset, limit int64) Relation {
	r.Node = &Slice{r.Node, offset, limit}
	if r.Rows != UnknownRows {
		r.Rows = max(0, min(limit, r.Rows-offset))
	}
	return r
}

// Positioned adds, without showing it, a column that rises with the order of the rows.
func (r Relation) Positioned() (Relation, expr.Column) {
	position := expr.NewColumn("position", expr.BigInt)
	r.Node = &Position{r.Node, position.Field}
	return r, position
}

// Ascending makes sort keys of columns.
func Ascending(columns ...expr.Column) []SortKey {
	keys := make([]SortKey, len(columns))
	for i, column := range columns {
		keys[i] = SortKey{Expr: column.Ref()}
	}
	return keys
}

// Sort orders the rows, and leaves rows with equal keys in their present order.
func (r Relation) Sort(keys ...SortKey) Relation {
	positioned, position := r.Positioned()
	return positioned.SortDistinct(slices.Concat(keys, Ascending(position))...)
}

// SortDistinct orders rows whose keys tell them all apart.
func (r Relation) SortDistinct(keys ...SortKey) Relation {
	if len(keys) > 0 {
		r.Node = &Sort{r.Node, keys}
	}
	return r
}

// Aggregate gives the keys and then the statistics, a row for each group, in no particular order.
// The key columns are unchanged, so expressions over them still hold.
func (r Relation) Aggregate(keys expr.Schema, statistics ...Named) Relation {
	node := &Aggregate{}
	grouped := Relation{Node: node, Columns: slices.Clone(keys), Rows: UnknownRows}
	for _, key := range keys {
		if !slices.ContainsFunc(node.Keys, func(other Output) bool { return other.Field == key.Field }) {
			node.Keys = append(node.Keys, Output{key.Field, key.Ref()})
		}
	}
	exprs := make([]*expr.Expr, len(statistics))
	for i, statistic := range statistics {
		exprs[i] = statistic.Expr
	}
	node.Input, exprs = liftWindows(r.Node, exprs)
	for i, statistic := range statistics {
		column := statistic.Expr.Column(statistic.Name)
		node.Values, grouped.Columns = append(node.Values, Output{column.Field, exprs[i]}), append(grouped.Columns, column)
	}
	if len(keys) == 0 {
		grouped.Rows = 1
	}
	return grouped
}

// Group is Aggregate with the groups in the order of their keys, missing last.
func (r Relation) Group(keys expr.Schema, statistics ...Named) Relation {
	return r.Aggregate(keys, statistics...).SortDistinct(Ascending(keys...)...)
}

// Fresh gives the shown columns new fields, so that a table can be joined to itself. Nothing is carried.
func (r Relation) Fresh() Relation {
	outputs, columns := make([]Output, len(r.Columns)), slices.Clone(r.Columns)
	for i := range columns {
		columns[i].Field = expr.NewField()
		outputs[i] = Output{columns[i].Field, r.Columns[i].Ref()}
	}
	return Relation{Node: &Derive{Input: r.Node, Outputs: outputs}, Columns: columns, Rows: r.Rows}
}

// Join pairs rows in no particular order. It shows this relation's columns and then those that
// right shows, whose fields must be its own (see Fresh); the caller settles their names.
func (r Relation) Join(kind JoinKind, right Relation, condition *expr.Expr) Relation {
	r.Node, r.Rows = &Join{r.Node, right.Node, kind, condition, right.Columns.Fields()}, UnknownRows
	if kind != SemiJoin && kind != AntiJoin {
		r.Columns = slices.Concat(r.Columns, right.Columns)
	}
	return r
}

// Stack gives the rows of each part in turn. Each part has one value for each of the columns,
// of the type in which that column is held.
func Stack(columns expr.Schema, parts ...UnionPart) Relation {
	return Relation{Node: &Union{columns.Fields(), parts}, Columns: columns, Rows: UnknownRows}
}

// Repeat gives each row once for each turn, and adds columns, for each of which values has a value
// a turn, of the type in which it is held. Nothing is carried.
func (r Relation) Repeat(columns expr.Schema, values [][]*expr.Expr) Relation {
	return Relation{Node: &Repeat{r.Node, columns.Fields(), values}, Columns: slices.Concat(r.Columns, columns), Rows: UnknownRows}
}

// Unnamed makes columns of expressions whose names will not be seen.
func Unnamed(exprs ...*expr.Expr) []Named {
	values := make([]Named, len(exprs))
	for i, e := range exprs {
		values[i].Expr = e
	}
	return values
}
