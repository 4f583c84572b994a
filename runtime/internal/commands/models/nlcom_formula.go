package models

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

const differentiable = "+ - * / ^, exp, ln, log10, sqrt, abs, normal, normalden, lnnormal, logit and invlogit"

// formulaReader turns a checked expression, in which each coefficient is a column, into a formula. It keeps its first error.
type formulaReader struct {
	call *command.Call
	// leaves has what each of those columns stands for.
	leaves map[expr.Field]*stats.Formula
	// refusal is the error for an operation that has no derivative.
	refusal *lang.Error
	err     error
}

// formulaOf has the language check an expression, so that it means here what it means in display.
func (m *model) formulaOf(ctx context.Context, c *command.Call, node syntax.Node) (*stats.Formula, error) {
	refusal := lang.Errorf(lang.ExecutionError, "the delta method needs a derivative, and nlcom has none for this").At(node.Where()).
		Hintf("a coefficient may stand in %s", differentiable)
	r, x, scope := &formulaReader{call: c, leaves: map[expr.Field]*stats.Formula{}, refusal: refusal}, m.index(), c.Check.ScopeOver(nil)
	saved := scope.Saved
	scope.Saved = func(family string, name syntax.Text) (*expr.Expr, *lang.Error) {
		value, err := saved(family, name)
		term, found := x.one(withoutBackticks(name.Text))
		if err != nil || family != syntax.Estimates || !found {
			return value, err
		}
		column := expr.NewColumn(name.Text, expr.Double)
		r.leaves[column.Field] = &stats.Formula{Op: stats.Coefficient, Position: term}
		return column.Ref(), nil
	}
	checked, err := scope.Check(node)
	if failure, found := errors.AsType[*lang.Error](err); found && failure.Kind == lang.UnknownVariable && failure.Hint == "" {
		return nil, failure.Hintf("a coefficient is written _b[TERM]")
	} else if err != nil {
		return nil, err
	}
	if len(r.leaves) == 0 {
		return nil, lang.Errorf(lang.ExecutionError, "this involves no coefficient").At(node.Where()).Hintf("a coefficient is written _b[TERM]")
	}
	formula := r.read(ctx, checked)
	return formula, r.err
}

func (r *formulaReader) read(ctx context.Context, e *expr.Expr) *stats.Formula {
	arg := func(i int) *stats.Formula { return r.read(ctx, e.Args[i]) }
	if leaf, found := r.leaves[e.Field]; found && e.Op == expr.Ref {
		return leaf
	}
	if !e.ReadsRows() && e.Domain() == expr.Numeric {
		return stats.Constant(r.constant(ctx, e))
	}
	switch e.Op {
	case expr.Finite:
		return arg(0)
	case expr.Negate:
		return stats.Apply(stats.Multiply, stats.Constant(-1), arg(0))
	case expr.Sqrt:
		return stats.Apply(stats.Power, arg(0), stats.Constant(0.5))
	case expr.Log10:
		return stats.Apply(stats.Divide, stats.Apply(stats.Ln, arg(0)), stats.Constant(math.Ln10))
	case expr.Special:
		if name, _ := e.Args[0].Value.(string); distributionFormulas[name] != nil {
			return distributionFormulas[name](arg(1), arg(2), arg(3))
		}
	}
	for op, same := range sharedOps {
		if same == e.Op && len(e.Args) == 1 {
			return stats.Apply(op, arg(0))
		} else if same == e.Op {
			return stats.Apply(op, arg(0), arg(1))
		}
	}
	r.err = cmp.Or[error](r.err, r.refusal)
	return stats.Constant(0)
}

var distributionFormulas = map[string]func(x, mean, sd *stats.Formula) *stats.Formula{
	"normal": func(x, _, _ *stats.Formula) *stats.Formula { return stats.Apply(stats.NormalOf, x) },
	"lnnormal": func(x, _, _ *stats.Formula) *stats.Formula {
		return stats.Apply(stats.Ln, stats.Apply(stats.NormalOf, x))
	},
	"invlogit": func(x, _, _ *stats.Formula) *stats.Formula { return stats.Apply(stats.LogisticOf, x) },
	"logit": func(p, _, _ *stats.Formula) *stats.Formula {
		return stats.Apply(stats.Ln, stats.Apply(stats.Divide, p, stats.Apply(stats.Subtract, stats.Constant(1), p)))
	},
	"normalden": func(x, mean, sd *stats.Formula) *stats.Formula {
		// The logarithm has no value unless sd is positive, and so neither has the density.
		positive := stats.Apply(stats.Exp, stats.Apply(stats.Ln, sd))
		return stats.Apply(stats.Divide, stats.NormalDensityOf(stats.Apply(stats.Divide, stats.Apply(stats.Subtract, x, mean), sd)), positive)
	},
}

// constant has an engine compute what has no coefficient in it. Missing is NaN.
func (r *formulaReader) constant(ctx context.Context, e *expr.Expr) float64 {
	e = e.CastTo(expr.Double)
	value, known := e.Value.(float64)
	if known || r.err != nil {
		return value
	}
	rows, err := r.call.Query.Fetch(ctx, plan.SingleRow().Project(plan.Named{Expr: e}))
	if r.err = err; err == nil {
		if value, known = rows[0][0].(float64); known {
			return value
		}
	}
	return math.NaN()
}
