// Package spark runs plans on a Spark cluster, through Spark Connect. Nothing is contacted until a plan needs it.
//
// A plan becomes a tree of Spark's relations with expressions in its SQL, and rows come back as Arrow IPC. Where Spark would give
// a slightly different answer from the one that package expr defines, the SQL corrects it or the plan is declined. The exceptions
// are the last bit of Java's logarithms, powers and cosine, and the order in which floating-point numbers are added.
//
// A stored table is a cached view. It keeps the plan that made it, so Spark can make again what a lost executor
// held, and we can define it again in a new session.
package spark

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Engine is an engine.Remote.
type Engine struct {
	mutex sync.Mutex
	// typed is the address that Connect was last given.
	typed string
	// session is nil until one is needed, and after its server was lost.
	session      *session
	wasConnected bool

	progress atomic.Pointer[engine.Progress]
}

var _ engine.Remote = (*Engine)(nil)

// New gives an engine with no server yet.
func New() *Engine { return &Engine{} }

// Name implements engine.Engine.
func (*Engine) Name() string { return "Spark" }

// Connect implements engine.Remote. What was stored on another server is made again on this one, when it is needed.
func (e *Engine) Connect(ctx context.Context, address string) error {
	if address != e.typed {
		e.Close()
		e.typed, e.wasConnected = address, false
	}
	return e.Start(ctx)
}

// Start makes sure that there is a session.
func (e *Engine) Start(ctx context.Context) error {
	return e.inSession(ctx, func(*session) error { return nil })
}

// Close frees all that we stored on the server, and ends the session.
func (e *Engine) Close() {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.session != nil {
		e.session.close()
		e.session = nil
	}
}

// Limit bounds nothing: a cluster's owner does that.
func (*Engine) Limit(context.Context, engine.Limits) error { return nil }

// Progress implements engine.Engine.
func (e *Engine) Progress() engine.Progress {
	if progress := e.progress.Load(); progress != nil {
		return *progress
	}
	return engine.Progress{Percent: -1}
}

// inSession runs work, and words the server's errors. If the server has lost what the session held, it runs it once more in a new one.
func (e *Engine) inSession(ctx context.Context, work func(*session) error) (err error) {
	for range 2 {
		var s *session
		if s, err = e.connected(ctx); err != nil {
			return err
		}
		err = work(s)
		if ctx.Err() != nil && err != nil {
			return ctx.Err()
		}
		wasLost := isForgotten(err) || lostCheckpoint(err)
		if err = explain(err, s.address, true); !wasLost {
			return err
		}
		e.forget(s)
	}
	return err
}

func (e *Engine) connected(ctx context.Context) (*session, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.session != nil {
		// After a failure gRPC would wait ever longer before it tries again.
		e.session.reconnect(ctx)
		return e.session, nil
	}
	at, err := parseAddress(e.typed)
	if err != nil {
		return nil, err
	}
	if e.session, err = openSession(ctx, at); err != nil && ctx.Err() != nil {
		return nil, ctx.Err()
	}
	e.wasConnected = e.wasConnected || err == nil
	return e.session, explain(err, at, e.wasConnected)
}

func (e *Engine) forget(s *session) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.session == s {
		s.close()
		e.session = nil
	}
}

// run has a plan executed, and follows its progress. each may be nil.
func (e *Engine) run(ctx context.Context, s *session, plan object, each func(reply) error) error {
	defer e.progress.Store(nil)
	return s.execute(ctx, plan, func(answer reply) error {
		if answer.has("execution_progress") {
			e.follow(answer.part("execution_progress").parts("stages"))
		} else if each != nil {
			return each(answer)
		}
		return nil
	})
}

func (e *Engine) follow(stages []reply) {
	var progress engine.Progress
	for _, stage := range stages {
		progress.Tasks += stage.value("num_tasks").Int()
		progress.TasksDone += stage.value("num_completed_tasks").Int()
	}
	if progress.Tasks > 0 {
		progress.TasksDone = min(progress.TasksDone, progress.Tasks)
		progress.Percent = 100 * float64(progress.TasksDone) / float64(progress.Tasks)
		e.progress.Store(&progress)
	}
}

// fetch hands on the rows of a relation whose first so many columns are in the types of their layouts.
func (e *Engine) fetch(ctx context.Context, s *session, rows relation, width int, each func(*plan.Batch) error) error {
	err := e.run(ctx, s, object{"root": rows}, func(answer reply) error {
		if !answer.has("arrow_batch") {
			return nil
		}
		return readBatches(answer.part("arrow_batch").value("data").Bytes(), width, each)
	})
	if errors.Is(err, plan.ErrEnough) {
		return nil
	}
	return err
}

func (e *Engine) numbers(ctx context.Context, s *session, rows relation) (all []int64, err error) {
	err = e.fetch(ctx, s, rows, 1, func(batch *plan.Batch) error {
		all = append(all, batch.Vectors[0].Ints...)
		return nil
	})
	return all, err
}

// translate writes a plan, and defines the views that it reads.
func (e *Engine) translate(ctx context.Context, s *session, write func(*translation) relation) (relation, error) {
	t := newTranslation(func(rows relation) ([]int64, error) { return e.numbers(ctx, s, rows) })
	written := write(t)
	for _, v := range t.views {
		if t.err == nil {
			t.err = e.define(ctx, s, v)
		}
	}
	return written, t.err
}

// Declines implements engine.Remote.
func (*Engine) Declines(rows plan.Relation) error {
	_, err := try(rows)
	return err
}

func try(rows plan.Relation) (relation, error) {
	t := newTranslation(nil)
	written := t.inOrder(rows.Node, rows.Order, request{}.needing(nil, append(rows.Columns.Refs(), rows.Carried.Refs()...)...))
	return written, t.err
}

// Holds is false of a deep plan, which is then stored. It lets a file's unreadable columns pass, since only a query that reads one need fail.
func (*Engine) Holds(_ context.Context, rows plan.Relation) (bool, error) {
	ofFiles := map[expr.Field]bool{}
	plan.Walk(func(node plan.Node) {
		if scan, isScan := node.(*plan.ScanFiles); isScan {
			for _, column := range scan.Columns {
				ofFiles[column.Field] = true
			}
		}
	}, rows.Node)
	written, err := try(rows.Select(rows.Columns.Where(func(column expr.Column) bool { return !ofFiles[column.Field] })))
	return err == nil && depthOf(written) <= deepestPlan, nil
}

// Columns is left to the home engine, which is given a file's footer, so that columns have the same types in every mode.
func (*Engine) Columns(context.Context, *plan.File) (expr.Schema, error) {
	return nil, engine.ErrUnsupported
}

// WriteParquet declines, since the path is one of this machine's. See WriteFolder.
func (*Engine) WriteParquet(context.Context, plan.Relation, string) error {
	return declined("write a single file")
}

var errOtherSQL = declined("run DuckDB's SQL")

// Preview declines.
func (*Engine) Preview(context.Context, engine.Query, int64) (expr.Schema, [][]result.Value, error) {
	return nil, nil, errOtherSQL
}

// StoreQuery declines.
func (*Engine) StoreQuery(context.Context, engine.Query) (expr.Schema, *plan.Table, error) {
	return nil, nil, errOtherSQL
}
