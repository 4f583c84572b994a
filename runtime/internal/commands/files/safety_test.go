package files_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/script"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var extensions = []string{"parquet", "csv", "tsv", "csv.gz", "dta", "xlsx", "feather", "json", "jsonl"}

func table(rows int) string {
	return fmt.Sprintf("sql select range as id, md5(range::varchar) as name from range(%d) into t", rows)
}

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func expectRows(t *testing.T, got [][]result.Value, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func expectFailure(t *testing.T, failure *result.Failure, kind, phrase string) {
	t.Helper()
	if failure == nil || failure.Type != kind || !strings.Contains(failure.Message, phrase) {
		t.Errorf("got %+v, want a %s that says %q", failure, kind, phrase)
	}
}

func temporaries() []string {
	paths, _ := filepath.Glob(".tabdat-*")
	return paths
}

func expectUntouched(t *testing.T, path string) {
	t.Helper()
	if got := read(t, path); string(got) != "old" || temporaries() != nil {
		t.Errorf("%s holds %.20q, beside %v", path, got, temporaries())
	}
}

func TestAnInterruptLeavesTheOldFile(t *testing.T) {
	session := commandtest.New(t)
	session.Must(table(1_000_000))
	for _, extension := range extensions {
		path := "out." + extension
		write(t, path, []byte("old"))
		ctx, interrupt := context.WithCancel(t.Context())
		go func() {
			for temporaries() == nil && ctx.Err() == nil {
				time.Sleep(100 * time.Microsecond)
			}
			interrupt()
		}()
		var last result.Outcome
		session.Run(ctx, script.Cell{Text: "save " + path + ", replace"}, script.Listener{Outcome: func(outcome result.Outcome) { last = outcome }})
		interrupt()
		expectFailure(t, last.Failure, "Interrupted", "")
		expectUntouched(t, path)
	}
}

func TestAFullDiskLeavesTheOldFile(t *testing.T) {
	commandtest.WithSmallDisk(t, func(fill func(uint64)) {
		session := commandtest.New(t)
		session.Must(table(20_000), "save source.parquet")
		fill(100_000)
		for _, use := range []string{"use t", "use source.parquet, lazy", "use source.parquet, lazy engine=polars"} {
			for _, extension := range extensions {
				path := "out." + extension
				write(t, path, []byte("old"))
				failure := session.Fails(use, "save "+path+", replace")
				expectFailure(t, failure, "FileError", "cannot write "+path)
				expectFailure(t, failure, "FileError", "ile too large")
				expectUntouched(t, path)
			}
		}
		expectFailure(t, session.Fails("use source.parquet"), "FileError", "private copy")
	})
}

func TestDamagedFilesAreRefusedAndTheDataStay(t *testing.T) {
	session := commandtest.New(t)
	session.Must(table(500))
	for _, extension := range extensions {
		session.Must("save whole." + extension)
	}
	session.Must("keep if id < 3")
	refused := func(extension string, data []byte) {
		t.Helper()
		write(t, "bad."+extension, data)
		for _, options := range []string{"", ", lazy"} {
			expectFailure(t, session.Fails("use bad."+extension+options), "FileError", "cannot read bad."+extension+": ")
		}
	}
	for _, extension := range extensions {
		whole := read(t, "whole."+extension)
		refused(extension, nil)
		// Plain delimited text that ends at the end of a cell is a whole, shorter file.
		if extension == "csv" || extension == "tsv" {
			refused(extension, whole[:bytes.LastIndexByte(whole[:len(whole)-1], '\n')+2])
		} else {
			for _, size := range []int{10, len(whole) / 2, len(whole) - 5} {
				refused(extension, whole[:size])
			}
		}
		for _, binary := range []string{"parquet", "csv.gz", "dta", "xlsx", "feather"} {
			if binary != extension {
				refused(extension, read(t, "whole."+binary))
				refused(binary, whole)
			}
		}
	}
	expectRows(t, session.Rows("count"), "[[3]]")
}

func TestDamageWithinParquetIsNamedWhenItIsRead(t *testing.T) {
	session := commandtest.New(t)
	session.Must(table(5000), "save whole.parquet")
	for _, start := range []int{len("PAR1"), 1000} {
		data := read(t, "whole.parquet")
		copy(data[start:], bytes.Repeat([]byte{0xff}, 2000))
		write(t, "bad.parquet", data)
		expectFailure(t, session.Fails("use bad.parquet", "summarize id"), "FileError", "damaged")
	}
}

func TestSavingOverASourceChangesNoData(t *testing.T) {
	for _, mode := range commandtest.Modes() {
		t.Run(mode.Name, func(t *testing.T) {
			session := commandtest.New(t)
			session.Must(table(5), "save all/a.parquet", "save all/b.parquet", "use all/a.parquet, into(kept)")
			if err := os.Symlink("all/a.parquet", "link.parquet"); err != nil {
				t.Fatal(err)
			}
			before := session.Rows("use all"+mode.Options, "replace id = id + 100", "list")
			if after := session.Rows("save link.parquet, replace", "save all/b.parquet, replace", "list"); !reflect.DeepEqual(after, before) {
				t.Errorf("the data were %v, and are %v", before, after)
			}
			expectRows(t, session.Rows("use kept", "count if id < 100"), "[[5]]")
			expectRows(t, session.Rows("use all", "count if id >= 100"), "[[20]]")
		})
	}
}

func TestPolarsSavesWithoutFallingBack(t *testing.T) {
	session := commandtest.New(t)
	session.Must(table(5), "save in.parquet", "use in.parquet, lazy engine=polars", "generate ID = id * 2", `label variable ID "Twice"`)
	if session.Must("save out.parquet", "export out.csv"); commandtest.ModeOf(session.Session) != "polars" {
		t.Error("the data fell back")
	}
	if !bytes.Contains(read(t, "out.parquet"), []byte("Polars")) {
		t.Error("another engine wrote the file")
	}
	expectRows(t, session.Rows("use out.parquet", "describe ID"), "[[ID DECIMAL(38,0) Twice]]")
}

func TestASheetHasALastRow(t *testing.T) {
	session := commandtest.New(t)
	write(t, "out.xlsx", []byte("old"))
	expectFailure(t, session.Fails("sql from range(1048576) into t", "export out.xlsx, replace"), "FileError", "1048575 rows")
	expectUntouched(t, "out.xlsx")
}
