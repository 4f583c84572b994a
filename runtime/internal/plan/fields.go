package plan

import (
	"maps"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

// Expressions lists those that a node itself evaluates, the keys of its orders among them.
func Expressions(node Node) (exprs []*expr.Expr) {
	outputs := Defined(node)
	switch node := node.(type) {
	case *Window:
		exprs = node.Order.Exprs()
	case *Filter:
		exprs = append(exprs, node.Condition)
	case *Slice:
		exprs = node.Order.Exprs()
	case *Aggregate:
		outputs = slices.Concat(node.Keys, node.Values)
	case *Join:
		exprs = append(exprs, node.Condition)
	case *Union:
		for _, part := range node.Parts {
			exprs = slices.Concat(exprs, part.Values, part.Order.Exprs())
		}
	case *Repeat:
		exprs = append(slices.Concat(node.Values...), node.Order.Exprs()...)
	}
	for _, output := range outputs {
		exprs = append(exprs, output.Expr)
	}
	return exprs
}

// FieldsOf gives the set of fields that a node's rows have.
func FieldsOf(node Node) map[expr.Field]bool {
	has := map[expr.Field]bool{}
	add := func(fields ...expr.Field) {
		for _, field := range fields {
			has[field] = true
		}
	}
	outputs := Defined(node)
	switch node := node.(type) {
	case *OneRow:
	case *ScanStored:
		add(append(node.Table.Columns.Fields(), node.Table.Position)...)
	case *ScanFiles:
		add(slices.AppendSeq(append(node.Columns.Fields(), node.Position), maps.Keys(node.Partitions))...)
	case *Aggregate:
		outputs = slices.Concat(node.Keys, node.Values)
	case *Union:
		add(node.Fields...)
	case *Join:
		if has = FieldsOf(node.Left); node.Kind != SemiJoin && node.Kind != AntiJoin {
			add(node.RightFields...)
		}
	case *Repeat:
		has = FieldsOf(node.Input)
		add(node.Fields...)
	default:
		has = FieldsOf(Inputs(node)[0])
	}
	for _, output := range outputs {
		add(output.Field)
	}
	return has
}

// ReadFrom gives, in their held types, those of a node's fields that some relations and their other nodes read.
func ReadFrom(part Node, relations ...Relation) (columns expr.Schema) {
	unmet := FieldsOf(part)
	note := func(exprs []*expr.Expr) {
		for _, e := range exprs {
			e.Walk(func(ref *expr.Expr) {
				if ref.Op == expr.Ref && unmet[ref.Field] {
					columns, unmet[ref.Field] = append(columns, expr.Column{Field: ref.Field, Type: ref.Type}), false
				}
			})
		}
	}
	for _, relation := range relations {
		note(slices.Concat(relation.Columns.Refs(), relation.Carried.Refs(), relation.Order.Exprs()))
		Walk(func(node Node) { note(Expressions(node)) }, Replacing(relation.Node, map[Node]Node{part: &OneRow{}}))
	}
	return columns
}
