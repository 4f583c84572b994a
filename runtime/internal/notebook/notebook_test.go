package notebook_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/render"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/script"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var fiveCells = []string{"use twelve.parquet", "keep if a > 8", "replace m = m / 1000", "generate k = m * 2", "display sum(k)"}

func TestAFilterIsWidenedAndTheCellsBelowRunAgain(t *testing.T) {
	for _, mode := range commandtest.Modes() {
		t.Run(mode.Name, func(t *testing.T) {
			withAndWithoutExtension(t, func(t *testing.T, extension bool) {
				e := ranAll(t, extension, append([]string{fiveCells[0] + mode.Options}, fiveCells[1:]...)...)
				expect(t, e.cells[4].output, "84")
				expect(t, e.edit(1, "keep if a > 6").notes, "Took back this cell's last run, so 3 later cells must run again.")
				expect(t, e.names(), "a m g")
				e.runFrom(2)
				expect(t, e.cells[4].output, "114")
				expect(t, e.cells[2].notes+e.cells[3].notes+e.cells[4].notes, "")
			})
		})
	}
}

func TestACellThatOnlySetsSomethingCountsLikeAnyOther(t *testing.T) {
	for _, setting := range []string{"seed 3", "let n = 1", `label define yes 1 "Yes"`, `label variable m "Mass"`, "undo", "store t", "regress m a g", "preserve", "set max_rows 3"} {
		t.Run(setting, func(t *testing.T) {
			e := ranAll(t, false, "use twelve.parquet\nreplace m = m * a\nkeep if a > 2", setting, "generate u = runiform()", "list")
			expectIn(t, e.run(1).notes, "2 later cells must run again")
			e.runFrom(2)
			e.requireFresh()
		})
	}
}

func TestALookTakesNothingBack(t *testing.T) {
	cells := []string{"use twelve.parquet", "quietly count\ndisplay r(N)", "keep if a > 8", "count"}
	e := ranAll(t, false, cells...)
	expect(t, e.run(1).output+e.cells[1].notes, "4")

	e = ranAll(t, true, cells...)
	expect(t, e.run(1).output, "12")
	expect(t, e.cells[1].notes, "These are the data as at this cell; they have since changed.")
	expect(t, e.Rows("count"), "[[4]]")
	expect(t, e.run(3).notes, "")
	expect(t, e.edit(1, "display 1").notes, "")
	expect(t, e.stale(), "[]")
}

func TestALookThatBecomesAChangeRunsAtItsPlace(t *testing.T) {
	withAndWithoutExtension(t, func(t *testing.T, extension bool) {
		e := ranAll(t, extension, "use twelve.parquet", "count", "keep in 1/3", "list")
		e.run(1)
		expectIn(t, e.edit(1, "keep if g == 1").notes, "2 later cells must run again")
		e.runFrom(2)
		e.requireFresh()
	})
}

func TestALookThatIsRunOutOfTurnStaysBelowTheCellsAboveIt(t *testing.T) {
	e := ranAll(t, false, fiveCells...)
	for _, at := range []int{1, 4, 2, 3} {
		e.run(at)
	}
	expect(t, e.edit(4, "replace k = k + 1").notes, "")
	e.requireFresh()
}

func TestResultsComeFromTheLookAboveAsItIsNow(t *testing.T) {
	withAndWithoutExtension(t, func(t *testing.T, extension bool) {
		e := ranAll(t, extension, "use twelve.parquet", "summarize m", "replace m = m - r(mean)", "summarize a", "display max(m)")
		e.edit(1, "summarize m if a < 4, saving(summary.md)")
		saved, _ := os.ReadFile("summary.md")
		e.runFrom(2)
		expect(t, e.cells[4].output, "10000")
		if again, _ := os.ReadFile("summary.md"); string(again) != string(saved) || saved == nil {
			t.Error("a cell below wrote the file")
		}
	})
}

