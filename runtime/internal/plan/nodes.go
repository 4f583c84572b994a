// Package plan describes tables as trees of immutable relational nodes over private fields.
// Commands compose plans through Relation and write no SQL; engines translate them.
//
// A node's rows are a bag, and their order is a key: an Order of expressions over its fields. A
// Relation carries one, as does each node whose result depends on the order of its input.
package plan

import (
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

// Node is one step of a plan. It gives all the fields of its input unless its comment says
// otherwise; an engine computes only those that are asked for.
type Node interface {
	// inputs points at the fields that hold the nodes which this one reads.
	inputs() []*Node
}

// Output defines a field.
type Output struct {
	Field expr.Field
	Expr  *expr.Expr
}

// ScanStored reads a stored table.
type ScanStored struct{ Table *Table }

// ScanFiles reads Parquet files of one schema, one after another. Columns names their columns by position.
type ScanFiles struct {
	Owner   Owner
	Files   []*File
	Columns expr.Schema
	// Partitions are further fields, each with one constant for each file, all of one type.
	Partitions map[expr.Field][]*expr.Expr
	// Position is a further BIGINT field that rises with the files and with the rows in each.
	Position expr.Field
}

// OneRow is a single row with no fields.
type OneRow struct{}

// Derive adds fields that are computed row by row, each from the input's fields alone.
type Derive struct {
	Input   Node
	Outputs []Output
	effort  effort
}

// Window adds fields whose expressions are each one statistic with an Over, of row-wise arguments.
// Order is that of the data, which settles what an Over's own order leaves open.
type Window struct {
	Input   Node
	Order   Order
	Outputs []Output
}

// Filter keeps the rows where a row-wise condition is true.
type Filter struct {
	Input     Node
	Condition *expr.Expr
}

// Slice skips the first Offset rows by its Order, and keeps the next Limit.
type Slice struct {
	Input         Node
	Order         Order
	Offset, Limit int64
	// Picks, unless nil, keeps only some of those, by their offsets in the Input. They rise, from Offset to the last row that Limit allows.
	Picks []int64
}

// Aggregate gives one row for each combination of Keys, missing included, or one row without
// Keys. Its fields are the Keys and the Values, which are expressions over statistics.
type Aggregate struct {
	Input        Node
	Keys, Values []Output
}

// JoinKind says what becomes of rows without a match.
type JoinKind string

// The kinds of join. Semi and Anti give the left's fields alone.
const (
	InnerJoin JoinKind = "inner"
	LeftJoin  JoinKind = "left"
	RightJoin JoinKind = "right"
	OuterJoin JoinKind = "outer"
	SemiJoin  JoinKind = "semi"
	AntiJoin  JoinKind = "anti"
)

// Join pairs the rows for which a condition is true. RightFields are those that come from the right.
type Join struct {
	Left, Right Node
	Kind        JoinKind
	Condition   *expr.Expr
	RightFields []expr.Field
}

// Union gives the rows of all its parts. Its fields are Fields, which each part supplies by position.
// Order, over two of those, has the parts in turn, each in its own Order.
type Union struct {
	Fields []expr.Field
	Parts  []UnionPart
	Order  Order
}

// UnionPart is one input of a Union.
type UnionPart struct {
	Input  Node
	Order  Order
	Values []*expr.Expr
}

// Repeat gives each row once for each turn, and adds Fields. Values holds, for each field, a row-wise
// expression for each turn. The field Turn is among them and counts the turns. Order is the input's.
type Repeat struct {
	Input  Node
	Order  Order
	Fields []expr.Field
	Values [][]*expr.Expr
	Turn   expr.Field
}
