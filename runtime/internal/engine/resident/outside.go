package resident

import (
	"maps"
	"math/bits"
	"slices"
	"sync"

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
	// sizes is nil unless the source is files that are not small.
	sizes map[expr.Field]duckdb.ValueSize
}

// unread is the Source of a column that has not been needed yet.
type unread struct {
	source *source
	field  *expr.Expr
}

func (u unread) bytes() int {
	switch t := u.field.Type; {
	case plan.LayoutOf(t) == plan.InTexts:
		// A file holds repeated texts once, as a column does. One that is computed may be as long as any.
		size, isOwn := u.source.sizes[u.field.Field]
		for _, other := range u.source.sizes {
			if !isOwn {
				size.Encoded = max(size.Encoded, other.Encoded)
			}
		}
		return int((4 + min(16, 4*size.Encoded) + size.Encoded) * float64(u.source.rows))
	case plan.LayoutOf(t) == plan.InWides:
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
		if !s.isSmall() {
			if s.sizes, err = x.engine.ValueSizes(x.Context, files); err != nil {
				return nil, err
			}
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
