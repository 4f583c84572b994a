package resident

import (
	"errors"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/columns"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/duckdb"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/rowwise"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// aggregate gives the groups in the order of their keys.
func (x *evaluation) aggregate(node *plan.Aggregate) (columns.Frame, error) {
	var statistics distinct
	var named expr.Schema
	values := make([]*expr.Expr, len(node.Values))
	for i, value := range node.Values {
		values[i] = value.Expr.Rewrite(func(part *expr.Expr) *expr.Expr {
			if !slices.Contains(aggregating, part.Op) {
				return part
			}
			at := statistics.place(part)
			if at == len(named) {
				named = append(named, part.Column(""))
			}
			return named[at].Ref()
		})
	}
	keys := make([]*expr.Expr, len(node.Keys))
	for i, key := range node.Keys {
		keys[i] = key.Expr
	}
	g, err := x.groups(node.Input, keys, statistics.all)
	if err != nil {
		return columns.Frame{}, err
	}
	frame := columns.Frame{Rows: g.count, Columns: map[expr.Field]columns.Column{}}
	for i, key := range node.Keys {
		frame.Columns[key.Field] = g.keys[i]
	}
	for i, column := range named {
		frame.Columns[column.Field] = g.statistics[i]
	}
	computed, err := x.compute(input{Frame: frame}, values)
	for i := range computed {
		frame.Columns[node.Values[i].Field] = computed[i]
	}
	return frame, err
}

// grouped has a row for each group.
type grouped struct {
	count            int
	keys, statistics []columns.Column
}

var errManyGroups = errors.New("too many groups to keep as the rows go by")

func (x *evaluation) groups(node plan.Node, keys, statistics []*expr.Expr) (g grouped, err error) {
	read := slices.Concat(keys, statistics)
	if x.streams(node, read) {
		if g, err = x.groupsOfStream(node, keys, statistics); !errors.Is(err, errManyGroups) {
			return g, err
		}
	}
	in, err := x.prepare(node, read...)
	if err != nil {
		return g, err
	}
	groups, keyColumns, err := x.groupsBy(in, keys)
	if err != nil {
		return g, err
	}
	g.count = groups.Count
	if g.statistics, err = x.statistics(in, groups, statistics); err != nil {
		return g, err
	}
	g.keys, err = x.keysOf(groups, keyColumns)
	return g, err
}

func (x *evaluation) groupsBy(in input, keys []*expr.Expr) (groups columns.Groups, keyColumns []columns.Column, err error) {
	if len(keys) > 0 {
		if keyColumns, err = x.compute(in, keys); err == nil {
			err = x.afford(in.Rows * bytesForRow)
		}
	}
	if err == nil {
		groups, err = x.Group(in.Rows, keyColumns)
	}
	return groups, keyColumns, err
}

// keysOf copies each group's keys from its first row, since those rows are scattered and later steps would jump among them.
func (x *evaluation) keysOf(groups columns.Groups, keys []columns.Column) (_ []columns.Column, err error) {
	if len(keys) == 0 {
		return nil, nil
	}
	picker, copied := columns.NewPicker(groups.Firsts()), make([]columns.Column, len(keys))
	err = x.spend(8 * groups.Count * len(keys))
	for i := 0; i < len(keys) && err == nil; i++ {
		copied[i], err = x.Copy(picker.Pick(keys[i]))
	}
	return copied, err
}

// groupsOfStream keeps statistics while DuckDB reads the rows, in memory that grows only with the groups.
func (x *evaluation) groupsOfStream(node plan.Node, keys, statistics []*expr.Expr) (g grouped, err error) {
	tallies, holistic, err := sortOut(statistics, 5*widestScan)
	switch {
	case err != nil:
		return g, err
	case holistic != nil || len(keys) > 0 && len(tallies) > 1:
		return g, errManyGroups
	case slices.ContainsFunc(keys, func(key *expr.Expr) bool { return !columns.Holds(key.Type) }), suitsDuckDB(keys, statistics):
		return g, errDeclined
	case tallies == nil:
		tallies = []*tally{{}}
	}
	results := make([]columns.Column, len(statistics))
	for _, t := range tallies {
		if g, err = x.tallyStream(node, keys, t); err != nil {
			return g, err
		}
		for i, place := range t.places {
			results[place] = g.statistics[i]
		}
	}
	g.statistics = results
	return g, nil
}

// suitsDuckDB is true where it need not unpack a file's values: it counts rows from the footer, and groups text by a file's own dictionary.
func suitsDuckDB(keys, statistics []*expr.Expr) bool {
	counts := !slices.ContainsFunc(statistics, func(statistic *expr.Expr) bool { return statistic.Op != expr.CountRows && statistic.Op != expr.Count })
	return counts && (len(keys) == 0 || slices.ContainsFunc(keys, func(key *expr.Expr) bool { return key.Type == expr.Varchar }))
}

// partial is the groups that one thread has met.
type partial struct {
	count  int
	keys   []*columns.Builder
	totals *columns.Totals
}

func (x *evaluation) tallyStream(node plan.Node, keys []*expr.Expr, t *tally) (grouped, error) {
	const mostGroups = 1 << 20
	most := min(mostGroups, x.room/x.Workers/(2*bytesForStatistic*(len(keys)+len(t.statistics))+1))
	values := slices.Concat(t.args.all, keys)
	needs := rowwise.Compile(nil, values, 0).Needs
	var partials []*partial
	err := x.engine.Scan(x.Context, node, needs, func() duckdb.Receiver {
		p := &partial{keys: buildersFor(keys), totals: columns.NewTotals(t.statistics)}
		partials = append(partials, p)
		program, number := rowwise.Compile(nil, values, columns.ChunkRows), p.numberer(keys)
		return func(rows int, given []*plan.Vector) error {
			vectors := program.Run(rows, given)
			ids := number(rows, vectors[len(t.args.all):])
			if p.count > max(1, most) {
				return errManyGroups
			}
			p.totals.Grow(p.count)
			p.totals.Add(ids, rows, vectors)
			return nil
		}
	})
	if err != nil {
		return grouped{}, err
	}
	return x.merged(append(partials, &partial{keys: buildersFor(keys), totals: columns.NewTotals(t.statistics)}))
}

// numberer gives a function that finds the groups of a chunk's rows, and keeps the keys of new ones.
func (p *partial) numberer(keys []*expr.Expr) func(rows int, vectors []*plan.Vector) []int32 {
	if len(keys) == 0 {
		p.count = 1
		return func(int, []*plan.Vector) []int32 { return nil }
	}
	layouts := make([]plan.Layout, len(keys))
	for i, key := range keys {
		layouts[i] = plan.LayoutOf(key.Type)
	}
	grouper, room := columns.NewGrouper(layouts...), make([]int32, columns.ChunkRows)
	var firsts []int32
	return func(rows int, vectors []*plan.Vector) []int32 {
		ids := room[:rows]
		grouper.Meet(ids, vectors)
		firsts = firsts[:0]
		for row, id := range ids {
			if int(id) == p.count+len(firsts) {
				firsts = append(firsts, int32(row))
			}
		}
		for i := 0; i < len(vectors) && len(firsts) > 0; i++ {
			p.keys[i].WriteSome(p.count, firsts, vectors[i])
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
	g.count = groups.Count
	if g.statistics, err = all.totals.Columns(x.Crew, groups.Count); err != nil {
		return g, err
	}
	g.keys, err = x.keysOf(groups, keys)
	return g, err
}