func TestAChartIsStaleOnceWhatItDrawsFromIsEdited(t *testing.T) {
	for _, c := range [][3]string{
		{"margins, at(a=(1 2))", "margins, at(a=(3 4 5))", "marginsplot"},
		{"bar g, name(one) nodraw title(Old)", "bar g, name(one) nodraw title(New)", "graph combine one"},
	} {
		t.Run(c[2], func(t *testing.T) {
			e := ranAll(t, true, "use twelve.parquet\nregress g a", c[0], c[2], "count")
			before := e.cells[2].output
			e.edit(1, c[1])
			expectIn(t, fmt.Sprint(e.stale()), "[2")
			e.runStale()
			if e.requireFresh(); e.cells[2].output == before {
				t.Errorf("it still shows\n%s", before)
			}
		})
	}
}

func TestMarksFollowWhatEachCellDependsOn(t *testing.T) {
	cells := []string{"use twelve.parquet", "summarize m", "list a", "generate c = m - r(mean)", "count", "display r(N)"}
	for name, change := range map[string]struct {
		edit  func(*editor)
		stale string
	}{
		"a comment":            {func(e *editor) { e.cells[3].text = "// Centred.\n\n" + e.cells[3].text + " // as usual" }, "[]"},
		"a plain look":         {func(e *editor) { e.cells[2].text = "list m" }, "[2]"},
		"half a new look":      {func(e *editor) { e.insert(2, "descr") }, "[]"},
		"a summary":            {func(e *editor) { e.cells[1].text = "summarize a" }, "[1 3 4 5]"},
		"a summary that ran":   {func(e *editor) { e.edit(1, "summarize a") }, "[3 4 5]"},
		"a count":              {func(e *editor) { e.edit(4, "count if a > 1") }, "[5]"},
		"a slip in a change":   {func(e *editor) { e.edit(3, "gnerate c = 1") }, "[3 4 5]"},
		"a new change":         {func(e *editor) { e.insert(4, "drop c") }, "[5 6]"},
		"a new query":          {func(e *editor) { e.insert(4, "sql from active") }, "[]"},
		"a query into a table": {func(e *editor) { e.insert(4, "sql from active into t") }, "[5 6]"},
		"a deleted change":     {func(e *editor) { e.remove(3) }, "[3 4]"},
		"a deleted look":       {func(e *editor) { e.remove(2) }, "[]"},
		"a moved look":         {func(e *editor) { e.move(2, 3) }, "[3]"},
		"a merge":              {func(e *editor) { e.merge(2) }, "[]"},
		"the same file again":  {func(e *editor) { e.run(0) }, "[1 2 3 4 5]"},
		"reruns off":           {func(e *editor) { e.Must("set rerun off"); e.remove(3) }, "[]"},
	} {
		t.Run(name, func(t *testing.T) {
			e := ranAll(t, true, cells...)
			change.edit(e)
			expect(t, e.stale(), change.stale)
		})
	}
}

func TestOutputFromAnEarlierKernelIsMarkedOnceSomethingAboveItIsEdited(t *testing.T) {
	inFolder(t)
	e := open(t, true, fiveCells...)
	for _, c := range e.cells {
		c.ran = true
	}
	expect(t, e.stale(), "[]")
	e.cells[2].text = "replace m = m / 100"
	expect(t, e.stale(), "[2 3 4]")
	e.runStale()
	expect(t, e.cells[4].output, "840")
}

func TestACellWhoseOutputWasClearedRunsIfStaleOnesNeedIt(t *testing.T) {
	e := ranAll(t, true, fiveCells...)
	e.cells[2].ran = false
	e.edit(1, "keep if a > 6")
	e.runStale()
	expect(t, e.cells[4].output, "114")
}

func TestHalvesAndMergedCellsNeedNoOtherCellToRun(t *testing.T) {
	e := ranAll(t, true, "use twelve.parquet", "keep if a > 8\nreplace m = m / 1000", "generate k = m * 2", "display sum(k)")
	e.split(1, "keep if a > 8", "replace m = m / 100")
	e.runFrom(2)
	expect(t, e.cells[4].output, "840")
	e.merge(2)
	expect(t, e.run(3).output+e.cells[3].notes, "840")
}

