package script_test

import (
	"os"
	"strings"
	"testing"
)

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(strings.TrimPrefix(string(text), "\ufeff"), "\r", "")
}

func TestSavingWritesMoreThanIsShown(t *testing.T) {
	session := start(t)
	expect(t, session.Rows("use six.parquet", "set max_rows 2", "list id, saving(ids.csv)"), "[[1] [2]]")
	expect(t, read(t, "ids.csv"), "id\n1\n2\n3\n4\n5\n6")
	expect(t, shown(session, `quietly count, saving="a, (b).CSV"`), "")
	expect(t, read(t, "a, (b).CSV"), "Count\n6")
}

func TestSavingOverwritesDataOnlyWhenAsked(t *testing.T) {
	session := start(t)
	write(t, "theirs.csv", "precious")
	expectFailure(t, session.Fails("use six.parquet", "count, saving(theirs.csv)"), "FileError", "already exists")
	expect(t, read(t, "theirs.csv"), "precious")
	runCell(session, "a", "keep in 1/3", "count, saving(theirs.csv, REPLACE)")
	expect(t, read(t, "theirs.csv"), "Count\n3")
	runCell(session, "a", "keep in 1/2", "count, saving(theirs.csv)")
	expect(t, read(t, "theirs.csv"), "Count\n2")
	expectFailure(t, session.Fails("count, saving(count.doc)"), "SyntaxError", "none of these")
}
