package resident

import (
	"errors"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/columns"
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

func (x *evaluation) groups(node plan.Node, keys, statistics []*expr.Expr) (g grouped, err error) {
	read := slices.Concat(keys, statistics)
	if x.streams(node, read) {
		if suitsDuckDB(keys, statistics) {
			return g, errDeclined
		}
		if g, err = x.inOnePass(x.feedOf(node), keys, statistics, mostGroupsOfFile); !errors.Is(err, errNeedsRows) {
			return g, err
		}
	}
	in, err := x.prepare(node, read...)
	if err != nil {
		return g, err
	}
	// Such keys, as the bins of a histogram are, would have to be stored and sorted.
	if slices.ContainsFunc(keys, func(key *expr.Expr) bool { return key.Type.Floating() }) {
		if g, err = x.inOnePass(x.feedOfInput(in), keys, statistics, mostGroupsOfColumns); !errors.Is(err, errNeedsRows) {
			return g, err
		}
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
