package models

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// narrow keeps the fit's rows that if and in choose, and splits them by the variables of over().
func (q *marginsQuery) narrow(ctx context.Context, rows *syntax.Rows, over syntax.VarList) error {
	present, err := q.model.inPresentData(ctx, q.call)
	if err != nil {
		return err
	}
	var condition *expr.Expr
	if q.narrowed = true; present {
		condition, err = q.call.Check.Condition(ctx, rows)
		q.rows = q.call.State.Data.Where(expr.All(q.model.mark.Ref().IsTrue(), condition))
	} else {
		condition, err = q.conditionAtFit(ctx, rows)
		q.rows = q.rows.Where(condition)
		q.notes = append(q.notes, "The rows are chosen and grouped by their values at the fit.")
	}
	if err == nil && over != nil {
		err = q.split(ctx, over)
	}
	if failure, found := errors.AsType[*lang.Error](cmp.Or(err, q.err)); found && !present && failure.Kind == lang.UnknownVariable {
		return failure.Hintf("only the variables of the data at the fit can be used here; for one that was made since, fit the model again")
	}
	return cmp.Or(err, q.err)
}

func (q *marginsQuery) split(ctx context.Context, over syntax.VarList) error {
	first := len(q.variables)
	for _, column := range q.columns(over) {
		q.fail(requireCategories(column, over.Where()))
		// These are variables of their own, since the model's keep their codes.
		q.variables = append(q.variables, &variable{
			Column: column, value: column.Ref(), levels: plan.NewLevels(column.Held()), factor: &factor{span: over.Where()}, lack: "missing",
		})
	}
	for position := first; position < len(q.variables) && q.err == nil; position++ {
		v := q.variables[position]
		if q.fail(q.readLevels(ctx, v)); len(v.names) > MaxTerms {
			return lang.Errorf(lang.LimitExceeded, "%s has more than %s values, and over() takes no more", lang.QuoteName(v.Name), wording.Grouped(MaxTerms)).At(v.span)
		}
		q.asked.Over = append(q.asked.Over, stats.Split{Variable: position, Levels: len(v.names)})
	}
	return nil
}

// inPresentData reports whether the active data still hold all the fit's rows, with the model's variables as they were.
// Then variables that were made since can choose among them.
func (m *model) inPresentData(ctx context.Context, c *command.Call) (bool, error) {
	data := c.State.Data
	if data == nil || !slices.Contains(data.Carried.Fields(), m.mark.Field) {
		return false, nil
	}
	fields := slices.Concat(data.Columns.Fields(), data.Carried.Fields())
	kept := true
	m.complete().Walk(func(part *expr.Expr) { kept = kept && (part.Op != expr.Ref || slices.Contains(fields, part.Field)) })
	if !kept || data.Node == m.marked {
		return kept, nil
	}
	then, err := c.Query.Count(ctx, m.rows.Where(m.complete()))
	if err != nil {
		return false, err
	}
	now, err := c.Query.Count(ctx, data.Where(m.mark.Ref().IsTrue()))
	return now == then, err
}

// conditionAtFit checks if on the model's own rows.
func (q *marginsQuery) conditionAtFit(ctx context.Context, rows *syntax.Rows) (*expr.Expr, error) {
	if rows.In != nil {
		return nil, lang.Errorf(lang.ExecutionError, "in cannot tell the fit's rows, whose variables are not all in the data as they were").At(rows.In.Span).Hintf("choose them with if")
	}
	if rows.If == nil {
		return expr.Bool(true), nil
	}
	scope := q.call.Check.ScopeOver(q.rows.Columns)
	saved := scope.Saved
	scope.Saved = func(family string, name syntax.Text) (*expr.Expr, *lang.Error) {
		if family == "e" && name.Text == "sample" {
			return q.complete(), nil
		}
		return saved(family, name)
	}
	condition, err := scope.CheckCondition(rows.If)
	if err == nil {
		err = q.call.Check.Settle(ctx, q.rows, &condition)
	}
	return condition, err
}

func (q *marginsQuery) groupName(group int) (name string) {
	for _, level := range q.groupOf(group) {
		name = joined("#", name, q.term(stats.Part{Variable: level.Variable, Indicator: true, Level: int(level.Value)}).Name)
	}
	return name
}
