//go:build postgres

package files_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
)

type postgresServer struct{ programs, host string }

func (p postgresServer) at(host string) string { return "postgres://me:hunter2@" + host + "/postgres" }
func (p postgresServer) use() string           { return `use "` + p.at(p.host) + `", ` }
func (p postgresServer) export() string        { return `export "` + p.at(p.host) + `", ` }

func (p postgresServer) psql(statements string) *exec.Cmd {
	return exec.Command(filepath.Join(p.programs, "psql"), "-XAtq", "-v", "ON_ERROR_STOP=1", "-c", statements, p.at(p.host))
}

func (p postgresServer) ask(t *testing.T, statements string) string {
	t.Helper()
	printed, err := p.psql(statements).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, printed)
	}
	return strings.TrimSpace(string(printed))
}

func (p postgresServer) expect(t *testing.T, query, want string) {
	t.Helper()
	if got := p.ask(t, query); got != want {
		t.Errorf("%s gave %s, want %s", query, got, want)
	}
}

// startPostgres gives the server settings that would mislead a reader of its text.
func startPostgres(t *testing.T) postgresServer {
	initdb, err := exec.LookPath("initdb")
	if err == nil {
		initdb, err = filepath.EvalSymlinks(initdb)
	}
	if err != nil {
		t.Fatalf("PostgreSQL's programs must be on PATH: %v", err)
	}
	folder, err := os.MkdirTemp("", "tabdat-postgres")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	port := freePorts(t, 1)[0]
	p, owner := postgresServer{filepath.Dir(initdb), "127.0.0.1:" + port}, &syscall.SysProcAttr{}
	isolate(t, "http://"+p.host)
	password := filepath.Join(folder, "password")
	write(t, password, []byte("hunter2"))
	// PostgreSQL will not run as root.
	if os.Getuid() == 0 {
		nobody, err := user.Lookup("nobody")
		if err != nil {
			t.Fatal(err)
		}
		id, _ := strconv.Atoi(nobody.Uid)
		owner.Credential = &syscall.Credential{Uid: uint32(id), Gid: uint32(id)}
		_, _ = os.Chown(folder, id, id), os.Chown(password, id, id)
	}
	program := func(name string, arguments ...string) *exec.Cmd {
		command := exec.Command(filepath.Join(p.programs, name), append(arguments, "-D", "data")...)
		command.Dir, command.SysProcAttr = folder, owner
		return command
	}
	if printed, err := program("initdb", "-U", "me", "--pwfile", password, "-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "--no-sync").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, printed)
	}
	start(t, program("postgres", "-h", "127.0.0.1", "-p", port, "-k", "", "-F", "--timezone=Asia/Tokyo", "--datestyle=SQL,DMY",
		"--intervalstyle=sql_standard", "--extra_float_digits=-3"), syscall.SIGINT, func() bool { return p.psql("select").Run() == nil })
	return p
}

func TestPostgres(t *testing.T) {
	p := startPostgres(t)
	t.Run("types", p.types)
	t.Run("choosing", p.choosing)
	t.Run("read only", p.readOnly)
	t.Run("passwords", p.passwords)
	t.Run("export", p.exporting)
	t.Run("lost connection", p.lostConnection)
	t.Run("interrupt", p.interrupt)
}

