package duckdb

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow/decimal128"
	capi "github.com/duckdb/duckdb-go-bindings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// chunkReader copies DuckDB's chunks into one Batch, whose slices it reuses.
type chunkReader struct {
	types []expr.Type
	batch plan.Batch
}

func newChunkReader(outcome *capi.Result) (*chunkReader, error) {
	count := int(capi.ColumnCount(outcome))
	reader := &chunkReader{make([]expr.Type, count), plan.Batch{Vectors: make([]plan.Vector, count)}}
	for i := range count {
		var known bool
		if reader.types[i], known = takeType(capi.ColumnLogicalType(outcome, capi.IdxT(i))); !known {
			return nil, fmt.Errorf("result column %d was not cast to a type that a Batch holds", i+1)
		}
	}
	return reader, nil
}

func (r *chunkReader) read(chunk capi.DataChunk) *plan.Batch {
	r.batch.Rows = int(capi.DataChunkGetSize(chunk))
	for i, t := range r.types {
		readVector(&r.batch.Vectors[i], capi.DataChunkGetVector(chunk, capi.IdxT(i)), t, r.batch.Rows)
	}
	return &r.batch
}

// The cells of DuckDB's vectors, as duckdb.h lays them out.
type (
	hugeIntCell struct {
		low  uint64
		high int64
	}
	intervalCell struct {
		months, days int32
		micros       int64
	}
	listCell struct{ offset, length uint64 }
)

// readVector copies a vector of one of the outgoing types.
func readVector(v *plan.Vector, source capi.Vector, t expr.Type, rows int) {
	v.Missing = readMissing(v.Missing, capi.VectorGetValidity(source), rows)
	switch data := capi.VectorGetData(source); plan.LayoutOf(t) {
	case plan.InBools:
		v.Bools = convert(v.Bools, data, rows, func(flag uint8) bool { return flag != 0 })
	case plan.InInts:
		v.Ints = readInts(v.Ints, t, data, rows)
	case plan.InWides:
		v.Wides = readWides(v.Wides, t, data, rows)
	case plan.InFloats:
		if t == expr.Float {
			v.Floats = widen[float32](v.Floats, data, rows)
		} else {
			v.Floats = append(v.Floats[:0], unsafe.Slice((*float64)(data), rows)...)
		}
	case plan.InTexts:
		v.Texts = viewTexts(v, data, rows)
		for row, text := range v.Texts {
			v.Texts[row] = strings.Clone(text)
		}
	case plan.InLists:
		readLists(v, source, t, rows)
	}
}

// viewVector is readVector with no copy of what DuckDB lays out as we do. The vector then lasts only as long as DuckDB's.
func viewVector(v *plan.Vector, source capi.Vector, t expr.Type, rows int) {
	switch t {
	case expr.Double:
		v.Floats = unsafe.Slice((*float64)(capi.VectorGetData(source)), rows)
	case expr.BigInt:
		v.Ints = unsafe.Slice((*int64)(capi.VectorGetData(source)), rows)
	case expr.Varchar:
		// Its cells cannot be read until the missing ones are known.
	default:
		readVector(v, source, t, rows)
		return
	}
	if v.Missing = readMissing(v.Missing, capi.VectorGetValidity(source), rows); t == expr.Varchar {
		v.Texts = viewTexts(v, capi.VectorGetData(source), rows)
	}
}

func readMissing(missing []bool, validity unsafe.Pointer, rows int) []bool {
	if validity == nil {
		return nil
	}
	words := unsafe.Slice((*uint64)(validity), (rows+63)/64)
	if !slices.ContainsFunc(words, func(word uint64) bool { return ^word != 0 }) {
		return nil
	}
	missing = slices.Grow(missing[:0], 64*len(words))[:64*len(words)]
	clear(missing)
	for at, word := range words {
		for unset := ^word; unset != 0; unset &= unset - 1 {
			missing[64*at+bits.TrailingZeros64(unset)] = true
		}
	}
	if missing = missing[:rows]; !slices.Contains(missing, true) {
		return nil
	}
	return missing
}

