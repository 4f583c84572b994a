package models

import (
	"cmp"
	"context"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
)

// twist is how a model's prediction involves other rows than the one that it is for.
type twist interface {
	// altersIndex says that even xb is twisted.
	altersIndex() bool
	// mean gives the prediction from the row's own xb, and outcome what it is a prediction of.
	mean(ctx context.Context, p *prediction, xb *expr.Expr) *expr.Expr
	outcome(p *prediction, y *expr.Expr) *expr.Expr
	// refuseMargins says why an average of each row's own xb would mislead, if it would.
	refuseMargins(q *marginsQuery) error
}

func (p *prediction) twisted(ctx context.Context, asked targetSyntax) (value *expr.Expr, meaning string) {
	xb := p.index(0, true, false, true)
	if p.err != nil {
		return nil, ""
	}
	if value = p.twist.mean(ctx, p, xb); asked.statistic != residualsStatistic || p.err != nil {
		return value, p.meaning()
	}
	if meaning = p.outcome().Name; p.Predictions[0].Kind == stats.ExpectedChange {
		meaning = "the change in " + meaning
	}
	return expr.Arithmetic(expr.Subtract, p.twist.outcome(p, p.present(p.spec.Outcome.Parts[0].Variable)), value), meaning + " less its prediction"
}

// panel gives how the present data's rows follow one another.
func (p *prediction) panel() *expr.Over {
	scope, err := p.call.Check.Scope()
	if err == nil && (scope.Panel == nil || scope.Panel.Partition == nil) {
		err = needsPanel("predict after " + p.command)
	}
	if err != nil {
		p.err = cmp.Or(p.err, err)
		return nil
	}
	return scope.Panel
}

// numbered gives each row's number in the data, from 1.
func (p *prediction) numbered() *expr.Expr {
	return p.computed(expr.RowID(expr.Over{})).CastTo(expr.BigInt)
}

// attach gives the values that were found outside the engine for the rows of some numbers, and is missing in the others.
func (p *prediction) attach(number *expr.Expr, rows []int64, values []float64) *expr.Expr {
	return raw(expr.Finite, p.lookUp(number, plan.NewDictionary(len(rows), expr.BigInt, plan.Vector{Ints: rows}, expr.Double, plan.Vector{Floats: values})))
}
