package resident

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/columns"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/duckdb"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// readAffordably is read, if there is room for it.
func (x *evaluation) readAffordably(all []columns.Column) error {
	bytes := 0
	for _, column := range all {
		if from, isUnread := column.Source.(unread); isUnread && !isGlance(column) {
			bytes += from.bytes()
		}
	}
	// Rows that lie far apart are worth keeping all of, if there is room: the next few would cost as much again.
	if arePickedFew(all) && (bytes == 0 || bytes > min(x.room, mostRemembered)) {
		return x.readFew(all)
	}
	if x.sparing && bytes > mostRemembered {
		return errDeclined
	}
	if err := x.spend(bytes); err != nil {
		return err
	}
	return x.read(all, x.room+bytes)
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
// It fails if they turn out to take more than so many bytes.
func (x *evaluation) read(all []columns.Column, room int) error {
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
			read, err := x.readStretch(part.source, values, part.first, part.rows, &room)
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

func (x *evaluation) readStretch(s *source, values []*expr.Expr, first, rows int, room *int) (_ []columns.Column, err error) {
	builders := buildersFor(values)
	fits := func() error {
		if bytesOf(builders) > *room {
			return errNoRoom
		}
		return nil
	}
	var written atomic.Int64
	if rows < s.rows {
		relation := s.inOrder(s.node, values).Slice(int64(first), int64(rows))
		err = x.engine.Engine.Stream(x.Context, relation, func(batch *plan.Batch) error {
			for i, b := range builders {
				b.Write(int(written.Load()), batch.Rows, &batch.Vectors[i])
			}
			written.Add(int64(batch.Rows))
			return fits()
		})
	} else {
		err = x.engine.Scan(x.Context, s.node, slices.Concat(values, s.order().Exprs()), func() duckdb.Receiver {
			return func(rows int, vectors []*plan.Vector) error {
				s.place(builders, vectors, vectors[len(values)].Ints)
				written.Add(int64(rows))
				return fits()
			}
		})
	}
	if err == nil && int(written.Load()) != rows {
		err = fmt.Errorf("the data's source gave %d rows, and had %d before", written.Load(), rows)
	}
	if err != nil {
		return nil, err
	}
	*room -= bytesOf(builders)
	return built(builders), nil
}

// inOrder gives some of the source's fields in its order, from its plan or from that of one of its files.
func (s *source) inOrder(node plan.Node, values []*expr.Expr) plan.Relation {
	relation := plan.Relation{Node: node, Order: s.order(), Rows: plan.UnknownRows}
	for _, value := range values {
		relation.Columns = append(relation.Columns, expr.Column{Field: value.Field, Type: value.Type})
	}
	return relation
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
