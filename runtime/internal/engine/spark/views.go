package spark

import (
	"context"
	"math/rand/v2"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// view is the handle of a stored table. Its columns are the table's fields and its position.
type view struct {
	name  string
	write func(*translation) relation
	// files are all that it is made from.
	files    []*plan.File
	isCached bool
	// sourceBytes estimates what a cached one reads, or is unknownBytes.
	sourceBytes int64
	// countsRows says that the position counts the rows from 0.
	countsRows bool
	isFreed    bool
}

func newView(write func(*translation) relation) *view {
	return &view{name: "tabdat_" + string(expr.NewField()), write: write}
}

// version changes when a file has been moved aside, so that another can take its place.
func (v *view) version() string { return "at " + strings.Join(pathsOf(v.files), "\n") }

func (t *translation) stored(table *plan.Table, r request) relation {
	switch handle := table.Handle.(type) {
	case *view:
		t.views = append(t.views, handle)
		return t.selecting(namedTable(handle.name), r, nil)
	case *catalogued:
		return t.catalogued(table, handle, r)
	}
	// A local table, in a plan that is being tried.
	return oneRow()
}

// definition is a view as one session has it.
type definition struct {
	// version is the view's when it was defined, and "" until that is complete.
	version string
	// depth counts the steps of Spark's plan for it, and caches the cached views in that which stand on one another.
	depth, caches int
	// checkpoint is the id of its rows, if they stand in the place of its plan.
	checkpoint string
}

// These bound the steps of a view's plan, and of a plan on top of it. An executor reads a task's steps by recursion, and ends if its stack overflows.
const (
	deepestView = 70
	deepestPlan = 50
)

// define makes sure that the session has a view. It starts no job, unless the plan has grown so deep that it must be cut.
func (e *Engine) define(ctx context.Context, s *session, v *view) error {
	earlier, isDefined := s.definitionOf(v)
	if earlier.version == v.version() {
		return nil
	}
	var d definition
	var read []*view
	rows, err := e.translate(ctx, s, func(t *translation) relation {
		defer func() { read = t.views }()
		return v.write(t)
	})
	if err == nil && isDefined {
		err = s.drop(ctx, v)
	}
	if err != nil {
		return err
	}
	for _, source := range read {
		beneath, _ := s.definitionOf(source)
		d.depth, d.caches = max(d.depth, beneath.depth), max(d.caches, beneath.caches)
	}
	// Sessions share one cache, in which a plan stands once. Without a mark of its own, another session could free ours.
	rows = extend(rows, named(wholeSQL(rand.Int64()), "mark"))
	if d.depth += depthOf(rows); d.depth > deepestView && read != nil {
		if d.checkpoint, err = e.checkpoint(ctx, s, rows); err != nil {
			return err
		}
		rows, d.depth, d.caches = relation{"cached_remote_relation": object{"relation_id": d.checkpoint}}, 1, 0
	}
	s.note(v, d)
	err = e.run(ctx, s, object{"command": object{"create_dataframe_view": object{"input": rows, "name": v.name, "replace": true}}}, nil)
	if err == nil && v.isCached && !v.isFreed && d.checkpoint == "" {
		if d.caches++; d.caches <= mostAdaptive {
			err = e.cache(ctx, s, v)
		} else {
			err = e.cacheFixed(ctx, s, v)
		}
	}
	if d.version = v.version(); err == nil {
		s.note(v, d)
	}
	return err
}

// checkpoint has Spark keep some rows and forget their plan. If both its copies are lost, we define every view again.
func (e *Engine) checkpoint(ctx context.Context, s *session, rows relation) (id string, err error) {
	kept := object{"relation": rows, "local": true, "eager": true, "storage_level": object{"use_disk": true, "use_memory": true, "replication": 2}}
	err = e.run(ctx, s, object{"command": object{"checkpoint_command": kept}}, func(answer reply) error {
		if answer.has("checkpoint_command_result") {
			id = answer.part("checkpoint_command_result").part("relation").value("relation_id").String()
		}
		return nil
	})
	return id, err
}

func (s *session) definitionOf(v *view) (_ definition, isDefined bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	d, isDefined := s.views[v]
	return d, isDefined
}

func (s *session) note(v *view, d definition) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.views[v] = d
}

// drop also frees the view's cached rows. Those of views that were made from it stay.
func (s *session) drop(ctx context.Context, v *view) error {
	ignore := func(reply) error { return nil }
	err := s.execute(ctx, object{"root": object{"catalog": object{"drop_temp_view": object{"view_name": v.name}}}}, ignore)
	if d, _ := s.definitionOf(v); err == nil && d.checkpoint != "" {
		err = s.execute(ctx, object{"command": object{"remove_cached_remote_relation_command": object{"relation": object{"relation_id": d.checkpoint}}}}, ignore)
	}
	if err == nil {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		delete(s.views, v)
	}
	return err
}
