package files_test

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
)

// inSQLite runs statements through Python's own SQLite, and gives the rows of the last.
func inSQLite(t *testing.T, path string, statements ...string) string {
	t.Helper()
	const program = "import sqlite3, sys\nc = sqlite3.connect(sys.argv[1], isolation_level=None)\nprint([c.execute(s).fetchall() for s in sys.argv[2:]][-1])"
	python := cmp.Or(os.Getenv("TABDAT_PYTHON"), "python3")
	printed, err := exec.CommandContext(t.Context(), python, append([]string{"-c", program, path}, statements...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, printed)
	}
	return strings.TrimSpace(string(printed))
}

func typesOf(session commandtest.Session) string {
	var types []string
	for _, column := range session.State().Data.Columns {
		types = append(types, column.Type.String())
	}
	return strings.Join(types, ", ")
}

func TestSQLiteColumnsGoByTheirValues(t *testing.T) {
	session := commandtest.New(t)
	for i, c := range []struct{ declared, values, wantType, want, note string }{
		{"integer", "(9223372036854775807), (null)", "BIGINT", "[[9223372036854775807] [<nil>]]", ""},
		{"integer", "(1), (2.5)", "DOUBLE", "[[1] [2.5]]", ""},
		{"integer", "(9007199254740993), (0.5)", "DECIMAL(18,1)", "[[9007199254740993.0] [0.5]]", ""},
		{"integer", "(1), ('')", "BIGINT", "[[1] [<nil>]]", "Empty text"},
		{"integer", "(1), ('n/a'), (0.1)", "VARCHAR", "[[1] [n/a] [0.1]]", `row 2 holds "n/a"`},
		{"real", "(0.1), (9e999)", "DOUBLE", "[[0.1] [+Inf]]", "Inf are values"},
		{"real", "(null)", "DOUBLE", "[[<nil>]]", ""},
		{"decimal(6, 2)", "(1.1), (-3)", "DECIMAL(6,2)", "[[1.10] [-3.00]]", ""},
		{"decimal(6,2)", "(1.125)", "DOUBLE", "[[1.125]]", ""},
		{"boolean", "(0), (1)", "BOOLEAN", "[[false] [true]]", ""},
		{"boolean", "(0), (2), (-1)", "BIGINT", "[[0] [2] [-1]]", ""},
		{"text", "('007'), (''), ('2024-01-01')", "VARCHAR", "[[007] [] [2024-01-01]]", ""},
		{"date", "('1969-12-31'), (null)", "DATE", "[[1969-12-31] [<nil>]]", ""},
		{"date", "('2024-02-29'), ('2023-02-29')", "VARCHAR", "[[2024-02-29] [2023-02-29]]", "not an ISO date"},
		{"datetime", "('2024-01-02T03:04:05.5'), ('2024-01-02')", "TIMESTAMP", "[[2024-01-02 03:04:05.5] [2024-01-02 00:00:00]]", ""},
		{"datetime", "('2024-01-02 03:04:05+09:00')", "TIMESTAMP WITH TIME ZONE", "[[2024-01-01 18:04:05+00]]", "zone"},
		{"datetime", "('2024-01-02 03:04Z'), ('2024-01-02')", "VARCHAR", "[[2024-01-02 03:04Z] [2024-01-02]]", "only some"},
		{"timestamp", "(1700000000)", "BIGINT", "[[1700000000]]", "seconds or days"},
		{"blob", "(x'00ff'), (x'')", "BLOB", `[[\x00\xFF] []]`, ""},
		{"text", "(cast(x'e9' as text)), ('a')", "BLOB", `[[\xE9] [a]]`, "not UTF-8"},
	} {
		inSQLite(t, "d.db", fmt.Sprintf("create table t%d (x %s)", i, c.declared), fmt.Sprintf("insert into t%d values %s", i, c.values))
		loaded := session.Must(fmt.Sprintf("use d.db, table(t%d)", i))
		if notes := fmt.Sprint(loaded.Blocks[1:]); typesOf(session) != c.wantType || !strings.Contains(notes, c.note) || c.note == "" && notes != "[]" {
			t.Errorf("%s %s gave %s and %s", c.declared, c.values, typesOf(session), notes)
		}
		expectRows(t, session.Rows("list"), c.want)
	}
}

