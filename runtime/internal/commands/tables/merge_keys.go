package tables

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

func prepareMerge(ctx context.Context, c *command.Call, typed typedMerge) (m merge, err error) {
	data, err := c.Data.Active()
	if err != nil {
		return m, err
	}
	m.typed, m.left = typed, activeSide(data)
	if m.right, err = open(ctx, c, typed.table.Value); err != nil {
		return m, err
	}
	list := typed.keys.Value
	if first := list[0].Name; len(list) == 1 && first.Text == "_n" && data.Columns.Index(first.Text) < 0 {
		err = m.matchByPosition()
	} else {
		err = m.matchByVariables(ctx, c, list)
	}
	if err == nil && typed.keepUsing.Given {
		var taken expr.Schema
		taken, err = m.right.Columns.Resolve(typed.keepUsing.Value)
		if mistake, isOurs := errors.AsType[*lang.Error](err); isOurs {
			mistake.Message += " in " + m.right.name
		}
		m.right.Columns = m.right.Columns.Without(m.right.Columns.Without(slices.Concat(m.onVariables().keyColumns(), taken)))
	}
	if err != nil {
		return m, err
	}
	for _, s := range []side{m.left, m.right} {
		if mark := typed.mark(); !*typed.unmarked && s.Columns.Index(mark.Text) >= 0 {
			return m, lang.Errorf(lang.TargetExists, "a variable named %s already exists in %s", lang.QuoteName(mark.Text), s.name).At(mark.Span).
				Hintf("drop it first, or give generate(NAME) or nogenerate")
		}
	}
	return m, nil
}

func (m *merge) matchByPosition() error {
	if m.typed.kind.Value != "1:1" {
		return lang.Errorf(lang.ExecutionError, "a merge by position is 1:1").At(m.typed.kind.Span)
	}
	var leftNumber expr.Schema
	m.left.Relation, leftNumber = m.left.Compute(plan.Named{Expr: expr.RowID(expr.Over{})})
	m.right.Relation, m.rightNumber = m.right.Compute(plan.Named{Expr: expr.RowID(expr.Over{})})
	m.keys = []joinKey{{left: leftNumber[0].Ref(), right: m.rightNumber[0].Ref()}}
	return nil
}

func (m *merge) matchByVariables(ctx context.Context, c *command.Call, list syntax.VarList) error {
	variables, err := m.left.Columns.Resolve(list)
	if err != nil {
		return err
	}
	for _, variable := range variables {
		left, right := m.left.source(variable.Name), m.right.source(variable.Name)
		if right.Column == nil {
			return lang.Errorf(lang.UnknownVariable, "%s has no variable named %s", m.right.name, lang.QuoteName(variable.Name)).At(list.Where()).
				Hintf("rename the key, so that both have one name for it").Suggest(variable.Name, m.right.Columns.Names())
		}
		column, values, err := c.Check.Stack(ctx, syntax.Text{Text: variable.Name, Span: list.Where()}, left, right)
		if err != nil {
			return err
		}
		key := joinKey{left: values[0], right: values[1], merged: column}
		parts, err := m.neverMissing(ctx, c, key)
		if err == nil {
			err = warnOfNaN(ctx, c, left, right)
		}
		if err != nil {
			return err
		}
		m.variables, m.keys = append(m.variables, key), append(m.keys, parts...)
	}
	return nil
}

// neverMissing splits a key that has missing values into whether it is missing, and a value that is not.
// Engines are quick only where a join's condition is that keys are equal.
func (m *merge) neverMissing(ctx context.Context, c *command.Call, key joinKey) ([]joinKey, error) {
	rows, values := []plan.Relation{m.left.Relation, m.right.Relation}, []*expr.Expr{key.left, key.right}
	missing := int64(0)
	for i, value := range values {
		counts, err := c.Query.Counts(ctx, rows[i], expr.RowCount(), expr.Statistic(expr.Count, value))
		if err != nil {
			return nil, err
		}
		missing += counts[0] - counts[1]
	}
	if missing == 0 {
		return []joinKey{key}, nil
	}
	// Any value of the type will do, and only the data are sure to have one.
	var standIn *expr.Expr
	for i := 0; i < len(values) && standIn == nil; i++ {
		first := rows[i].Where(values[i].Present()).Slice(0, 1).Project(plan.Named{Expr: values[i]})
		err := c.Query.Stream(ctx, first.Select(first.Columns.AsHeld()), func(batch *plan.Batch) error {
			if batch.Rows > 0 {
				standIn = batch.Vectors[0].Constant(0, values[i].Type)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	parts := []joinKey{{left: key.left.Missing(), right: key.right.Missing()}}
	if standIn == nil {
		return parts, nil
	}
	filled := func(value *expr.Expr) *expr.Expr { return expr.Apply(expr.Coalesce, value.Type, value, standIn) }
	return append(parts, joinKey{left: filled(key.left), right: filled(key.right)}), nil
}

func (m merge) requireUnique(ctx context.Context, c *command.Call, found matches) error {
	kind, s, repeated := m.typed.kind, m.left, found.repeatedLeft
	if kind.Value[0] != '1' || repeated == 0 {
		if s, repeated = m.right, found.repeatedRight; kind.Value[2] != '1' || repeated == 0 {
			return nil
		}
	}
	var keys expr.Schema
	for _, key := range m.variables {
		keys = append(keys, *s.source(key.merged.Name).Column)
	}
	rows, position := s.Positioned()
	groups := rows.Aggregate(keys, plan.Unnamed(expr.RowCount(), expr.Statistic(expr.Min, position.Ref()))...)
	copies, firstRow := groups.Columns[len(keys)], groups.Columns[len(keys)+1]
	first, err := c.Query.Fetch(ctx, groups.Where(expr.Relate(expr.Greater, copies.Ref(), expr.Int(1))).SortDistinct(plan.Ascending(firstRow)...).Slice(0, 1))
	if err != nil {
		return err
	}
	example := "they have no value"
	if len(first) > 0 {
		count, _ := first[0][len(keys)].(int64)
		example = "the first is " + describeKey(keys, first[0]) + ", in " + wording.Plural(count, "row")
	}
	look := "duplicates list " + strings.Join(keys.QuotedNames(), " ")
	if s.name != theData {
		look = "use that table, and " + look
	}
	return lang.Errorf(lang.ExecutionError, "the merge is not %s: %s is not unique in %s, with duplicates of %s; %s",
		kind.Value, wording.Listed(keys.Names()), s.name, wording.Plural(repeated, "key"), example).At(kind.Span.To(m.typed.keys.Span)).Hintf("to see them, %s", look)
}

func describeKey(keys expr.Schema, values []result.Value) string {
	parts := keys.QuotedNames()
	for i := range parts {
		switch value := values[i].(type) {
		case nil:
			parts[i] += " = ."
		case string:
			parts[i] += " = " + strconv.Quote(value)
		default:
			parts[i] += " = " + result.Text(value)
		}
	}
	return strings.Join(parts, " and ")
}
