package engine

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// MaxMovedBytes bounds a stored table that is copied from one engine to another, so that nothing large travels unasked.
const MaxMovedBytes = 256 << 20

// source is a leaf of a plan, with the engine that it belongs to.
type source struct {
	node  plan.Node
	owner Engine
}

func sourcesOf(relations ...plan.Relation) (sources []source) {
	for _, relation := range relations {
		plan.Walk(func(node plan.Node) {
			switch scan := node.(type) {
			case *plan.ScanStored:
				sources = append(sources, source{scan, scan.Table.Owner.(Engine)})
			case *plan.ScanFiles:
				sources = append(sources, source{scan, scan.Owner.(Engine)})
			}
		}, relation.Node)
	}
	return sources
}

type move struct {
	source plan.Node
	to     Engine
}

// Move gives a relation with the same rows, fields and order, all of whose sources belong to that
// engine. It is the only way from one engine to another. Files are read where they lie, and stored tables are copied.
func (j *Job) Move(ctx context.Context, relation plan.Relation, to Engine) (plan.Relation, error) {
	replacements := map[plan.Node]plan.Node{}
	for _, s := range sourcesOf(relation) {
		if s.owner == to {
			continue
		}
		if j.moved[move{s.node, to}] == nil {
			moved, err := j.moveSource(ctx, s, to)
			if err != nil {
				return plan.Relation{}, err
			}
			j.moved[move{s.node, to}] = moved
		}
		replacements[s.node] = j.moved[move{s.node, to}]
	}
	relation.Node = plan.Replacing(relation.Node, replacements)
	return relation, nil
}

func (j *Job) moveSource(ctx context.Context, s source, to Engine) (plan.Node, error) {
	if err := to.Start(ctx); err != nil {
		return nil, err
	}
	if files, scansFiles := s.node.(*plan.ScanFiles); scansFiles {
		there := *files
		there.Owner = to
		return &there, nil
	}
	table := s.node.(*plan.ScanStored).Table
	if table.Bytes > MaxMovedBytes {
		return nil, lang.Errorf(lang.LimitExceeded, "this would copy a table of %d MiB from %s to %s, and at most %d MiB may move",
			table.Bytes>>20, s.owner.Name(), to.Name(), MaxMovedBytes>>20).Hintf("make it smaller first, with keep, sample or collapse")
	}
	columns := table.Columns.Where(func(column expr.Column) bool { return column.Field != table.Position })
	copied, err := to.Load(ctx, columns, func(add func(*plan.Batch) error) error {
		return s.owner.Stream(ctx, plan.FromStored(table, columns.AsHeld()), add)
	})
	if err != nil {
		return nil, err
	}
	// The plan above reads the order under the old table's name for it.
	position := plan.Output{Field: table.Position, Expr: plan.ByPosition(copied.Position)[0].Expr}
	return &plan.Derive{Input: &plan.ScanStored{Table: j.adopt(to, copied)}, Outputs: []plan.Output{position}}, nil
}
