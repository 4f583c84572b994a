package duckdb

import (
	"context"
	"errors"
	"strings"

	capi "github.com/duckdb/duckdb-go-bindings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Quote writes text as a SQL string.
func Quote(text string) string {
	quoted := "'" + strings.ReplaceAll(text, "'", "''") + "'"
	if !strings.Contains(text, "\x00") {
		return quoted
	}
	// The query travels as a C string, which a zero byte would end.
	return "(" + strings.ReplaceAll(quoted, "\x00", "' || chr(0) || '") + ")"
}

// quotePath writes a file's path as a SQL string that DuckDB's readers do not take for a pattern.
func quotePath(path string) string {
	return Quote(strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(path))
}

// Exec runs statements that return no rows.
func (e *Engine) Exec(ctx context.Context, sql string) error {
	return e.connect(ctx, func(conn *connection) error { return conn.exec(sql) })
}

// run computes a whole result, and hands it to read.
func (c *connection) run(sql string, read func(*capi.Result) error) error {
	var outcome capi.Result
	var state capi.State
	discard := func() { capi.DestroyResult(&outcome) }
	if err := c.await(func() { state = capi.Query(c.handle, sql, &outcome) }, discard); err != nil {
		return err
	}
	defer discard()
	if state != capi.StateSuccess {
		return failure(capi.ResultError(&outcome))
	}
	return read(&outcome)
}

func (c *connection) exec(sql string) error {
	return c.run(sql, func(*capi.Result) error { return nil })
}

// query gives all the rows of a small result.
func (c *connection) query(sql string) (rows [][]result.Value, err error) {
	err = c.fetch(sql, func(batch *plan.Batch, types []expr.Type) { rows = batch.AppendRows(rows, types) })
	return rows, err
}

// fetch computes a whole result before it reads it. Unlike stream it can run a PIVOT,
// which DuckDB turns into several statements.
func (c *connection) fetch(sql string, each func(*plan.Batch, []expr.Type)) error {
	return c.run(sql, func(outcome *capi.Result) error {
		return readResult(outcome, func(batch *plan.Batch, types []expr.Type) error {
			each(batch, types)
			return nil
		})
	})
}

func (c *connection) stream(sql string, each func(*plan.Batch, []expr.Type) error) error {
	var statement capi.PreparedStatement
	var outcome capi.Result
	var failed error
	discard := func() {
		capi.DestroyResult(&outcome)
		capi.DestroyPrepare(&statement)
	}
	if err := c.await(func() {
		if capi.Prepare(c.handle, sql, &statement) != capi.StateSuccess {
			failed = failure(capi.PrepareError(statement))
		} else if capi.ExecutePreparedStreaming(statement, &outcome) != capi.StateSuccess { //nolint:staticcheck // The C interface has no other way to stream a result.
			failed = failure(capi.ResultError(&outcome))
		}
	}, discard); err != nil {
		return err
	}
	defer discard()
	if failed != nil {
		return failed
	}
	return readResult(&outcome, each)
}

func readResult(outcome *capi.Result, each func(*plan.Batch, []expr.Type) error) error {
	reader, err := newChunkReader(outcome)
	if err != nil {
		return err
	}
	for {
		chunk := capi.FetchChunk(*outcome)
		if chunk.Ptr == nil {
			break
		}
		batch := reader.read(chunk)
		capi.DestroyDataChunk(&chunk)
		if err := each(batch, reader.types); errors.Is(err, plan.ErrEnough) {
			return nil
		} else if err != nil {
			return err
		}
	}
	if problem := capi.ResultError(outcome); problem != "" {
		return failure(problem)
	}
	return nil
}