func TestACellBelowAMergedOneGetsTheResultsThatItsHalvesSaved(t *testing.T) {
	for name, counting := range map[string]string{
		"a macro too":           "levelsof g if a > 7, local(levels)",
		"a table too":           "summarize m if a > 7, into(summary)",
		"a draw too":            "count if a > 7 & runiform() < 2",
		"a script":              "run counting.td",
		"a program, as it was":  "above 7",
		"a command in a macro":  "$counter if a > 7",
		"a branch that counted": "if r(N) == 12 {\ncount if a > 7\n} else {\ndrop g\n}",
	} {
		t.Run(name, func(t *testing.T) {
			inFolder(t)
			if err := os.WriteFile("counting.td", []byte("let k = 7\ncount if a > $k\n"), 0o600); err != nil {
				t.Fatal(err)
			}
			e := open(t, true, "use twelve.parquet\nlet counter = count\nprogram above\nargs k\ncount if a > $k\nend", "count", "describe", counting,
				"display r(N)", "program above\ndisplay 0\nend")
			e.runFrom(0)
			e.merge(2)
			expect(t, e.stale(), "[]")
			expect(t, e.run(3).output, "5")
		})
	}
}

func TestTheFirstHalfOfASplitCellKeepsItsResultsOnceTheSecondHasRun(t *testing.T) {
	e := ranAll(t, true, "use twelve.parquet\nlet counter = count\ncount", "$counter if a > 7\ndrop g", "display r(N)")
	e.split(1, "$counter if a > 7", "drop g")
	e.run(2)
	e.runStale()
	expect(t, e.cells[3].output, "5")
}

func TestAStatementThatBothChangesAndCountsHidesTheCountAbove(t *testing.T) {
	inFolder(t)
	e := open(t, true, "use twelve.parquet", "count", "count if a > 7, into(counted)\ndisplay r(N)", "display r(N)")
	e.tell()
	e.cells[1].text = "count if a > 1"
	expect(t, e.tell().Stale, "[c2]")
}

func TestASummaryThatRepeatsADeletedOneStillGivesItsResults(t *testing.T) {
	e := ranAll(t, true, "use twelve.parquet", "count", "count if a > 7", "count if a > 7", "display r(N)")
	e.remove(2)
	expect(t, e.stale(), "[]")
	expect(t, e.run(3).output, "5")
}

func TestTheSecondHalfOfASplitCellSaysSoIfItsDataWereFreed(t *testing.T) {
	e := ranAll(t, true, "use twelve.parquet", "sort -a\nundo\ndrop in 1", "list")
	e.split(1, "sort -a", "undo\ndrop in 1")
	expectIn(t, e.run(2).output, "run down from the cell that has sort -a")
	e.runStale()
	e.requireFresh()
}

func TestACellBelowAStaleOneSaysSo(t *testing.T) {
	e := ranAll(t, true, fiveCells...)
	e.remove(1)
	expect(t, e.run(3).notes, "A cell above is stale or has not run, so a fresh run may give another result.")
	expect(t, e.stale(), "[1 2 3]")
}

func TestCommandsFromAConsoleAreNamedWhenTheyAreTakenBack(t *testing.T) {
	withAndWithoutExtension(t, func(t *testing.T, extension bool) {
		e := ranAll(t, extension, fiveCells[:3]...)
		e.Must("generate typed = 1", "count")
		e.Must("let n = 2")
		e.insert(3, "generate k = typed * $n")
		expect(t, e.run(3).notes, "")
		expect(t, e.run(3).notes, "Took back this cell's last run before running it again.")
		expect(t, e.names(), "a m g typed k")
		expectIn(t, e.run(2).notes, "also took back 2 commands from a console:\ngenerate typed = 1\nlet n = 2")
		expect(t, e.names(), "a m g")
	})
	e := ranAll(t, true, fiveCells...)
	e.Cell(script.Cell{ID: "a cell of JupyterLab's console", Text: "drop g"})
	expectIn(t, e.run(3).notes, "1 command from a console:\ndrop g")
}

func TestWithRerunsOffEveryCellWorksOnThePresentData(t *testing.T) {
	withAndWithoutExtension(t, func(t *testing.T, extension bool) {
		e := ranAll(t, extension, "use twelve.parquet", "replace m = m + 1", "display min(m)", "replace m = m * 2", "set rerun off")
		expect(t, e.run(1).notes+e.run(2).output, "2003")
		expect(t, e.run(1).notes+e.run(2).output, "2004")
		e.edit(4, "set rerun on")
		e.runFrom(0)
		expect(t, e.cells[2].output, "1001")
	})
}

