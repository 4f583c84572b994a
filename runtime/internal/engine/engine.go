// Package engine says what an engine does, and gives each plan to the one that it belongs to.
//
// Every source of a plan, a stored table or a scan of files, belongs to one engine. One engine is
// the home: it runs all that the language has. Another may decline a plan, whose sources then
// move home; from a Remote only what is small does. Nothing above this package names an engine.
package engine

import (
	"context"
	"errors"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/zone"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// ErrUnsupported is how an engine declines work for which it cannot give the exact answer. It has then given no rows.
var ErrUnsupported = errors.New("this engine cannot run the plan")

// Engine runs plans whose sources all belong to it. Its methods may be called from several goroutines.
type Engine interface {
	// Name is the engine's name in messages. In lower case, it is the value of the option engine().
	Name() string
	// Start makes the engine ready, or says what it lacks. One that is never used is never started.
	Start(ctx context.Context) error
	// Limit bounds what later work may use.
	Limit(ctx context.Context, limits Limits) error
	Progress() Progress
	Close()

	// Columns gives those of a Parquet file under its own names, which may repeat or be empty.
	Columns(ctx context.Context, file *plan.File) (expr.Schema, error)
	// Holds reports whether a relation can stay in the engine as the active data.
	Holds(ctx context.Context, relation plan.Relation) (bool, error)
	// Stream hands a relation's shown columns to each, in order and in the layouts of their declared types.
	Stream(ctx context.Context, relation plan.Relation, each func(*plan.Batch) error) error
	// WriteParquet writes a relation's shown columns to a file, in order, with their names and labels.
	WriteParquet(ctx context.Context, relation plan.Relation, path string) error
	// Preview gives the columns and the first rows of a user's query.
	Preview(ctx context.Context, query Query, limit int64) (expr.Schema, [][]result.Value, error)

	// Store keeps a relation's shown and carried columns, under the same fields and in the same order.
	Store(ctx context.Context, relation plan.Relation) (*plan.Table, error)
	// StoreQuery keeps the columns of a user's query, in the order in which it gives its rows.
	StoreQuery(ctx context.Context, query Query) (expr.Schema, *plan.Table, error)
	// Load keeps rows from elsewhere, in the order in which they come and in the layouts of their held types.
	Load(ctx context.Context, columns expr.Schema, rows plan.Rows) (*plan.Table, error)
	// Free drops a table that no plan will read again.
	Free(table *plan.Table) error
	// Retain names the datasets that later plans will start from. The engine may keep what it has computed of their columns, and of nothing else.
	Retain(datasets []plan.Relation)
}

// Limits bound an engine. A zero leaves that bound as it is.
type Limits struct {
	MemoryBytes int64
	Threads     int
}

// Progress is what an engine knows of its running work.
type Progress struct {
	// Percent is how far the newest query has come, or negative when that is not known.
	Percent float64
	// Tasks counts the parts into which a cluster has cut that query so far, and TasksDone those that have ended.
	Tasks, TasksDone int64
	// StillPlanning is true while it works on a query that was interrupted, and that it cannot stop.
	StillPlanning bool
}

// Query is SQL that a user wrote, with the tables that it may read.
type Query struct {
	SQL string
	// Tables have names that differ in more than case.
	Tables map[string]plan.Relation
	// Zone is the query's time zone. It does not change what the tables hold.
	Zone zone.Zone
}

// CaseTwins gives the positions of the names that differ from another only by case, which SQL cannot tell apart.
func CaseTwins(names []string) []int {
	count := map[string]int{}
	for _, name := range names {
		count[strings.ToLower(name)]++
	}
	var twins []int
	for i, name := range names {
		if count[strings.ToLower(name)] > 1 {
			twins = append(twins, i)
		}
	}
	return twins
}
