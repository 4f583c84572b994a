package duckdb

// extern void tabdatShown(void *info, void *input, void *output);
import "C"

import (
	"unsafe"

	capi "github.com/duckdb/duckdb-go-bindings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

// shownFunction is expr.Shown in SQL. DuckDB's only way to those digits, a cast through text, is several times slower.
const shownFunction = "tabdat_shown"

func (c *connection) registerShown() error {
	return c.register(shownFunction, C.tabdatShown, nil, capi.TypeDouble, capi.TypeFloat)
}

//export tabdatShown
func tabdatShown(info, input, output unsafe.Pointer) {
	chunk, target := capi.DataChunk{Ptr: input}, capi.Vector{Ptr: output}
	rows, source := int(capi.DataChunkGetSize(chunk)), capi.DataChunkGetVector(chunk, 0)
	doubles := unsafe.Slice((*float64)(capi.VectorGetData(target)), rows)
	for row, single := range unsafe.Slice((*float32)(capi.VectorGetData(source)), rows) {
		doubles[row] = expr.Shown(single)
	}
	if validity := capi.VectorGetValidity(source); validity != nil {
		capi.VectorEnsureValidityWritable(target)
		words := (rows + 63) / 64
		copy(unsafe.Slice((*uint64)(capi.VectorGetValidity(target)), words), unsafe.Slice((*uint64)(validity), words))
	}
}
