package duckdb

// extern void tabdatRealText(void *info, void *input, void *output);
import "C"

import (
	"unsafe"

	capi "github.com/duckdb/duckdb-go-bindings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// realTextFunction writes a DOUBLE's shortest digits. DuckDB's own cast writes a few large powers of two as other numbers, such as 2^81 as 2^82.
const realTextFunction = "tabdat_real_text"

func (c *connection) registerRealText() error {
	return c.register(realTextFunction, C.tabdatRealText, nil, capi.TypeVarchar, capi.TypeDouble)
}

//export tabdatRealText
func tabdatRealText(info, input, output unsafe.Pointer) {
	chunk := capi.DataChunk{Ptr: input}
	rows := int(capi.DataChunkGetSize(chunk))
	var numbers plan.Vector
	viewVector(&numbers, capi.DataChunkGetVector(chunk, 0), expr.Double, rows)
	texts := plan.Vector{Missing: numbers.Missing, Texts: make([]string, rows)}
	for row := range rows {
		if !numbers.IsMissing(row) {
			texts.Texts[row] = numbers.Text(row, expr.Double)
		}
	}
	writeVector(capi.Vector{Ptr: output}, &texts, expr.Varchar, 0, rows)
}
