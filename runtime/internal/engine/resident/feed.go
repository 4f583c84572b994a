package resident

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/columns"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/duckdb"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/rowwise"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// feed computes values for all rows, and hands them in no order to receivers that start gives.
type feed func(values []*expr.Expr, start func() duckdb.Receiver) error

func (x *evaluation) feedOfInput(in input) feed {
	return func(values []*expr.Expr, start func() duckdb.Receiver) error {
		return x.scan(x.Crew, in, values, func() receiver {
			receive := start()
			return func(_, rows int, vectors []*plan.Vector) error { return receive(rows, vectors) }
		})
	}
}

// mostUnpacked bounds the columns of files that are kept only because looks have come by them.
const mostUnpacked = 256 << 20

// stream is the way from rows that DuckDB reads to values over them.
type stream struct {
	// base is what DuckDB runs, and steps define more fields over it. Only the rows in which condition, unless nil, is true count.
	base      plan.Node
	steps     []plan.Node
	condition *expr.Expr
	// set is that of base if it is a scan of files, some of whose columns may be in memory.
	set *rowSet
}

// feedOf is for a node that streams.
func (x *evaluation) feedOf(node plan.Node) feed {
	return func(values []*expr.Expr, start func() duckdb.Receiver) error {
		s, err := x.streamOf(node, values)
		if err != nil {
			return err
		}
		if s.condition != nil {
			values, start = append(slices.Clip(values), s.condition), sifting(start)
		}
		s.steps, _ = descend(plan.Chain(s.steps), fieldsOf(values...), func(expr.Field) bool { return false })
		return x.run(s, values, start)
	}
}

// streamOf leaves the filters to DuckDB, which skips rows and whole parts of a file by them, unless they would spare it little.
func (x *evaluation) streamOf(node plan.Node, values []*expr.Expr) (s stream, err error) {
	var filters []*plan.Filter
	var steps []plan.Node
	for ; ; node = plan.Inputs(node)[0] {
		if filter, isFilter := node.(*plan.Filter); isFilter {
			if filters = append(filters, filter); len(filters) == 1 {
				s = stream{base: node, steps: slices.Clone(steps)}
			}
		} else if _, isWindow := node.(*plan.Window); plan.AddsFields(node) && !isWindow {
			steps = slices.Insert(steps, 0, node)
		} else {
			break
		}
	}
	whole := stream{base: node, steps: steps}
	if filters == nil {
		s = whole
	}
	if _, scansFiles := node.(*plan.ScanFiles); !scansFiles {
		return s, nil
	}
	if whole.set, err = x.rowsOf(node); err != nil || !whole.set.source.isMiddling() {
		return s, err
	}
	for _, filter := range filters {
		whole.condition = expr.All(filter.Condition, whole.condition)
	}
	// DuckDB may fail on rows that a filter was to keep from it.
	if filters != nil && slices.ContainsFunc(rowwise.Compile(steps, append(slices.Clip(values), whole.condition), 0).Needs, func(need *expr.Expr) bool {
		_, isOwn := whole.set.source.sizes[need.Field]
		return !isOwn
	}) {
		return s, nil
	}
	if spares, err := x.sparesWork(filters, whole); spares || err != nil {
		return s, err
	}
	return whole, nil
}

// isMiddling is true where a column of numbers is worth keeping, and small enough to be kept.
func (s *source) isMiddling() bool { return !s.isSmall() && 8*s.rows <= mostUnpacked }

// sparesWork is false if a dataset's filters keep most rows, and those of this command alone read only what is in memory.
func (x *evaluation) sparesWork(filters []*plan.Filter, whole stream) (bool, error) {
	m := &x.engine.memory
	for _, filter := range filters {
		data := m.datasetOn(filter)
		if data == nil {
			if !whole.input().suffices([]*expr.Expr{filter.Condition}) {
				return true, nil
			}
			continue
		}
		rows := data.Rows
		if rows == plan.UnknownRows && m.counted.node != filter {
			counting := data.Aggregate(nil, plan.Named{Expr: expr.RowCount()})
			if err := x.engine.Engine.Stream(x.Context, counting, func(batch *plan.Batch) error {
				m.counted.node, m.counted.rows = filter, batch.Vectors[0].Ints[0]
				return nil
			}); err != nil {
				return true, err
			}
		}
		if rows == plan.UnknownRows {
			rows = m.counted.rows
		}
		return rows < int64(whole.set.rows)*3/4, nil
	}
	return false, nil
}

