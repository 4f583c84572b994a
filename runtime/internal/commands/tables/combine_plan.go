package tables

import (
	"context"
	"maps"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// join makes the outer join of the inputs, one after another. Each meets the rows so far on the
// keys and the condition of which it is the later side.
func (m *multiJoin) join(ctx context.Context, condition syntax.Node) (plan.Relation, error) {
	conditionAt, err := m.laterSide(condition)
	if err != nil {
		return plan.Relation{}, err
	}
	checked := expr.Bool(true)
	joined := m.withKeys(m.inputs[0].Relation, 0)
	for i := 1; i < len(m.inputs); i++ {
		right, matches := showing(m.inputs[i].Relation, m.inputs[i].position), []*expr.Expr(nil)
		for _, key := range m.merged {
			if key.sources[i].Column != nil {
				right, matches = showing(right, *key.sources[i].Column), append(matches, key.matches(i)...)
			}
		}
		for _, key := range m.pairs {
			if key.later.input == i {
				matches = append(matches, key.matches)
			}
		}
		if i == conditionAt {
			if checked, err = m.call.Check.ScopeOver(m.visibleAt(i)).CheckCondition(condition); err != nil {
				return joined, err
			}
			matches = append(matches, checked)
		}
		if alias := m.inputs[i].alias; matches == nil {
			return joined, lang.Errorf(lang.ExecutionError, "nothing says how %s matches the inputs before it", alias.Text).At(alias.Span).
				Hintf("add a key for it to on, or put it after an input that it shares a key with")
		}
		joined = m.withKeys(joined.Join(plan.OuterJoin, right, expr.All(matches...)), i)
	}
	_, err = m.call.Check.Vet(ctx, joined, checked)
	return joined, err
}

// matches gives the conditions on which an input's key meets that of the inputs before it.
func (key mergedKey) matches(input int) []*expr.Expr {
	if countPresent(key.sources[:input]) == 0 {
		return nil
	}
	conditions := []*expr.Expr{equal(key.Ref(), key.values[input])}
	for i, earlier := range key.sources[:input] {
		if key.rough && earlier.Column != nil {
			conditions = append(conditions, expr.Any(earlier.Ref().Missing(), equal(key.exact[i], key.exact[input])))
		}
	}
	return conditions
}

// withExactKeys gives each rough key a type that holds its values in the rows that are kept.
func (m *multiJoin) withExactKeys(ctx context.Context, kept plan.Relation) (plan.Relation, error) {
	for i, key := range m.merged {
		if !key.rough {
			continue
		}
		sources := slices.Clone(key.sources)
		for at := range sources {
			sources[at].Rows = &kept
		}
		values, err := m.call.Check.InOneType(ctx, syntax.Text{Text: key.Name, Span: key.span}, sources)
		if err != nil {
			return kept, err
		}
		var computed expr.Schema
		kept, computed = kept.Compute(plan.Named{Name: key.Name, Expr: expr.Apply(expr.Coalesce, values[0].Type, values...)})
		m.merged[i].Column = computed[0].Replacing(key.Column)
	}
	return kept, nil
}

// withKeys brings the merged keys up to date with an input that has just been joined.
func (m *multiJoin) withKeys(joined plan.Relation, input int) plan.Relation {
	for i := range m.merged {
		if key := &m.merged[i]; key.sources[input].Column != nil {
			value := key.values[input]
			if countPresent(key.sources[:input]) > 0 {
				value = expr.Apply(expr.Coalesce, value.Type, key.Ref(), value)
			}
			var computed expr.Schema
			joined, computed = joined.Compute(plan.Named{Expr: value})
			key.Field = computed[0].Field
		}
	}
	return joined
}

// visibleAt is visible as an input is joined: a merged key that no earlier input has is that input's own.
func (m *multiJoin) visibleAt(input int) expr.Schema {
	columns := m.visible()
	for _, key := range m.merged {
		if at := slices.Index(columns.Fields(), key.Field); countPresent(key.sources[:input]) == 0 && key.sources[input].Column != nil {
			columns[at] = *key.sources[input].Column
		} else if countPresent(key.sources[:input]) == 0 {
			columns = slices.Delete(columns, at, at+1)
		}
	}
	return columns
}

// laterSide gives the later of the two inputs that a condition compares, or 0 without one.
func (m *multiJoin) laterSide(condition syntax.Node) (int, error) {
	if condition == nil {
		return 0, nil
	}
	scope := m.call.Check.ScopeOver(m.visible())
	scope.Advise = func(string) {}
	checked, err := scope.CheckCondition(condition)
	if err != nil {
		return 0, err
	}
	read, spansRows := map[int]bool{}, false
	checked.Walk(func(part *expr.Expr) {
		spansRows = spansRows || part.Over != nil
		if part.Op == expr.Ref && m.origin(part.Field).input >= 0 {
			read[m.origin(part.Field).input] = true
		}
	})
	switch {
	case spansRows:
		return 0, lang.Errorf(lang.TypeMismatch, "a match condition sees one pair of rows, so it takes no statistics, positions or random numbers").
			At(condition.Where()).Hintf("generate that value in its table first")
	case len(m.inputs) == 2:
		return 1, nil
	case len(read) != 2:
		return 0, lang.Errorf(lang.ExecutionError, "a match condition compares two inputs, and this one names %d", len(read)).At(condition.Where())
	}
	return slices.Max(slices.Collect(maps.Keys(read))), nil
}

// columns names the result's columns: the merged keys, and then the rest of each input.
func (m *multiJoin) columns(prefixAll bool) (columns expr.Schema, err error) {
	isMerged, isPaired := map[expr.Field]bool{}, map[expr.Field]bool{}
	for _, key := range m.merged {
		if key.Name != "" {
			columns = append(columns, key.Column)
		}
		for _, source := range key.sources {
			if source.Column != nil {
				isMerged[source.Field] = true
			}
		}
	}
	for _, key := range m.pairs {
		isPaired[key.earlier.Field], isPaired[key.later.Field] = true, true
	}
	inputsWith, taken := m.inputsWithName(), map[string]bool{}
	for _, input := range m.inputs {
		for _, column := range input.Columns {
			if isMerged[column.Field] {
				continue
			}
			if inputsWith[column.Name] > 1 || prefixAll && !isPaired[column.Field] {
				column = input.prefixed(column)
			}
			columns = append(columns, column)
		}
	}
	for _, column := range columns {
		if taken[column.Name] {
			return nil, lang.Errorf(lang.TargetExists, "two variables would be named %s", lang.QuoteName(column.Name)).Hintf("give an input another name, as in other=TABLE")
		}
		taken[column.Name] = true
	}
	return columns, nil
}
