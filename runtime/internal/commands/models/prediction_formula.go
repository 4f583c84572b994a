package models

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
)

// sharedOps pairs the operations that formulas and expressions both have.
var sharedOps = map[stats.Op]expr.Op{
	stats.Add: expr.Add, stats.Subtract: expr.Subtract, stats.Multiply: expr.Multiply, stats.Divide: expr.Divide,
	stats.Power: expr.Power, stats.Exp: expr.Exp, stats.Ln: expr.Ln, stats.Abs: expr.Abs,
}

// translate writes a formula as an expression. Only the result is guarded, so an exponential
// that overflows on the way gives the probability 0 and not a missing one.
func (p *prediction) translate(formula *stats.Formula, index func(equation int) *expr.Expr) *expr.Expr {
	var of func(*stats.Formula) *expr.Expr
	of = func(f *stats.Formula) *expr.Expr {
		args := make([]*expr.Expr, len(f.Args))
		for i, arg := range f.Args {
			args[i] = of(arg)
		}
		switch f.Op {
		case stats.Number:
			return expr.Real(f.Value)
		case stats.Index:
			return index(f.Position)
		case stats.Coefficient:
			return expr.Real(p.Coefficients[f.Position])
		case stats.LnGamma:
			return expr.Real(p.Transform(f, p.DF).Value)
		case stats.LogisticOf:
			return raw(expr.Divide, expr.Real(1), raw(expr.Add, expr.Real(1), raw(expr.Exp, raw(expr.Negate, args[0]))))
		case stats.NormalOf:
			return p.normal(args[0])
		}
		return raw(sharedOps[f.Op], args...)
	}
	return raw(expr.Finite, of(formula))
}

func raw(op expr.Op, args ...*expr.Expr) *expr.Expr { return expr.Apply(op, expr.Double, args...) }

// normal is the standard normal distribution function. Polars cannot run the language's own. See stats.NormalTail.
func (p *prediction) normal(z *expr.Expr) *expr.Expr {
	t := p.computed(raw(expr.Divide, expr.Real(stats.NormalScale), raw(expr.Add, expr.Real(stats.NormalScale), raw(expr.Abs, z))))
	u := raw(expr.Subtract, raw(expr.Multiply, expr.Real(2), t), expr.Real(1))
	coefficients := stats.NormalTail()
	polynomial := expr.Real(coefficients[len(coefficients)-1])
	for _, coefficient := range slices.Backward(coefficients[:len(coefficients)-1]) {
		polynomial = raw(expr.Add, expr.Real(coefficient), raw(expr.Multiply, u, polynomial))
	}
	tail := p.computed(raw(expr.Multiply, t, raw(expr.Exp, raw(expr.Subtract, polynomial, raw(expr.Multiply, expr.Real(0.5), raw(expr.Multiply, z, z))))))
	return raw(expr.If, expr.Relate(expr.Less, z, expr.Real(0)), tail, raw(expr.Subtract, expr.Real(1), tail))
}
