package duckdb

// extern void tabdatLookUp(void *info, void *input, void *output);
import "C"

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"unsafe"

	capi "github.com/duckdb/duckdb-go-bindings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// A Lookup calls back into Go for each chunk of keys. As a join it would lose the order of the rows,
// and every look at the first few would then read and sort them all.

// lookUpFunctions take a dictionary's number and a key. There is one for each incoming type of value.
var lookUpFunctions = map[expr.Type]string{
	expr.BigInt: "tabdat_look_up_whole", expr.Double: "tabdat_look_up_real", expr.Varchar: "tabdat_look_up_text",
}

func (t *translation) lookup(node *plan.Lookup, r request) string {
	definitions := map[expr.Field]string{}
	for _, entry := range node.Entries {
		if r.fields[entry.Field] {
			key := scalarSQL(entry.Key.CastTo(outgoing(entry.Key.Type)), "")
			definitions[entry.Field] = fmt.Sprintf("CAST(%s(%d, %s) AS %s)", lookUpFunctions[incoming(entry.Type)], t.lend(entry.Dictionary), key, typeSQL(entry.Type))
		}
	}
	return t.defining(r.wanted(node.Keys()), definitions, node.Input, r)
}

func (c *connection) registerLookUps() (err error) {
	for valueType, name := range lookUpFunctions {
		plain, _ := plainTypeOf(valueType)
		err = errors.Join(err, c.register(name, C.tabdatLookUp, nil, plain.id, capi.TypeBigInt, capi.TypeAny))
	}
	return err
}

// lookUpRoom is the memory for one chunk.
type lookUpRoom struct {
	values plan.Vector
	codes  []int
}

var lookUpRooms = sync.Pool{New: func() any { return new(lookUpRoom) }}

//export tabdatLookUp
func tabdatLookUp(info, input, output unsafe.Pointer) {
	chunk := capi.DataChunk{Ptr: input}
	rows, numbers, source := int(capi.DataChunkGetSize(chunk)), capi.DataChunkGetVector(chunk, 0), capi.DataChunkGetVector(chunk, 1)
	held, _ := lent.Load(*(*int64)(capi.VectorGetData(numbers)))
	dictionary, isLent := held.(plan.Dictionary)
	// A user's query can call this too, with any arguments.
	keyType, _ := takeType(capi.VectorGetColumnType(source))
	valueType, _ := takeType(capi.VectorGetColumnType(capi.Vector{Ptr: output}))
	if !isLent || keyType != outgoing(dictionary.Keys.Type) || valueType != incoming(dictionary.Type) {
		capi.ScalarFunctionSetError(capi.FunctionInfo{Ptr: info}, "there is no such dictionary")
		return
	}
	room := lookUpRooms.Get().(*lookUpRoom)
	defer lookUpRooms.Put(room)
	// Keys are only compared, so they need no copies.
	var keys plan.Vector
	viewVector(&keys, source, keyType, rows)
	room.codes = slices.Grow(room.codes[:0], rows)[:rows]
	dictionary.Keys.Find(room.codes, &keys)
	dictionary.Pick(&room.values, room.codes)
	writeVector(capi.Vector{Ptr: output}, &room.values, valueType, 0, rows)
}