func readInts(into []int64, t expr.Type, data unsafe.Pointer, rows int) []int64 {
	switch t {
	case expr.TinyInt:
		return widen[int8](into, data, rows)
	case expr.SmallInt:
		return widen[int16](into, data, rows)
	case expr.Integer, expr.Date:
		return widen[int32](into, data, rows)
	case expr.UTinyInt:
		return widen[uint8](into, data, rows)
	case expr.USmallInt:
		return widen[uint16](into, data, rows)
	case expr.UInteger:
		return widen[uint32](into, data, rows)
	}
	return append(into[:0], unsafe.Slice((*int64)(data), rows)...)
}

// readWides follows DuckDB in holding a DECIMAL in the narrowest integer that its precision allows.
func readWides(into []plan.Wide, t expr.Type, data unsafe.Pointer, rows int) []plan.Wide {
	switch precision, _, decimal := t.Decimal(); {
	case t == expr.UBigInt:
		return convert(into, data, rows, decimal128.FromU64)
	case t == expr.Interval:
		return convert(into, data, rows, func(cell intervalCell) plan.Wide { return plan.Interval(cell.months, cell.days, cell.micros) })
	case decimal && precision <= 4:
		return convert(into, data, rows, func(digits int16) plan.Wide { return decimal128.FromI64(int64(digits)) })
	case decimal && precision <= 9:
		return convert(into, data, rows, func(digits int32) plan.Wide { return decimal128.FromI64(int64(digits)) })
	case decimal && precision <= 18:
		return convert(into, data, rows, decimal128.FromI64)
	}
	return convert(into, data, rows, func(cell hugeIntCell) plan.Wide { return decimal128.New(cell.high, cell.low) })
}

// readLists gathers the items that the rows have. The child vector may hold others, whose cells were never written.
func readLists(v *plan.Vector, source capi.Vector, t expr.Type, rows int) {
	v.Lists = slices.Grow(v.Lists[:0], rows)[:rows]
	var picked []uint32
	for row, cell := range unsafe.Slice((*listCell)(capi.VectorGetData(source)), rows) {
		start := len(picked)
		for i := uint64(0); i < cell.length && !v.IsMissing(row); i++ {
			picked = append(picked, uint32(cell.offset+i))
		}
		v.Lists[row] = plan.Range{Start: start, End: len(picked)}
	}
	if v.Items = cmp.Or(v.Items, &plan.Vector{}); picked == nil {
		return
	}
	child, count := capi.ListVectorGetChild(source), capi.IdxT(len(picked))
	logical, selection := capi.VectorGetColumnType(child), capi.CreateSelectionVector(count)
	defer capi.DestroyLogicalType(&logical)
	defer capi.DestroySelectionVector(&selection)
	copy(unsafe.Slice((*uint32)(unsafe.Pointer(capi.SelectionVectorGetDataPtr(selection))), len(picked)), picked)
	gathered := capi.CreateVector(logical, count)
	defer capi.DestroyVector(&gathered)
	capi.VectorCopySel(child, gathered, selection, count, 0, 0)
	item, _, _ := t.List()
	readVector(v.Items, gathered, item, len(picked))
}

func convert[From, To any](into []To, data unsafe.Pointer, rows int, each func(From) To) []To {
	into = slices.Grow(into[:0], rows)[:rows]
	for row, cell := range unsafe.Slice((*From)(data), rows) {
		into[row] = each(cell)
	}
	return into
}

type number interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | float32 | float64
}

func widen[From, To number](into []To, data unsafe.Pointer, rows int) []To {
	into = slices.Grow(into[:0], rows)[:rows]
	for row, value := range unsafe.Slice((*From)(data), rows) {
		into[row] = To(value)
	}
	return into
}

// viewTexts decodes duckdb_string_t in place, since a call into C for each cell would cost
// more than the query: a length, then up to 12 bytes inline or a 4-byte prefix and a pointer.
// The texts are DuckDB's own bytes, and last only as long as its vector.
func viewTexts(v *plan.Vector, data unsafe.Pointer, rows int) []string {
	const cellSize, longestInline = 16, 12
	texts := slices.Grow(v.Texts[:0], rows)[:rows]
	for row := range texts {
		if v.IsMissing(row) {
			texts[row] = ""
			continue
		}
		cell := unsafe.Add(data, row*cellSize)
		length, bytes := *(*uint32)(cell), (*byte)(unsafe.Add(cell, 4))
		if length > longestInline {
			bytes = *(**byte)(unsafe.Add(cell, 8))
		}
		texts[row] = unsafe.String(bytes, length)
	}
	return texts
}
