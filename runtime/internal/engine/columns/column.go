// Package columns holds columns in memory so that tables can share them, and does the work on them
// that is about rows: ordering, grouping, matching and statistics. It knows no plans.
//
// A column never changes. Filtering, sorting or joining makes one Index for all of a table's columns,
// and copies none. Text is held once for each distinct value, so work on it is done once for each.
package columns

import (
	"math"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// MaxRows is the length of the longest column, since an Index counts in 32 bits.
const MaxRows = math.MaxInt32 - pageRows

// Holds reports whether a column can be of that type: one whose values are whole in a plan.Vector, and ordered as they stand there.
func Holds(t expr.Type) bool {
	_, opaque := t.Opaque()
	return !opaque && plan.LayoutOf(t) != plan.InLists && t != expr.Interval && t != expr.Untyped && t != expr.Null
}

// Column is the values of a Base, in the rows that an Index picks.
type Column struct {
	*Base
	// picks is nil for all the rows in their order.
	picks *Index
}

// Base is values as they were first stored.
type Base struct {
	// Source, unless nil, tells its maker where the values are to be read from. Until Fill they cannot be used.
	Source any

	rows   int
	values *values
	// codes, unless nil, has the place among the values of each row's.
	codes *Index
}

// values is an array of one layout. They need not be distinct.
type values struct {
	layout plan.Layout
	count  int
	// missing is nil if none is, and so is each of its pages.
	missing paged[bool]
	bools   paged[bool]
	floats  paged[float64]
	wides   paged[plan.Wide]
	texts   paged[string]
	ints    packed
	// low and high bound the ints. Counting ones are low, low + 1 and so on, and take no memory.
	low, high int64
	counting  bool
	share     plan.Share
}

// Absent is the place of a row that has no value, such as one that a join did not match.
const Absent = -1

// Index lists places among the rows of another column.
type Index struct {
	places packed
	rows   int
	// holes is false if no place is Absent.
	holes bool
	share plan.Share
}

func newShare(bytes int) plan.Share { return plan.Share{Of: new(byte), Bytes: int64(bytes)} }

// NewIndex takes over a list of places.
func NewIndex(places []int32) *Index {
	var signs int32
	for _, place := range places {
		signs |= place
	}
	index := &Index{places: packed{width: 4, bytes4: pagesOf(places)}, rows: len(places), holes: signs < 0, share: newShare(4 * len(places))}
	index.places.cover(0, 1, 4)
	return index
}

// Cycle lists the places from 0 up to a period again and again. Pages that start alike are one.
func Cycle(period, rows int) *Index {
	index, byStart := &Index{places: packed{width: 4}, rows: rows}, map[int][]int32{}
	for first := 0; first <= rows; first += pageRows {
		start := first % period
		if byStart[start] == nil {
			page := make([]int32, min(pageRows, rows+1))
			for i := range page {
				page[i] = int32((start + i) % period)
			}
			byStart[start] = page
		}
		index.places.bytes4 = append(index.places.bytes4, byStart[start])
	}
	index.share = newShare(4 * len(byStart) * min(pageRows, rows))
	return index
}

// Len gives the number of places.
func (x *Index) Len() int { return x.rows }

// Counting is a column of whole numbers that go up by 1.
func Counting(from int64, rows int) Column {
	return Column{Base: &Base{rows: rows, values: &values{layout: plan.InInts, count: rows, low: from, high: from + int64(rows), counting: true}}}
}

// Unread is a column whose values are still in a source, and are thought to take so many bytes.
func Unread(source any, rows, bytes int) Column {
	return Column{Base: &Base{Source: source, rows: rows, values: &values{share: newShare(bytes)}}}
}

// Fill gives an Unread column's Base the values of one that a Builder made.
func (b *Base) Fill(read Column) {
	// Tables that were stored before this and after it still share the column.
	read.values.share.Of = b.values.share.Of
	*b = *read.Base
}

// Len gives the number of rows.
func (c Column) Len() int {
	if c.picks != nil {
		return c.picks.rows
	}
	return c.rows
}

// Shares lists the memory that the column keeps in use.
func (c Column) Shares(shares []plan.Share) []plan.Share {
	shares = append(shares, c.values.share)
	for _, index := range [...]*Index{c.codes, c.picks} {
		if index != nil {
			shares = append(shares, index.share)
		}
	}
	return shares
}

// Frame is columns of one length, by their fields. Its map is not altered once others can reach it.
type Frame struct {
	Rows    int
	Columns map[expr.Field]Column
}

// Picker gives columns in the rows of an Index. Those that had one Index in common have one again.
type Picker struct {
	index    *Index
	composed map[*Index]*Index
}

// NewPicker takes nil for all rows in their order.
func NewPicker(index *Index) *Picker { return &Picker{index, map[*Index]*Index{nil: index}} }

// Pick copies no values.
func (p *Picker) Pick(c Column) Column {
	if p.index == nil {
		return c
	}
	if p.composed[c.picks] == nil {
		p.composed[c.picks] = NewIndex(Column{&Base{codes: c.picks}, p.index}.places())
	}
	return Column{c.Base, p.composed[c.picks]}
}

// places gives where each row's value stands, for a column that has codes or picks.
func (c Column) places() []int32 {
	all, reader := make([]int32, c.Len()), c.Reader()
	for first := 0; first < len(all); first += ChunkRows {
		places, absent := reader.locate(first, min(ChunkRows, len(all)-first))
		copy(all[first:], places)
		for i := range absent {
			all[first+i] |= -int32(bit(absent[i]))
		}
	}
	return all
}
