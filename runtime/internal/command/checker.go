package command

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Checker gives what the user wrote its meaning on the data, and warns of what would be lost.
type Checker struct {
	// by and byOrder are the variables of the by prefix.
	by, byOrder syntax.VarList
	survey      *syntax.Survey

	state *state.Draft
	data  *Data
	query *Query
	out   *Output
}

// By gives the columns of the by prefix, or none.
func (c *Checker) By() (expr.Schema, error) {
	data, err := c.data.Active()
	if err != nil {
		return nil, err
	}
	return data.Columns.Resolve(c.by)
}

// ScopeOver gives a scope with those columns and the session's saved results, and no groups.
func (c *Checker) ScopeOver(columns expr.Schema) *expr.Scope {
	return &expr.Scope{
		Columns: columns,
		Zone:    c.state.Settings.Zone,
		Saved:   c.savedResult,
		RandomKey: func() string {
			generator, _ := state.Random.Get(c.state, "")
			generator.Draws++
			state.Random.Set(c.state, "", generator)
			return fmt.Sprintf("%d:%d", generator.Seed, generator.Draws)
		},
		Advise: c.Advise,
		Scalar: c.scalar,
		Reads:  c.AdviseOfHiddenScalar,
	}
}

// Advise warns of something once in a session.
func (c *Checker) Advise(advice string) {
	if _, given := state.AdviceGiven.Peek(c.state, advice); !given {
		state.AdviceGiven.Set(c.state, advice, true)
		c.out.Warnf("%s", advice)
	}
}

// Scope gives the scope of the active data, under the by prefix and the panel.
func (c *Checker) Scope() (*expr.Scope, error) {
	groups, err := c.By()
	if err != nil {
		return nil, err
	}
	data := c.state.Data
	order, err := data.Columns.Resolve(c.byOrder)
	scope := c.ScopeOver(data.Columns)
	scope.Groups = expr.Over{Partition: groups.Refs(), Order: order.Refs()}
	if time, declared := data.PanelTime(); declared {
		scope.Panel = &expr.Over{Partition: data.PanelIDs().Refs(), Order: []*expr.Expr{data.Panel.PeriodOf(time).CastTo(expr.HugeInt)}}
		scope.PanelTime = time.Ref()
	}
	return scope, err
}

// savedResult gives r(name) or e(name). A saved Field, such as e(sample), stands for that very
// carried column: after undo or restore the data may carry an earlier model's under the same name.
func (c *Checker) savedResult(family string, name syntax.Text) (*expr.Expr, *lang.Error) {
	if family == syntax.Estimates || family == syntax.StandardErrors {
		return c.coefficient(family, name)
	}
	values, found := state.Saved.Get(c.state, family)
	written := family + "(" + name.Text + ")"
	if model, fitted := LastModel.Peek(c.state, ""); fitted && family == "e" && model.Refusal(written) != nil {
		return nil, model.Refusal(written)
	}
	if field, carried := values[name.Text].(expr.Field); carried {
		if data, err := c.data.Active(); err == nil && slices.Contains(data.Carried.Fields(), field) {
			// The rows that an outer join adds have no mark, and were in no sample.
			return data.Carried[slices.Index(data.Carried.Fields(), field)].Ref().IsTrue(), nil
		}
		return nil, lang.Errorf(lang.UnknownVariable, "%s belongs to other data than these", written).At(name.Span).Hintf("fit the model again")
	}
	if value, known := values[name.Text]; known {
		return Literal(value), nil
	}
	err := lang.Errorf(lang.UnknownVariable, "%s is not defined", written).At(name.Span)
	if !found {
		return nil, err.Hintf("r() holds the results of the last summary, and e() those of the last model")
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(values)), func(name string) bool { return name == Unlisted })
	return nil, err.Hintf("%s() now holds %s", family, wording.Listed(names))
}

// Unlisted is the name in r() of what only a command that ReadsResults can use. No expression can spell it.
const Unlisted = ""

// Literal makes a constant of a result's value. A missing one is a missing number.
func Literal(value result.Value) *expr.Expr {
	switch value := value.(type) {
	case *expr.Expr:
		return value
	case bool:
		return expr.Bool(value)
	case int64:
		return expr.Int(value)
	case float64:
		return expr.Real(value)
	case string:
		return expr.String(value)
	case result.Decimal:
		return expr.ExactNumber(string(value))
	case result.Date:
		return expr.Constant(expr.Date, int64(value))
	case result.Timestamp:
		return expr.Constant(expr.TimestampType(value.Zoned, false), value.Micros)
	}
	return expr.Constant(expr.Double, nil)
}