func TestFilesAndLimitsAreNotTakenBack(t *testing.T) {
	e := ranAll(t, false, "use twelve.parquet, lazy", "keep if a > 8", "summarize m, saving(m.csv)\nset threads 1\nsave twelve.parquet, replace")
	e.edit(1, "keep if a > 6")
	expect(t, e.State().Settings.Threads, "1")
	expect(t, e.Rows("count"), "[[6]]")
	if e.run(2).failed {
		t.Error(e.cells[2].output)
	}
}

func TestPastTheBoundOfUndoTheHintSaysWhereToRunFrom(t *testing.T) {
	steps := []string{"let n = 1", "use twelve.parquet"}
	for i := range state.MaxUndoSteps + 2 {
		steps = append(steps, fmt.Sprint("replace m = m + ", i))
	}
	// Each table counts for 24 MB, so two fit beside the active one.
	bytes := []string{"set memory 64MB\nset threads 1", "use twelve.parquet"}
	for i := range 5 {
		bytes = append(bytes, fmt.Sprintf("sql select %d::bigint as m from range(3000000) into t", i))
	}
	for name, bound := range map[string]struct {
		cells             []string
		forgotten, keptAt int
	}{"steps": {steps, 3, 4}, "bytes": {bytes, 4, 5}} {
		t.Run(name, func(t *testing.T) {
			withAndWithoutExtension(t, func(t *testing.T, extension bool) {
				e := ranAll(t, extension, append(bound.cells, "display max(m)")...)
				last := e.cells[len(e.cells)-1].output
				expectIn(t, e.run(bound.forgotten).output, "cannot be taken back")
				expectIn(t, e.cells[bound.forgotten].output, "run down from the cell that has use twelve.parquet")
				expect(t, render.OutcomeText(e.Must("display max(m)")), strings.TrimSpace(last))
				expectIn(t, e.run(bound.keptAt).notes, "Took back")
				if extension {
					e.runStale()
				} else {
					e.runFrom(1)
				}
				e.requireFresh()
			})
		})
	}
}

func TestWhatLeavesTheChainIsFreed(t *testing.T) {
	e := ranAll(t, true, "use twelve.parquet", "sort -a", "sort g", "sort m")
	tables, _ := e.Holdings()
	expect(t, tables, "3")
	e.edit(1, "keep if a > 1")
	tables, _ = e.Holdings()
	expect(t, tables, "0")
}

func TestAMistypedOrInterruptedRerunLosesNothing(t *testing.T) {
	withAndWithoutExtension(t, func(t *testing.T, extension bool) {
		e := ranAll(t, extension, "use twelve.parquet", "collapse (sum) m\nstore total", "replace m = m / 1000")
		intact := func() {
			t.Helper()
			expect(t, e.Rows("list"), "[[78]]")
			expect(t, e.Rows("sql from total"), "[[78000]]")
		}
		e.edit(1, "collapse (sum) m,, nope")
		intact()
		expectIn(t, e.edit(1, "keep in 1\nstore total\nforeach v of varlist m {\nreplace $v = *\n}").notes, "The data are again those of this cell's last run.")
		intact()
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		status := e.Run(ctx, script.Cell{ID: e.cells[1].id, Text: "keep in 1\nstore total\ncount"}, script.Listener{Outcome: func(outcome result.Outcome) {
			if outcome.Command == "store" {
				cancel()
			}
		}})
		expect(t, status.Interrupted, "true")
		intact()
		e.edit(1, "collapse (max) m")
		expect(t, e.Rows("list"), "[[12000]]")
	})
}

func TestACellThatFailedHalfwayIsTakenBack(t *testing.T) {
	withAndWithoutExtension(t, func(t *testing.T, extension bool) {
		e := ranAll(t, extension, "use twelve.parquet", "generate half = 1\ngenerate done = nope", "describe")
		expect(t, e.cells[2].notes, "")
		e.edit(1, "generate half = 2\ngenerate done = half")
		expect(t, e.Rows("list half done in 1"), "[[2 2]]")
		e.edit(1, "count")
		expect(t, e.names(), "a m g")
	})
}
