package models

import (
	"math"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
)

// translator writes the formulas of one pass over a sample's variables. An expression is a tree, so a
// part that several others read gets a field of its own, and the parts that read no such field of each other share a step.
type translator struct {
	sample
	// written has the parts that can be read from the rows as they now are.
	written map[*stats.Formula]*expr.Expr
}

func (s sample) translator(rows plan.Relation) *translator {
	s.rows = rows
	return &translator{s, map[*stats.Formula]*expr.Expr{}}
}

var totalOps = map[stats.TotalKind]expr.Op{stats.SumOf: expr.Sum, stats.LeastOf: expr.Min, stats.MostOf: expr.Max}

// statistics gives some totals, over the rows in which a condition holds unless that is nil, and the rows with the fields that they read.
func (t *translator) statistics(totals []stats.Total, only *expr.Expr) (plan.Relation, []*expr.Expr) {
	formulas := make([]*stats.Formula, len(totals))
	for i, total := range totals {
		formulas[i] = total.Of
	}
	t.readVariables(formulas)
	t.joinSums(sumsWithin(formulas...))
	t.share(formulas)
	statistics := make([]*expr.Expr, len(totals))
	for i, total := range totals {
		statistics[i] = raw(totalOps[total.Kind], t.write(total.Of).Only(only))
	}
	return t.rows, statistics
}

func (t *translator) fields(values ...*expr.Expr) []*expr.Expr {
	var columns expr.Schema
	t.rows, columns = t.rows.Compute(plan.Unnamed(values...)...)
	return columns.Refs()
}

// readVariables reads a factor as its codes.
func (t *translator) readVariables(formulas []*stats.Formula) {
	var variables []*stats.Formula
	var values []*expr.Expr
	for _, part := range stats.Subformulas(formulas...) {
		if part.Op != stats.Variable {
			continue
		}
		v := t.variables[part.Position]
		value := v.value
		if v.levels != nil {
			value = t.finderIn(&t.rows).codeTimes(part.Position, 1).CastTo(expr.Double)
		}
		if v.needed != nil {
			value = raw(expr.Coalesce, value, expr.Real(0))
		}
		variables, values = append(variables, part), append(values, value)
	}
	t.keep(variables, values)
}

// keep gives some parts fields, in one step.
func (t *translator) keep(parts []*stats.Formula, values []*expr.Expr) {
	if len(parts) == 0 {
		return
	}
	for i, field := range t.fields(values...) {
		t.written[parts[i]] = field
	}
}

func sumsWithin(formulas ...*stats.Formula) []*stats.Formula {
	return slices.DeleteFunc(stats.Subformulas(formulas...), func(part *stats.Formula) bool { return part.Op != stats.SumWithin })
}

// joinSums gives each row its group's sums. A window would put all of a large group's rows in one task.
func (t *translator) joinSums(sums []*stats.Formula) {
	if len(sums) == 0 {
		return
	}
	statistics := make([]*expr.Expr, len(sums))
	for i, sum := range sums {
		statistics[i] = raw(expr.Sum, t.write(sum.Args[0]))
	}
	rows, keys := t.keys(t.rows, t.partsOf([]int{sums[0].Position}))
	groups := rows.Aggregate(keys, plan.Unnamed(statistics...)...).Fresh()
	matches := make([]*expr.Expr, len(keys))
	for i, key := range keys {
		matches[i] = expr.Relate(expr.Equal, key.Ref(), groups.Columns[i].Ref())
	}
	t.rows = rows.Join(plan.InnerJoin, groups, expr.All(matches...))
	for i, sum := range sums {
		t.written[sum] = orNaN(groups.Columns[len(keys)+i].Ref())
	}
}

// cheap is the most arithmetic that is repeated rather than given a field, since wide rows are slow too.
const cheap = 2

// share gives a field to each part that is read more than once, and is not cheap.
func (t *translator) share(formulas []*stats.Formula) {
	parts, readers := stats.Subformulas(formulas...), map[*stats.Formula]int{}
	for _, part := range parts {
		for _, arg := range part.Args {
			readers[arg]++
		}
	}
	// A part can be written after so many steps, at that cost.
	var steps [][]*stats.Formula
	after, cost := map[*stats.Formula]int{}, map[*stats.Formula]int{}
	for _, part := range parts {
		if t.written[part] != nil || part.Op == stats.Number {
			continue
		}
		if cost[part] = 1; slices.Contains([]stats.Op{stats.Exp, stats.Ln, stats.Power, stats.Divide}, part.Op) {
			cost[part] += cheap
		}
		for _, arg := range part.Args {
			after[part], cost[part] = max(after[part], after[arg]), cost[part]+cost[arg]
		}
		if readers[part] > 1 && cost[part] > cheap {
			if after[part] == len(steps) {
				steps = append(steps, nil)
			}
			steps[after[part]] = append(steps[after[part]], part)
			after[part], cost[part] = after[part]+1, 0
		}
	}
	for _, step := range steps {
		values := make([]*expr.Expr, len(step))
		for i, part := range step {
			values[i] = t.write(part)
		}
		t.keep(step, values)
	}
}

func (t *translator) write(f *stats.Formula) *expr.Expr {
	switch {
	case t.written[f] != nil:
		return t.written[f]
	case f.Op == stats.Number:
		return expr.Real(f.Value)
	case f.Op == stats.Equals || f.Op == stats.Below:
		return oneWhere(t.condition(f))
	case f.Op == stats.Choice:
		return raw(expr.If, t.condition(f.Args[0]), t.write(f.Args[1]), t.write(f.Args[2]))
	case f.Op == stats.Floor:
		return raw(expr.Floor, t.write(f.Args[0]))
	}
	args := make([]*expr.Expr, len(f.Args))
	for i, arg := range f.Args {
		args[i] = t.write(arg)
	}
	if f.Op == stats.Ln || f.Op == stats.Divide || f.Op == stats.Power {
		return orNaN(raw(sharedOps[f.Op], args...))
	}
	return raw(sharedOps[f.Op], args...)
}

// condition takes an Equals or a Below.
func (t *translator) condition(f *stats.Formula) *expr.Expr {
	op := expr.Equal
	if t.written[f] != nil {
		return expr.Apply(op, expr.Boolean, t.written[f], expr.Real(1))
	} else if f.Op == stats.Below {
		op = expr.Less
	}
	return expr.Apply(op, expr.Boolean, t.write(f.Args[0]), t.write(f.Args[1]))
}

func oneWhere(condition *expr.Expr) *expr.Expr {
	return raw(expr.If, condition, expr.Real(1), expr.Real(0))
}

// orNaN is for what an engine may give as missing, which a sum would pass over.
func orNaN(value *expr.Expr) *expr.Expr { return raw(expr.Coalesce, value, expr.Real(math.NaN())) }
