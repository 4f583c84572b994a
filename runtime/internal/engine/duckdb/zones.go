package duckdb

// extern void tabdatInZone(void *info, void *input, void *output);
import "C"

import (
	"errors"
	"fmt"
	"strings"
	"unsafe"

	capi "github.com/duckdb/duckdb-go-bindings"

	"github.com/tabdat/tabdat-jupyter/internal/zone"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Times go between zones by calling back into Go. DuckDB has rules of its own, which could differ from
// those that tables and charts are shown by, and its casts follow the zone of a user's query.

// zoneFunctions are by the types that they take and give. A zone's name and a zone.Reading follow the time.
var zoneFunctions = map[[2]expr.Type]string{
	{expr.TimestampTZ, expr.Timestamp}: "tabdat_clock", {expr.TimestampTZNS, expr.TimestampNS}: "tabdat_clock_ns",
	{expr.Timestamp, expr.TimestampTZ}: "tabdat_instant", {expr.TimestampNS, expr.TimestampTZNS}: "tabdat_instant_ns",
	{expr.TimestampTZ, expr.Varchar}: "tabdat_time_text", {expr.TimestampTZNS, expr.Varchar}: "tabdat_time_text_ns",
}

func (c *connection) registerZones() (err error) {
	for types, name := range zoneFunctions {
		takes, _ := plainTypeOf(types[0])
		gives, _ := plainTypeOf(types[1])
		err = errors.Join(err, c.register(name, C.tabdatInZone, nil, gives.id, takes.id, capi.TypeVarchar, capi.TypeBigInt))
	}
	return err
}

// zonedCastTemplate is castTemplate between times of which one has a zone. It casts their clocks in UTC.
func zonedCastTemplate(from, to expr.Type) string {
	plain := func(t expr.Type) expr.Type {
		if t.Zoned() {
			return expr.TimestampType(false, t.Nanoseconds())
		}
		return t
	}
	inUTC := func(value string, from, to expr.Type) string {
		if from == to {
			return value
		}
		return fmt.Sprintf("%s(%s, 'UTC', 0)", zoneFunctions[[2]expr.Type{from, to}], value)
	}
	cast := strings.NewReplacer("$1", inUTC("$1", from, plain(from)), "$T", typeSQL(plain(to)))
	if plain(from) == plain(to) {
		return inUTC(cast.Replace("$1"), plain(to), to)
	}
	return inUTC(cast.Replace(castTemplate(plain(from), plain(to))), plain(to), to)
}

//export tabdatInZone
func tabdatInZone(info, input, output unsafe.Pointer) {
	chunk, target := capi.DataChunk{Ptr: input}, capi.Vector{Ptr: output}
	rows, source := int(capi.DataChunkGetSize(chunk)), capi.DataChunkGetVector(chunk, 0)
	if rows == 0 {
		return
	}
	from, _ := takeType(capi.VectorGetColumnType(source))
	to, _ := takeType(capi.VectorGetColumnType(target))
	var times, name, kind plan.Vector
	viewVector(&times, source, from, rows)
	viewVector(&name, capi.DataChunkGetVector(chunk, 1), expr.Varchar, 1)
	viewVector(&kind, capi.DataChunkGetVector(chunk, 2), expr.BigInt, 1)
	// A user's query can call this too, with any arguments.
	z, known := zone.Named(strings.Clone(name.Texts[0]))
	reading := zone.Reading(kind.Ints[0])
	if !known || reading < zone.Instant || reading > zone.ClockAfterChange {
		capi.ScalarFunctionSetError(capi.FunctionInfo{Ptr: info}, "there is no such time zone")
		return
	}
	values := plan.Vector{Missing: make([]bool, rows)}
	copy(values.Missing, times.Missing)
	if to == expr.Varchar {
		values.Texts = make([]string, rows)
	} else {
		values.Ints = make([]int64, rows)
	}
	for row, ticks := range times.Ints[:rows] {
		switch {
		case values.Missing[row]:
		case to == expr.Varchar:
			values.Texts[row] = plan.TimeText(z, ticks, from)
		default:
			shifted, fits := plan.Shifted(z, reading, ticks, from)
			values.Ints[row], values.Missing[row] = shifted, !fits
		}
	}
	writeVector(target, &values, to, 0, rows)
}
