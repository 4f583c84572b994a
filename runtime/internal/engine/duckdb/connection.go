package duckdb

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	capi "github.com/duckdb/duckdb-go-bindings"
)

// connection serves one piece of work, and is interrupted when its context is cancelled.
type connection struct {
	ctx              context.Context
	handle           capi.Connection
	stopInterrupting func()
	// finishAbandoned, when set, waits for a call that DuckDB is still working on, and frees its result.
	finishAbandoned func()
	// borrowed are the numbers of what has been lent to its queries.
	borrowed []int64
}

func newConnection(ctx context.Context, database capi.Database) (*connection, error) {
	c := &connection{ctx: ctx}
	if capi.Connect(database, &c.handle) != capi.StateSuccess {
		return nil, errors.New("DuckDB refused a connection")
	}
	c.stopInterrupting = interruptOnCancel(ctx, c.handle)
	return c, nil
}

// release disconnects, at once or else when the call that was abandoned ends.
func (e *Engine) release(c *connection) {
	disconnect := func() {
		c.stopInterrupting()
		capi.Disconnect(&c.handle)
		c.returnLoans()
	}
	if c.finishAbandoned == nil {
		disconnect()
		return
	}
	e.abandoned.Add(1)
	go func() {
		c.finishAbandoned()
		disconnect()
		e.abandoned.Add(-1)
	}()
}

// patience is how long an interrupted call has to stop.
const patience = 500 * time.Millisecond

// await makes a call into DuckDB, which does not look for interrupts while it plans a query. So a call
// that does not stop in time is abandoned: await gives an error, and discard frees the call's result when it ends.
func (c *connection) await(call, discard func()) error {
	if err := c.ctx.Err(); err != nil {
		return err
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		call()
	}()
	select {
	case <-done:
		return nil
	case <-c.ctx.Done():
	}
	select {
	case <-done:
		return nil
	case <-time.After(patience):
	}
	c.finishAbandoned = func() {
		<-done
		discard()
	}
	return c.ctx.Err()
}

// interruptOnCancel repeats its interrupt, because DuckDB forgets one that comes between statements.
func interruptOnCancel(ctx context.Context, handle capi.Connection) (stop func()) {
	finished, stopped := make(chan struct{}), make(chan struct{})
	cancelWatch := context.AfterFunc(ctx, func() {
		defer close(stopped)
		for {
			capi.Interrupt(handle)
			select {
			case <-finished:
				return
			case <-time.After(10 * time.Millisecond):
			}
		}
	})
	return func() {
		close(finished)
		if !cancelWatch() {
			<-stopped
		}
	}
}

// lent holds what running queries call back for, by number, since C may keep no pointer to it.
var (
	lent      sync.Map
	lentCount atomic.Int64
)

// lend gives the number under which this connection's queries find a value.
func (c *connection) lend(value any) int64 {
	number := lentCount.Add(1)
	lent.Store(number, value)
	c.borrowed = append(c.borrowed, number)
	return number
}

func (c *connection) returnLoans() {
	for _, number := range c.borrowed {
		lent.Delete(number)
	}
}

// register makes an exported Go function known to every connection as a scalar function. Adjust may be nil.
func (c *connection) register(name string, callback unsafe.Pointer, adjust func(capi.ScalarFunction), gives capi.Type, takes ...capi.Type) error {
	function, resultType := capi.CreateScalarFunction(), capi.CreateLogicalType(gives)
	defer capi.DestroyScalarFunction(&function)
	defer capi.DestroyLogicalType(&resultType)
	capi.ScalarFunctionSetName(function, name)
	capi.ScalarFunctionSetReturnType(function, resultType)
	capi.ScalarFunctionSetFunction(function, callback)
	for _, id := range takes {
		parameter := capi.CreateLogicalType(id)
		capi.ScalarFunctionAddParameter(function, parameter)
		capi.DestroyLogicalType(&parameter)
	}
	if adjust != nil {
		adjust(function)
	}
	if capi.RegisterScalarFunction(c.handle, function) != capi.StateSuccess {
		return errors.New("DuckDB refused the function " + name)
	}
	return nil
}
