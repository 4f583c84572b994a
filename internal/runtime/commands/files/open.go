package files

import (
	"context"
	"os"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/plan"
)

// Open gives the active data, a named table or a file, as an eager table that never changes.
// A bare word is a table, unless it looks like a path; quoted text is always a file.
func Open(ctx context.Context, c *runtime.Call, name lang.Text) (*runtime.Dataset, error) {
	if _, isTable := runtime.Tables.Peek(c.State, name.Text); isTable || !name.Quoted && lang.IsBareName(name.Text) {
		return c.Table(name)
	}
	relation, err := openParquet(ctx, c, name, true)
	return &runtime.Dataset{Relation: relation, Source: name.Text}, err
}

func openParquet(ctx context.Context, c *runtime.Call, name lang.Text, snapshot bool) (plan.Relation, error) {
	path, err := runtime.ExpandPath(name.Text)
	if err != nil {
		return plan.Relation{}, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return plan.Relation{}, lang.Errorf(lang.FileError, "there is no file %s", name.Text).At(name.Span)
	}
	file := &plan.File{Path: path, Info: info}
	relation, err := c.DuckDB().OpenParquet(ctx, file)
	if err == nil && snapshot {
		err = c.Workspace().Snapshot(ctx, file)
	}
	return relation, err
}