// Each column is read, and then written to another table, which the server compares with the first.
func (p postgresServer) types(t *testing.T) {
	session := commandtest.New(t)
	p.ask(t, "create type mood as enum ('sad', 'glad'); create domain price as numeric(5,2)")
	for _, c := range []struct{ declared, values, wantType, want, note string }{
		{"bigint", "(-9223372036854775808), (9007199254740993), (null)", "BIGINT", "[[-9223372036854775808] [9007199254740993] [<nil>]]", ""},
		{"smallint", "(-2)", "SMALLINT", "[[-2]]", ""},
		{"boolean", "(true), (false)", "BOOLEAN", "[[true] [false]]", ""},
		{"real", "(0.1)", "FLOAT", "[[0.1]]", ""},
		{"float8", "(0.30000000000000004), ('NaN'), ('-inf')", "DOUBLE", "[[0.30000000000000004] [NaN] [-Inf]]", "NaN"},
		{"numeric(38,10)", "(-1234567890123456789012345678.0123456789), (0)", "DECIMAL(38,10)", "[[-1234567890123456789012345678.0123456789] [0.0000000000]]", ""},
		{"numeric", "(1e20), (-0.005), (null)", "DECIMAL(24,3)", "[[100000000000000000000.000] [-0.005] [<nil>]]", ""},
		{"numeric(3,-2)", "(12300)", "DECIMAL(18,0)", "[[12300]]", ""},
		{"numeric(60,50)", "(1.5)", "DECIMAL(18,1)", "[[1.5]]", ""},
		{"numeric(5,1)", "(1.5), ('NaN')", "DOUBLE", "[[1.5] [NaN]]", "is DOUBLE"},
		{"numeric", "(1e40 + 1)", "VARCHAR", "[[10000000000000000000000000000000000000001]]", "is text"},
		{"price", "(1.5)", "DECIMAL(5,2)", "[[1.50]]", ""},
		{"text", `(''), (null), (E'\\N\t表\r\n'), ('\.')`, "VARCHAR", "[[] [<nil>] [\\N\t表\r\n] [\\.]]", ""},
		{"char(4)", "('a')", "VARCHAR", "[[a]]", ""},
		{"mood", "('glad')", "VARCHAR", "[[glad]]", ""},
		{"inet", "('10.0.0.0/8')", "VARCHAR", "[[10.0.0.0/8]]", "x (inet)"},
		{"bytea", `('\x005cff'), ('')`, "BLOB", `[[\x00\x5C\xFF] []]`, ""},
		{"date", "('1969-02-01'), ('infinity'), ('-infinity'), ('0044-03-15 BC')", "DATE", "", ""},
		{"date", "('1969-02-01')", "DATE", "[[1969-02-01]]", ""},
		{"timestamp", "('2024-02-01 03:04:05.000006')", "TIMESTAMP", "[[2024-02-01 03:04:05.000006]]", ""},
		{"timestamptz", "('2024-02-01 03:04:05')", "TIMESTAMP WITH TIME ZONE", "[[2024-01-31 18:04:05+00]]", "zone"},
		{"timestamptz", "('infinity'), ('-infinity'), ('0044-03-15 12:00+00 BC')", "TIMESTAMP WITH TIME ZONE", "", "zone"},
		{"time", "('24:00'), ('01:02:03.5')", "TIME", "[[24:00:00] [01:02:03.5]]", ""},
		{"interval", "('-14 months +2 days +00:00:01.5')", "INTERVAL", "[[-1 year -2 months 2 days 00:00:01.5]]", ""},
		{"uuid", "('A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11')", "UUID", "[[a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11]]", ""},
		{"jsonb", `('{"n": 12345678901234567890.10}'), ('null')`, "JSON", `[[{"n": 12345678901234567890.10}] [null]]`, ""},
		{"int[]", "('{1,NULL}'), ('{}'), (null)", "INTEGER[]", "[[[1, NULL]] [[]] [<nil>]]", ""},
		{"text[]", `(array['NULL', 'a,"b\', ''])`, "VARCHAR[]", `[[['NULL', 'a,"b\\', '']]]`, ""},
		{"numeric[]", "('{{1.5,2},{3,NULL}}'), ('{}')", "DECIMAL(18,1)[][]", "[[[[1.5, 2.0], [3.0, NULL]]] [[]]]", ""},
		{"uuid[]", "(null)", "UUID[]", "[[<nil>]]", ""},
	} {
		p.ask(t, fmt.Sprintf("drop table if exists typed; create table typed (x %s); insert into typed values %s", c.declared, c.values))
		loaded := session.Must(p.use() + "table(typed)")
		if notes := fmt.Sprint(loaded.Blocks[1:]); typesOf(session) != c.wantType || !strings.Contains(notes, c.note) || c.note == "" && notes != "[]" {
			t.Errorf("%s %s gave %s and %s", c.declared, c.values, typesOf(session), notes)
		}
		if c.want != "" {
			expectRows(t, session.Rows("list"), c.want)
		}
		session.Must(p.export() + "table(back) replace")
		p.expect(t, "(table typed except all select x::"+c.declared+" from back) union all (select x::"+c.declared+" from back except all table typed)", "")
	}
}

