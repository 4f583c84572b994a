package models

import (
	"context"
	"math"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
)

// reducer is the stats.Reducer of a sample whose rows are remote. Each pass is one query.
type reducer struct {
	sample
	call *command.Call
	// left is filled in by the first pass, which also takes the extra sums.
	left   *leftOut
	extra  []extraSum
	looked bool
}

// Totals implements stats.Reducer.
func (r *reducer) Totals(ctx context.Context, totals []stats.Total) ([]float64, error) {
	// What the first pass finds on the side takes about one total for each variable. Sums within groups are of the complete rows alone.
	if !r.looked && len(totals)+len(r.variables) <= stats.TotalsInQuery && !slices.ContainsFunc(totals, func(total stats.Total) bool { return len(sumsWithin(total.Of)) > 0 }) {
		return r.firstTotals(ctx, totals)
	}
	if err := r.look(ctx); err != nil {
		return nil, err
	}
	rows, statistics := r.translator(r.rows.Where(r.complete())).statistics(totals, nil)
	return r.fetch(ctx, rows, statistics)
}

// fetch gives statistics that are DOUBLEs, with NaN for one that is missing.
func (r *reducer) fetch(ctx context.Context, rows plan.Relation, statistics []*expr.Expr) (values []float64, err error) {
	if len(statistics) == 0 {
		return nil, nil
	}
	values = slices.Repeat([]float64{math.NaN()}, len(statistics))
	return values, r.call.Query.Stream(ctx, rows.Aggregate(nil, plan.Unnamed(statistics...)...), func(batch *plan.Batch) error {
		for j := range values {
			if vector := &batch.Vectors[j]; batch.Rows > 0 && !vector.IsMissing(0) {
				values[j] = vector.Floats[0]
			}
		}
		return nil
	})
}

// Levels implements stats.Reducer.
func (r *reducer) Levels(position int) int {
	if v := r.variables[position]; v.factor != nil {
		return len(v.names)
	}
	return 0
}

// AcrossGroups implements stats.Reducer.
func (r *reducer) AcrossGroups(ctx context.Context, by []int, within, across []stats.Total) ([]float64, error) {
	if err := r.look(ctx); err != nil {
		return nil, err
	}
	groups := r.grouped(by, within)
	totals := groups.variables[len(groups.variables)-len(within):]
	rows, statistics := sample{variables: totals}.translator(groups.rows).statistics(across, nil)
	return r.fetch(ctx, rows, statistics)
}

// Groups implements stats.Reducer.
func (r *reducer) Groups(by []int, totals []stats.Total) stats.Source {
	return func(ctx context.Context, yield func([][]float64) error) error {
		if err := r.look(ctx); err != nil {
			return err
		}
		groups := r.grouped(by, totals)
		return groups.scan(r.call, &leftOut{})(ctx, func(chunk [][]float64) error {
			var codes [][]float64
			for _, position := range by {
				codes = append(codes, chunk[position])
			}
			return yield(append(codes, chunk[len(r.variables):]...))
		})
	}
}

// grouped gives a sample with a row for each group. Its first variables are the reducer's, of which
// only those that make the groups still have their values, and then come the totals.
func (r *reducer) grouped(by []int, totals []stats.Total) sample {
	rows, statistics := r.translator(r.rows.Where(r.complete())).statistics(totals, nil)
	parts := r.partsOf(by)
	rows, keys := r.keys(rows, parts)
	groups := sample{rows: rows.Aggregate(keys, plan.Unnamed(statistics...)...)}
	for position, v := range r.variables {
		own := &variable{value: expr.Real(0)}
		if at := slices.Index(parts, position); at >= 0 {
			own = &variable{value: keys[at].Ref(), levels: v.levels}
		} else if v.pair != nil && !slices.ContainsFunc(r.partsOf(v.pair), func(part int) bool { return !slices.Contains(parts, part) }) {
			own = v
		}
		groups.variables = append(groups.variables, own)
	}
	for _, total := range groups.rows.Columns[len(keys):] {
		groups.variables = append(groups.variables, &variable{value: orNaN(total.Ref())})
	}
	return groups
}

// partsOf gives some categorical variables, with those that make a pair in its place.
func (s sample) partsOf(positions []int) (parts []int) {
	for _, position := range positions {
		if pair := s.variables[position].pair; pair != nil {
			parts = append(parts, s.partsOf(pair)...)
		} else {
			parts = append(parts, position)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(parts)))
}

// keys gives the values of some variables fields of their own.
func (s sample) keys(rows plan.Relation, positions []int) (plan.Relation, expr.Schema) {
	values := make([]plan.Named, len(positions))
	for i, position := range positions {
		values[i].Expr = s.variables[position].value
	}
	return rows.Compute(values...)
}

// Sample implements stats.Reducer. A row is in it if its position times the golden ratio has a small fractional part. Those
// parts are spread evenly over any run or stride of positions (Knuth, The Art of Computer Programming, 6.4), and need no shuffle.
func (r *reducer) Sample(cells, rows int) (_ stats.Source, whole bool) {
	// The modulus is prime, and its square fits a BIGINT.
	const modulus, golden = 1<<31 - 1, 1327217885
	part, share := r.sample, float64(cells)/float64(len(r.variables))/float64(rows)
	if share < 1 {
		// The last key of the order is mostly a source's own position.
		part.rows.Order = part.rows.Order[max(len(part.rows.Order)-1, 0):]
		positioned, position := part.rows.Positioned()
		whole := func(op expr.Op, x *expr.Expr, y int64) *expr.Expr {
			return expr.Apply(op, expr.BigInt, x, expr.Constant(expr.BigInt, y))
		}
		place := whole(expr.Mod, whole(expr.Multiply, whole(expr.Mod, position.Ref(), modulus), golden), modulus)
		part.rows = positioned.Where(expr.Relate(expr.Less, place, expr.Constant(expr.BigInt, int64(share*modulus))))
	}
	return part.scan(r.call, &leftOut{}), share >= 1
}
