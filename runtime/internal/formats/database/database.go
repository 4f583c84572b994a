// Package database holds what the readers of PostgreSQL and SQLite share.
//
// A query runs once, and its rows stream to a private file. They are converted from there, because some
// types depend on every value, and because an engine may ask for the rows twice.
package database

import (
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

// Selection is the user's choice of rows: a table, or else a query.
type Selection struct{ Table, Query string }

// Quote gives a name as SQL spells it.
func Quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// Find gives the place of the table that the user means. Case counts only where it tells two tables apart.
func Find(wanted string, tables []string) (int, error) {
	var alike []int
	for i, table := range tables {
		if table == wanted {
			return i, nil
		} else if strings.EqualFold(table, wanted) {
			alike = append(alike, i)
		}
	}
	if len(alike) == 1 {
		return alike[0], nil
	}
	return 0, Unchosen(wanted, tables)
}

// Unchosen is the error for a table that is not there, or was not named. It lists those that are.
func Unchosen(wanted string, tables []string) error {
	const mostListed = 50
	listed := strings.Join(tables[:min(len(tables), mostListed)], ", ")
	if len(tables) > mostListed {
		listed += " and " + formats.Count(int64(len(tables)-mostListed), "other")
	}
	switch {
	case len(tables) == 0:
		return formats.Errorf("it has no tables")
	case wanted == "":
		return formats.Errorf("it is a database, with these tables: %s", listed).
			WithHint("use chooses with table(NAME) or query(SQL); with into(NAME), other commands can take the rows")
	}
	return formats.Errorf("it has no table %s, but has these: %s", wanted, listed)
}

// Exists refuses to overwrite a table.
func Exists(table string) error {
	return formats.Errorf("the table %s already exists", table).WithHint("add the option replace to overwrite it")
}

// NotAQuery refuses a statement that would change something, or gives no rows.
func NotAQuery() error {
	return formats.Errorf("query() takes one query, which only reads").WithHint("export writes a table")
}
