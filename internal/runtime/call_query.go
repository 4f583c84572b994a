package runtime

import (
	"cmp"
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/runtime/plan"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/result"
)

// Engine runs plans.
type Engine interface {
	// Stream hands a relation's shown columns to each, in order and in the layouts of their declared types.
	Stream(ctx context.Context, relation plan.Relation, each func(*plan.Batch) error) error
	// WriteParquet writes a relation's shown columns to a file, in order, with their names and labels.
	WriteParquet(ctx context.Context, relation plan.Relation, path string) error
}

// engineFor sends Polars what it can run of the data that it was asked to scan, and all else to DuckDB.
func (c *Call) engineFor(relation plan.Relation) Engine {
	if c.readsPolarsData(relation) {
		if !c.fellBack && c.session.polars.Supports(relation) {
			return c.session.polars
		}
		c.fellBack = true
	}
	return c.session.duckdb
}

func (c *Call) readsPolarsData(relation plan.Relation) bool {
	if c.State.Data == nil || c.State.Data.Mode != PolarsLazy {
		return false
	}
	_, active := plan.Sources(c.State.Data.Node)
	_, read := plan.Sources(relation.Node)
	return slices.ContainsFunc(read, func(file *plan.File) bool { return slices.Contains(active, file) })
}

// Reading runs work, and fails if a file that the relations read changed before or during it:
// a changed source must give an error, never an answer from a mix of two files.
func (c *Call) Reading(work func() error, relations ...plan.Relation) error {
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

// InDuckDB is Reading for work that gives the relations to DuckDB whatever the mode.
// Polars-lazy data that it reads fall back.
func (c *Call) InDuckDB(work func() error, relations ...plan.Relation) error {
	c.fellBack = c.fellBack || slices.ContainsFunc(relations, c.readsPolarsData)
	return c.Reading(work, relations...)
}

// Stream hands a relation's shown columns to each, in order, from the engine that the mode calls for.
func (c *Call) Stream(ctx context.Context, relation plan.Relation, each func(*plan.Batch) error) error {
	return c.Reading(func() error { return c.engineFor(relation).Stream(ctx, relation, each) }, relation)
}

// WriteParquet has the engine that the mode calls for write a relation to a file.
func (c *Call) WriteParquet(ctx context.Context, relation plan.Relation, path string) error {
	return c.Reading(func() error { return c.engineFor(relation).WriteParquet(ctx, relation, path) }, relation)
}

// Store computes a relation in DuckDB, and gives one that reads the result. Unless the command
// leaves it in the State, it is freed when the command ends.
func (c *Call) Store(ctx context.Context, relation plan.Relation) (stored plan.Relation, err error) {
	err = c.InDuckDB(func() error {
		stored, err = c.session.duckdb.Store(ctx, relation)
		return err
	}, relation)
	return stored, err
}

// Fetch gives all the rows of a relation, which must be few.
func (c *Call) Fetch(ctx context.Context, relation plan.Relation) (rows [][]result.Value, err error) {
	if len(relation.Columns) > widestQuery && plan.HasOrder(relation.Node) {
		return c.fetchInStrips(ctx, relation)
	}
	types := relation.Columns.Types()
	err = c.Stream(ctx, relation, func(batch *plan.Batch) error {
		rows = batch.AppendRows(rows, types)
		return nil
	})
	return rows, err
}

// widestQuery bounds the columns that one query is asked for, since the time to plan it grows
// faster than their number. Storage is by columns, so each is still read once.
const widestQuery = 500

func (c *Call) fetchInStrips(ctx context.Context, relation plan.Relation) (rows [][]result.Value, err error) {
	for columns := range slices.Chunk(relation.Columns, widestQuery) {
		strip, err := c.Fetch(ctx, relation.Select(columns))
		if err != nil {
			return nil, err
		}
		if rows == nil {
			rows = make([][]result.Value, len(strip))
		}
		for i := range rows {
			rows[i] = append(rows[i], strip[i]...)
		}
	}
	return rows, nil
}
