package resident

import (
	"context"
	"maps"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/columns"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// evaluation is the work on one plan.
type evaluation struct {
	columns.Crew
	engine *Engine
	// room is how many more bytes it may take.
	room int
	// sparing is true for a look, for which files are brought into memory only up to mostRemembered.
	sparing bool
	// latest serves the next Window too, which mostly has the same groups.
	latest partition
}

func (e *Engine) newEvaluation(ctx context.Context) *evaluation {
	return &evaluation{Crew: columns.Crew{Context: ctx, Workers: e.limits.Threads}, engine: e, room: e.budget() - e.held()}
}

// bytesForRow is about what sorting, grouping or matching takes while it runs.
const bytesForRow = 28

// rowsOf gives the rows of a node, which it settles if no earlier plan has.
func (x *evaluation) rowsOf(node plan.Node) (set *rowSet, err error) {
	source := plan.RowSource(node)
	if set = x.engine.memory.sets[keyOf(source)]; set != nil {
		return set, nil
	}
	if set, err = x.settleRows(source); err != nil {
		return nil, err
	}
	if set.rows > columns.MaxRows {
		return nil, errNoRoom
	}
	set.known, x.engine.memory.sets[keyOf(source)] = map[expr.Field]columns.Column{}, set
	x.engine.memory.clutter += clutterOfSet
	return set, nil
}

func (x *evaluation) settleRows(source plan.Node) (*rowSet, error) {
	if frame, isHere := frameOf(source); isHere {
		return setOf(frame), nil
	}
	if x.isOutside(source) {
		return x.outside(source)
	}
	switch node := source.(type) {
	case *plan.Filter:
		return x.filter(node)
	case *plan.Slice:
		return x.slice(node)
	case *plan.Aggregate:
		return x.aggregate(node)
	case *plan.Join:
		return x.join(node)
	case *plan.Union:
		return x.union(node)
	case *plan.Repeat:
		return x.repeat(node)
	}
	return setOf(columns.Frame{Rows: 1}), nil
}

func setOf(frame columns.Frame) *rowSet {
	return &rowSet{rows: frame.Rows, inherit: func(_ *evaluation, wanted fields) (map[expr.Field]columns.Column, error) {
		return subset(frame.Columns, wanted), nil
	}}
}

func subset(all map[expr.Field]columns.Column, wanted fields) map[expr.Field]columns.Column {
	some := make(map[expr.Field]columns.Column, len(wanted))
	for field := range wanted {
		some[field] = all[field]
	}
	return some
}

func (set *rowSet) knows(field expr.Field) bool { return set.known[field].Base != nil }

// frame gives fields of a node, and remembers them. Those that it only passes on from a file may be Unread.
func (x *evaluation) frame(node plan.Node, wanted fields) (columns.Frame, error) {
	set, err := x.rowsOf(node)
	if err != nil {
		return columns.Frame{}, err
	}
	steps, inputs := descend(node, wanted, set.knows)
	if err := x.gather(node, set, inputs); err != nil {
		return columns.Frame{}, err
	}
	if len(steps) > 0 {
		if err := x.derive(set, steps, wanted); err != nil {
			return columns.Frame{}, err
		}
	}
	return columns.Frame{Rows: set.rows, Columns: subset(set.known, wanted)}, nil
}

// gather makes known the fields that no row-wise step defines.
func (x *evaluation) gather(node plan.Node, set *rowSet, inputs fields) error {
	lacking := maps.Clone(inputs)
	maps.DeleteFunc(lacking, func(field expr.Field, _ expr.Type) bool { return set.knows(field) })
	for ; len(lacking) > 0 && plan.AddsFields(node); node = plan.Inputs(node)[0] {
		if window, isWindow := node.(*plan.Window); isWindow {
			outputs := those(window.Outputs, func(output plan.Output) bool { return lacking.has(output.Field) })
			if err := x.window(window, outputs, set); err != nil {
				return err
			}
			for _, output := range window.Outputs {
				delete(lacking, output.Field)
			}
		}
	}
	if len(lacking) == 0 {
		return nil
	}
	inherited, err := set.inherit(x, lacking)
	if err == nil {
		maps.Copy(set.known, inherited)
	}
	return err
}

// derive makes known the fields that steps define, if they are wanted or are variables, which a later look may want.
func (x *evaluation) derive(set *rowSet, steps []plan.Node, wanted fields) error {
	kept, read := fields{}, fields{}
	for _, step := range slices.Backward(steps) {
		var outputs []plan.Output
		if renaming, isDerive := step.(*plan.Derive); isDerive {
			outputs = renaming.Outputs
		}
		for i, output := range plan.Defined(step) {
			// Another name for a known column needs no reading of it.
			if outputs != nil && output.Expr.Op == expr.Ref && set.knows(output.Expr.Field) {
				set.known[outputs[i].Field] = set.known[output.Expr.Field]
				continue
			}
			if read.add(output.Expr); wanted.has(output.Field) {
				kept[output.Field] = wanted[output.Field]
			} else if x.engine.memory.isVariable(output.Field) {
				kept[output.Field] = read[output.Field]
			}
		}
	}
	if len(kept) == 0 {
		return nil
	}
	steps, inputs := descend(plan.Chain(steps), kept, set.knows)
	in, err := x.inputOf(set.rows, subset(set.known, inputs), steps)
	if err != nil {
		return err
	}
	refs := kept.refs()
	computed, err := x.compute(in, refs)
	for i := range computed {
		set.known[refs[i].Field] = computed[i]
	}
	return err
}

// inputOf reads those of some columns that are Unread.
func (x *evaluation) inputOf(rows int, all map[expr.Field]columns.Column, steps []plan.Node) (input, error) {
	in := input{columns.Frame{Rows: rows, Columns: all}, steps}
	var waiting []expr.Field
	for field, column := range all {
		if column.Source != nil {
			waiting = append(waiting, field)
		}
	}
	read := columnsOf(in.Frame, waiting)
	err := x.readAffordably(read)
	for i, field := range waiting {
		all[field] = read[i]
	}
	return in, err
}

// prepare gives what values over a node's rows follow from. Variables are computed, and what only this plan defines is left as steps.
func (x *evaluation) prepare(node plan.Node, values ...*expr.Expr) (input, error) {
	set, err := x.rowsOf(node)
	if err != nil {
		return input{}, err
	}
	steps, inputs := descend(node, fieldsOf(values...), func(field expr.Field) bool { return set.knows(field) || x.engine.memory.isVariable(field) })
	frame, err := x.frame(node, inputs)
	if err != nil {
		return input{}, err
	}
	return x.inputOf(frame.Rows, frame.Columns, steps)
}

// values computes expressions over a node's rows.
func (x *evaluation) values(node plan.Node, values ...*expr.Expr) ([]columns.Column, error) {
	in, err := x.prepare(node, values...)
	if err != nil {
		return nil, err
	}
	return x.compute(in, values)
}
