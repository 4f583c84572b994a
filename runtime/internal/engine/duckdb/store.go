package duckdb

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// handle is a stored table's name in the database.
type handle string

// Store implements engine.Engine.
func (e *Engine) Store(ctx context.Context, relation plan.Relation) (*plan.Table, error) {
	columns := slices.Concat(relation.Columns, relation.Carried)
	return e.create(ctx, columns, func(conn *connection, table string) error {
		return conn.compute(relation, columns.Refs(), func(sql string) (bool, error) {
			return true, conn.exec(createAs(table, columns, sql))
		})
	})
}

// Free implements engine.Engine.
func (e *Engine) Free(table *plan.Table) error {
	return e.Exec(context.Background(), "DROP TABLE IF EXISTS "+nameOf(table))
}

func nameOf(table *plan.Table) string { return string(table.Handle.(handle)) }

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

// create has fill make a table of the name that it is given.
func (e *Engine) create(ctx context.Context, columns expr.Schema, fill func(conn *connection, table string) error) (*plan.Table, error) {
	stored := &plan.Table{Handle: handle(fmt.Sprintf("tabdat_stored_%d", e.tableCount.Add(1))), Columns: columns, Position: expr.NewField()}
	err := e.connect(ctx, func(conn *connection) error {
		if err := fill(conn, nameOf(stored)); err != nil {
			return err
		}
		return conn.measure(stored)
	})
	if err != nil {
		return nil, errors.Join(err, e.Free(stored))
	}
	return stored, nil
}

// measure counts a table's rows, and estimates its bytes: a cell of fixed size for each value, and the texts that cells point to.
func (c *connection) measure(stored *plan.Table) error {
	totals, cells := []string{"count(*)"}, int64(0)
	for _, column := range stored.Columns {
		t := column.Held()
		switch plan.LayoutOf(t) {
		case plan.InTexts, plan.InLists:
			cells, totals = cells+16, append(totals, fmt.Sprintf("sum(strlen(%s::VARCHAR))::BIGINT", column.Field))
		case plan.InWides:
			cells += 16
		default:
			cells += 8
		}
	}
	rows, err := c.query("SELECT " + strings.Join(totals, ", ") + " FROM " + nameOf(stored))
	if err != nil {
		return err
	}
	stored.Rows, _ = rows[0][0].(int64)
	stored.Bytes = stored.Rows * cells
	for _, total := range rows[0][1:] {
		bytes, _ := total.(int64)
		stored.Bytes += bytes
	}
	return nil
}
