package resident

import (
	"errors"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/columns"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// aggregate gives the groups in the order of their keys.
func (x *evaluation) aggregate(node *plan.Aggregate) (*rowSet, error) {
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
		return nil, err
	}
	frame := columns.Frame{Rows: g.Count, Columns: map[expr.Field]columns.Column{}}
	for i, column := range named {
		frame.Columns[column.Field] = g.statistics[i]
	}
	computed, err := x.compute(input{Frame: frame}, values)
	if err != nil {
		return nil, err
	}
	made := map[expr.Field]columns.Column{}
	for i, value := range node.Values {
		made[value.Field] = computed[i]
	}
	var firsts *columns.Picker
	return &rowSet{rows: g.Count, inherit: func(x *evaluation, wanted fields) (_ map[expr.Field]columns.Column, err error) {
		all := subset(made, wanted)
		for i := 0; i < len(keys) && err == nil; i++ {
			if field := node.Keys[i].Field; wanted.has(field) {
				if firsts == nil {
					firsts = columns.NewPicker(g.Firsts())
				}
				// The groups' first rows are scattered, and later steps would jump among them but for a copy.
				if err = x.spend(8 * g.Count); err == nil {
					all[field], err = x.Copy(firsts.Pick(g.keys[i]))
				}
			}
		}
		return all, err
	}}, nil
}

// grouped has keys for each of the rows that its Groups divide, and statistics for each group.
type grouped struct {
	columns.Groups
	keys, statistics []columns.Column
}

func (x *evaluation) groups(node plan.Node, keys, statistics []*expr.Expr) (g grouped, err error) {
	read := slices.Concat(keys, statistics)
	if x.streams(node, read) && (len(keys) == 0 || !x.engine.memory.hasRead(node, read)) {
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
	// Floating keys, as the bins of a histogram are, would have to be stored and sorted.
	if slices.ContainsFunc(keys, func(key *expr.Expr) bool { return key.Type.Floating() }) || len(keys) > 0 && x.afford(in.Rows*bytesForRow) != nil {
		if g, err = x.inOnePass(x.feedOfInput(in), keys, statistics, mostGroupsOfColumns); !errors.Is(err, errNeedsRows) {
			return g, err
		}
	}
	if g.Groups, g.keys, err = x.groupsBy(in, keys); err == nil {
		g.statistics, err = x.statistics(in, g.Groups, statistics)
	}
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
