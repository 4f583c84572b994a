package models

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// maxErrorTerms bounds the terms of stdp, whose expression grows with the square of their number.
const maxErrorTerms = 120

// stdErr gives the standard error of a linear prediction as ‖x′L‖, where L is the lower triangular root of the covariance.
// The product with the most terms goes last. A row is in just one of those, so their columns of L add up to one look-up.
func (p *prediction) stdErr(linear *stats.Formula) *expr.Expr {
	if linear.Op != stats.Index || p.Equations[linear.Position].From == p.Equations[linear.Position].To {
		return expr.Real(0)
	}
	products := p.products(p.Equations[linear.Position])
	slices.SortStableFunc(products, func(a, b []int) int { return len(a) - len(b) })
	terms, largest := slices.Concat(products...), products[len(products)-1]
	others := len(terms) - len(largest)
	if others > maxErrorTerms {
		p.err = lang.Errorf(lang.LimitExceeded, "stdp takes at most %s beside those of the largest factor, and this model has %d", wording.Plural(maxErrorTerms, "term"), others).
			Hintf("margins, at() gives the standard error of a prediction at chosen values")
		return nil
	}
	root := map[int][]float64{}
	for i, row := range p.CovarianceRoot(terms) {
		root[terms[i]] = row
	}
	// Each entry of x′L is written before any has its field, so that all the look-ups are one step of the plan, and all the fields another.
	entries := []*expr.Expr{p.weighted(largest, func(term int) float64 { return floats.Norm(root[term][others:], 2) })}
	for column := range others {
		var addends []*expr.Expr
		for _, product := range products {
			if slices.Index(terms, product[len(product)-1]) >= column {
				addends = append(addends, p.weighted(product, func(term int) float64 { return root[term][column] }))
			}
		}
		entries = append(entries, total(addends))
	}
	for i, entry := range entries {
		entry = p.computed(entry)
		entries[i] = raw(expr.Multiply, entry, entry)
	}
	return raw(expr.Finite, raw(expr.Sqrt, total(append(entries, p.loneLevels()...))))
}