func TestChoosingFromSQLite(t *testing.T) {
	session := commandtest.New(t)
	const path = "a #1?%20.sqlite"
	inSQLite(t, path, `create table "my ""t""; --" (n, "a b")`, `insert into "my ""t""; --" values (2, 'x'), (1, 'y'), (3, null)`,
		`create index i on "my ""t""; --" (n, "a b")`, `create view Big as select n from "my ""t""; --" where n > 1 order by n desc`)
	before, use := read(t, path), `use "`+path+`"`
	expectRows(t, session.Rows(use+`, table("my ""t""; --")`, "list"), "[[2 x] [1 y] [3 <nil>]]")
	expectRows(t, session.Rows(use+`, table(big)`, "list"), "[[3] [2]]")
	expectRows(t, session.Rows(use+`, query(with b as (select * from big) select n, -n as n from b order by 1;)`, "list n_2"), "[[-2] [-3]]")
	expectRows(t, session.Rows(use+`, query("select n from big where 0 -- none")`, "count"), "[[0]]")
	expectFailure(t, session.Fails(use), "FileError", `these tables: Big, my "t"; --`)
	expectFailure(t, session.Fails(use+", table(small)"), "FileError", "no table small")
	expectFailure(t, session.Fails(use+", query(select nothing_here from big)"), "FileError", "no such column")
	expectFailure(t, session.Fails(use+", table(big) query(select 1)"), "SyntaxError", "not both")
	expectFailure(t, session.Fails("save d.csv, table(t)"), "SyntaxError", "PostgreSQL, SQLite")
	for _, statement := range []string{
		"drop view big", "select 1; drop view big", `delete from "my ""t""; --" returning n`, "vacuum into 'copy.db'", "attach 'copy.db' as c", "pragma user_version = 1",
	} {
		expectFailure(t, session.Fails(use+", query("+statement+")"), "FileError", "only reads")
	}
	if all, _ := filepath.Glob("*"); len(all) != 1 || !bytes.Equal(read(t, path), before) {
		t.Errorf("a query changed something among %v", all)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	endless := ", query(with recursive r(n) as (select 1 union all select n + 1 from r) select max(n) from r)"
	expectFailure(t, runUntil(ctx, session, use+endless).Failure, "Interrupted", "")

	write(t, "cut.db", before[:len(before)-4096])
	write(t, "text.db", bytes.Repeat([]byte("a,b\n"), 100))
	expectFailure(t, session.Fails("use cut.db, table(big)"), "FileError", "damaged")
	expectFailure(t, session.Fails("use text.db, table(big)"), "FileError", "not a SQLite database")
	expectFailure(t, session.Fails("export text.db, table(big) replace"), "FileError", "not a SQLite database")
}

func TestExportToSQLite(t *testing.T) {
	for _, mode := range commandtest.Modes() {
		t.Run(mode.Name, func(t *testing.T) {
			session := commandtest.New(t)
			session.Must(`sql select * from (values (9223372036854775807, 0.1::double, 12.30::decimal(9,2), '007', true, date '2024-02-29', `+
				`timestamp '2024-01-02 03:04:05.000006', timestamptz '2024-01-02 03:04:05+00'), (null, null, null, '', null, null, null, null)) `+
				`v(n, x, "a ""b", "select", yes, day, seen, zoned) into t`, "save t.parquet", "use t.parquet"+mode.Options)
			types, rows := typesOf(session), fmt.Sprint(session.Rows("list"))
			session.Must("export new/d.sqlite, table(kept)", `export new/d.sqlite, table("t"";")`)
			if got := inSQLite(t, "new/d.sqlite", `select * from "t"";" limit 1`); got !=
				"[(9223372036854775807, 0.1, 12.3, '007', 1, '2024-02-29', '2024-01-02 03:04:05.000006', '2024-01-02 03:04:05+00:00')]" {
				t.Error(got)
			}
			if expectRows(t, session.Rows("use new/d.sqlite, table(kept)", "list"), rows); typesOf(session) != types {
				t.Errorf("%s became %s", types, typesOf(session))
			}
		})
	}
}

func TestAFailedExportLeavesSQLiteAsItWas(t *testing.T) {
	session := commandtest.New(t)
	inSQLite(t, "d.db", "create table t as select 'old' as x", "create table other as select 1 as y")
	expectFailure(t, session.Fails(table(3), "export d.db"), "FileError", "name of the table")
	expectFailure(t, session.Fails("export d.db, table(T)"), "FileError", "already exists")
	for value, reason := range map[string]string{"'nan'::double": "make it missing", "0.12345678901234567891": "round it"} {
		session.Must("sql select if(range = 9999, " + value + ", 1) as x from range(10000) into t")
		expectFailure(t, session.Fails("export d.db, table(t) replace"), "FileError", "row 10000, and SQLite would "+reason)
		expectFailure(t, session.Fails("export new.db, table(t)"), "FileError", reason)
	}
	if all, _ := os.ReadDir("."); len(all) != 1 || inSQLite(t, "d.db", "select * from t, other") != "[('old', 1)]" {
		t.Errorf("something changed among %v", all)
	}
	session.Must(table(3), "export d.db, table(t) replace")
	if got := inSQLite(t, "d.db", "select count(id), sum(y) from t, other"); got != "[(3, 3)]" {
		t.Error(got)
	}
}
