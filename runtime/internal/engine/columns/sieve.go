package columns

import (
	"bytes"
	"crypto/subtle"
	"unsafe"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Sieve takes rows out of chunks, for work to which the order of the rest does not matter. It serves one goroutine.
type Sieve struct {
	// With few rows out, places lists those, and rows from the end take their places. Otherwise it lists the rows that stay.
	places  []int32
	fewOut  bool
	rows    int
	out     []bool
	rooms   []plan.Vector
	vectors []*plan.Vector
	// room is the memory of places.
	room []int32
}

func asBytes(flags []bool) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(flags))), len(flags))
}

// drop chooses the rows that are not flagged, and counts them.
func (s *Sieve) drop(out []bool) (kept int) {
	flags := asBytes(out)
	dropped := bytes.Count(flags, []byte{1})
	places := sized(&s.room, len(out)+1)
	if s.rows, s.fewOut = len(out), dropped < len(out)/8; s.fewOut {
		for i, at := 0, 0; i < dropped; i, at = i+1, at+1 {
			at += bytes.IndexByte(flags[at:], 1)
			places[i] = int32(at)
		}
		s.places = places[:dropped]
		return len(out) - dropped
	}
	for row, flag := range flags {
		places[kept] = int32(row)
		kept += int(flag ^ 1)
	}
	s.places = places[:kept]
	return kept
}

func sifted[T any](s *Sieve, room *[]T, values []T) []T {
	if len(values) == 0 {
		return nil
	}
	if !s.fewOut {
		return gather(room, values, s.places)
	}
	kept := sized(room, s.rows)
	copy(kept, values)
	for i := len(s.places) - 1; i >= 0; i-- {
		last := len(kept) - 1
		kept[s.places[i]], kept = kept[last], kept[:last]
	}
	return kept
}

// allTrue negates a chunk's flags by XOR, which the library does many at a time.
var allTrue = bytes.Repeat([]byte{1}, ChunkRows)

// Keep gives the rows of a chunk in which a condition is true. They last until the next call.
func (s *Sieve) Keep(rows int, condition *plan.Vector, vectors []*plan.Vector) (int, []*plan.Vector) {
	out := sized(&s.out, rows)
	subtle.XORBytes(asBytes(out), asBytes(condition.Bools[:rows]), allTrue)
	for i := 0; condition.Missing != nil && i < rows; i++ {
		out[i] = bit(out[i])|bit(condition.Missing[i]) != 0
	}
	kept := s.drop(out)
	if kept == rows {
		return rows, vectors
	}
	for len(s.vectors) < len(vectors) {
		s.vectors, s.rooms = append(s.vectors, &plan.Vector{}), append(s.rooms, plan.Vector{})
	}
	for i, v := range vectors {
		room := &s.rooms[i]
		*s.vectors[i] = plan.Vector{
			Missing: sifted(s, &room.Missing, v.Missing), Bools: sifted(s, &room.Bools, v.Bools), Ints: sifted(s, &room.Ints, v.Ints),
			Wides: sifted(s, &room.Wides, v.Wides), Floats: sifted(s, &room.Floats, v.Floats), Texts: sifted(s, &room.Texts, v.Texts),
		}
	}
	return kept, s.vectors
}
