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
	// Order is the key that orders the rows, over any fields of the plan.
	Order Order
	// Rows is the number of rows, or UnknownRows.
	Rows int64
}

// Named is an expression that is to become a column.
type Named struct {
	Name string
	Expr *expr.Expr
}

// FromStored reads a stored table, and shows those of its columns.
func FromStored(table *Table, columns expr.Schema) Relation {
	return Relation{Node: &ScanStored{table}, Columns: columns, Order: ByPosition(table.Position), Rows: table.Rows}
}

// FromFiles reads files that have so many rows.
func FromFiles(scan *ScanFiles, rows int64) Relation {
	return Relation{Node: scan, Columns: scan.Columns, Order: ByPosition(scan.Position), Rows: rows}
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
	r.Node, exprs = liftWindows(r.Node, r.Order, exprs)
	outputs := make([]Output, len(values))
	for i := range outputs {
		outputs[i] = Output{columns[i].Field, exprs[i]}
	}
	r.Node = derive(r.Node, outputs)
	return r, columns
}

// derive puts outputs beside those of the step before, unless they read them. A command for each
// of a thousand variables then makes a plan a few steps deep. A full step is not copied for each output more.
func derive(input Node, outputs []Output) Node {
	if last, isDerive := input.(*Derive); isDerive && hasRoom(len(last.Outputs), len(outputs)) && !readsAny(outputs, last.Outputs) {
		joined := slices.Concat(last.Outputs, outputs)
		if last.effort.newest == "" {
			outputs = joined
		}
		return &Derive{last.Input, joined, last.effort.with(outputs)}
	}
	return &Derive{input, outputs, effort{}.with(outputs)}
}

func hasRoom(outputs, more int) bool { return outputs+1 < outputsInStep*more }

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
	input, lifted := liftWindows(r.Node, r.Order, []*expr.Expr{condition})
	r.Node, r.Rows = &Filter{input, lifted[0]}, UnknownRows
	return r
}

// Slice skips offset rows and keeps the next limit.
func (r Relation) Slice(offset, limit int64) Relation {
	r.Node = &Slice{Input: r.Node, Order: r.Order, Offset: offset, Limit: limit}
	if r.Rows != UnknownRows {
		r.Rows = max(0, min(limit, r.Rows-offset))
	}
	return r
}

// Pick keeps the rows at some offsets, which must exist and rise. It tells an engine that other
// rows will be picked soon, so that finding its way among them is worth more than a scan.
func (r Relation) Pick(offsets []int64) Relation {
	r.Node, r.Rows = &Slice{r.Node, r.Order, offsets[0], offsets[len(offsets)-1] - offsets[0] + 1, offsets}, int64(len(offsets))
	return r
}

// Positioned adds, without showing it, a column that rises with the order of the rows, not always
// by 1. It is cheaper than a row number, since a source's own positions will do. Its values may differ from query to query.
func (r Relation) Positioned() (Relation, expr.Column) {
	position := expr.RowID(expr.Over{})
	if r.IsByPosition() {
		position = r.Order[0].Expr
	}
	r, columns := r.Compute(Named{"position", position})
	return r, columns[0]
}

// IsByPosition reports whether the rows are in the order of a source.
func (r Relation) IsByPosition() bool {
	key := r.Order
	return len(key) == 1 && key[0].Expr.Op == expr.Ref && !key[0].Descending && isPosition(r.Node, key[0].Expr.Field)
}

// isPosition reports whether a field is that of a source, and so is never missing.
func isPosition(root Node, field expr.Field) (found bool) {
	Walk(func(node Node) {
		switch scan := node.(type) {
		case *ScanStored:
			found = found || scan.Table.Position == field
		case *ScanFiles:
			found = found || scan.Position == field
		}
	}, root)
	return found
}

// Sort orders the rows, and leaves rows with equal keys in their present order.
func (r Relation) Sort(keys ...SortKey) Relation {
	r.Order = slices.Concat(keys, r.Order)
	return r
}

// SortDistinct orders rows whose keys tell them all apart.
func (r Relation) SortDistinct(keys ...SortKey) Relation {
	if len(keys) > 0 {
		r.Order = keys
	}
	return r
}

// HasOrder reports whether the rows come in the same sequence each time.
func (r Relation) HasOrder() bool { return len(r.Order) > 0 || r.Rows == 1 }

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
	node.Input, exprs = liftWindows(r.Node, r.Order, exprs)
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
	return Relation{Node: &Derive{r.Node, outputs, effort{}.with(outputs)}, Columns: columns, Order: r.Order, Rows: r.Rows}
}

// Join pairs rows in no particular order. It shows this relation's columns and then those that
// right shows, whose fields must be its own (see Fresh); the caller settles their names.
func (r Relation) Join(kind JoinKind, right Relation, condition *expr.Expr) Relation {
	r.Node, r.Order, r.Rows = &Join{r.Node, right.Node, kind, condition, right.Columns.Fields()}, nil, UnknownRows
	if kind != SemiJoin && kind != AntiJoin {
		r.Columns = slices.Concat(r.Columns, right.Columns)
	}
	return r
}

// Part is a relation to be stacked, with a value for each column, of the type in which that column is held.
type Part struct {
	Relation
	Values []*expr.Expr
}

// Stack gives the rows of each part in turn.
func Stack(columns expr.Schema, parts ...Part) Relation {
	key := expr.Schema{expr.NewColumn("part", expr.BigInt), expr.NewColumn("position", expr.BigInt)}
	union := &Union{Fields: slices.Concat(columns, key).Fields(), Order: Ascending(key...)}
	for i, part := range parts {
		positioned, position := part.Positioned()
		values := append(slices.Clip(part.Values), expr.Constant(expr.BigInt, int64(i)), position.Ref())
		union.Parts = append(union.Parts, UnionPart{positioned.Node, part.Order, values})
	}
	return Relation{Node: union, Columns: columns, Order: union.Order, Rows: UnknownRows}
}

// Repeat gives each row once for each turn, and adds columns, for each of which values has a value
// a turn, of the type in which it is held. Nothing is carried.
func (r Relation) Repeat(columns expr.Schema, values [][]*expr.Expr) Relation {
	turn, turns := expr.NewField(), make([]*expr.Expr, len(values[0]))
	for i := range turns {
		turns[i] = expr.Constant(expr.BigInt, int64(i))
	}
	return Relation{
		Node:    &Repeat{r.Node, r.Order, append(columns.Fields(), turn), append(slices.Clip(values), turns), turn},
		Columns: slices.Concat(r.Columns, columns), Order: slices.Concat(r.Order, ByPosition(turn)), Rows: UnknownRows,
	}
}

// Unnamed makes columns of expressions whose names will not be seen.
func Unnamed(exprs ...*expr.Expr) []Named {
	values := make([]Named, len(exprs))
	for i, e := range exprs {
		values[i].Expr = e
	}
	return values
}
