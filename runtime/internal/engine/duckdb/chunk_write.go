package duckdb

import (
	"math"
	"unicode/utf8"
	"unsafe"

	capi "github.com/duckdb/duckdb-go-bindings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// writeVector fills a vector of one of the incoming types with some rows of ours. It reports false for text that is not UTF-8.
func writeVector(target capi.Vector, source *plan.Vector, t expr.Type, first, rows int) (valid bool) {
	if rows == 0 {
		return true
	}
	if source.Missing != nil {
		capi.VectorEnsureValidityWritable(target)
		words := unsafe.Slice((*uint64)(capi.VectorGetValidity(target)), (rows+63)/64)
		for row, missing := range source.Missing[first : first+rows] {
			if missing {
				words[row/64] &^= 1 << (row % 64)
			}
		}
	}
	switch data, layout := capi.VectorGetData(target), plan.LayoutOf(t); {
	case t == expr.Blob:
		return writeTexts(target, source, first, rows, func(string) bool { return true })
	case layout == plan.InTexts:
		return writeTexts(target, source, first, rows, utf8.ValidString)
	case layout == plan.InLists:
		return writeLists(target, source, t, first, rows)
	case layout == plan.InBools:
		copy(unsafe.Slice((*bool)(data), rows), source.Bools[first:])
	case layout == plan.InFloats:
		copy(unsafe.Slice((*float64)(data), rows), source.Floats[first:])
	case t == expr.Date:
		fill(data, source.Ints[first:first+rows], func(days int64) int32 { return int32(days) })
	case layout == plan.InInts:
		copy(unsafe.Slice((*int64)(data), rows), source.Ints[first:])
	case t == expr.Interval:
		fill(data, source.Wides[first:first+rows], func(interval plan.Wide) (cell intervalCell) {
			cell.months, cell.days, cell.micros = plan.IntervalParts(interval)
			return cell
		})
	default:
		fill(data, source.Wides[first:first+rows], func(w plan.Wide) hugeIntCell { return hugeIntCell{w.LowBits(), w.HighBits()} })
	}
	return true
}

func fill[From, To any](data unsafe.Pointer, values []From, each func(From) To) {
	cells := unsafe.Slice((*To)(data), len(values))
	for row, value := range values {
		cells[row] = each(value)
	}
}

func writeLists(target capi.Vector, source *plan.Vector, t expr.Type, first, rows int) (valid bool) {
	lists := source.Lists[first : first+rows]
	start, end := lists[0].Start, lists[rows-1].End
	fill(capi.VectorGetData(target), lists, func(list plan.Range) listCell {
		return listCell{uint64(list.Start - start), uint64(list.End - list.Start)}
	})
	capi.ListVectorReserve(target, capi.IdxT(end-start))
	capi.ListVectorSetSize(target, capi.IdxT(end-start))
	item, _, _ := t.List()
	return writeVector(capi.ListVectorGetChild(target), source.Items, item, start, end-start)
}

// writeTexts fills each duckdb_string_t in place, as viewTexts reads it. The long texts
// of a chunk are handed to DuckDB as one, and their cells point into its copy.
func writeTexts(target capi.Vector, source *plan.Vector, first, rows int, isValid func(string) bool) (valid bool) {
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
		return writeEachText(target, source, first, rows, isValid)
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
		if !isValid(text) {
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
func writeEachText(target capi.Vector, source *plan.Vector, first, rows int, isValid func(string) bool) (valid bool) {
	for row, text := range source.Texts[first : first+rows] {
		if source.IsMissing(first + row) {
			continue
		}
		if !isValid(text) {
			return false
		}
		capi.UnsafeVectorAssignStringElementLen(target, capi.IdxT(row), unsafe.Slice(unsafe.StringData(text), len(text)))
	}
	return true
}
