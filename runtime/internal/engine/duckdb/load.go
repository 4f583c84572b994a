package duckdb

import (
	"context"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"
	"unsafe"

	capi "github.com/duckdb/duckdb-go-bindings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Load implements engine.Engine. A Batch may be of any size.
func (e *Engine) Load(ctx context.Context, columns expr.Schema, produce plan.Rows) (*plan.Table, error) {
	return e.create(ctx, columns, func(conn *connection, table string) error {
		definitions, casts := make([]string, len(columns)), make([]string, len(columns))
		wireTypes := make([]capi.LogicalType, len(columns))
		for i, column := range columns {
			definitions[i] = fmt.Sprintf("%s %s", column.Field, column.Held())
			casts[i] = fmt.Sprintf("CAST(col%d AS %s)", i+1, column.Held())
			wireTypes[i] = capi.CreateLogicalType(wireType(column.Held()))
			defer capi.DestroyLogicalType(&wireTypes[i])
		}
		if err := conn.exec(fmt.Sprintf("CREATE TABLE %s (%s); BEGIN", table, strings.Join(definitions, ", "))); err != nil {
			return err
		}
		insert := fmt.Sprintf("INSERT INTO %s SELECT %s FROM appended_data", table, strings.Join(casts, ", "))
		if err := appendAll(ctx, conn, insert, columns, wireTypes, produce); err != nil {
			return err
		}
		return conn.exec("COMMIT")
	})
}

func wireType(t expr.Type) capi.Type {
	switch t {
	case expr.Date:
		return capi.TypeDate
	case expr.Timestamp:
		return capi.TypeTimestamp
	case expr.TimestampTZ:
		return capi.TypeTimestampTZ
	}
	return [...]capi.Type{
		plan.InTexts: capi.TypeVarchar, plan.InBools: capi.TypeBoolean,
		plan.InInts: capi.TypeBigInt, plan.InFloats: capi.TypeDouble,
	}[plan.LayoutOf(t)]
}

func appendAll(ctx context.Context, conn *connection, insert string, columns expr.Schema, wireTypes []capi.LogicalType,
	produce plan.Rows) error {
	var appender capi.Appender
	defer capi.AppenderDestroy(&appender)
	problem := func() error {
		details := capi.AppenderErrorData(appender)
		defer capi.DestroyErrorData(&details)
		return failure(capi.ErrorDataMessage(details))
	}
	if capi.AppenderCreateQuery(conn.handle, insert, wireTypes, "", nil, &appender) != capi.StateSuccess {
		return problem()
	}
	// Without this, destroying the appender after a failure would flush its rows.
	defer capi.AppenderClear(appender)
	chunk := capi.CreateDataChunk(wireTypes)
	defer capi.DestroyDataChunk(&chunk)
	capacity := int(capi.VectorSize())
	err := produce(func(batch *plan.Batch) error {
		for first := 0; first < batch.Rows; first += capacity {
			rows := min(capacity, batch.Rows-first)
			capi.DataChunkReset(chunk)
			for i, column := range columns {
				if err := writeVector(capi.DataChunkGetVector(chunk, capi.IdxT(i)), &batch.Vectors[i], column, first, rows); err != nil {
					return err
				}
			}
			capi.DataChunkSetSize(chunk, capi.IdxT(rows))
			if capi.AppendDataChunk(appender, chunk) != capi.StateSuccess {
				return problem()
			}
		}
		return ctx.Err()
	})
	if err == nil && capi.AppenderFlush(appender) != capi.StateSuccess {
		return problem()
	}
	return err
}

func writeVector(target capi.Vector, source *plan.Vector, column expr.Column, first, rows int) error {
	if source.Missing != nil {
		capi.VectorEnsureValidityWritable(target)
		words := unsafe.Slice((*uint64)(capi.VectorGetValidity(target)), (rows+63)/64)
		for row, missing := range source.Missing[first : first+rows] {
			if missing {
				words[row/64] &^= 1 << (row % 64)
			}
		}
	}
	data := capi.VectorGetData(target)
	switch wireType(column.Held()) {
	case capi.TypeBoolean:
		copy(unsafe.Slice((*bool)(data), rows), source.Bools[first:])
	case capi.TypeDouble:
		copy(unsafe.Slice((*float64)(data), rows), source.Floats[first:])
	case capi.TypeDate:
		days := unsafe.Slice((*int32)(data), rows)
		for row := range days {
			days[row] = int32(source.Ints[first+row])
		}
	case capi.TypeVarchar:
		if !writeTexts(target, source, first, rows) {
			return lang.Errorf(lang.FileError, "a value of %s is not UTF-8 text", column.Name)
		}
	default:
		copy(unsafe.Slice((*int64)(data), rows), source.Ints[first:])
	}
	return nil
}

// writeTexts fills each duckdb_string_t in place, as readTexts reads it. The long texts
// of a chunk are handed to DuckDB as one, and their cells point into its copy.
func writeTexts(target capi.Vector, source *plan.Vector, first, rows int) (valid bool) {
	type cell struct {
		length uint32
		inline [12]byte
	}
	const prefix, longestInline = 4, len(cell{}.inline)
	texts, size := source.Texts[first:first+rows], 0
	for row, text := range texts {
		if len(text) > longestInline && !source.IsMissing(first+row) {
			size += len(text)
		}
	}
	if size > math.MaxInt32 {
		return writeEachText(target, source, first, rows)
	}
	cells := unsafe.Slice((*cell)(capi.VectorGetData(target)), rows)
	var heap []byte
	if size > 0 {
		capi.UnsafeVectorAssignStringElementLen(target, 0, make([]byte, size))
		heap = unsafe.Slice(*(**byte)(unsafe.Pointer(&cells[0].inline[prefix])), size)
	}
	for row, text := range texts {
		if source.IsMissing(first + row) {
			text = ""
		}
		if !utf8.ValidString(text) {
			return false
		}
		cells[row] = cell{length: uint32(len(text))}
		if copy(cells[row].inline[:], text); len(text) > longestInline {
			*(*uintptr)(unsafe.Pointer(&cells[row].inline[prefix])) = uintptr(unsafe.Pointer(&heap[0]))
			heap = heap[copy(heap, text):]
		}
	}
	return true
}

// writeEachText is for texts that are together longer than one DuckDB string may be.
func writeEachText(target capi.Vector, source *plan.Vector, first, rows int) (valid bool) {
	for row, text := range source.Texts[first : first+rows] {
		if source.IsMissing(first + row) {
			continue
		}
		if !utf8.ValidString(text) {
			return false
		}
		capi.UnsafeVectorAssignStringElementLen(target, capi.IdxT(row), unsafe.Slice(unsafe.StringData(text), len(text)))
	}
	return true
}
