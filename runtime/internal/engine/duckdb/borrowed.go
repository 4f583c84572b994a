package duckdb

// #include <stdlib.h>
// extern void tabdatBindBorrowed(void *info);
// extern void tabdatStartBorrowed(void *info);
// extern void tabdatReadBorrowed(void *info, void *output);
// extern void tabdatForget(void *cell);
import "C"

import (
	"errors"
	"fmt"
	"runtime/cgo"
	"sync"
	"sync/atomic"
	"unsafe"

	capi "github.com/duckdb/duckdb-go-bindings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/columns"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Borrowed is the Handle of a table that stays outside DuckDB, which reads it through a table function.
// It gives the columns that a query turns out to need. The table's Position is one of them.
type Borrowed func(fields []expr.Field) ([]columns.Column, error)

const borrowedFunction = "tabdat_borrowed"

// loan is the columns of a Borrowed table that one query names.
type loan struct {
	table *plan.Table
	named expr.Schema
}

func (t *translation) borrowed(table *plan.Table, r request) string {
	// A table function cannot have no columns.
	named := expr.Schema{{Field: table.Position, Type: expr.BigInt}}
	definitions := map[expr.Field]string{}
	for _, column := range table.Columns {
		if r.fields[column.Field] && definitions[column.Field] == "" {
			named, definitions[column.Field] = append(named, column), fmt.Sprintf("CAST(%s AS %s)", column.Field, typeSQL(column.Held()))
		}
	}
	return fmt.Sprintf("%s FROM %s(%d)", r.selection(definitions), borrowedFunction, t.lend(loan{table, named}))
}

func (c *connection) registerBorrowed() error {
	function, number := capi.CreateTableFunction(), capi.CreateLogicalType(capi.TypeBigInt)
	defer capi.DestroyTableFunction(&function)
	defer capi.DestroyLogicalType(&number)
	capi.TableFunctionSetName(function, borrowedFunction)
	capi.TableFunctionAddParameter(function, number)
	capi.TableFunctionSupportsProjectionPushdown(function, true)
	capi.TableFunctionSetBind(function, C.tabdatBindBorrowed)
	capi.TableFunctionSetInit(function, C.tabdatStartBorrowed)
	capi.TableFunctionSetFunction(function, C.tabdatReadBorrowed)
	if capi.RegisterTableFunction(c.handle, function) != capi.StateSuccess {
		return errors.New("DuckDB refused the function " + borrowedFunction)
	}
	return nil
}

// remember gives a cell of C's memory by which recall finds a value, until DuckDB calls tabdatForget.
func remember(value any) unsafe.Pointer {
	cell := C.malloc(C.size_t(unsafe.Sizeof(cgo.Handle(0))))
	*(*cgo.Handle)(cell) = cgo.NewHandle(value)
	return cell
}

func recall[T any](cell unsafe.Pointer) T { return (*cgo.Handle)(cell).Value().(T) }

//export tabdatForget
func tabdatForget(cell unsafe.Pointer) {
	(*cgo.Handle)(cell).Delete()
	C.free(cell)
}

//export tabdatBindBorrowed
func tabdatBindBorrowed(pointer unsafe.Pointer) {
	info := capi.BindInfo{Ptr: pointer}
	number := capi.BindGetParameter(info, 0)
	defer capi.DestroyValue(&number)
	var held any
	if !capi.IsNullValue(number) {
		held, _ = lent.Load(capi.GetInt64(number))
	}
	// A user's query can call this too, with any number.
	l, isLent := held.(loan)
	if !isLent {
		capi.BindSetError(info, "there is no such table")
		return
	}
	for _, column := range l.named {
		logical := logicalType(incoming(column.Held()))
		capi.BindAddResultColumn(info, string(column.Field), logical)
		capi.DestroyLogicalType(&logical)
	}
	capi.BindSetCardinality(info, capi.IdxT(l.table.Rows), true)
	capi.BindSetBindData(info, remember(l), C.tabdatForget)
}

// reading is one pass over a loan. DuckDB uses one thread for it wherever the order of the rows matters.
type reading struct {
	rows    int
	types   []expr.Type
	next    atomic.Int64
	readers sync.Pool
}

//export tabdatStartBorrowed
func tabdatStartBorrowed(pointer unsafe.Pointer) {
	const rowsForThread = 1 << 15
	info := capi.InitInfo{Ptr: pointer}
	l := recall[loan](capi.InitGetBindData(info))
	r := &reading{rows: int(l.table.Rows)}
	var fields []expr.Field
	for i := range capi.InitGetColumnCount(info) {
		// A query that needs no column asks for one past all.
		column := l.named[min(capi.InitGetColumnIndex(info, i), capi.IdxT(len(l.named)))%capi.IdxT(len(l.named))]
		fields, r.types = append(fields, column.Field), append(r.types, incoming(column.Held()))
	}
	needed, err := l.table.Handle.(Borrowed)(fields)
	if err != nil {
		capi.InitSetError(info, err.Error())
		return
	}
	r.readers.New = func() any { return columns.Readers(needed) }
	capi.InitSetMaxThreads(info, capi.IdxT(1+r.rows/rowsForThread))
	capi.InitSetInitData(info, remember(r), C.tabdatForget)
}

//export tabdatReadBorrowed
func tabdatReadBorrowed(pointer, output unsafe.Pointer) {
	chunk, r := capi.DataChunk{Ptr: output}, recall[*reading](capi.FunctionGetInitData(capi.FunctionInfo{Ptr: pointer}))
	first := int(r.next.Add(columns.ChunkRows)) - columns.ChunkRows
	rows := max(0, min(columns.ChunkRows, r.rows-first))
	if rows > 0 {
		read := r.readers.Get().(func(first, rows int) []*plan.Vector)
		defer r.readers.Put(read) //nolint:staticcheck // A function value is a pointer, and takes no allocation.
		for i, v := range read(first, rows) {
			writeVector(capi.DataChunkGetVector(chunk, capi.IdxT(i)), v, r.types[i], 0, rows)
		}
	}
	capi.DataChunkSetSize(chunk, capi.IdxT(rows))
}