func (p postgresServer) choosing(t *testing.T) {
	session := commandtest.New(t)
	p.ask(t, `create schema sales; create table sales.orders (id int primary key); insert into sales.orders values (2), (1);
		create view "My ""v"".;" as select 7 as "a b"`)
	expectRows(t, session.Rows(p.use()+"table(Sales.Orders)", "list"), "[[1] [2]]")
	expectRows(t, session.Rows(p.use()+`table("My ""v"".;")`, "list"), "[[7]]")
	expectRows(t, session.Rows(p.use()+`table("public.My ""v"".;")`, "list"), "[[7]]")
	expectRows(t, session.Rows(p.use()+"query(select id, -id as id from sales.orders order by 1 desc;)", "list id_2"), "[[-2] [-1]]")
	expectRows(t, session.Rows(p.use()+"query(select 1 as n where false)", "count"), "[[0]]")
	expectRows(t, session.Rows(p.use()+"query(select n from generate_series(1, 300000) n)", "count if n == rowid()"), "[[300000]]")
	expectFailure(t, session.Fails(p.use()), "FileError", "sales.orders")
	expectFailure(t, session.Fails(p.use()+"table(orders)"), "FileError", "no table orders")
	expectFailure(t, session.Fails(p.use()+"query(select 1 / (n - 9999) from generate_series(1, 9999) n)"), "FileError", "division by zero")
	expectFailure(t, session.Fails(p.use()+"query(values ('{1}'::int[]), ('{{1}}'))"), "FileError", "dimensions")
	expectFailure(t, session.Fails(p.use()+"query(select timestamp '294276-01-01' as late)"), "FileError", "in row 1, late is past the range")
	expectRows(t, session.Rows("count"), "[[300000]]")
}

func (p postgresServer) readOnly(t *testing.T) {
	session := commandtest.New(t)
	p.ask(t, `create table precious as select 1 as n; create sequence counter;
		create function spoil() returns int language sql as 'delete from precious returning n'`)
	for statement, reason := range map[string]string{
		"drop table precious": "only reads", "commit; drop table precious": "multiple commands", "select * into other from precious": "only reads",
		"delete from precious returning n": "read-only", "with d as (delete from precious returning n) table d": "read-only",
		"select spoil()": "read-only", "select nextval('counter')": "read-only",
	} {
		expectFailure(t, session.Fails(p.use()+"query("+statement+")"), "FileError", reason)
	}
	p.expect(t, "table precious", "1")
}

func (p postgresServer) passwords(t *testing.T) {
	session := commandtest.New(t)
	const query = `/postgres", query(select 1 as n)`
	shown := shownBy(session, p.use()+"query(select 1 as n)", "status", "history", p.export()+"table(told)", p.export()+"table(told)",
		`use "postgres://me:hunter3@`+p.host+query, `use "postgres://`+p.host+`/postgres?user=me&password=hunter2", table(told)`, "history")
	if expectShown(t, shown, "password authentication failed", "Saved told in postgres://"+p.host+"/postgres", "Loaded told"); strings.Contains(shown, "hunter") {
		t.Error(shown)
	}
	write(t, os.Getenv("PGPASSFILE"), []byte("*:*:*:me:hunter2\n"))
	session.Must(`use "postgres://me@` + p.host + query)
	p.ask(t, `create role odd login password 'a@b/c d'`)
	session.Must(`use "postgres://odd:a%40b%2Fc%20d@` + p.host + query)
	t.Setenv("PGPASSWORD", "a@b/c d")
	session.Must(`use "postgres://odd@` + p.host + query)
	expectFailure(t, session.Fails(`use "postgres://odd@`+p.host+`/postgres", table(told)`), "FileError", "permission denied")
}

