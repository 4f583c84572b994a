package command

import (
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// Surveyed reports whether the command has the prefix svy. Condition and Selection then keep to its subpop().
func (c *Checker) Surveyed() bool { return c.survey != nil }

// subpopulation is nil without subpop(). As in Stata, a numeric variable chooses the rows in which it is not 0.
func (c *Checker) subpopulation(scope *expr.Scope) (all *expr.Expr, err error) {
	if c.survey == nil {
		return nil, nil
	}
	for _, node := range c.survey.Subpopulation {
		condition, err := scope.Check(node)
		if _, isName := node.(*syntax.Identifier); err == nil && isName && condition.Domain() == expr.Numeric {
			condition = expr.Relate(expr.NotEqual, condition, expr.Int(0))
		} else if condition, err = scope.CheckCondition(node); err != nil {
			return nil, err
		}
		all = expr.All(all, condition)
	}
	return all, nil
}
