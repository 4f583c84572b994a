package resident

import (
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/columns"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/duckdb"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// source is rows that only DuckDB can read: those of files or of one of its tables, perhaps filtered.
type source struct {
	node     plan.Node
	position expr.Field
	rows     int
	files    []*plan.File
	// lasts is true if all files are private, so that a stored table may leave columns in them.
	lasts bool
	// starts counts the rows before each file, and then all of them.
	starts []int
	// marks has a bit for each row that the filters keep, and before counts the bits ahead of each word. Both are nil without filters.
	marks  []uint64
	before []int32
	// packedBytes is nil until it is needed.
	packedBytes map[expr.Field]float64
}

// unread is the Source of a column that has not been needed yet.
type unread struct {
	source *source
	field  *expr.Expr
}

func (u unread) bytes() int {
	switch t := u.field.Type; {
	case plan.LayoutOf(t) == plan.InTexts || plan.LayoutOf(t) == plan.InWides:
		return 16 * u.source.rows
	case t == expr.BigInt || t.Floating() || t.Tick() > 0:
		return 8 * u.source.rows
	}
	return 4 * u.source.rows
}

// isSmall is true where a query for each column would cost more than reading all at once.
func (s *source) isSmall() bool { return s.rows < 1<<16 }

func (x *evaluation) outside(node plan.Node) (*rowSet, error) {
	s, scan := &source{node: node, starts: []int{0}}, node
	for len(plan.Inputs(scan)) > 0 {
		scan = plan.Inputs(scan)[0]
	}
	if files, scansFiles := scan.(*plan.ScanFiles); scansFiles {
		counts, err := x.engine.RowsOf(x.Context, files.Files)
		if err != nil {
			return nil, err
		}
		for _, count := range counts {
			s.rows += count
			s.starts = append(s.starts, s.rows)
		}
		s.position, s.files = files.Position, files.Files
		s.lasts = !slices.ContainsFunc(s.files, func(file *plan.File) bool { return !file.Private })
	} else {
		table := scan.(*plan.ScanStored).Table
		s.position, s.rows = table.Position, int(table.Rows)
	}
	if s.rows > columns.MaxRows {
		return nil, errNoRoom
	}
	if scan != node {
		if err := x.markKept(s); err != nil {
			return nil, err
		}
	}
	if isWide(scan) {
		return x.whole(s, plan.ColumnsOf(scan))
	}
	return s.rowSet(), nil
}

// whole reads all the columns that can be held at once.
func (x *evaluation) whole(s *source, schema expr.Schema) (*rowSet, error) {
	unread := s.rowSet()
	all, err := unread.inherit(x, fieldsOf(schema.Where(func(column expr.Column) bool { return columns.Holds(column.Held()) }).Refs()...))
	if err == nil {
		_, err = x.inputOf(s.rows, all, nil)
	}
	return &rowSet{rows: s.rows, source: s, inherit: func(x *evaluation, wanted fields) (map[expr.Field]columns.Column, error) {
		some, others := subset(all, wanted), maps.Clone(wanted)
		maps.DeleteFunc(others, func(field expr.Field, _ expr.Type) bool { return some[field].Base != nil })
		rest, err := unread.inherit(x, others)
		maps.Copy(some, rest)
		return some, err
	}}, err
}

func (s *source) rowSet() *rowSet {
	return &rowSet{rows: s.rows, source: s, inherit: func(_ *evaluation, wanted fields) (map[expr.Field]columns.Column, error) {
		all := map[expr.Field]columns.Column{s.position: columns.Counting(0, s.rows)}
		for _, field := range wanted.refs() {
			if from := (unread{s, field}); !columns.Holds(field.Type) {
				return nil, errDeclined
			} else if field.Field != s.position {
				all[field.Field] = columns.Unread(from, s.rows, from.bytes())
			}
		}
		return all, nil
	}}
}

func (s *source) order() plan.Order { return plan.ByPosition(s.position) }

// unfiltered gives the number of the row at a position, among all that the files or the table have.
func (s *source) unfiltered(position int64) int {
	return s.starts[position>>duckdb.FileBits] + int(position&(1<<duckdb.FileBits-1))
}

func (s *source) rowAt(position int64) int {
	row := s.unfiltered(position)
	if s.marks == nil {
		return row
	}
	return int(s.before[row>>6]) + bits.OnesCount64(s.marks[row>>6]&(1<<(row&63)-1))
}

func (x *evaluation) markKept(s *source) error {
	s.marks = make([]uint64, s.rows/64+1)
	var mutex sync.Mutex
	err := x.engine.Scan(x.Context, s.node, s.order().Exprs(), func() duckdb.Receiver {
		return func(_ int, vectors []*plan.Vector) error {
			mutex.Lock()
			defer mutex.Unlock()
			for _, position := range vectors[0].Ints {
				row := s.unfiltered(position)
				s.marks[row>>6] |= 1 << (row & 63)
			}
			return nil
		}
	})
	if err != nil {
		return err
	}
	s.before, s.rows = make([]int32, len(s.marks)), 0
	for i, word := range s.marks {
		s.before[i], s.rows = int32(s.rows), s.rows+bits.OnesCount64(word)
	}
	return nil
}

// readAffordably is read, if there is room for it.
func (x *evaluation) readAffordably(all []columns.Column) error {
	bytes := 0
	for _, column := range all {
		if from, isUnread := column.Source.(unread); isUnread && !isGlance(column) {
			bytes += from.bytes()
		}
	}
	if x.sparing && bytes > mostRemembered {
		return errDeclined
	}
	if err := x.spend(bytes); err != nil {
		return err
	}
	return x.read(all)
}

// isGlance reports whether an Unread column picks rows from only a short stretch of its source, as head does.
func isGlance(column columns.Column) bool {
	from := column.Source.(unread)
	if from.source.isSmall() || column.Len() > from.source.rows/16 {
		return false
	}
	first, last := column.Span()
	return last-first < from.source.rows/16
}

// read gives Unread columns their values. They are kept for all that share them, unless only a glance is needed.
func (x *evaluation) read(all []columns.Column) error {
	type stretch struct {
		*source
		first, rows int
	}
	places, seen := map[stretch][]int{}, map[*columns.Base]bool{}
	for i, column := range all {
		switch from, isUnread := column.Source.(unread); {
		case !isUnread:
		case isGlance(column):
			first, last := column.Span()
			part := stretch{from.source, first, max(0, last-first+1)}
			places[part] = append(places[part], i)
		case !seen[column.Base]:
			whole := stretch{from.source, 0, from.source.rows}
			places[whole], seen[column.Base] = append(places[whole], i), true
		}
	}
	wanted := make([]*expr.Expr, len(all))
	for i, column := range all {
		if from, isUnread := column.Source.(unread); isUnread {
			wanted[i] = from.field
		}
	}
	for part, together := range places {
		// Each query reads the description of all of a file's columns, so these strips are wide.
		for strip := range slices.Chunk(together, 5*widestScan) {
			values := make([]*expr.Expr, len(strip))
			for i, place := range strip {
				values[i] = wanted[place]
			}
			read, err := x.readStretch(part.source, values, part.first, part.rows)
			if err != nil {
				return err
			}
			for i, place := range strip {
				if part.rows == part.source.rows {
					all[place].Fill(read[i])
				} else {
					all[place] = all[place].Within(read[i], part.first)
				}
			}
		}
	}
	return nil
}

func (x *evaluation) readStretch(s *source, values []*expr.Expr, first, rows int) (_ []columns.Column, err error) {
	builders := buildersFor(values)
	var written atomic.Int64
	if rows < s.rows {
		relation := plan.Relation{Node: s.node, Order: s.order(), Rows: plan.UnknownRows}.Slice(int64(first), int64(rows))
		for _, value := range values {
			relation.Columns = append(relation.Columns, expr.Column{Field: value.Field, Type: value.Type})
		}
		err = x.engine.Engine.Stream(x.Context, relation, func(batch *plan.Batch) error {
			for i, b := range builders {
				b.Write(int(written.Load()), batch.Rows, &batch.Vectors[i])
			}
			written.Add(int64(batch.Rows))
			return nil
		})
	} else {
		err = x.engine.Scan(x.Context, s.node, slices.Concat(values, s.order().Exprs()), func() duckdb.Receiver {
			return func(rows int, vectors []*plan.Vector) error {
				s.place(builders, vectors, vectors[len(values)].Ints)
				written.Add(int64(rows))
				return nil
			}
		})
	}
	if err == nil && int(written.Load()) != rows {
		err = fmt.Errorf("the data's source gave %d rows, and had %d before", written.Load(), rows)
	}
	if err != nil {
		return nil, err
	}
	return built(builders), nil
}

// place writes a chunk where its positions belong. DuckDB may join the few rows that a filter leaves of chunks that are far apart.
func (s *source) place(builders []*columns.Builder, vectors []*plan.Vector, positions []int64) {
	for start, end := 0, 0; start < len(positions); start = end {
		first := s.rowAt(positions[start])
		if end = start + 1; s.marks == nil {
			end = len(positions)
		}
		for end < len(positions) && (positions[end] == positions[end-1]+1 || s.rowAt(positions[end]) == first+end-start) {
			end++
		}
		for i, b := range builders {
			b.Write(first, end-start, vectors[i].From(start))
		}
	}
}