// input has the columns that are in memory.
func (s stream) input() input {
	in := input{columns.Frame{Columns: map[expr.Field]columns.Column{}}, s.steps}
	if s.set != nil {
		in.Rows = s.set.rows
		for field, column := range s.set.known {
			if column.Source == nil {
				in.Columns[field] = column
			}
		}
	}
	return in
}

// sifting passes on the rows in which the last vector is true, without that vector.
func sifting(start func() duckdb.Receiver) func() duckdb.Receiver {
	return func() duckdb.Receiver {
		receive, sieve := start(), &columns.Sieve{}
		return func(rows int, vectors []*plan.Vector) error {
			last := len(vectors) - 1
			if rows, vectors = sieve.Keep(rows, vectors[last], vectors[:last]); rows == 0 {
				return nil
			}
			return receive(rows, vectors)
		}
	}
}

// run takes from memory the columns that are there, and has DuckDB supply all else that the values need.
func (x *evaluation) run(s stream, values []*expr.Expr, start func() duckdb.Receiver) error {
	in, needs := s.input(), rowwise.Compile(s.steps, values, 0).Needs
	if slices.ContainsFunc(needs, func(need *expr.Expr) bool { return !columns.Holds(need.Type) }) {
		return errDeclined
	}
	if s.set != nil && in.hasAll(needs) {
		return x.feedOfInput(in)(values, start)
	}
	node := s.base
	for _, step := range s.steps {
		node = plan.Over(step, node)
	}
	if s.set == nil {
		return x.engine.Scan(x.Context, node, needs, func() duckdb.Receiver {
			program, receive := rowwise.Compile(s.steps, values, columns.ChunkRows), start()
			return func(rows int, given []*plan.Vector) error { return receive(rows, program.Run(rows, given)) }
		})
	}
	var asked []*expr.Expr
	var held []columns.Column
	for _, need := range needs {
		if in.hasAll([]*expr.Expr{need}) {
			held = append(held, in.Columns[need.Field])
		} else {
			asked = append(asked, need)
		}
	}
	from := s.set.source
	copies := x.worthKeeping(s, asked)
	if err := x.engine.Scan(x.Context, node, append(asked, from.order()[0].Expr), func() duckdb.Receiver {
		program, receive, read, given := in.compile(values), start(), columns.Readers(held), make([]*plan.Vector, len(needs))
		return func(rows int, vectors []*plan.Vector) (err error) {
			first := from.rowAt(vectors[len(asked)].Ints[0])
			for i, b := range copies {
				b.Write(first, rows, vectors[i])
			}
			for done, run := 0, 0; done < rows && err == nil; done += run {
				run = min(rows-done, columns.LongestRead(first+done))
				ofMemory, ofDuckDB := read(first+done, run), 0
				for i, need := range needs {
					if ofDuckDB < len(asked) && asked[ofDuckDB] == need {
						given[i], ofDuckDB = vectors[ofDuckDB].From(done), ofDuckDB+1
					} else {
						given[i], ofMemory = ofMemory[0], ofMemory[1:]
					}
				}
				err = receive(run, program.Run(run, given))
			}
			return err
		}
	}); err != nil {
		return err
	}
	for i, b := range copies {
		if known := s.set.known[asked[i].Field]; known.Base != nil {
			known.Fill(b.Column())
		} else {
			s.set.known[asked[i].Field] = b.Column()
		}
		_ = x.spend(b.Bytes())
	}
	return nil
}

// worthKeeping gives a Builder, by its place, for each of a file's columns of numbers that every look reads for the
// sake of a filter, or that takes longer to unpack than to store. Those are the ones that the file could not shrink much.
func (x *evaluation) worthKeeping(s stream, asked []*expr.Expr) map[int]*columns.Builder {
	from := s.set.source
	filtered, room := fields{}, min(x.room, mostUnpacked)
	if s.condition != nil {
		filtered.add(s.condition)
	}
	for _, column := range s.input().Columns {
		room -= int(plan.BytesOf([]*plan.Table{{Shares: column.Shares(nil)}}))
	}
	copies := map[int]*columns.Builder{}
	for i, need := range asked {
		size, isOwn := from.sizes[need.Field]
		layout, bytes := plan.LayoutOf(need.Type), unread{from, need}.bytes()
		if isOwn && layout != plan.InTexts && bytes <= room && (filtered.has(need.Field) || need.Type.Floating() && 2*size.Compressed*float64(from.rows) > float64(bytes)) {
			copies[i], room = columns.NewBuilder(layout), room-bytes
		}
	}
	return copies
}
