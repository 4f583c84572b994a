package models

import (
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// maxOutcomes bounds the levels of a categorical outcome. More are nearly always a quantity, given by mistake.
const maxOutcomes = 100

// categories adds a categorical outcome, whose codes follow the order of its values.
func (e *estimation) categories(name syntax.Text, ranked bool) stats.Term {
	column := e.column(name)
	if ranked && column.Type.Domain() == expr.Text {
		e.fail(lang.Errorf(lang.TypeMismatch, "%s needs values that have an order, but %s is text", e.call.Name, lang.QuoteName(column.Name)).
			At(name.Span).Hintf("generate a number from it, as in cond(%s == \"low\", 1, cond(%[1]s == \"middle\", 2, 3)); mlogit needs no order", lang.QuoteName(column.Name)))
	}
	return stats.Term{Name: column.Name, Parts: []stats.Part{{Variable: e.factor(column, "n", name.Span)}}}
}

// familyOfLevels follows specify, which finds the outcome's levels.
func (e *estimation) familyOfLevels(l likelihoodModel) stats.Family {
	outcome := e.variables[e.spec.Outcome.Parts[0].Variable]
	switch levels := len(outcome.names); {
	case e.err != nil:
	case levels > maxOutcomes:
		e.fail(lang.Errorf(lang.LimitExceeded, "%s has more than %d values, and %s takes no more", lang.QuoteName(outcome.Name), maxOutcomes, e.call.Name).
			At(outcome.span).Hintf("for a quantity, write regress; xtile groups its values"))
	case !l.ranked && (levels-1)*(e.termCount+1) > MaxTerms:
		e.fail(lang.Errorf(lang.LimitExceeded, "a model may have at most %s, and each of the %d equations has %d", wording.Plural(MaxTerms, "term"), levels-1, e.termCount+1))
	case levels > 0:
		family, err := l.ofLevels(outcome)
		e.fail(err)
		return family
	}
	// The fit will not begin, or will find that there are no rows.
	return nil
}
