package script_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
)

func holdings(session commandtest.Session) string {
	tables, files := session.Holdings()
	return fmt.Sprintf("%d tables, %d files", tables, files)
}

func repeat(times int, lines ...string) string {
	return fmt.Sprintf("quietly forvalues i = 1/%d {\n%s\n}", times, strings.Join(lines, "\n"))
}

func TestUndoIsBoundedInSteps(t *testing.T) {
	session := start(t)
	session.Must("use six.parquet", repeat(state.MaxUndoSteps+5, "replace x = $i"))
	expectFailure(t, session.Fails(fmt.Sprint("undo ", state.MaxUndoSteps+1)), "ExecutionError", "only 50 changes")
	expect(t, session.Rows(fmt.Sprint("undo ", state.MaxUndoSteps), "list x in 1"), "[[5]]")
	expectFailure(t, session.Fails("undo"), "ExecutionError", "no change")
}

func TestUndoIsBoundedInMemory(t *testing.T) {
	session := start(t)
	// Each table counts for 24 MB, so two fit beside the active one.
	session.Must("set memory 64MB", "set threads 1", repeat(5, "sql select $i::bigint as turn from range(3000000) into t"))
	expectFailure(t, session.Fails("undo 4"), "ExecutionError", "can be taken back")
	expect(t, session.Rows("undo 2", "head 1"), "[[3]]")
}

func TestTheBoundOnUndoCountsTheLengthOfTexts(t *testing.T) {
	session := start(t)
	// Again each table has 24 MB, but in few rows.
	session.Must("set memory 64MB", "set threads 1", repeat(5, "sql select $i as turn, repeat(md5(n::varchar), 30) as s from range(25000) t(n) into t"))
	expectFailure(t, session.Fails("undo 4"), "ExecutionError", "can be taken back")
	expect(t, session.Rows("undo 2", "list turn in 1"), "[[3]]")
}

func TestWhatNothingReachesIsFreed(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	session := start(t)
	forgetPast := repeat(state.MaxUndoSteps+1, "use six.parquet, lazy")
	session.Must("use six.parquet", "store snapshot", "sort -x", "preserve", "sort x")
	expect(t, holdings(session), "2 tables, 1 files")
	session.Must("undo")
	expect(t, holdings(session), "1 tables, 1 files")
	session.Must(forgetPast)
	expect(t, holdings(session), "1 tables, 1 files")
	expect(t, session.Rows("restore", "list id in 1"), "[[6]]")
	session.Must(forgetPast, "drop table snapshot")
	expect(t, holdings(session), "0 tables, 0 files")

	for range 3 {
		runCell(session, "a", "use six.parquet", "sort -x")
		session.Fails("use six.parquet, into(active)")
		session.Try(t.Context(), "sort x")
	}
	expect(t, holdings(session), "1 tables, 1 files")
	snapshots, _ := filepath.Glob(filepath.Join(temporary, "tabdat-session-*", "*.parquet"))
	expect(t, len(snapshots), "1")
}

func TestASourceThatIsDeletedOrRewritten(t *testing.T) {
	for name, change := range map[string]func(*testing.T){
		"deleted":     func(t *testing.T) { expect(t, os.Remove("six.parquet"), "<nil>") },
		"overwritten": func(t *testing.T) { write(t, "six.parquet", "not Parquet") },
		"replaced": func(t *testing.T) {
			commandtest.Another(t).Must("use six.parquet", "replace x = x + 1", "save six.parquet, replace")
		},
	} {
		t.Run(name, func(t *testing.T) {
			inEachMode(t, func(t *testing.T, session commandtest.Session, mode commandtest.Mode) {
				session.Must("keep if id < 3", "store named", "use six.parquet"+mode.Options, "keep if id < 3", "list")
				change(t)
				if mode.Options == "" {
					expect(t, session.Rows("list x"), "[[10] [20]]")
					return
				}
				for _, command := range []string{"list", "count", "summarize x", "sort x", "sql from active", "save out.parquet", "export out.csv"} {
					expectFailure(t, session.Fails(command), "FileError", "six.parquet")
				}
				expect(t, session.Rows("use named", "list x"), "[[10] [20]]")
			})
		})
	}
}

func TestSavingOverASourceKeepsThePast(t *testing.T) {
	inEachMode(t, func(t *testing.T, session commandtest.Session, _ commandtest.Mode) {
		expect(t, session.Rows("preserve", "replace x = x + 1", "save six.parquet, replace", "list x in 1"), "[[11]]")
		expect(t, session.Rows("undo", "list x in 1"), "[[10]]")
		expect(t, session.Rows("use six.parquet", "restore", "list x in 1"), "[[10]]")
	})
}
