package duckdb

import (
	"fmt"
	"slices"
	"unsafe"

	capi "github.com/duckdb/duckdb-go-bindings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

var readableTypes = map[capi.Type]expr.Type{
	capi.TypeBoolean: expr.Boolean, capi.TypeVarchar: expr.Varchar,
	capi.TypeTinyInt: expr.TinyInt, capi.TypeSmallInt: expr.SmallInt,
	capi.TypeInteger: expr.Integer, capi.TypeBigInt: expr.BigInt,
	capi.TypeUTinyInt: expr.UTinyInt, capi.TypeUSmallInt: expr.USmallInt, capi.TypeUInteger: expr.UInteger,
	capi.TypeFloat: expr.Float, capi.TypeDouble: expr.Double,
	capi.TypeDate: expr.Date, capi.TypeTimestamp: expr.Timestamp, capi.TypeTimestampTZ: expr.TimestampTZ,
}

// chunkReader copies DuckDB's chunks into one Batch, whose slices it reuses.
type chunkReader struct {
	types   []expr.Type
	batch   plan.Batch
	missing [][]bool
}

func newChunkReader(outcome *capi.Result) (*chunkReader, error) {
	count := int(capi.ColumnCount(outcome))
	reader := &chunkReader{types: make([]expr.Type, count), missing: make([][]bool, count)}
	reader.batch.Vectors = make([]plan.Vector, count)
	for i := range count {
		t, readable := readableTypes[capi.ColumnType(outcome, capi.IdxT(i))]
		if !readable {
			return nil, fmt.Errorf("result column %d was not cast to a type that a Batch holds", i+1)
		}
		reader.types[i] = t
	}
	return reader, nil
}

func (r *chunkReader) read(chunk capi.DataChunk) *plan.Batch {
	rows := int(capi.DataChunkGetSize(chunk))
	r.batch.Rows = rows
	for i, t := range r.types {
		source, vector := capi.DataChunkGetVector(chunk, capi.IdxT(i)), &r.batch.Vectors[i]
		vector.Missing = r.readMissing(i, capi.VectorGetValidity(source), rows)
		readValues(vector, t, capi.VectorGetData(source), rows)
	}
	return &r.batch
}

func (r *chunkReader) readMissing(column int, validity unsafe.Pointer, rows int) []bool {
	if validity == nil {
		return nil
	}
	words := unsafe.Slice((*uint64)(validity), (rows+63)/64)
	if !slices.ContainsFunc(words, func(word uint64) bool { return ^word != 0 }) {
		return nil
	}
	missing := slices.Grow(r.missing[column][:0], rows)[:rows]
	r.missing[column] = missing
	for row := range missing {
		missing[row] = words[row/64]>>(row%64)&1 == 0
	}
	if !slices.Contains(missing, true) {
		return nil
	}
	return missing
}

func readValues(v *plan.Vector, t expr.Type, data unsafe.Pointer, rows int) {
	switch t {
	case expr.Boolean:
		v.Bools = v.Bools[:0]
		for _, flag := range unsafe.Slice((*uint8)(data), rows) {
			v.Bools = append(v.Bools, flag != 0)
		}
	case expr.TinyInt:
		v.Ints = widen[int8](v.Ints, data, rows)
	case expr.SmallInt:
		v.Ints = widen[int16](v.Ints, data, rows)
	case expr.Integer, expr.Date:
		v.Ints = widen[int32](v.Ints, data, rows)
	case expr.UTinyInt:
		v.Ints = widen[uint8](v.Ints, data, rows)
	case expr.USmallInt:
		v.Ints = widen[uint16](v.Ints, data, rows)
	case expr.UInteger:
		v.Ints = widen[uint32](v.Ints, data, rows)
	case expr.BigInt, expr.Timestamp, expr.TimestampTZ:
		v.Ints = append(v.Ints[:0], unsafe.Slice((*int64)(data), rows)...)
	case expr.Float:
		v.Floats = widen[float32](v.Floats, data, rows)
	case expr.Double:
		v.Floats = append(v.Floats[:0], unsafe.Slice((*float64)(data), rows)...)
	default:
		v.Texts = readTexts(v, data, rows)
	}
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

// readTexts decodes duckdb_string_t in place, since a call into C for each cell would cost
// more than the query: a length, then up to 12 bytes inline or a 4-byte prefix and a pointer.
func readTexts(v *plan.Vector, data unsafe.Pointer, rows int) []string {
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
		texts[row] = string(unsafe.Slice(bytes, length))
	}
	return texts
}
