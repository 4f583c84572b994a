package models

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/datum"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
)

// byLevel chooses a value by a binary search of a variable's levels. It is missing at any other level.
func (p *prediction) byLevel(position int, valueAt func(code int) *expr.Expr) *expr.Expr {
	key, known := p.present(position), p.variables[position].levels
	var search func(codes []int) *expr.Expr
	search = func(codes []int) *expr.Expr {
		half := len(codes) / 2
		level := known.values.Constant(codes[half], known.held)
		if half == 0 {
			return valueAt(codes[0]).Only(expr.Relate(expr.Equal, key, level))
		}
		return raw(expr.If, expr.Relate(expr.Less, key, level), search(codes[:half]), search(codes[half:]))
	}
	codes := everyRow(nil, known.count())
	slices.SortFunc(codes, func(a, b int) int { return datum.Compare(known.value(a), known.value(b)) })
	return search(codes)
}

// effect gives each row's fixed effect in one way. Effects that are too many to write into an
// expression are joined to the data, which has them stored.
func (p *prediction) effect(ctx context.Context, way stats.Way) *expr.Expr {
	if len(way.Effects) <= MaxTerms {
		return p.byLevel(way.Variable, func(code int) *expr.Expr { return expr.Real(way.Effects[code]) })
	}
	key, known := p.present(way.Variable), p.variables[way.Variable].levels
	columns := expr.Schema{expr.NewColumn("level", known.held), expr.NewColumn("effect", expr.Double)}
	if p.err != nil {
		return columns[1].Ref()
	}
	var table plan.Relation
	table, p.err = p.call.Engines.Load(ctx, columns, func(add func(*plan.Batch) error) error {
		return add(&plan.Batch{Rows: len(way.Effects), Vectors: []plan.Vector{known.values, {Floats: way.Effects}}})
	})
	if p.err == nil {
		positioned, position := p.relation.Positioned()
		joined := positioned.Join(plan.LeftJoin, table, expr.Relate(expr.Equal, key, columns[0].Ref()))
		p.relation = joined.SortDistinct(plan.Ascending(position)...).Select(p.relation.Columns)
	}
	return columns[1].Ref()
}
