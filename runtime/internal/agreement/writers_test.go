package agreement

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/duckdb"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/parquet"
)

var (
	foreignWriters  = []string{"pyarrow", "duckdb", "polars"}
	writerScript, _ = filepath.Abs("testdata/writers.py")
)

// writers puts tables in Parquet files, by our own engine or by other programs. Those have their own
// ideas of statistics, which engines take short cuts by.
type writers struct {
	ours    *duckdb.Engine
	orders  io.Writer
	answers io.Reader
	// divided counts each writer's files that have several row groups.
	divided map[string]int
}

func newWriters(t *testing.T) *writers {
	ours, err := duckdb.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(ours.Close)
	python := exec.Command(cmp.Or(os.Getenv("TABDAT_PYTHON"), "python3"), writerScript)
	python.Stderr = os.Stderr
	orders, _ := python.StdinPipe()
	answers, _ := python.StdoutPipe()
	if err := python.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := cmp.Or(orders.Close(), python.Wait()); err != nil {
			t.Error(err)
		}
	})
	return &writers{ours, orders, answers, map[string]int{}}
}

// drawWriter gives one that has the table's types. The DuckDB in Python has no nanoseconds with a zone.
func drawWriter(t *rapid.T, data table) string {
	writer := oneOf(t, append(foreignWriters, "pyarrow", "tabdat")...)
	if writer == "duckdb" && slices.ContainsFunc(data.columns, func(c column) bool { return c.sqlType == expr.TimestampTZNS }) {
		return "pyarrow"
	}
	return writer
}

func (w *writers) write(t *rapid.T, writer string, data table, path string) {
	var err error
	if writer == "tabdat" {
		err = w.ours.Exec(t.Context(), "COPY ("+data.query()+") TO "+duckdb.Quote(path))
	} else {
		err = w.writeInPython(writer, data, path, oneOf(t, 1, 2, 3, 5, 100))
	}
	if err == nil && (writer == "tabdat" || writer == "duckdb") {
		// DuckDB cannot name columns age and Age.
		err = parquet.Describe(path, mapped(data.columns, func(c column) expr.Column { return expr.NewColumn(c.name, c.sqlType) }))
	}
	if err != nil {
		t.Fatal(err)
	}
}

func (w *writers) writeInPython(writer string, data table, path string, groupRows int) error {
	columns := mapped(upTo(len(data.columns)), func(i int) map[string]any {
		c := data.columns[i]
		if writer == "duckdb" {
			c.name = fmt.Sprint("c", i)
		}
		return map[string]any{"Name": c.name, "Type": c.sqlType, "Values": mapped(data.rows, func(row []value) any { return forPython(row[i], c) })}
	})
	var groups int
	err := json.NewEncoder(w.orders).Encode(map[string]any{"Writer": writer, "Path": path, "GroupRows": groupRows, "Columns": columns})
	if err == nil {
		_, err = fmt.Fscanln(w.answers, &groups)
	}
	if groups > 1 {
		w.divided[writer]++
	}
	return err
}

func forPython(v value, c column) any {
	switch v := v.(type) {
	case nil, string:
		return v
	case float64:
		if math.IsInf(v, 0) {
			if v > 0 {
				return "inf"
			}
			return "-inf"
		}
		return strconv.FormatFloat(v, 'g', -1, 64)
	case bool, day:
		return fmt.Sprint(v)
	case moment:
		if c.sqlType.Nanoseconds() {
			return fmt.Sprint(timeOf(v).UnixNano())
		}
		return fmt.Sprint(v.micros)
	}
	return show(v)
}