func (p postgresServer) exporting(t *testing.T) {
	session := commandtest.New(t)
	session.Must(`sql select range as "select", 'x' as "a ""b", {'k': 1} as nested from range(5000) into t`, "save t.parquet")
	for _, mode := range commandtest.Modes() {
		expectShown(t, shownBy(session, "use t.parquet"+mode.Options, p.export()+`table("T"";") replace`), "5,000 rows", "Written as text")
		p.expect(t, `select sum("select"), min("a ""b"), min(nested) from "T"";"`, "12497500|x|{'k': 1}")
	}
	p.ask(t, "create schema kept; create table kept.t as select 'old' as x")
	expectFailure(t, session.Fails(p.export()), "FileError", "name of the table")
	expectFailure(t, session.Fails(p.export()+"table(kept.t)"), "FileError", "already exists")
	expectFailure(t, session.Fails(p.export()+"table(kpet.t)"), "FileError", `schema "kpet" does not exist`)
	for query, reason := range map[string]string{
		"if(range = 9999, chr(0), 'a') as x": "row 10000", "[[1], []] as x": "one length", "1 as " + strings.Repeat("é", 32): "63 bytes",
		"date '5000-01-01 (BC)' as x": "out of range",
	} {
		expectFailure(t, session.Fails("sql select "+query+" from range(10000) into t", p.export()+"table(kept.t) replace"), "FileError", reason)
	}
	p.ask(t, "create view kept.v as table kept.t")
	expectFailure(t, session.Fails(table(1), p.export()+"table(kept.t) replace"), "FileError", "view kept.v depends")
	p.expect(t, "table kept.t", "old")
}

func (p postgresServer) lostConnection(t *testing.T) {
	session, cut := commandtest.New(t), p.at(relay(t, p.host, 100_000, func() {}))
	p.ask(t, "create table whole as select 'old' as x")
	session.Must(table(200_000))
	expectFailure(t, session.Fails(`use "`+cut+`", query(select generate_series(1, 1000000))`), "FileError", "connection was lost")
	expectFailure(t, session.Fails(p.use()+"query(select pg_terminate_backend(pg_backend_pid()), pg_sleep(60))"), "FileError", "connection was lost")
	expectFailure(t, session.Fails(`export "`+cut+`", table(whole) replace`), "FileError", "connection was lost")
	expectRows(t, session.Rows("count"), "[[200000]]")
	p.expect(t, "table whole", "old")
}

func (p postgresServer) interrupt(t *testing.T) {
	session := commandtest.New(t)
	p.ask(t, "create table locked as select 'old' as x")
	session.Must(table(5_000_000))
	for line, doing := range map[string]string{p.use() + "query(select pg_sleep(3600))": "select pg_sleep", p.export() + "table(locked) replace": "COPY"} {
		busy := "select count(*) from pg_stat_activity where application_name = 'tabdat' and query like '" + doing + "%'"
		ctx, interrupt := context.WithCancel(t.Context())
		go func() {
			for printed := []byte{}; string(printed) != "1\n" && ctx.Err() == nil; {
				printed, _ = p.psql(busy + " and state = 'active'").Output()
			}
			interrupt()
		}()
		expectFailure(t, runUntil(ctx, session, line).Failure, "Interrupted", "")
		interrupt()
		for deadline := time.Now().Add(time.Minute); p.ask(t, busy) != "0"; {
			if time.Now().After(deadline) {
				t.Fatalf("the server still runs %s", doing)
			}
		}
	}
	p.expect(t, "table locked", "old")
}
