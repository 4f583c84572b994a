// Package plan describes tables as trees of immutable relational nodes over private fields.
// Commands compose plans through Relation and write no SQL; engines translate them.
//
// Row order is part of a plan. Every node but Aggregate and Join has one defined sequence of
// rows, and Relation's methods sort those two where their order will be seen.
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
type Window struct {
	Input   Node
	Outputs []Output
}

// Position adds a BIGINT field that rises with the order of the rows, not always by 1.
// It is cheaper than a row number, since a source's own positions will do.
type Position struct {
	Input Node
	Field expr.Field
}

// Filter keeps the rows where a row-wise condition is true.
type Filter struct {
	Input     Node
	Condition *expr.Expr
}

// Slice skips Offset rows and keeps the next Limit.
type Slice struct {
	Input         Node
	Offset, Limit int64
}

// SortKey is a row-wise expression to sort by. Missing values come last in both directions.
type SortKey struct {
	Expr       *expr.Expr
	Descending bool
}

// Sort orders the rows. Its keys tell all rows apart, so its input's order does not matter.
type Sort struct {
	Input Node
	Keys  []SortKey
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

// Union gives the rows of each part in turn. Its fields are Fields, which each part supplies by position.
type Union struct {
	Fields []expr.Field
	Parts  []UnionPart
}

// UnionPart is one input of a Union.
type UnionPart struct {
	Input  Node
	Values []*expr.Expr
}

// Repeat gives each row several times in a row, and adds Fields. Values holds, for each field,
// a row-wise expression for each turn.
type Repeat struct {
	Input  Node
	Fields []expr.Field
	Values [][]*expr.Expr
}
