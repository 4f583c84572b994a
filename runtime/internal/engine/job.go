package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Job is one command's work on a Set. It runs each plan in the engine that the plan belongs to, or
// moves it home if that declines. What has moved stays so until the Job ends, so that one command
// does not mix two engines' last digits, and moves nothing twice.
type Job struct {
	*Set
	// Command is what messages call the work.
	Command string
	moved   map[move]plan.Node
	shipped map[move]shipment
	// declined is the latest reason for which rows came from a Remote.
	declined error
}

// NewJob starts a command's work.
func (s *Set) NewJob() *Job {
	s.reported.Store(nil)
	return &Job{Set: s, Command: "this", moved: map[move]plan.Node{}, shipped: map[move]shipment{}}
}

// FellBack reports whether any of a relation's sources has moved home.
func (j *Job) FellBack(relation plan.Relation) bool {
	return len(j.moved) > 0 && slices.ContainsFunc(sourcesOf(relation), func(s source) bool { return j.moved[move{s.node, j.Home()}] != nil })
}

// soleOwner gives the engine that all the sources of some relations still belong to, or nil.
func (j *Job) soleOwner(relations ...plan.Relation) Engine {
	sources := sourcesOf(relations...)
	if len(sources) == 0 {
		return j.Home()
	}
	if slices.ContainsFunc(sources, func(s source) bool { return s.owner != sources[0].owner }) || slices.ContainsFunc(relations, j.FellBack) {
		return nil
	}
	return sources[0].owner
}

// Holds reports whether a relation can stay where it is as the active data.
func (j *Job) Holds(ctx context.Context, relation plan.Relation) (bool, error) {
	if owner := j.soleOwner(relation); owner != nil {
		return owner.Holds(ctx, relation)
	}
	return false, nil
}

// run gives work the engine that some relations belong to, and if that declines, the home and the relations as they are there.
func (j *Job) run(ctx context.Context, work func(Engine, []plan.Relation) error, relations ...plan.Relation) error {
	return Reading(func() (err error) {
		if remote := j.RemoteOf(relations...); remote != nil {
			return j.runRemotely(ctx, remote, work, relations)
		}
		if owner := j.soleOwner(relations...); owner != nil {
			if err := work(owner, relations); owner == j.Home() || !errors.Is(err, ErrUnsupported) {
				return err
			}
		}
		atHome := make([]plan.Relation, len(relations))
		for i, relation := range relations {
			if atHome[i], err = j.Move(ctx, relation, j.Home()); err != nil {
				return err
			}
		}
		return work(j.Home(), atHome)
	}, relations...)
}

// Reading runs work, and fails if a file that the relations read changed before or during it:
// a changed source must give an error, never an answer from a mix of two files.
func Reading(work func() error, relations ...plan.Relation) error {
	var files []*plan.File
	for _, relation := range relations {
		_, read := plan.Sources(relation.Node)
		files = append(files, read...)
	}
	verify := func() error {
		for _, file := range files {
			if err := file.Verify(); err != nil {
				return err
			}
		}
		return nil
	}
	if err := verify(); err != nil {
		return err
	}
	err := work()
	return cmp.Or(verify(), err)
}

// Stream hands a relation's shown columns to each, in order and in the layouts of their declared types.
// From a Remote they must be few.
func (j *Job) Stream(ctx context.Context, relation plan.Relation, each func(*plan.Batch) error) error {
	return j.run(ctx, func(e Engine, there []plan.Relation) error {
		if _, isRemote := e.(Remote); isRemote {
			return j.streamFew(ctx, e, there[0], each)
		}
		return e.Stream(ctx, there[0], each)
	}, relation)
}

// WriteParquet writes a relation's shown columns to a file, in order, with their names and labels.
func (j *Job) WriteParquet(ctx context.Context, relation plan.Relation, path string) error {
	return j.run(ctx, func(e Engine, there []plan.Relation) error { return e.WriteParquet(ctx, there[0], path) }, relation)
}

// Store computes a relation, and gives one that reads the result under the same fields.
func (j *Job) Store(ctx context.Context, relation plan.Relation) (stored plan.Relation, err error) {
	err = j.run(ctx, func(e Engine, there []plan.Relation) error {
		table, err := e.Store(ctx, there[0])
		if err == nil {
			stored = plan.FromStored(j.adopt(e, table), relation.Columns)
			stored.Carried = relation.Carried
		}
		return err
	}, relation)
	return stored, err
}

// Load stores rows at home.
func (j *Job) Load(ctx context.Context, columns expr.Schema, rows plan.Rows) (plan.Relation, error) {
	table, err := j.Home().Load(ctx, columns, rows)
	if err != nil {
		return plan.Relation{}, err
	}
	return plan.FromStored(j.adopt(j.Home(), table), columns), nil
}

// Preview gives the columns and the first rows of a user's query.
func (j *Job) Preview(ctx context.Context, query Query, limit int64) (columns expr.Schema, rows [][]result.Value, err error) {
	err = j.runQuery(ctx, query, func(e Engine, query Query) (err error) {
		columns, rows, err = e.Preview(ctx, query, limit)
		return err
	})
	return columns, rows, err
}

// StoreQuery stores the rows of a user's query, in the order in which it gives them.
func (j *Job) StoreQuery(ctx context.Context, query Query) (stored plan.Relation, err error) {
	err = j.runQuery(ctx, query, func(e Engine, query Query) error {
		columns, table, err := e.StoreQuery(ctx, query)
		if err == nil {
			stored = plan.FromStored(j.adopt(e, table), columns)
		}
		return err
	})
	return stored, err
}

func (j *Job) runQuery(ctx context.Context, query Query, work func(Engine, Query) error) error {
	var names []string
	var tables []plan.Relation
	for name, table := range query.Tables {
		names, tables = append(names, name), append(tables, table)
	}
	return j.run(ctx, func(e Engine, there []plan.Relation) error {
		placed := Query{SQL: query.SQL, Tables: map[string]plan.Relation{}, Zone: query.Zone}
		for i, name := range names {
			placed.Tables[name] = there[i]
		}
		return work(e, placed)
	}, tables...)
}
