package models

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
)

// pairBase makes one number of two codes: the first times this, plus the second.
const pairBase = 1 << 32

// cellsOf adds a variable that has a level for each combination of some categorical ones, as pairs of pairs.
func (s *selection) cellsOf(positions []int) stats.Grouping {
	distinct := slices.Compact(slices.Sorted(slices.Values(positions)))
	cells := distinct[0]
	for _, next := range distinct[1:] {
		pair := []int{cells, next}
		if cells = slices.IndexFunc(s.variables, func(v *variable) bool { return slices.Equal(v.pair, pair) }); cells < 0 {
			// Its levels come from the codes of the two, so the engine has nothing to give for it.
			added := &variable{Column: expr.NewColumn(s.nameOf(pair), expr.BigInt), value: expr.Bool(true), levels: plan.NewLevels(expr.BigInt), pair: pair}
			cells, s.variables = len(s.variables), append(s.variables, added)
		}
	}
	return stats.Grouping{Name: s.nameOf(positions), Variable: cells}
}

// readPair gives the codes of a pair, whose two variables are in the chunk already.
func (v *variable) readPair(room *buffer, chunk [][]float64) []float64 {
	first, second := chunk[v.pair[0]], chunk[v.pair[1]]
	room.pairs.Ints, room.rows = room.pairs.Ints[:0], everyRow(room.rows, len(first))
	for i := range first {
		room.pairs.Ints = append(room.pairs.Ints, int64(first[i])*pairBase+int64(second[i]))
	}
	return v.read(room, &room.pairs, room.rows, len(first))
}

// levelFinder looks up, in some rows, the levels that a sample met.
type levelFinder struct {
	sample
	// in gains the fields that the look-ups make.
	in *plan.Relation
	// valueOf reads a variable that is no pair.
	valueOf func(position int) *expr.Expr
}

// finderIn is for rows that have the sample's own fields.
func (s sample) finderIn(rows *plan.Relation) levelFinder {
	return levelFinder{s, rows, func(position int) *expr.Expr { return s.variables[position].value }}
}

// find gives the value that is listed for the code of a variable's level. It is missing at a level that was never met.
func (f levelFinder) find(position int, t expr.Type, values plan.Vector) (value *expr.Expr) {
	key := f.key(position)
	*f.in, value = f.in.LookUp(key, plan.Dictionary{Keys: f.variables[position].levels, Values: values, Type: t})
	return value
}

func (f levelFinder) key(position int) *expr.Expr {
	pair := f.variables[position].pair
	if pair == nil {
		return f.valueOf(position)
	}
	return expr.Apply(expr.Add, expr.BigInt, f.codeTimes(pair[0], pairBase), f.codeTimes(pair[1], 1))
}

func (f levelFinder) codeTimes(position int, multiple int64) *expr.Expr {
	codes := make([]int64, f.variables[position].levels.Count())
	for code := range codes {
		codes[code] = int64(code) * multiple
	}
	return f.find(position, expr.BigInt, plan.Vector{Ints: codes})
}

// effects gives the total of a row's fixed effects. It is missing in a group that the fit did not use, and between two blocks.
func (f levelFinder) effects(absorbed *stats.Absorbed) *expr.Expr {
	addends := []*expr.Expr{expr.Real(0)}
	for _, way := range absorbed.Ways {
		addends = append(addends, f.find(way.Variable, expr.Double, plan.Vector{Floats: way.Effects}))
	}
	if absorbed.Zeros == nil {
		return total(addends)
	}
	return total(addends).Only(f.besideZeros(absorbed))
}

// fixedEffects is for a model that has absorbed some.
func (p *prediction) fixedEffects() *expr.Expr {
	if err := p.requireEffects(); err != nil {
		p.err = err
		return expr.Real(0)
	}
	return levelFinder{p.sample, &p.relation, p.present}.effects(p.Absorbed)
}
