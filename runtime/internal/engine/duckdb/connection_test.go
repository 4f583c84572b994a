package duckdb

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

func open(t *testing.T) *Engine {
	engine, err := Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(engine.Close)
	return engine
}

func query(ctx context.Context, e *Engine, sql string) (rows [][]result.Value, err error) {
	err = e.connect(ctx, func(conn *connection) error {
		rows, err = conn.query(sql)
		return err
	})
	return rows, err
}

func TestACallThatIgnoresTheInterruptIsAbandoned(t *testing.T) {
	engine := open(t)
	ctx, interrupt := context.WithCancel(t.Context())
	planned, discarded := make(chan struct{}), make(chan struct{})
	err := engine.connect(ctx, func(conn *connection) error {
		return conn.await(func() {
			interrupt()
			<-planned
		}, func() { close(discarded) })
	})
	if !errors.Is(err, context.Canceled) || !engine.Progress().StillPlanning {
		t.Fatalf("the error is %v, and StillPlanning %v", err, engine.Progress().StillPlanning)
	}
	if err := engine.Exec(t.Context(), "SELECT 1"); err != nil {
		t.Fatal(err)
	}
	close(planned)
	<-discarded
	for engine.Progress().StillPlanning {
		time.Sleep(time.Millisecond)
	}
}
