package duckdb

import (
	"context"
	"fmt"
	"strings"

	capi "github.com/duckdb/duckdb-go-bindings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Load implements engine.Engine. A Batch may be of any size.
func (e *Engine) Load(ctx context.Context, columns expr.Schema, produce plan.Rows) (*plan.Table, error) {
	return e.create(ctx, columns, func(conn *connection, table string) error {
		definitions, casts := make([]string, len(columns)), make([]string, len(columns))
		wireTypes := make([]capi.LogicalType, len(columns))
		for i, column := range columns {
			definitions[i] = fmt.Sprintf("%s %s", column.Field, typeSQL(column.Held()))
			casts[i] = fmt.Sprintf("CAST(col%d AS %s)", i+1, typeSQL(column.Held()))
			wireTypes[i] = logicalType(incoming(column.Held()))
			defer capi.DestroyLogicalType(&wireTypes[i])
		}
		if err := conn.exec(fmt.Sprintf("CREATE TABLE %s (%s); BEGIN", table, strings.Join(definitions, ", "))); err != nil {
			return err
		}
		insert := fmt.Sprintf("INSERT INTO %s SELECT %s FROM appended_data", table, strings.Join(casts, ", "))
		if err := appendAll(ctx, conn, insert, columns, wireTypes, produce); err != nil {
			return err
		}
		return conn.exec("COMMIT")
	})
}

func appendAll(ctx context.Context, conn *connection, insert string, columns expr.Schema, wireTypes []capi.LogicalType,
	produce plan.Rows) error {
	var appender capi.Appender
	defer capi.AppenderDestroy(&appender)
	problem := func() error {
		details := capi.AppenderErrorData(appender)
		defer capi.DestroyErrorData(&details)
		return failure(capi.ErrorDataMessage(details))
	}
	if capi.AppenderCreateQuery(conn.handle, insert, wireTypes, "", nil, &appender) != capi.StateSuccess {
		return problem()
	}
	// Without this, destroying the appender after a failure would flush its rows.
	defer capi.AppenderClear(appender)
	chunk := capi.CreateDataChunk(wireTypes)
	defer capi.DestroyDataChunk(&chunk)
	capacity := int(capi.VectorSize())
	err := produce(func(batch *plan.Batch) error {
		for first := 0; first < batch.Rows; first += capacity {
			rows := min(capacity, batch.Rows-first)
			capi.DataChunkReset(chunk)
			for i, column := range columns {
				if !writeVector(capi.DataChunkGetVector(chunk, capi.IdxT(i)), &batch.Vectors[i], incoming(column.Held()), first, rows) {
					return lang.Errorf(lang.FileError, "a value of %s is not UTF-8 text", column.Name)
				}
			}
			capi.DataChunkSetSize(chunk, capi.IdxT(rows))
			if capi.AppendDataChunk(appender, chunk) != capi.StateSuccess {
				return problem()
			}
		}
		return ctx.Err()
	})
	if err == nil && capi.AppenderFlush(appender) != capi.StateSuccess {
		return problem()
	}
	return err
}
