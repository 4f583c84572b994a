package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/database"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// longestName is in bytes. The server would cut a longer one without an error.
const longestName = 63

// Write makes a table of the rows. One that it replaces stays whole until the new one is.
func Write(ctx context.Context, address, name string, replace bool, table *formats.Table) error {
	var names, definitions []string
	for _, column := range table.Schema {
		names, definitions = append(names, column.Name), append(definitions, database.Quote(column.Name)+" "+cmp.Or(typeSQL(column.Type), "text"))
	}
	table.NoteLostLabels()
	table.NoteWrittenAsText(func(t expr.Type) bool { return typeSQL(t) == "" })
	return within(ctx, address, "BEGIN", func(conn *pgconn.PgConn) error {
		target, exists, err := targetOf(ctx, conn, name)
		if err := cmp.Or(err, checkNames(append(names, target.schema, target.name))); err != nil {
			return err
		}
		create := fmt.Sprintf("CREATE TABLE %s (%s)", target.quoted(), strings.Join(definitions, ", "))
		if exists && !replace {
			return database.Exists(name)
		} else if exists {
			create = "DROP TABLE " + target.quoted() + "; " + create
			table.Note("The table was made anew, without any keys, indexes or grants that it had.")
		}
		if err := conn.Exec(ctx, create).Close(); err != nil {
			return err
		}
		if err := copyRows(ctx, conn, target, table); err != nil {
			return err
		}
		return commit(ctx, conn)
	})
}

func checkNames(names []string) error {
	for _, name := range names {
		if len(name) > longestName || strings.Contains(name, "\x00") {
			return formats.Errorf("the name %s is not one for PostgreSQL, which takes at most %d bytes and no NUL", formats.Excerpt(name), longestName)
		}
	}
	return nil
}

func copyRows(ctx context.Context, conn *pgconn.PgConn, target relation, table *formats.Table) error {
	from, to := io.Pipe()
	copied := make(chan error)
	go func() {
		_, err := conn.CopyFrom(ctx, from, "COPY "+target.quoted()+" FROM STDIN")
		_ = from.Close()
		copied <- err
	}()
	var lines []byte
	var done int64
	err := table.Rows(func(batch *plan.Batch) (err error) {
		if lines, err = appendLines(lines[:0], table.Schema, batch, done); err == nil {
			_, err = to.Write(lines)
		}
		done += int64(batch.Rows)
		return err
	})
	_ = to.CloseWithError(err)
	if failure := <-copied; err == nil || errors.Is(err, io.ErrClosedPipe) {
		return cmp.Or(failure, err)
	}
	return err
}

// commit cannot be interrupted, since the user would not know whether it had happened.
func commit(ctx context.Context, conn *pgconn.PgConn) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	err := conn.Exec(ctx, "COMMIT").Close()
	if err != nil && conn.IsClosed() {
		return formats.Errorf("the connection was lost at the last step, so the table is either wholly written or as it was")
	}
	return err
}
