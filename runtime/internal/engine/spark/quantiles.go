package spark

import (
	"fmt"
	"math"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

// Spark's own exact percentile holds every distinct value in the memory of one task, and ranks would sort all rows in one.
// So a quantile of all rows takes two scans. A sketch (Greenwald and Khanna 2001) gives two values that lie
// closely about it. Then the values below those are counted and the few between them are sorted, which is exact.
const (
	// sketchAccuracy is 1 over the share of the rows by which a sketch's rank may be off.
	sketchAccuracy = 20_000
	bracketReach   = 2.0 / sketchAccuracy
	// fewValues are all sorted, since among so few the reach is less than a few ranks.
	fewValues = 100_000
)

// quantile is for a step without groups.
func (r *reduction) quantile(e *expr.Expr) string {
	x, share := r.below.let(r.below.scalar(e.Args[0])), e.Args[1].Value.(float64)
	bound := func(share float64) string {
		if share <= 0 || share >= 1 {
			return "CAST(NULL AS DOUBLE)"
		}
		return r.bracket(x, share)
	}
	low, high := bound(share-bracketReach), bound(share+bracketReach)
	count := func(condition string) string { return r.column("count_if(" + condition + ")") }
	between := r.above.let("sort_array(" + r.column(fmt.Sprintf("collect_list(IF(coalesce(%[1]s <= %[2]s, false) OR coalesce(%[1]s >= %[3]s, false), NULL, %[1]s))", x, low, high)) + ")")
	valueAt := func(rank string) string {
		return r.above.let(r.above.fill(`CASE WHEN $1 IS NULL THEN NULL WHEN $1 <= $2 OR $1 > $3 THEN raise_error('a percentile lies outside the bounds of its sketch')
WHEN $1 <= $4 THEN $5 WHEN $1 <= $4 + size($6) THEN get($6, INT($1 - $4 - 1)) ELSE $7 END`, rank, count(x+" < "+low),
			"("+r.column("count("+x+")")+" - "+count(x+" > "+high)+")", count(x+" <= "+low), r.column("max("+low+")"), between, r.column("max("+high+")")))
	}
	// In billionths the share is whole, so that n * p is exact.
	n := r.above.let("nullif(" + r.column("count("+x+")") + ", 0)")
	reach := r.above.let(fmt.Sprintf("CAST(%s AS %s) * %dL", n, widest, int64(math.Round(share*1e9))))
	return r.above.fill("IF($1 = $2, $1, $1 / 2D + $2 / 2D)",
		valueAt(r.above.fill("IF($1 = 0, 1, ($1 + 999999999) div 1000000000)", reach)), valueAt("least("+n+", "+reach+" div 1000000000 + 1)"))
}

// bracket gives a value near a share of a column, or missing if there is no need for one.
func (r *reduction) bracket(x string, share float64) string {
	if r.sketched[x] == nil {
		r.sketched[x] = &sketch{name: r.below.newName()}
		r.sketches = append(r.sketches, x)
	}
	s := r.sketched[x]
	s.shares = append(s.shares, realSQL(share))
	// The sketch takes NaN for infinity, so that bounds nothing.
	return fmt.Sprintf("nullif(get(%s, %d), DOUBLE('Infinity'))", s.name, len(s.shares)-1)
}

// sketch is the column that has a value for each of some shares.
type sketch struct {
	name   string
	shares []string
}

// withSketches gives each row the brackets of all.
func (r *reduction) withSketches(input relation) relation {
	if r.sketches == nil {
		return input
	}
	var columns []string
	for _, x := range r.sketches {
		columns = append(columns, named(fmt.Sprintf("IF(count(%[1]s) <= %[2]d, NULL, approx_percentile(nanvl(%[1]s, DOUBLE('Infinity')), array(%[3]s), %[4]d))",
			x, fewValues, strings.Join(r.sketched[x].shares, ", "), sketchAccuracy), r.sketched[x].name))
	}
	return joined(input, broadcast(grouped(input, nil, columns)), "INNER", "true")
}
