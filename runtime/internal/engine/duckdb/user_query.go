package duckdb

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Preview gives a query's columns and its first rows.
func (e *Engine) Preview(ctx context.Context, query engine.Query, limit int64) (columns expr.Schema, rows [][]result.Value, err error) {
	err = e.connect(ctx, func(conn *connection) error {
		if columns, err = conn.prepareUserQuery(&query); err != nil {
			return err
		}
		values := make([]string, len(columns))
		for i, column := range columns {
			values[i] = fmt.Sprintf("CAST(%s AS %s)", column.Field, typeSQL(outgoing(column.Type)))
		}
		sql := fmt.Sprintf("SELECT %s FROM (\n%s\n) q(%s) LIMIT %d", strings.Join(values, ", "), query.SQL, joinFields(columns.Fields()), limit)
		return conn.fetch(sql, func(batch *plan.Batch, _ []expr.Type) { rows = batch.AppendRowsIn(query.Zone, rows, columns.Types()) })
	})
	return columns, rows, err
}

// StoreQuery stores a query's rows in the order in which it gives them.
func (e *Engine) StoreQuery(ctx context.Context, query engine.Query) (expr.Schema, *plan.Table, error) {
	var columns expr.Schema
	if err := e.connect(ctx, func(conn *connection) (err error) {
		columns, err = conn.prepareUserQuery(&query)
		return err
	}); err != nil {
		return nil, nil, err
	}
	casts := make([]string, len(columns))
	for i, column := range columns {
		casts[i] = fmt.Sprintf("CAST(%s AS %s)", column.Field, typeSQL(column.Type))
	}
	sql := fmt.Sprintf("SELECT %s FROM (\n%s\n) q(%s)", strings.Join(casts, ", "), query.SQL, joinFields(columns.Fields()))
	stored, err := e.create(ctx, columns, func(conn *connection, table string) error {
		if _, err := conn.setUp(query); err != nil {
			return err
		}
		return conn.exec(createAs(table, columns, sql))
	})
	return columns, stored, err
}

// prepareUserQuery leaves the query fit to stand in brackets, makes its tables visible on this connection, and gives its columns.
func (c *connection) prepareUserQuery(query *engine.Query) (_ expr.Schema, err error) {
	if query.SQL, err = c.singleQuery(query.SQL); err != nil {
		return nil, err
	}
	trueNames, err := c.setUp(*query)
	if err != nil {
		return nil, err
	}
	columns, err := c.describe("(\n" + query.SQL + "\n)")
	if err != nil {
		return nil, err
	}
	taken := map[string]bool{}
	for i := range columns {
		name := cmp.Or(trueNames[columns[i].Name], columns[i].Name)
		for unique, suffix := name, 1; ; unique, suffix = fmt.Sprintf("%s_%d", name, suffix), suffix+1 {
			if !taken[unique] {
				columns[i].Name, columns[i].Type, taken[unique] = unique, columns[i].Type.Usable(), true
				break
			}
		}
	}
	return columns, nil
}

// setUp gives the connection a query's time zone and its tables.
func (c *connection) setUp(query engine.Query) (trueNames map[string]string, err error) {
	if err := c.exec("SET SESSION TimeZone = " + Quote(query.Zone.String())); err != nil {
		return nil, err
	}
	return c.createViews(query.Tables)
}

// createViews shows tables under the users' names. SQL cannot tell age from Age, so such
// columns get stand-in names, which the result maps back.
func (c *connection) createViews(tables map[string]plan.Relation) (trueNames map[string]string, err error) {
	trueNames = map[string]string{}
	for table, relation := range tables {
		names := relation.Columns.Names()
		for _, i := range engine.CaseTwins(names) {
			standIn := fmt.Sprintf("%s (%s)", names[i], relation.Columns[i].Field)
			trueNames[standIn], names[i] = names[i], standIn
		}
		view := fmt.Sprintf(`CREATE TEMP VIEW "%s" AS %s`, strings.ReplaceAll(table, `"`, `""`), c.translation().selectSQL(relation, declared(relation.Columns), names...))
		if err := c.exec(view); err != nil {
			return nil, lang.Errorf(lang.ExecutionError, "cannot show %s to SQL: %w", table, err)
		}
	}
	return trueNames, nil
}
