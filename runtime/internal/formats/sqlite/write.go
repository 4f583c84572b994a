package sqlite

import (
	"cmp"
	"context"
	"database/sql/driver"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/mattn/go-sqlite3"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/database"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Write makes a table of the rows, in a database or an empty file. One that it replaces stays whole until the new one is.
func Write(ctx context.Context, path, name string, replace bool, table *formats.Table) error {
	table.NoteLostLabels()
	table.NoteWrittenAsText(func(t expr.Type) bool { return typeSQL(t) == "" })
	return with(path, "rw", func(conn *sqlite3.SQLiteConn) error {
		if _, err := conn.ExecContext(ctx, "BEGIN IMMEDIATE", nil); err != nil {
			return err
		}
		if err := create(ctx, conn, name, replace, table); err != nil {
			return err
		}
		if err := cmp.Or(insert(conn, name, table), ctx.Err()); err != nil {
			return err
		}
		_, err := conn.Exec("COMMIT", nil)
		return err
	})
}

func create(ctx context.Context, conn *sqlite3.SQLiteConn, name string, replace bool, table *formats.Table) error {
	taken, err := conn.QueryContext(ctx, "SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = ? COLLATE NOCASE", []driver.NamedValue{{Ordinal: 1, Value: name}})
	if err != nil {
		return err
	}
	exists := taken.Next(make([]driver.Value, 1)) == nil
	_ = taken.Close()
	var definitions []string
	for _, column := range table.Schema {
		definitions = append(definitions, database.Quote(column.Name)+" "+cmp.Or(typeSQL(column.Type), "TEXT"))
	}
	statements := fmt.Sprintf("CREATE TABLE %s (%s)", database.Quote(name), strings.Join(definitions, ", "))
	if exists && !replace {
		return database.Exists(name)
	} else if exists {
		statements = "DROP TABLE " + database.Quote(name) + "; " + statements
		table.Note("The table was made anew, without any keys, indexes or triggers that it had.")
	}
	_, err = conn.ExecContext(ctx, statements, nil)
	return err
}

func insert(conn *sqlite3.SQLiteConn, name string, table *formats.Table) error {
	prepared, err := conn.Prepare("INSERT INTO " + database.Quote(name) + " VALUES (?" + strings.Repeat(", ?", len(table.Schema)-1) + ")")
	if err != nil {
		return err
	}
	statement := prepared.(*sqlite3.SQLiteStmt)
	defer func() { _ = statement.Close() }()
	values, converters, done := make([]driver.Value, len(table.Schema)), make([]converter, len(table.Schema)), int64(0)
	for i, column := range table.Schema {
		converters[i] = converterOf(column.Type)
	}
	return table.Rows(func(batch *plan.Batch) error {
		for row := range batch.Rows {
			for i, convert := range converters {
				v, refusal := &batch.Vectors[i], ""
				if v.IsMissing(row) {
					values[i] = nil
				} else if values[i], refusal = convert(v, row); refusal != "" {
					return formats.CannotHold(table.Schema[i].Name, done, formats.Spell(table.Schema[i].Type, v, row), refusal)
				}
			}
			if _, err := statement.Exec(values); err != nil {
				return err
			}
			done++
		}
		return nil
	})
}

// typeSQL gives the declared type by which Read knows the values again, or "" for those that become plain text.
func typeSQL(t expr.Type) string {
	switch precision, scale, decimal := t.Decimal(); {
	case decimal:
		return fmt.Sprintf("DECIMAL(%d,%d)", precision, scale)
	case t.Integral():
		return "INTEGER"
	case t.Floating():
		return "REAL"
	}
	return map[expr.Type]string{
		expr.Varchar: "TEXT", expr.Blob: "BLOB", expr.Boolean: "BOOLEAN", expr.Date: "DATE",
		expr.Timestamp: "TIMESTAMP", expr.TimestampS: "TIMESTAMP", expr.TimestampMS: "TIMESTAMP", expr.TimestampTZ: "TIMESTAMPTZ",
	}[t]
}

// converter gives a value that is not missing as SQLite stores it, or else the reason why it cannot.
type converter func(v *plan.Vector, row int) (value driver.Value, refusal string)

func converterOf(t expr.Type) converter {
	switch {
	case t == expr.Boolean:
		return func(v *plan.Vector, row int) (driver.Value, string) { return v.Bools[row], "" }
	case t == expr.Blob:
		return func(v *plan.Vector, row int) (driver.Value, string) { return []byte(v.Texts[row]), "" }
	case plan.IsMachineInteger(t):
		return func(v *plan.Vector, row int) (driver.Value, string) { return v.Ints[row], "" }
	case t.Floating():
		return func(v *plan.Vector, row int) (driver.Value, string) {
			if math.IsNaN(v.Floats[row]) {
				return nil, "SQLite would make it missing"
			}
			return v.Value(row, t), ""
		}
	case t.Domain() == expr.Numeric:
		return func(v *plan.Vector, row int) (driver.Value, string) {
			digits, fraction, _ := strings.Cut(v.Text(row, t), ".")
			if n, err := strconv.ParseInt(digits, 10, 64); err == nil && strings.Trim(fraction, "0") == "" {
				return n, ""
			} else if x, exact := formats.AsDouble(t, v, row); exact {
				return x, ""
			}
			return nil, "SQLite would round it"
		}
	}
	spell := formats.SpellerOf(t)
	return func(v *plan.Vector, row int) (driver.Value, string) { return string(spell(nil, v, row)), "" }
}
