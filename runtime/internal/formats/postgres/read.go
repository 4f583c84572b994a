package postgres

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/database"
)

// A scan would else join another one halfway, and a float within another type could be rounded.
const beginReading = "BEGIN READ ONLY; SET LOCAL synchronize_seqscans = off; SET LOCAL extra_float_digits = 3"

// Read fetches the selected rows into the file at scratch, from which the table gives them.
func Read(ctx context.Context, address string, selection database.Selection, scratch string) (*formats.Table, error) {
	var columns []*column
	var spool database.Spool
	table := &formats.Table{}
	err := within(ctx, address, beginReading, func(conn *pgconn.PgConn) (err error) {
		query := selection.Query
		if query == "" {
			if query, err = queryOf(ctx, conn, selection.Table); err != nil {
				return err
			}
		}
		if columns, err = prepare(ctx, conn, query, table); err != nil {
			return err
		}
		spool, err = database.Fill(scratch, func(add func([][]byte) error) error { return fetch(ctx, conn, columns, add) })
		return err
	})
	if err != nil {
		return nil, err
	}
	decoders := make([]database.Decoder, len(columns))
	for i, c := range columns {
		var t expr.Type
		t, decoders[i] = c.settle(table)
		table.Schema = append(table.Schema, expr.NewColumn(c.name, t))
	}
	table.SettleNames()
	table.Rows = spool.Rows(ctx, table.Schema, decoders)
	return table, nil
}

// prepare makes the query the connection's unnamed statement. The server takes only a single statement so.
func prepare(ctx context.Context, conn *pgconn.PgConn, query string, table *formats.Table) (columns []*column, _ error) {
	described, err := conn.Prepare(ctx, "", query, nil)
	if err != nil {
		return nil, err
	}
	if len(described.Fields) == 0 {
		return nil, database.NotAQuery()
	}
	var asText []string
	for _, field := range described.Fields {
		c := columnOf(field)
		if columns = append(columns, c); c.scalar != nil {
			continue
		}
		rows, err := ask(ctx, conn, `SELECT pg_catalog.format_type(oid, NULL) FROM pg_catalog.pg_type WHERE oid = $1 AND typcategory NOT IN ('E', 'S')`,
			fmt.Sprint(field.DataTypeOID))
		if err != nil {
			return nil, err
		} else if rows != nil {
			asText = append(asText, fmt.Sprintf("%s (%s)", c.name, rows[0][0]))
		}
	}
	if asText != nil {
		table.Note("Read as the text that PostgreSQL shows, for want of such a type: %s.", formats.List(asText))
	}
	// Our own queries have taken its place.
	_, err = conn.Prepare(ctx, "", query, nil)
	return columns, err
}

func fetch(ctx context.Context, conn *pgconn.PgConn, columns []*column, add func([][]byte) error) error {
	wire := make([]int16, len(columns))
	for i, c := range columns {
		if c.scalar != nil {
			wire[i] = pgtype.BinaryFormatCode
		}
	}
	// Closing the result after a failure would read it to its end. The connection is closed instead.
	result := conn.ExecPrepared(ctx, "", nil, nil, wire)
	for result.NextRow() {
		for i, cell := range result.Values() {
			if err := columns[i].survey(cell); err != nil {
				return err
			}
		}
		if err := add(result.Values()); err != nil {
			return err
		}
	}
	_, err := result.Close()
	return err
}
