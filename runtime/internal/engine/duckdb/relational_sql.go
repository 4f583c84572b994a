package duckdb

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// This file translates the nodes whose rows are not those of their input.

func (t *translation) aggregate(node *plan.Aggregate, r request) string {
	values := sharingQuantiles(r.wanted(node.Values))
	query := r.selection(definitionsOf(values)) + t.from(node.Input, request{}.needing(slices.Concat(node.Keys, values)))
	if len(node.Keys) == 0 {
		return query + " GROUP BY ()"
	}
	return query + " GROUP BY " + joinFields(outputFields(node.Keys))
}

var joinKeywords = map[plan.JoinKind]string{
	plan.InnerJoin: "INNER", plan.LeftJoin: "LEFT", plan.RightJoin: "RIGHT", plan.OuterJoin: "FULL", plan.SemiJoin: "SEMI", plan.AntiJoin: "ANTI",
}

func (t *translation) join(node *plan.Join, r request) string {
	left, right := request{fields: r.fields}.needing(nil, node.Condition), request{}.needing(nil)
	for _, field := range node.RightFields {
		if left.fields[field] {
			right.fields[field] = true
			delete(left.fields, field)
		}
	}
	return fmt.Sprintf("%s%s l %s JOIN (%s) r ON %s",
		r.selection(nil), t.from(node.Left, left), joinKeywords[node.Kind], t.query(node.Right, right), scalarSQL(node.Condition, ""))
}

func (t *translation) union(node *plan.Union, r request) string {
	parts := make([]string, len(node.Parts))
	for i, part := range node.Parts {
		var outputs []plan.Output
		for j, field := range node.Fields {
			if r.fields[field] {
				outputs = append(outputs, plan.Output{Field: field, Expr: part.Values[j]})
			}
		}
		parts[i] = r.selection(definitionsOf(outputs)) + t.fromInPlace(part.Input, part.Order, request{inPlace: r.inPlace}.needing(outputs))
	}
	return strings.Join(parts, " UNION ALL ")
}

func (t *translation) repeat(node *plan.Repeat, r request) string {
	repeated, below, definitions := r.needing(nil), r.needing(nil), map[expr.Field]string{}
	// With no other field to unnest, the turns still multiply the rows.
	if !slices.ContainsFunc(node.Fields, func(field expr.Field) bool { return r.fields[field] }) {
		repeated.fields[node.Turn] = true
	}
	var read []*expr.Expr
	for i, field := range node.Fields {
		if delete(below.fields, field); repeated.fields[field] {
			definitions[field], read = "unnest(["+strings.Join(scalarsSQL(node.Values[i]), ", ")+"])", append(read, node.Values[i]...)
		}
	}
	return r.selection(nil) + " FROM (" + repeated.selection(definitions) + t.fromInPlace(node.Input, node.Order, below.needing(nil, read...)) + ")"
}
