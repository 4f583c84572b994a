package columns

import (
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// ChunkRows is how many rows are read at a time. A chunk of a few columns stays in the processor's cache.
const ChunkRows = 2048

// Reader reads a column for one goroutine.
type Reader struct {
	column Column
	vector plan.Vector
	// room is the Reader's own memory. The vector may point there, or into the column.
	room   plan.Vector
	places []int32
	absent []bool
}

// Reader starts reading a column that is not Unread.
func (c Column) Reader() *Reader { return &Reader{column: c} }

// locate gives where rows stand among the values, or nil if that is where they stand in the column.
// A row that is absent is given the place 0.
func (r *Reader) locate(first, rows int) (places []int32, absent []bool) {
	for _, index := range [...]*Index{r.column.picks, r.column.codes} {
		if index == nil {
			continue
		}
		found := sized(&r.places, rows)
		unpack(&index.places, found, first, places)
		if places = found; !index.holes {
			continue
		}
		if absent == nil {
			absent = sized(&r.absent, rows)
			clear(absent)
		}
		for i, place := range places {
			absent[i], places[i] = bit(absent[i])|bit(place < 0) != 0, max(place, 0)
		}
	}
	return places, absent
}

// LongestRead gives how many rows Read can give from that one on. From a multiple of ChunkRows, it is that many.
func LongestRead(first int) int { return min(ChunkRows, pageRows-first%pageRows) }

// Read gives at most LongestRead rows. They must not be altered, and last until the next Read.
func (r *Reader) Read(first, rows int) *plan.Vector {
	v, from := &r.vector, r.column.values
	places, absent := r.locate(first, rows)
	switch from.layout {
	case plan.InBools:
		v.Bools = from.bools.view(&r.room.Bools, first, rows, places)
	case plan.InFloats:
		v.Floats = from.floats.view(&r.room.Floats, first, rows, places)
	case plan.InWides:
		v.Wides = from.wides.view(&r.room.Wides, first, rows, places)
	case plan.InTexts:
		v.Texts = from.texts.view(&r.room.Texts, first, rows, places)
	default:
		v.Ints = sized(&r.room.Ints, rows)
		from.readInts(v.Ints, first, places)
	}
	v.Missing = r.missing(first, rows, places, absent)
	return v
}

func (v *values) readInts(into []int64, first int, places []int32) {
	switch {
	case !v.counting:
		unpack(&v.ints, into, first, places)
	case places == nil:
		for i := range into {
			into[i] = v.low + int64(first+i)
		}
	default:
		for i, place := range places {
			into[i] = v.low + int64(place)
		}
	}
}

func (r *Reader) missing(first, rows int, places []int32, absent []bool) []bool {
	pages := r.column.values.missing
	switch {
	case pages == nil:
		return absent
	case places == nil && pages[first>>pageBits] == nil:
		return nil
	case places == nil:
		return pages.run(first, rows)
	}
	missing := sized(&r.room.Missing, rows)
	for i, place := range places {
		page := pages[place>>pageBits]
		missing[i] = page != nil && page[place&(pageRows-1)]
	}
	for i := range absent {
		missing[i] = bit(missing[i])|bit(absent[i]) != 0
	}
	return missing
}

// Readers gives a function that reads the same rows of several columns.
func Readers(all []Column) func(first, rows int) []*plan.Vector {
	readers, vectors := make([]Reader, len(all)), make([]*plan.Vector, len(all))
	for i, column := range all {
		readers[i].column = column
	}
	return func(first, rows int) []*plan.Vector {
		for i := range readers {
			vectors[i] = readers[i].Read(first, rows)
		}
		return vectors
	}
}