// Standalone checks an expression that belongs to no row, and may name those columns. Its statistics are settled over the
// active data, so it still ReadsRows only if it varies from row to row.
func (c *Checker) Standalone(ctx context.Context, node syntax.Node, columns expr.Schema) (*expr.Expr, error) {
	value, err := c.ScopeOver(columns).Check(node)
	if err == nil && value.ReadsRows() {
		// Without data, _N is 0.
		rows := plan.SingleRow().Where(expr.Bool(false))
		if data := c.data.ActiveOrNone(); data != nil {
			rows = data.Relation
		}
		err = c.Settle(ctx, rows, &value)
	}
	return value, err
}

// ActiveColumns gives the variables of the data, or none if there are no data.
func (c *Checker) ActiveColumns() expr.Schema {
	if c.state.Data == nil {
		return nil
	}
	return c.state.Data.Columns
}

// Settle computes the statistics of whole columns in expressions over a relation, and puts their
// values in their place. "x - mean(x)" then extends the plan like any row-wise step, with no copy.
// It also vets the expressions.
func (c *Checker) Settle(ctx context.Context, relation plan.Relation, exprs ...**expr.Expr) (err error) {
	for _, target := range exprs {
		if *target == nil {
			continue
		}
		if err == nil {
			err = cmp.Or(c.warnOfIdleRounding(ctx, relation, *target), c.warnOfBysort(ctx, *target))
		}
		*target = (*target).Rewrite(func(part *expr.Expr) *expr.Expr {
			if err == nil && part.IsOfWholeColumn() {
				part, err = c.constantOf(ctx, relation, part)
			}
			return part
		})
		if err == nil {
			*target, err = c.Vet(ctx, relation, *target)
		}
	}
	return err
}

func (c *Checker) constantOf(ctx context.Context, relation plan.Relation, statistic *expr.Expr) (*expr.Expr, error) {
	if err := c.reportPassedOver(ctx, relation, statistic); err != nil {
		return statistic, err
	}
	if statistic.Spreads() != nil {
		totals, err := c.query.Totals(ctx, relation, statistic.OverAllRows())
		if err != nil {
			return statistic, err
		}
		return Literal(totals[0]), nil
	}
	total := relation.Aggregate(nil, plan.Named{Expr: statistic.OverAllRows()})
	held := total.Columns.AsHeld()
	value := statistic
	err := c.query.Stream(ctx, total.Select(held), func(batch *plan.Batch) error {
		value = batch.Vectors[0].Constant(0, held[0].Type)
		return plan.ErrEnough
	})
	return value, err
}

// Condition checks a command's if and in, and the subpop() of svy, and joins them. It is nil when there are none.
// Under by, in counts within each group.
func (c *Checker) Condition(ctx context.Context, rows *syntax.Rows) (*expr.Expr, error) {
	scope, err := c.Scope()
	if err != nil {
		return nil, err
	}
	var condition *expr.Expr
	if rows.If != nil {
		if condition, err = scope.CheckCondition(rows.If); err != nil {
			return nil, err
		}
	}
	if rows.In != nil {
		position := func(typed int64) *expr.Expr {
			if typed > 0 {
				return expr.Int(typed)
			}
			count := expr.Windowed(expr.Count, expr.Bool(true), expr.Over{Partition: scope.Groups.Partition})
			return expr.Arithmetic(expr.Add, count, expr.Int(typed+1))
		}
		row := expr.RowID(scope.Groups)
		condition = expr.All(condition,
			expr.Relate(expr.GreaterOrEqual, row, position(rows.In.First)), expr.Relate(expr.LessOrEqual, row, position(rows.In.Last)))
	}
	within, err := c.subpopulation(scope)
	if err != nil {
		return nil, err
	}
	condition = expr.All(within, condition)
	return condition, c.Settle(ctx, c.state.Data.Relation, &condition)
}

// Selection gives the rows of the active data that a command's if and in choose.
func (c *Checker) Selection(ctx context.Context, rows *syntax.Rows) (plan.Relation, error) {
	if data, err := c.data.Active(); err != nil {
		return plan.Relation{}, err
	} else if in := rows.In; in != nil && rows.If == nil && c.by == nil && c.survey == nil && in.First > 0 && in.Last > 0 {
		return data.Slice(in.First-1, in.Last-in.First+1), nil
	}
	condition, err := c.Condition(ctx, rows)
	return c.state.Data.Where(condition), err
}
