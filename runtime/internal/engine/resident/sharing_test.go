package resident

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/columns"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

const manyRows = 100_000

func bytesOfAll(all ...data) int64 {
	var nodes []plan.Node
	for _, d := range all {
		nodes = append(nodes, d.Node)
	}
	tables, _ := plan.Sources(nodes...)
	return plan.BytesOf(tables)
}

func TestAStepStoresOnlyWhatItMakes(t *testing.T) {
	e := open(t)
	d := data{loaded(t, e, manyRows)}
	groups := stored(t, e, data{d.Group(d.columns("few"), plan.Named{Name: "n", Expr: expr.RowCount()})})
	for name, step := range map[string]struct {
		data
		bytesForRow int64
	}{
		"a group's mean": {d.by("few", "", "m = mean(x)"), 4}, "a lag": {d.by("few", "day", "l = lag(line)"), 4},
		"a sort": {d.sort("x"), 4}, "a left join": {d.join(plan.LeftJoin, groups, "few"), 4},
		"mended text": {d.set("word = upper(word)"), 0}, "a few rows more": {d.stack(data{d.Slice(0, 10)}), 0},
	} {
		if added := bytesOfAll(d, stored(t, e, step.data)) - bytesOfAll(d); added > step.bytesForRow*manyRows+4096 {
			t.Errorf("%s adds %d bytes to a table of %d", name, added, bytesOfAll(d))
		}
	}
}

func known(e *Engine, d data, name string) columns.Column {
	if set := e.memory.sets[keyOf(plan.RowSource(d.Node))]; set != nil {
		return set.known[d.ref(name).Field]
	}
	return columns.Column{}
}

func TestACostlyColumnIsComputedOnceAndGoesWithItsVariable(t *testing.T) {
	e := open(t)
	for name, source := range map[string]plan.Relation{"columns": loaded(t, e, manyRows), "files": inFiles(t, manyRows, false)} {
		first := data{source}.set(`line = regexreplace(line, "1", "one")`)
		look := func(d data) {
			e.Retain([]plan.Relation{d.Relation})
			rowsIn(t, e, data{d.where(`line == "one"`).Aggregate(nil, plan.Named{Expr: expr.RowCount()})})
			e.memory.tidy()
		}
		e.Retain([]plan.Relation{first.Relation})
		if rowsIn(t, e, data{first.Slice(0, 5)}); known(e, first, "line").Base != nil {
			t.Errorf("%s: a look at five rows computed all", name)
		}
		look(first)
		computed := known(e, first, "line")
		if look(first); computed.Base == nil || known(e, first, "line") != computed {
			t.Errorf("%s: the column was not kept", name)
		}
		second := first.set(`line = regexreplace(line, "2", "two")`)
		e.Retain([]plan.Relation{second.Relation})
		if e.memory.tidy(); known(e, first, "line") != computed {
			t.Errorf("%s: the column went while the next still needed it", name)
		}
		if look(second); known(e, first, "line").Base != nil || known(e, second, "line").Base == nil {
			t.Errorf("%s: the column stayed after it was replaced", name)
		}
	}
}

func TestACheapLookAtFewRowsOfAFileKeepsNothing(t *testing.T) {
	e := open(t)
	d := data{inFiles(t, manyRows, true)}.set("y = x * 2").where("few > 0")
	e.Retain([]plan.Relation{d.Relation})
	rowsIn(t, e, data{d.Group(d.columns("word"), plan.Named{Expr: expr.Statistic(expr.SD, d.ref("y"))})})
	if e.memory.bytes > 4096 {
		t.Errorf("it keeps %d bytes", e.memory.bytes)
	}
}

func TestLooksAtMostRowsOfAFileKeepTheFiltersColumns(t *testing.T) {
	e, reference := open(t), plain(t)
	source := data{inFiles(t, manyRows, false)}
	d := source.set("x = x + few").where("many > 20 | !flag").set("odd = cond(x > 0, odd, ln(-x))")
	e.Retain([]plan.Relation{d.Relation})
	// The later looks find some columns in memory, and the last all.
	for _, look := range []data{
		streamable(d, "word"), streamable(d.where("flag"), ""), streamable(d.set("word = upper(word)"), "word"), streamable(d.where("id < 9"), "day"),
		{d.Group(d.columns("flag"), plan.Named{Expr: expr.Statistic(expr.Sum, d.ref("many"))})},
	} {
		expectSame(t, rowsIn(t, e, look), rowsIn(t, reference, look))
		if e.memory.tidy(); known(e, source, "many").Base == nil || known(e, source, "few").Base != nil {
			t.Fatalf("it keeps %d bytes, and not just those of the filter", e.memory.bytes)
		}
	}
}

