package duckdb

// extern void tabdatSink(void *info, void *input, void *output);
import "C"

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"unsafe"

	capi "github.com/duckdb/duckdb-go-bindings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

const sinkFunction = "tabdat_sink"

// Receiver takes a chunk of rows. The vectors, and the bytes of their texts, last only until it returns.
type Receiver func(rows int, vectors []*plan.Vector) error

// Scan computes expressions, none of them lists or opaque, over a node's rows. Unlike Stream it hands them over on all of
// DuckDB's threads and in no order. Start is called, by one at a time, for each thread that needs a Receiver of its own.
func (e *Engine) Scan(ctx context.Context, node plan.Node, values []*expr.Expr, start func() Receiver) error {
	s := &sink{start: start}
	err := e.connect(ctx, func(conn *connection) error {
		arguments := []string{fmt.Sprintf("%d::BIGINT", conn.lend(s))}
		for _, value := range values {
			s.types, arguments = append(s.types, value.Type), append(arguments, fmt.Sprintf("CAST(%s AS %s)", scalarSQL(value, ""), typeSQL(value.Type)))
		}
		t := conn.translation()
		t.takesNoExtremes = true
		plan.Walk(func(step plan.Node) {
			switch step.(type) {
			case *plan.Aggregate, *plan.Window, *plan.Slice, *plan.Join:
				t.takesNoExtremes = false
			}
		}, node)
		source := t.from(node, request{}.needing(nil, values...))
		return conn.exec("SELECT count(" + sinkFunction + "(" + strings.Join(arguments, ", ") + "))" + source)
	})
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.ended = true
	return cmp.Or(s.failure, err)
}

// sink is the receiving end of one Scan.
type sink struct {
	types []expr.Type
	start func() Receiver

	mutex   sync.Mutex
	idle    []*outlet
	failure error
	// ended keeps a query that was abandoned from starting Receivers later.
	ended bool
}

// outlet is what one thread needs.
type outlet struct {
	receive Receiver
	vectors []*plan.Vector
}

func (s *sink) take() *outlet {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.ended {
		return nil
	}
	if last := len(s.idle) - 1; last >= 0 {
		o := s.idle[last]
		s.idle = s.idle[:last]
		return o
	}
	o := &outlet{receive: s.start()}
	for range s.types {
		o.vectors = append(o.vectors, &plan.Vector{})
	}
	return o
}

func (s *sink) pour(chunk capi.DataChunk) (err error) {
	o, rows := s.take(), int(capi.DataChunkGetSize(chunk))
	if o == nil {
		return context.Canceled
	}
	defer func() {
		// A panic cannot pass through DuckDB's frames.
		if panicked := recover(); panicked != nil {
			err = fmt.Errorf("%v, in a worker", panicked)
		}
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.idle, s.failure = append(s.idle, o), cmp.Or(s.failure, err)
	}()
	for i, t := range s.types {
		viewVector(o.vectors[i], capi.DataChunkGetVector(chunk, capi.IdxT(i+1)), t, rows)
	}
	return o.receive(rows, o.vectors)
}

func (c *connection) registerSink() error {
	return c.register(sinkFunction, C.tabdatSink, func(function capi.ScalarFunction) {
		anything := capi.CreateLogicalType(capi.TypeAny)
		defer capi.DestroyLogicalType(&anything)
		capi.ScalarFunctionSetVarargs(function, anything)
		capi.ScalarFunctionSetVolatile(function)
		capi.ScalarFunctionSetSpecialHandling(function)
	}, capi.TypeBoolean, capi.TypeBigInt)
}

//export tabdatSink
func tabdatSink(info, input, _ unsafe.Pointer) {
	chunk := capi.DataChunk{Ptr: input}
	held, _ := lent.Load(*(*int64)(capi.VectorGetData(capi.DataChunkGetVector(chunk, 0))))
	// A user's query can call this too, but not while a Scan runs.
	err := errors.New("there is no such receiver")
	if s, isLent := held.(*sink); isLent && int(capi.DataChunkGetColumnCount(chunk)) == 1+len(s.types) {
		err = s.pour(chunk)
	}
	if err != nil {
		capi.ScalarFunctionSetError(capi.FunctionInfo{Ptr: info}, err.Error())
	}
}
