package duckdb

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/lang/expr"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/plan"
)

// StoreSQL stores a query's rows in order. The query gives the columns by position, in their held types.
func (e *Engine) StoreSQL(ctx context.Context, columns expr.Schema, sql string) (*plan.Stored, error) {
	return e.create(ctx, columns, func(conn connection, table string) error {
		return conn.exec(createAs(table, columns, sql))
	})
}

func createAs(table string, columns expr.Schema, sql string) string {
	return fmt.Sprintf("CREATE TABLE %s AS FROM (\n%s\n) q(%s)", table, sql, joinFields(columns.Fields()))
}

func joinFields(fields []expr.Field) string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = string(field)
	}
	return strings.Join(names, ", ")
}

// create has fill make a table of the name that it is given, and keeps track of that table.
func (e *Engine) create(ctx context.Context, columns expr.Schema, fill func(conn connection, table string) error) (*plan.Stored, error) {
	e.mutex.Lock()
	e.tableCount++
	stored := &plan.Stored{Name: fmt.Sprintf("tabdat_stored_%d", e.tableCount), Fields: columns.Fields()}
	e.stored[stored] = true
	e.mutex.Unlock()
	err := e.connect(ctx, func(conn connection) error {
		if err := fill(conn, stored.Name); err != nil {
			return err
		}
		counted, err := conn.query("SELECT count(*) FROM " + stored.Name)
		if err == nil {
			stored.Rows, _ = counted[0][0].(int64)
		}
		return err
	})
	if err != nil {
		return nil, errors.Join(err, e.drop(stored))
	}
	for _, column := range columns {
		stored.Bytes += stored.Rows * typicalBytes(column.Held())
	}
	return stored, nil
}

func typicalBytes(t expr.Type) int64 {
	if plan.LayoutOf(t) == plan.InTexts {
		return 16
	}
	return 8
}

func (e *Engine) drop(stored *plan.Stored) error {
	e.mutex.Lock()
	delete(e.stored, stored)
	e.mutex.Unlock()
	return e.Exec(context.Background(), "DROP TABLE IF EXISTS "+stored.Name)
}
