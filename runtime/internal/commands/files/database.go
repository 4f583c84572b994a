package files

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/datafile"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/postgres"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/sqlite"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// postgreSQL is no kind of file, but takes options as they do.
const postgreSQL datafile.Kind = "PostgreSQL"

var databases = []datafile.Kind{postgreSQL, datafile.SQLite}

func tableOption(g *syntax.Grammar, o *formatOptions, help string) {
	declare(g, o, "table", syntax.Phrase.As("NAME"), help, databases, func(name syntax.Text) { o.selection.Table = name.Text })
}

// selectionOptions choose the rows to read from a database.
func selectionOptions(g *syntax.Grammar, o *formatOptions) {
	var query syntax.Text
	tableOption(g, o, "the table or view to read from a database; table alone takes the name for one in a cluster's catalogue")
	declare(g, o, "query", syntax.Phrase.As("SQL"), "a query for the database to run, which can change nothing", databases,
		func(typed syntax.Text) { query, o.selection.Query = typed, typed.Text })
	g.Check(func() error {
		if o.selection.Table != "" && query.Text != "" {
			return lang.Errorf(lang.SyntaxError, "give table() or query(), and not both").At(query.Span)
		}
		return nil
	})
}

// naming gives what notes call the data that are selected from a file or an address.
func (o *formatOptions) naming(place string) string {
	switch {
	case o.selection.Table != "":
		return o.selection.Table + " in " + place
	case o.selection.Query != "":
		return "a query of " + place
	}
	return place
}

func errNoTable() error {
	return formats.Errorf("a database needs the name of the table to write").WithHint("add table(NAME)")
}

// postgresDatabase is at a postgres address.
type postgresDatabase struct{ address }

func (d postgresDatabase) fetch(ctx context.Context, l *loader) (_ []source, err error) {
	s := source{name: d.name, format: datafile.Format{Kind: postgreSQL}}
	if err = l.options.check(s.format); err == nil {
		s.fetched, err = postgres.Read(ctx, d.typed, l.options.selection, l.c.Files.Workspace.NewPath(".rows"))
	}
	return []source{s}, err
}

func (d postgresDatabase) put(ctx context.Context, w *writer, replace bool) error {
	format := datafile.Format{Kind: postgreSQL}
	if err := w.options.check(format); err != nil {
		return err
	}
	if w.options.selection.Table == "" {
		return errNoTable()
	}
	if err := w.prepareRows(ctx, format); err != nil {
		return err
	}
	return postgres.Write(ctx, d.typed, w.options.selection.Table, replace, &w.table)
}

func (l *loader) readSQLite(ctx context.Context, s source, load func(*formats.Table) error) error {
	table, err := sqlite.Read(ctx, s.path, l.options.selection, l.c.Files.Workspace.NewPath(".rows"))
	if err != nil {
		return err
	}
	return load(table)
}

// writeSQLite leaves the file's other tables alone.
func (w *writer) writeSQLite(ctx context.Context, path string, replace bool) error {
	if err := w.prepareRows(ctx, datafile.Format{Kind: datafile.SQLite}); err != nil {
		return err
	}
	return sqlite.Write(ctx, path, w.options.selection.Table, replace, &w.table)
}
