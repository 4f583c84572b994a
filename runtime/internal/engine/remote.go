package engine

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Remote is an engine whose rows lie on other machines. It has files of its own, which this one may or may not see.
// A location is an absolute path or an address.
type Remote interface {
	Engine
	// Connect is Start for the server at an address or, if that is "", the one that the environment names.
	Connect(ctx context.Context, address string) error
	// Declines gives the error with which it would decline a relation if all its sources were there, or nil. It asks no server.
	Declines(relation plan.Relation) error

	// List gives the files at a location, under it if it is a folder, or that match it if it is a pattern. It leaves out those
	// whose names, or whose folders' below the location, start with a dot or an underscore. Each is Listed.
	List(ctx context.Context, location string, isPattern bool) ([]*plan.File, error)
	// Has reports whether there is a file or a folder at a location.
	Has(ctx context.Context, location string) (bool, error)
	// End gives so many of a file's last bytes, or all if it has fewer.
	End(ctx context.Context, file *plan.File, bytes int) ([]byte, error)
	// Alike reports whether the first of some Parquet files has the columns of all the others, and in the same types.
	Alike(ctx context.Context, files []*plan.File) (bool, error)
	// Catalogued gives a table of the server's catalogue. It reads no row.
	Catalogued(ctx context.Context, name string) (expr.Schema, *plan.Table, error)

	// Written gives the type that a column has when it is read back from WriteFolder's files.
	Written(t expr.Type) expr.Type
	// WriteFolder writes a relation's shown columns as Parquet files whose names are in the order of the rows, and counts those.
	// Package parquet finds the metadata in each. With overwrite, what is at the location is deleted first.
	WriteFolder(ctx context.Context, relation plan.Relation, location string, metadata map[string]string, overwrite bool) (rows int64, err error)
}

// Declined is ErrUnsupported with its cause.
type Declined struct {
	// What completes "the engine cannot".
	What string
}

func (d *Declined) Error() string { return "cannot " + d.What }

// Unwrap gives ErrUnsupported.
func (*Declined) Unwrap() error { return ErrUnsupported }

// RemoteOf gives the Remote to which any source of some relations belongs, or nil.
func (s *Set) RemoteOf(relations ...plan.Relation) Remote {
	for _, source := range sourcesOf(relations...) {
		if remote, isRemote := source.owner.(Remote); isRemote {
			return remote
		}
	}
	return nil
}

// Catalogued gives a relation that reads a table of a Remote's catalogue.
func (j *Job) Catalogued(ctx context.Context, remote Remote, name string) (plan.Relation, error) {
	columns, table, err := remote.Catalogued(ctx, name)
	if err != nil {
		return plan.Relation{}, err
	}
	return plan.FromStored(j.adopt(remote, table), columns), nil
}

// Collect stores a relation at home, however large it is, under the same fields.
func (j *Job) Collect(ctx context.Context, relation plan.Relation) (plan.Relation, error) {
	remote := j.RemoteOf(relation)
	if remote == nil {
		atHome, err := j.Move(ctx, relation, j.Home())
		if err != nil {
			return relation, err
		}
		return j.Store(ctx, atHome)
	}
	all := relation.Select(slices.Concat(relation.Columns, relation.Carried))
	if err := requireMovable(all.Columns, remote); err != nil {
		return relation, err
	}
	stored, err := j.Load(ctx, all.Columns, func(add func(*plan.Batch) error) error {
		return j.run(ctx, func(e Engine, there []plan.Relation) error { return e.Stream(ctx, there[0], add) }, all.Select(all.Columns.AsHeld()))
	})
	stored.Columns, stored.Carried = relation.Columns, relation.Carried
	return stored, err
}
