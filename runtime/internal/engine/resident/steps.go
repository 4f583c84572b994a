package resident

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/columns"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/duckdb"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/rowwise"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// fields is a set of them, with the type in which each is held.
type fields map[expr.Field]expr.Type

func fieldsOf(exprs ...*expr.Expr) fields {
	read := make(fields, len(exprs))
	read.add(exprs...)
	return read
}

// add puts in the fields that expressions read.
func (f fields) add(exprs ...*expr.Expr) {
	for _, e := range exprs {
		e.Walk(func(part *expr.Expr) {
			if part.Op == expr.Ref {
				f[part.Field] = part.Type
			}
		})
	}
}

func (f fields) has(field expr.Field) bool {
	_, found := f[field]
	return found
}

func (f fields) any(passes func(expr.Field) bool) bool {
	for field := range f {
		if passes(field) {
			return true
		}
	}
	return false
}

func (f fields) refs() (refs []*expr.Expr) {
	for _, field := range slices.Sorted(maps.Keys(f)) {
		refs = append(refs, expr.Column{Field: field, Type: f[field]}.Ref())
	}
	return refs
}

// descend gives the row-wise steps, lowest first and cut down to what is needed, by which fields of a node follow from
// others: those at which it is told to stop, those of a Window, and those of the node that settles the rows.
func descend(node plan.Node, wanted fields, stop func(expr.Field) bool) (steps []plan.Node, inputs fields) {
	inputs = maps.Clone(wanted)
	isNeeded := func(field expr.Field) bool { return inputs.has(field) && !stop(field) }
	for ; plan.AddsFields(node); node = plan.Inputs(node)[0] {
		var step plan.Node
		switch node := node.(type) {
		case *plan.Derive:
			if len(inputs) < len(node.Outputs) && !inputs.any(node.MayDefine) {
				continue
			}
			step = &plan.Derive{Outputs: those(node.Outputs, func(output plan.Output) bool { return isNeeded(output.Field) })}
		case *plan.Lookup:
			step = &plan.Lookup{Entries: those(node.Entries, func(entry plan.Entry) bool { return isNeeded(entry.Field) })}
		}
		defined := plan.Defined(step)
		for _, output := range defined {
			delete(inputs, output.Field)
			inputs.add(output.Expr)
		}
		if len(defined) > 0 {
			steps = append(steps, step)
		}
	}
	slices.Reverse(steps)
	return steps, inputs
}

func those[T any](all []T, chosen func(T) bool) (some []T) {
	for _, one := range all {
		if chosen(one) {
			some = append(some, one)
		}
	}
	return some
}

// input is columns that have been read, and steps that define more fields from them.
type input struct {
	columns.Frame
	steps []plan.Node
}

// pick gives the input in the rows of an index, or as it is for nil.
func (in input) pick(index *columns.Index) input {
	if index == nil {
		return in
	}
	return input{columns.Frame{Rows: index.Len(), Columns: picked(in.Columns, columns.NewPicker(index))}, in.steps}
}

func picked(all map[expr.Field]columns.Column, picker *columns.Picker) map[expr.Field]columns.Column {
	some := make(map[expr.Field]columns.Column, len(all))
	for field, column := range all {
		some[field] = picker.Pick(column)
	}
	return some
}

func (in input) compile(values []*expr.Expr) *rowwise.Program {
	return rowwise.Compile(in.steps, values, min(in.Rows, columns.ChunkRows))
}

// suffices reports whether values can be computed without DuckDB.
func (in input) suffices(values []*expr.Expr) bool {
	return in.hasAll(rowwise.Compile(in.steps, values, 0).Needs)
}

func (in input) hasAll(needs []*expr.Expr) bool {
	return !slices.ContainsFunc(needs, func(need *expr.Expr) bool { return need.Op != expr.Ref || in.Columns[need.Field].Base == nil })
}

// reader gives a function that computes a chunk of values for which the input suffices.
func (in input) reader(values []*expr.Expr) func(first, rows int) []*plan.Vector {
	program := in.compile(values)
	needed := make([]columns.Column, len(program.Needs))
	for i, need := range program.Needs {
		needed[i] = in.Columns[need.Field]
	}
	read := columns.Readers(needed)
	return func(first, rows int) []*plan.Vector { return program.Run(rows, read(first, rows)) }
}

// stream hands out copies, since a receiver may alter them.
func (in input) stream(ctx context.Context, values []*expr.Expr, each func(*plan.Batch) error) error {
	read, batch := in.reader(values), plan.Batch{Vectors: make([]plan.Vector, len(values))}
	err := columns.Crew{Context: ctx}.Chunks(in.Rows, func() func(first, rows int) error {
		return func(first, rows int) error {
			for i, v := range read(first, rows) {
				batch.Vectors[i].CopyOf(v, rows)
			}
			batch.Rows = rows
			return each(&batch)
		}
	})
	if errors.Is(err, plan.ErrEnough) {
		return nil
	}
	return err
}

// relation shows DuckDB the input's rows, with those columns.
func (in input) relation(shown expr.Schema) plan.Relation { return in.lend(shown.Refs()).Select(shown) }

// lend gives a plan from which DuckDB can compute some values.
func (in input) lend(values []*expr.Expr) plan.Relation {
	table, read := &plan.Table{Position: expr.NewField(), Rows: int64(in.Rows)}, fieldsOf(values...)
	relation := plan.FromStored(table, nil)
	for _, step := range in.steps {
		for _, output := range plan.Defined(step) {
			read.add(output.Expr)
		}
		relation.Node = plan.Over(step, relation.Node)
	}
	for field, t := range read {
		if in.Columns[field].Base != nil {
			table.Columns = append(table.Columns, expr.Column{Field: field, Type: t})
		}
	}
	table.Handle = duckdb.Borrowed(func(needed []expr.Field) ([]columns.Column, error) {
		all := columnsOf(in.Frame, needed)
		for i, field := range needed {
			if field == table.Position {
				all[i] = columns.Counting(0, in.Rows)
			}
		}
		return all, nil
	})
	return relation
}

// receiver takes a run of rows, which start at first.
type receiver func(first, rows int, vectors []*plan.Vector) error

// scan computes values for all rows, in no order. Start is called, by one at a time, for each worker that needs a receiver.
func (x *evaluation) scan(crew columns.Crew, in input, values []*expr.Expr, start func() receiver) error {
	needs := rowwise.Compile(in.steps, values, 0).Needs
	if in.hasAll(needs) {
		return crew.Chunks(in.Rows, func() func(first, rows int) error {
			read, receive := in.reader(values), start()
			return func(first, rows int) error { return receive(first, rows, read(first, rows)) }
		})
	}
	if slices.ContainsFunc(needs, func(need *expr.Expr) bool { return !columns.Holds(need.Type) }) {
		return errDeclined
	}
	lent := in.lend(needs)
	// Nothing filters the rows, so each chunk comes back as it went.
	return x.engine.Scan(x.Context, lent.Node, append(needs, lent.Order[0].Expr), func() duckdb.Receiver {
		program, receive := in.compile(values), start()
		return func(rows int, vectors []*plan.Vector) error {
			return receive(int(vectors[len(needs)].Ints[0]), rows, program.Run(rows, vectors))
		}
	})
}
