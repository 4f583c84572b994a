package sqlite

import (
	"context"
	"database/sql/driver"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mattn/go-sqlite3"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/database"
)

// Read fetches the selected rows into the file at scratch, from which the table gives them.
func Read(ctx context.Context, path string, selection database.Selection, scratch string) (*formats.Table, error) {
	var columns []column
	var spool database.Spool
	err := with(path, "ro", func(conn *sqlite3.SQLiteConn) error {
		// No other program may change the columns between their description and the rows.
		if _, err := conn.ExecContext(ctx, "BEGIN", nil); err != nil {
			return err
		}
		query, empty, err := queryOf(ctx, conn, selection)
		if err != nil {
			return err
		}
		if columns, err = describe(ctx, conn, empty, selection.Query != ""); err != nil {
			return err
		}
		spool, err = database.Fill(scratch, func(add func([][]byte) error) error { return fetch(ctx, conn, query, columns, add) })
		return err
	})
	if err != nil {
		return nil, err
	}
	table, decoders := &formats.Table{}, make([]database.Decoder, len(columns))
	for i := range columns {
		t := columns[i].settle(table)
		table.Schema, decoders[i] = append(table.Schema, expr.NewColumn(columns[i].name, t)), decoderOf(t)
	}
	table.SettleNames()
	table.Rows = spool.Rows(ctx, table.Schema, decoders)
	return table, nil
}

// closingSemicolon may be followed by comments, but by nothing that could end a quote around it.
var closingSemicolon = regexp.MustCompile(";\\s*(--[^\\n'\"`\\]]*\\s*)*$")

// queryOf gives the query for the rows, and one that has its columns and no rows.
func queryOf(ctx context.Context, conn *sqlite3.SQLiteConn, selection database.Selection) (query, empty string, _ error) {
	if selection.Query != "" {
		query = closingSemicolon.ReplaceAllString(selection.Query, "")
		empty = "SELECT * FROM (\n" + query + "\n) LIMIT 0"
		if err := compile(ctx, conn, query); err != nil {
			return "", "", err
		}
		// Its first statement is sound, so what cannot stand in brackets is another kind, or has a second one.
		if compile(ctx, conn, empty) != nil {
			return "", "", database.NotAQuery()
		}
		return query, empty, nil
	}
	tables, err := tablesIn(ctx, conn)
	if err != nil {
		return "", "", err
	}
	at, err := database.Find(selection.Table, tables)
	if err != nil {
		return "", "", err
	}
	// An index that holds every column would give the rows in its own order.
	query = "SELECT * FROM " + database.Quote(tables[at]) + " NOT INDEXED"
	return query, query + " LIMIT 0", nil
}

// compile checks a first statement, and runs nothing.
func compile(ctx context.Context, conn *sqlite3.SQLiteConn, query string) error {
	statement, err := conn.PrepareContext(ctx, query)
	if err != nil {
		return err
	}
	return statement.Close()
}

// repeatedName is what SQLite calls a subquery's second column of one name.
var repeatedName = regexp.MustCompile(`(?s)^(.*):[0-9]+$`)

func describe(ctx context.Context, conn *sqlite3.SQLiteConn, query string, nested bool) (columns []column, _ error) {
	rows, err := conn.QueryContext(ctx, query, nil)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	names, declared := rows.Columns(), rows.(*sqlite3.SQLiteRows).DeclTypes()
	for i, name := range names {
		if parts := repeatedName.FindStringSubmatch(name); nested && parts != nil &&
			slices.ContainsFunc(names[:i], func(earlier string) bool { return strings.EqualFold(earlier, parts[1]) }) {
			name = parts[1]
		}
		columns = append(columns, column{name: name, declared: declared[i]})
	}
	return columns, nil
}

// asStored wraps a query so that its columns have no declared types. By those the driver would make any
// number of a BOOLEAN column true or false, and any text of a DATE column that it cannot read the year 1.
func asStored(query string, columns int) string {
	names := make([]string, columns)
	for i := range names {
		names[i] = fmt.Sprint("c", i)
	}
	return fmt.Sprintf("WITH \"tabdat rows\"(%s) AS (\n%s\n) SELECT +%s FROM \"tabdat rows\"", strings.Join(names, ", "), query, strings.Join(names, ", +"))
}

func fetch(ctx context.Context, conn *sqlite3.SQLiteConn, query string, columns []column, add func([][]byte) error) error {
	cells, count := make([][]byte, len(columns)), int64(0)
	return each(ctx, conn, asStored(query, len(columns)), func(values []driver.Value) error {
		count++
		for i, value := range values {
			cells[i] = columns[i].survey(value, count)
		}
		return add(cells)
	})
}
