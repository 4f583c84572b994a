package models

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
)

// byLevel gives the value that is listed for the code of a variable's level. It is missing at a level that the fit never saw.
func (p *prediction) byLevel(position int, t expr.Type, values plan.Vector) *expr.Expr {
	return levelFinder{p.sample, &p.relation, p.present}.find(position, t, values)
}

func (p *prediction) lookUp(key *expr.Expr, dictionary plan.Dictionary) (value *expr.Expr) {
	p.relation, value = p.relation.LookUp(key, dictionary)
	return value
}

// weightIn gives the weight of whichever term of one product a row belongs to. It is 0 in a base cell.
func (p *prediction) weightIn(terms []int, weight func(term int) float64) *expr.Expr {
	factors := indicators(p.Terms[terms[0]])
	if len(factors) == 0 {
		return expr.Real(weight(terms[0]))
	}
	// A cell's number has a digit for each factor, whose base is the count of that one's levels.
	base := func(factor stats.Part) int64 { return int64(p.variables[factor.Variable].levels.Count()) }
	var cells, weights plan.Vector
	for _, term := range terms {
		cell := int64(0)
		for _, factor := range indicators(p.Terms[term]) {
			cell = cell*base(factor) + int64(factor.Level)
		}
		cells.Ints, weights.Floats = append(cells.Ints, cell), append(weights.Floats, weight(term))
	}
	if len(factors) == 1 {
		byCode := make([]float64, base(factors[0]))
		for i, code := range cells.Ints {
			byCode[code] = weights.Floats[i]
		}
		return p.byLevel(factors[0].Variable, expr.Double, plan.Vector{Floats: byCode})
	}
	cell := p.code(factors[0].Variable)
	for _, factor := range factors[1:] {
		cell = expr.Apply(expr.Add, expr.BigInt, expr.Apply(expr.Multiply, expr.BigInt, cell, expr.Constant(expr.BigInt, base(factor))), p.code(factor.Variable))
	}
	found := p.lookUp(cell, plan.NewDictionary(len(terms), expr.BigInt, cells, expr.Double, weights))
	return raw(expr.Coalesce, found, expr.Real(0).Only(cell.Present()))
}

func indicators(term stats.Term) []stats.Part {
	return slices.DeleteFunc(slices.Clone(term.Parts), func(part stats.Part) bool { return !part.Indicator })
}

// code gives the code of each row's level of a variable. All the products that have it share one look-up.
func (p *prediction) code(position int) *expr.Expr {
	if p.codes[position] == nil {
		var codes plan.Vector
		for code := range p.variables[position].levels.Count() {
			codes.Ints = append(codes.Ints, int64(code))
		}
		p.codes[position] = p.byLevel(position, expr.BigInt, codes)
	}
	return p.codes[position]
}
