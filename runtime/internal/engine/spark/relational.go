package spark

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// This file translates the nodes whose rows are not those of their input.

func (t *translation) aggregate(node *plan.Aggregate, r request) relation {
	values, step := r.wanted(node.Values), t.reduction()
	input := t.rows(node.Input, request{}.needing(nil, exprsOf(slices.Concat(node.Keys, values))...))
	step.above.statistic = func(e *expr.Expr) string {
		if e.Op == expr.Quantile {
			return step.quantile(e)
		}
		return step.statistic(e.Op, e.Args, "")
	}
	definitions := step.above.definitions(values)
	return t.selecting(step.above.over(grouped(step.withSketches(step.below.over(input)), step.below.scalars(exprsOf(node.Keys)), step.columns)), r, definitions)
}

func exprsOf(outputs []plan.Output) []*expr.Expr {
	exprs := make([]*expr.Expr, len(outputs))
	for i, output := range outputs {
		exprs[i] = output.Expr
	}
	return exprs
}

var joinKinds = map[plan.JoinKind]string{
	plan.InnerJoin: "INNER", plan.LeftJoin: "LEFT_OUTER", plan.RightJoin: "RIGHT_OUTER", plan.OuterJoin: "FULL_OUTER", plan.SemiJoin: "LEFT_SEMI", plan.AntiJoin: "LEFT_ANTI",
}

// join has each side compute the parts of the condition that read it alone.
func (t *translation) join(node *plan.Join, r request) relation {
	const left, right, both = 1, 2, 3
	sideOf := func(field expr.Field) int {
		if slices.Contains(node.RightFields, field) {
			return right
		}
		return left
	}
	var outputs [both][]plan.Output
	var lower func(*expr.Expr) *expr.Expr
	lower = func(e *expr.Expr) *expr.Expr {
		sides := 0
		for field := range (request{}).needing(nil, e).fields {
			sides |= sideOf(field)
		}
		if sides == 0 {
			return e
		} else if sides != both {
			column := e.Column("")
			outputs[sides] = append(outputs[sides], plan.Output{Field: column.Field, Expr: e})
			return column.Ref()
		}
		lowered := *e
		lowered.Args = slices.Clone(e.Args)
		for i, arg := range e.Args {
			lowered.Args[i] = lower(arg)
		}
		return &lowered
	}
	condition := lower(node.Condition)
	side := func(input plan.Node, which int) relation {
		own := request{fields: map[expr.Field]bool{}}
		for field := range r.fields {
			if sideOf(field) == which {
				own.fields[field] = true
			}
		}
		for _, output := range outputs[which] {
			own.fields[output.Field] = true
		}
		return t.selecting(t.defining(input, outputs[which], own), own, nil)
	}
	return t.selecting(joined(side(node.Left, left), side(node.Right, right), joinKinds[node.Kind], t.inlined(condition)), r, nil)
}

func (t *translation) union(node *plan.Union, r request) relation {
	parts := make([]relation, len(node.Parts))
	for i, part := range node.Parts {
		var outputs []plan.Output
		for j, field := range node.Fields {
			if r.fields[field] {
				outputs = append(outputs, plan.Output{Field: field, Expr: part.Values[j]})
			}
		}
		parts[i] = t.selecting(t.defining(part.Input, outputs, r.ofAllFiles()), r, nil)
	}
	return stacked(parts)
}

func (t *translation) repeat(node *plan.Repeat, r request) relation {
	below, l := r.ofAllFiles().needing(nil), t.layers()
	var fields []string
	var read []*expr.Expr
	turns := make([]string, len(node.Values[0]))
	for i, field := range node.Fields {
		// With no other field, the turns still multiply the rows.
		if delete(below.fields, field); r.fields[field] || field == node.Turn {
			fields, read = append(fields, string(field)), append(read, node.Values[i]...)
			for turn, value := range node.Values[i] {
				turns[turn] += fmt.Sprintf(", 'v%d', %s", i, l.scalar(value))
			}
		}
	}
	for turn, values := range turns {
		turns[turn] = "named_struct(" + strings.TrimPrefix(values, ", ") + ")"
	}
	input := l.over(t.rows(node.Input, below.needing(nil, read...)))
	return t.selecting(extend(input, named("inline(array("+strings.Join(turns, ", ")+"))", "("+strings.Join(fields, ", ")+")")), r, nil)
}
