// Package postgres reads the rows of a table or a query from a PostgreSQL server, and writes a table there.
// Either is one transaction, on a connection of its own.
package postgres

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/tabdat/tabdat-jupyter/internal/secrets"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

const (
	// patience is for connecting. A query may rightly be silent for hours, and TCP's keep-alive notices a server that has gone.
	patience = 30 * time.Second
	// parting is how long an interrupt waits to tell the server to stop.
	parting = 2 * time.Second
)

// within runs work in a transaction that starts with those statements. What work does not commit is undone.
func within(ctx context.Context, address, begin string, work func(*pgconn.PgConn) error) error {
	_, rest, _ := strings.Cut(address, "://")
	if secrets.Unclear(address) {
		return formats.BadAddress()
	}
	config, err := pgconn.ParseConfig("postgres://" + rest)
	if err != nil {
		return badSetting(err, address)
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = patience
	}
	config.RuntimeParams["client_encoding"] = "UTF8"
	if config.RuntimeParams["application_name"] == "" {
		config.RuntimeParams["application_name"] = "tabdat"
	}
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return refused(err)
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), parting)
		defer cancel()
		_ = conn.Close(ctx)
		select {
		case <-conn.CleanupDone():
		case <-ctx.Done():
		}
	}()
	if err = conn.Exec(ctx, begin).Close(); err == nil {
		err = work(conn)
	}
	return worded(err)
}

// badSetting gives the cause only for an address that has no secret for it to quote.
func badSetting(err error, address string) error {
	if cause := errors.Unwrap(err); cause != nil && secrets.In(address) == nil {
		return formats.Errorf("%v", cause)
	}
	malformed := formats.BadAddress()
	malformed.Message += ", or one of its settings is wrong"
	return malformed
}

func refused(err error) error {
	const invalidPassword = "28P01"
	if answer, answered := errors.AsType[*pgconn.PgError](err); answered && answer.Code == invalidPassword {
		return formats.Errorf("%s", answer.Message).WithHint("the password is taken from the address, or else from PGPASSWORD or ~/.pgpass")
	} else if answered {
		return formats.Errorf("%s", answer.Message)
	}
	if failure, ofNetwork := errors.AsType[*net.OpError](err); ofNetwork {
		return formats.Errorf("cannot connect to the server: %v", failure.Err)
	}
	return formats.Errorf("cannot connect to the server: %v", errors.Unwrap(err))
}

func worded(err error) error {
	answer, answered := errors.AsType[*pgconn.PgError](err)
	_, ofNetwork := errors.AsType[*net.OpError](err)
	switch {
	case answered && answer.SeverityUnlocalized == "FATAL":
		return formats.Errorf("the connection was lost: %s", answer.Message)
	case answered && answer.Detail != "":
		// Its own hint would advise a DROP … CASCADE or the like, which the user did not write.
		return formats.Errorf("%s (%s)", answer.Message, answer.Detail)
	case answered:
		return formats.Errorf("%s", answer.Message).WithHint("%s", answer.Hint)
	case ofNetwork, errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF), errors.Is(err, pgconn.ErrConnClosed):
		return formats.Errorf("the connection was lost")
	}
	return err
}

// ask gives the rows of one of our own queries, as text.
func ask(ctx context.Context, conn *pgconn.PgConn, query string, arguments ...string) ([][][]byte, error) {
	values := make([][]byte, len(arguments))
	for i, argument := range arguments {
		values[i] = []byte(argument)
	}
	answer := conn.ExecParams(ctx, query, values, nil, nil, nil).Read()
	return answer.Rows, answer.Err
}
