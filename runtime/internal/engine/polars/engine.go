// Package polars runs plans in Polars, in a Python worker that starts when it is first needed.
//
// A plan is lowered here to a program of plain steps, which goes to the worker as JSON, and rows
// come back as Arrow IPC. The worker keeps nothing between requests, so ending it loses nothing:
// that is how a query is interrupted. Where Polars would give a slightly different answer from
// the one that package expr defines, the worker corrects it or the plan is declined.
package polars

import (
	"context"
	"errors"
	"path/filepath"
	"sync"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/parquet"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Engine may be used from several goroutines, and from within a Stream: each request has a worker to itself.
type Engine struct {
	keepsNothing
	python string
	folder string

	mutex   sync.Mutex
	idle    *worker
	threads int
	// readable is the latest scan whose files Polars was found to read as DuckDB does.
	readable *plan.ScanFiles
}

// New gives an engine that will start its worker in that Python, or else in the one that TABDAT_PYTHON
// or PATH gives, with files in that folder.
func New(python string, folder string) *Engine {
	return &Engine{python: python, folder: filepath.Join(folder, "polars")}
}

// Start makes sure that the worker is running.
func (e *Engine) Start(ctx context.Context) error { return e.ask(ctx, request{Action: "ping"}, nil) }

// Retain has nothing to do, since the engine remembers nothing of the plans that it ran.
func (*Engine) Retain([]plan.Relation) {}

// Close ends the worker.
func (e *Engine) Close() { e.keep(nil) }

// Name implements engine.Engine.
func (*Engine) Name() string { return "Polars" }

// Limit bounds the threads alone. Polars fixes their number as it starts, so the worker ends.
func (e *Engine) Limit(_ context.Context, limits engine.Limits) error {
	if limits.Threads > 0 {
		e.mutex.Lock()
		e.threads = limits.Threads
		e.mutex.Unlock()
		e.Close()
	}
	return nil
}

// Progress is never known.
func (*Engine) Progress() engine.Progress { return engine.Progress{Percent: -1} }

// Holds reports whether a relation can stay in Polars as the active data. It lets
// a source's lists, times and the like pass, since only a query that reads them need fall back,
// and it has the worker look at a new source, which Polars may not read as DuckDB does.
func (e *Engine) Holds(ctx context.Context, relation plan.Relation) (bool, error) {
	nodes := chain(relation.Node)
	scan, scans := nodes[len(nodes)-1].(*plan.ScanFiles)
	if !scans {
		return false, nil
	}
	opaque := map[expr.Field]bool{}
	for _, column := range scan.Columns {
		opaque[column.Field] = !isHeld(column.Held())
	}
	withoutOpaque := func(column expr.Column) bool { return !opaque[column.Field] }
	source, readable := lower(plan.Relation{Node: scan, Columns: scan.Columns.Where(withoutOpaque)})
	if _, supported := lower(relation.Select(relation.Columns.Where(withoutOpaque))); !readable || !supported {
		return false, nil
	}
	e.mutex.Lock()
	known := e.readable == scan
	e.mutex.Unlock()
	if known {
		return true, nil
	}
	if err := e.ask(ctx, request{Action: "check", program: source}, nil); errors.Is(err, engine.ErrUnsupported) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.readable = scan
	return true, nil
}

// Stream hands a supported relation's shown columns to each, in order and in the layouts of their declared types.
func (e *Engine) Stream(ctx context.Context, relation plan.Relation, each func(*plan.Batch) error) error {
	program, supported := lower(relation)
	if !supported {
		return engine.ErrUnsupported
	}
	reader := batchReader{each: each, batch: plan.Batch{Vectors: make([]plan.Vector, len(relation.Columns))}}
	return e.ask(ctx, request{Action: "stream", program: program}, reader.read)
}

// WriteParquet writes a supported relation's shown columns to a file, with their names and labels.
func (e *Engine) WriteParquet(ctx context.Context, relation plan.Relation, path string) error {
	program, supported := lower(relation)
	if !supported {
		return engine.ErrUnsupported
	}
	path, err := filepath.Abs(path)
	if err == nil {
		err = e.ask(ctx, request{Action: "write", program: program, Path: []byte(path)}, nil)
	}
	if err != nil {
		return err
	}
	return parquet.Describe(path, relation.Columns)
}

// ask has a worker carry out a request, and hands it each piece of Arrow IPC that comes back.
func (e *Engine) ask(ctx context.Context, r request, each func([]byte) error) error {
	e.mutex.Lock()
	w, threads := e.idle, e.threads
	e.idle = nil
	e.mutex.Unlock()
	if w != nil {
		// A worker that died while it was idle is replaced without a word.
		if err := e.askWorker(ctx, w, r, each); w.accepted || ctx.Err() != nil {
			return err
		}
	}
	w, err := startWorker(e.python, e.folder, threads)
	if err != nil {
		return err
	}
	return e.askWorker(ctx, w, r, each)
}

func (e *Engine) askWorker(ctx context.Context, w *worker, r request, each func([]byte) error) error {
	// Deferred, so that a panic in each leaves no worker in the middle of an answer.
	defer func() {
		if w.busy {
			w.End()
		} else {
			e.keep(w)
		}
	}()
	return w.ask(ctx, r, each)
}

// keep makes a worker, or none, the idle one.
func (e *Engine) keep(w *worker) {
	e.mutex.Lock()
	spare := e.idle
	e.idle = w
	e.mutex.Unlock()
	if spare != nil {
		spare.End()
	}
}
