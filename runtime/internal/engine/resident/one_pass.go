package resident

import (
	"errors"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/columns"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/duckdb"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// This file keeps statistics as the rows go by, in memory that grows only with the groups.

var errNeedsRows = errors.New("the groups are too many, or a statistic needs all of a group's rows at once")

// With more groups than these it is quicker to number all the rows first, for which a file's must be read into memory.
const mostGroupsOfFile, mostGroupsOfColumns = 1 << 20, 1 << 15

func (x *evaluation) inOnePass(rows feed, keys, statistics []*expr.Expr, mostGroups int) (g grouped, err error) {
	results := make([]columns.Column, len(statistics))
	tallies, holistic, err := sortOut(statistics, results, widestScan)
	switch {
	case err != nil:
		return g, err
	case holistic != nil || len(keys) > 0 && len(tallies) > 1:
		return g, errNeedsRows
	case tallies == nil:
		tallies = []*tally{{}}
	}
	mostGroups = max(1, min(mostGroups, x.room/x.Workers/(2*bytesForStatistic*(len(keys)+len(statistics))+1)))
	for _, t := range tallies {
		if g, err = x.tallyOf(rows, keys, t, mostGroups); err != nil {
			return g, err
		}
		for i, place := range t.places {
			results[place] = g.statistics[i]
		}
	}
	g.statistics = results
	return g, nil
}

// partial is the groups that one thread has met.
type partial struct {
	count  int
	keys   []*columns.Builder
	totals *columns.Totals
	// rows counts those since the last of keepsGrowing's checks, at which there were before groups, and gained more than at the one before.
	rows, before, gained int
}

// keepsGrowing notes more rows, and reports whether groups come often and at a rate that does not fall. They will then be too many.
func (p *partial) keepsGrowing(rows int) bool {
	const stretch = 1 << 17
	if p.rows += rows; p.rows < stretch {
		return false
	}
	earlier := p.gained
	p.rows, p.before, p.gained = 0, p.count, p.count-p.before
	return earlier > stretch/16 && p.gained > earlier/10*9
}

func (x *evaluation) tallyOf(rows feed, keys []*expr.Expr, t *tally, mostGroups int) (grouped, error) {
	var partials []*partial
	another := func() *partial {
		partials = append(partials, &partial{keys: buildersFor(keys), totals: columns.NewTotals(t.statistics)})
		return partials[len(partials)-1]
	}
	if err := rows(slices.Concat(t.args.all, keys), func() duckdb.Receiver {
		p := another()
		number := p.numberer(keys)
		return func(rows int, vectors []*plan.Vector) error {
			ids := number(rows, vectors[len(t.args.all):])
			if p.count > mostGroups || p.keepsGrowing(rows) {
				return errNeedsRows
			}
			p.totals.Grow(p.count)
			p.totals.Add(ids, rows, vectors)
			return nil
		}
	}); err != nil {
		return grouped{}, err
	}
	another()
	return x.merged(partials)
}

// numberer gives a function that finds the groups of a chunk's rows, and keeps the keys of new ones.
func (p *partial) numberer(keys []*expr.Expr) func(rows int, vectors []*plan.Vector) []int32 {
	if len(keys) == 0 {
		return func(int, []*plan.Vector) []int32 {
			p.count = 1
			return nil
		}
	}
	layouts := make([]plan.Layout, len(keys))
	for i, key := range keys {
		layouts[i] = plan.LayoutOf(key.Type)
	}
	grouper, room := columns.NewGrouper(layouts...), make([]int32, columns.ChunkRows)
	var firsts []int32
	return func(rows int, vectors []*plan.Vector) []int32 {
		ids := room[:rows]
		if grouper.Meet(ids, vectors); grouper.Count() == p.count {
			return ids
		}
		firsts = firsts[:0]
		for row, id := range ids {
			if int(id) == p.count+len(firsts) {
				firsts = append(firsts, int32(row))
			}
		}
		for i, v := range vectors {
			p.keys[i].WriteSome(p.count, firsts, v)
		}
		p.count += len(firsts)
		return ids
	}
}

// merged adds partials up in the last, which is empty.
func (x *evaluation) merged(partials []*partial) (g grouped, err error) {
	all, met := partials[len(partials)-1], 0
	for _, p := range partials {
		met += p.count
	}
	keys := make([]columns.Column, len(all.keys))
	for i := range keys {
		var pieces []columns.Column
		for _, p := range partials {
			pieces = append(pieces, p.keys[i].Column())
		}
		if keys[i], err = x.Stack(pieces...); err != nil {
			return g, err
		}
	}
	groups, err := x.Group(met, keys)
	if err != nil {
		return g, err
	}
	all.totals.Grow(groups.Count)
	for ids := groups.IDs; len(partials) > 1; partials = partials[1:] {
		if all.totals.Merge(partials[0].totals, ids); ids != nil {
			ids = ids[partials[0].count:]
		}
	}
	statistics, err := all.totals.Columns(x.Crew, groups.Count)
	return grouped{groups, keys, statistics}, err
}
