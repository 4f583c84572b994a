package inspect_test

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/script"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

func withParts(t *testing.T) commandtest.Session {
	t.Helper()
	commandtest.New(t).Must("forvalues part = 1/2 {",
		"sql select (i * 37 % 101)::int as x, nullif(i % 5, 0)::int as g, md5(i::varchar) as s from range($part * 100, $part * 100 + 90) t(i) into t",
		"save part$part.parquet", "}")
	return commandtest.InNotebook(t)
}

func openView(session commandtest.Session, id, text string) string {
	outcomes := session.Cell(script.Cell{ID: id, Text: text})
	for _, block := range outcomes[len(outcomes)-1].Blocks {
		if table, isTable := block.(*result.Table); isTable {
			return table.View
		}
	}
	return ""
}

// The commands keep, sort and list are the reference for a window.
func TestAWindowIsWhatKeepSortAndListGive(t *testing.T) {
	for _, mode := range commandtest.Modes() {
		session := withParts(t)
		for _, load := range []string{"use part1.parquet$MODE", "use part*.parquet$MODE", "use part1.parquet$MODE\ndrop if g == 1\nreplace s = upper(s)",
			"use part*.parquet$MODE\nsort -s", "use part1.parquet$MODE\nkeep in 3/70", "use part1.parquet$MODE\nstore t\nappend t", "use part1.parquet$MODE\nkeep if x < 0"} {
			for _, chosen := range []string{"", "if x > mean(x)", "in 5/60"} {
				load := strings.ReplaceAll(load, "$MODE", mode.Options)
				view := openView(session, "", "let low = 20\n"+load+"\nbrowse s g "+chosen)
				for _, window := range []command.Window{{}, {Filter: "x > $low"}, {Sort: "-g"}, {Filter: "if g != null", Sort: "g -x"}} {
					reference := []string{load, "generate number = rowid()"}
					if chosen != "" {
						reference = append(reference, "keep "+chosen)
					}
					if window.Filter != "" {
						reference = append(reference, "keep if "+strings.TrimPrefix(window.Filter, "if "))
					}
					if window.Sort != "" {
						reference = append(reference, "sort "+window.Sort)
					}
					all := session.Rows(append(reference, "set max_rows 1000", "list number s g")...)
					for _, first := range []int{0, 17, max(0, len(all)-3), len(all) + 1} {
						window.FirstRow, window.Rows, window.Columns = int64(first), 9, 5
						page, failure := session.Browse(t.Context(), view, window)
						got := numbered(page)
						want := append([][]result.Value{}, all[min(first, len(all)):min(first+9, len(all))]...)
						if failure != nil || page.TotalRows != int64(len(all)) || !reflect.DeepEqual(got, want) {
							t.Fatalf("%s\nbrowse %s\n%+v\ngives %d rows, %v, %v\nwant %d, %v", load, chosen, window, page.TotalRows, got, failure, len(all), want)
						}
					}
				}
			}
		}
	}
}

// With little memory, the rows of a window are read one by one from the files that have them. A list leaves the whole plan to DuckDB.
func TestWindowsOfDataThatStayInTheirFiles(t *testing.T) {
	const perFile = 400_000
	commandtest.New(t)
	for _, folder := range []string{"all/part=0", "all/part=1"} {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	commandtest.Another(t).Must("forvalues part = 0/1 {",
		fmt.Sprintf("sql select i as id, i * 7919 %% 800011 as key, md5(i::varchar) as s, [i] as items from range($part * %d, ($part + 1) * %[1]d) t(i) into t", perFile),
		"save all/part=$part/data.parquet", "}")
	session := commandtest.InNotebook(t)
	session.Must("set memory 100MB", "set threads 2")
	for _, shown := range []string{"id part s twice", "id items"} {
		load := "use all, lazy\ngenerate twice = 2 * id\ndrop if mod(id, 3) == 0"
		view := openView(session, "", load+"\nbrowse "+shown)
		for _, sort := range []string{"", "-key"} {
			reference := []string{load, "generate number = rowid()"}
			if sort != "" {
				reference = append(reference, "sort "+sort)
			}
			unbounded := commandtest.Another(t)
			unbounded.Must(reference...)
			// The second window spans both files.
			for _, first := range []int64{0, perFile*2/3 - 10, perFile*4/3 - 20} {
				page, failure := session.Browse(t.Context(), view, command.Window{Sort: sort, FirstRow: first, Rows: 20, Columns: 9})
				want := unbounded.Rows(fmt.Sprintf("list number %s in %d/%d", shown, first+1, first+20))
				if got := numbered(page); failure != nil || !reflect.DeepEqual(got, want) {
					t.Fatalf("%s by %q from %d gives %v, %v\nwant %v", shown, sort, first, got, failure, want)
				}
			}
		}
	}
}

func numbered(page command.Page) [][]result.Value {
	rows := [][]result.Value{}
	for i, row := range page.Rows {
		rows = append(rows, append([]result.Value{page.Numbers[i]}, row...))
	}
	return rows
}

func TestAViewKeepsItsDataAndChangesNothing(t *testing.T) {
	session := withParts(t)
	view := openView(session, "a", "use part1.parquet, lazy\nbrowse x")
	session.Must("replace x = 0", "save part1.parquet, replace", "use part2.parquet")
	before := session.State()
	page, failure := session.Browse(t.Context(), view, command.Window{Filter: "runiform() < 2", Sort: "-x", Rows: 1, Columns: 1})
	if got := fmt.Sprint(page.Rows, failure); got != "[[100]] <nil>" || session.State().ChangedSince(before) {
		t.Errorf("got %s", got)
	}
}

func TestOnlyTheLatestViewsAreKept(t *testing.T) {
	session := withParts(t)
	isKept := func(view string) bool {
		_, failure := session.Browse(t.Context(), view, command.Window{Sort: "x"})
		return failure == nil
	}
	first := openView(session, "a", "use part1.parquet\nbrowse")
	second := openView(session, "b", "browse")
	if again := openView(session, "b", "browse"); !isKept(first) || isKept(second) || !isKept(again) {
		t.Error("a cell's new view must replace its own old one alone")
	}
	session.Must("forvalues i = 1/20 {\nbrowse\n}")
	if tables, _ := session.Holdings(); isKept(first) || tables > 0 {
		t.Errorf("the oldest views are kept, with %d tables", tables)
	}
}
