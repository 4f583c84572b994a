package postgres

import (
	"context"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/database"
)

// relation is a table or a view.
type relation struct {
	schema, name string
	// visible is true when its name needs no schema.
	visible bool
}

func (r relation) String() string {
	if r.visible {
		return r.name
	}
	return r.schema + "." + r.name
}

func (r relation) quoted() string {
	if r.schema == "" {
		return database.Quote(r.name)
	}
	return database.Quote(r.schema) + "." + database.Quote(r.name)
}

func relations(ctx context.Context, conn *pgconn.PgConn) (all []relation, err error) {
	rows, err := ask(ctx, conn, `SELECT nspname, relname, pg_catalog.pg_table_is_visible(c.oid) AS visible
		FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
		WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND nspname !~ '^pg_' AND nspname <> 'information_schema' ORDER BY visible DESC, 1, 2`)
	for _, row := range rows {
		all = append(all, relation{string(row[0]), string(row[1]), string(row[2]) == "t"})
	}
	return all, err
}

// queryOf gives the query for a whole table, in the order of its primary key if it has one, so that each reading gives the same.
func queryOf(ctx context.Context, conn *pgconn.PgConn, table string) (string, error) {
	all, err := relations(ctx, conn)
	if err != nil {
		return "", err
	}
	var shown, qualified []string
	for _, r := range all {
		shown, qualified = append(shown, r.String()), append(qualified, r.schema+"."+r.name)
	}
	at, err := database.Find(table, slices.Concat(shown, qualified[:countVisible(all)]))
	if err != nil {
		return "", database.Unchosen(table, shown)
	}
	quoted := all[at%len(all)].quoted()
	rows, err := ask(ctx, conn, `SELECT attname FROM pg_catalog.pg_constraint, unnest(conkey) WITH ORDINALITY AS key(number, place), pg_catalog.pg_attribute
		WHERE conrelid = $1::regclass AND contype = 'p' AND attrelid = conrelid AND attnum = number ORDER BY place`, quoted)
	var key []string
	for _, row := range rows {
		key = append(key, database.Quote(string(row[0])))
	}
	if key != nil {
		quoted += " ORDER BY " + strings.Join(key, ", ")
	}
	return "SELECT * FROM " + quoted, err
}

// countVisible counts the relations that come first.
func countVisible(all []relation) (count int) {
	for count < len(all) && all[count].visible {
		count++
	}
	return count
}

// targetOf gives the table to write, in whose name a dot ends the schema, and whether it exists.
func targetOf(ctx context.Context, conn *pgconn.PgConn, table string) (_ relation, exists bool, _ error) {
	all, err := relations(ctx, conn)
	if at := slices.IndexFunc(all, func(r relation) bool { return r.String() == table || r.schema+"."+r.name == table }); at >= 0 {
		return all[at], true, err
	}
	if schema, name, found := strings.Cut(table, "."); found {
		return relation{schema: schema, name: name}, false, err
	}
	return relation{name: table}, false, err
}