func TestLongTextsOfAFileAreNotBroughtPastTheLimit(t *testing.T) {
	e := open(t)
	d := data{inFiles(t, manyRows, true)}.set(`line = concat(line, "` + strings.Repeat("x", 1000) + `")`).where("id > 0").keep("id line few")
	path := filepath.Join(t.TempDir(), "long.parquet")
	must(0, e.Engine.WriteParquet(t.Context(), d.Relation, path))
	e.limits.MemoryBytes = 150 << 20
	file := &plan.File{Path: path, Info: must(os.Stat(path)), Private: true}
	long := data{plan.FromFiles(&plan.ScanFiles{Files: []*plan.File{file}, Columns: d.Columns, Position: expr.NewField()}, manyRows-1)}
	if _, isHere := frameOf(stored(t, e, long.by("few", "", "n = rowid()").where("n < 9")).Node); isHere {
		t.Error("the texts wait to be read, with no room for them")
	}
}

func TestOnlyPrivateFilesAreReadLater(t *testing.T) {
	e := open(t)
	for _, private := range []bool{true, false} {
		source := data{inFiles(t, manyRows, private)}
		want := rowsIn(t, e, source.keep("line"))
		d := stored(t, e, source.by("few", "", "m = mean(x)"))
		if _, files := plan.Sources(d.Node); private != (len(files) == 2) {
			t.Fatalf("with private %t the table needs %d files", private, len(files))
		}
		if _, files := plan.Sources(source.Node); !private {
			must(0, errors.Join(os.Remove(files[0].Path), os.Remove(files[1].Path)))
		}
		expectSame(t, rowsIn(t, e, d.keep("line")), want)
	}
}

func TestALowerLimitMovesTablesToDuckDB(t *testing.T) {
	e := open(t)
	small, large := data{loaded(t, e, 10)}, stored(t, e, data{inFiles(t, 4*manyRows, true)}.sort("x"))
	want := rowsIn(t, e, large.keep("id word"))
	must(0, e.Limit(t.Context(), engine.Limits{MemoryBytes: 100 << 20, Threads: 1}))
	_, smallIsHere := frameOf(small.Node)
	if _, largeIsHere := frameOf(large.Node); largeIsHere || !smallIsHere {
		t.Errorf("the large table is here: %t, and the small one: %t", largeIsHere, smallIsHere)
	}
	expectSame(t, rowsIn(t, e, large.keep("id word")), want)
	if _, isHere := frameOf(loaded(t, e, 10*manyRows).Node); isHere {
		t.Error("rows that do not fit were loaded here")
	}
}

// countdown is a context that ends at its nth check.
type countdown struct {
	context.Context
	left chan struct{}
}

func (c countdown) Err() error {
	select {
	case <-c.left:
		return nil
	default:
		return context.Canceled
	}
}

func TestAnInterruptAtAnyPointLeavesNothingHalfDone(t *testing.T) {
	e, reference := open(t), plain(t)
	job := func(d data) data {
		return d.set("word = upper(word)").where("x > 0").by("word", "day", "l = lag(x)", "m = median(x)").sort("far -l").keep("id l m")
	}
	want, d := rowsIn(t, reference, job(data{loaded(t, reference, manyRows/2)})), job(data{loaded(t, e, manyRows/2)})
	e.Retain([]plan.Relation{d.Relation})
	for checks := 0; ; checks += 1 + checks/4 {
		e.memory.forget()
		ctx := countdown{context.Background(), make(chan struct{}, checks)}
		for range checks {
			ctx.left <- struct{}{}
		}
		_, err := e.Store(ctx, d.Relation)
		t.Run(fmt.Sprint("after ", checks), func(t *testing.T) { expectSame(t, rowsIn(t, e, d), want) })
		if err == nil && checks < 20 {
			t.Errorf("the work looked for an interrupt only %d times", checks)
		}
		if err == nil {
			return
		} else if !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
	}
}
