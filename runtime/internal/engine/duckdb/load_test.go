package duckdb

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

func TestLoadedRowsComeBackInOrder(t *testing.T) {
	engine := open(t)
	const rows = 300_000
	columns := expr.Schema{expr.NewColumn("n", expr.Integer), expr.NewColumn("s", expr.Varchar), expr.NewColumn("d", expr.Date)}
	batch := plan.Batch{Rows: rows, Vectors: make([]plan.Vector, 3)}
	var want [][]result.Value
	for row := range int64(rows) {
		text := strings.Repeat("é\x00", int(row%9))
		batch.Vectors[0].Ints = append(batch.Vectors[0].Ints, row)
		batch.Vectors[1].Texts = append(batch.Vectors[1].Texts, text)
		batch.Vectors[1].Missing = append(batch.Vectors[1].Missing, row%7 == 0)
		batch.Vectors[2].Ints = append(batch.Vectors[2].Ints, -row)
		want = append(want, []result.Value{row, text, result.Date(-row)})
		if row%7 == 0 {
			want[row][1] = nil
		}
	}
	stored, err := engine.Load(t.Context(), columns, func(add func(*plan.Batch) error) error { return add(&batch) })
	if err != nil {
		t.Fatal(err)
	}
	got, err := query(t.Context(), engine, "FROM "+nameOf(stored))
	if err != nil || stored.Rows != rows || !reflect.DeepEqual(got, want) {
		t.Fatalf("%d rows stored and %d read, with error %v; or their values differ", stored.Rows, len(got), err)
	}
}

func TestFailedLoadLeavesNoTable(t *testing.T) {
	engine := open(t)
	batch := plan.Batch{Rows: 1, Vectors: []plan.Vector{{Ints: []int64{1212}}}}
	_, err := engine.Load(t.Context(), expr.Schema{expr.NewColumn("x", expr.TinyInt)},
		func(add func(*plan.Batch) error) error { return add(&batch) })
	if err == nil || !strings.Contains(err.Error(), "1212") {
		t.Fatalf("got error %v", err)
	}
	if tables, _ := query(t.Context(), engine, "SHOW TABLES"); len(tables) > 0 {
		t.Fatalf("left %v", tables)
	}
}

func TestErrorLateInAStreamIsReported(t *testing.T) {
	err := open(t).connect(t.Context(), func(conn *connection) error {
		return conn.stream("SELECT if(i < 3000000, i, error('late')) FROM range(4000000) t(i)", func(*plan.Batch, []expr.Type) error { return nil })
	})
	if err == nil || !strings.Contains(err.Error(), "late") {
		t.Fatalf("got error %v", err)
	}
}

func TestCancellingStopsAQuery(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err := query(ctx, open(t), "SELECT count(*) FROM range(1000000000000) t(i) WHERE hash(i) % 7 = 3")
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got error %v", err)
	}
}
