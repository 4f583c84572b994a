package past_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/render"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/script"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// start has people.parquet, whose key repeats and is sometimes missing, and tables with a unique key and a repeated one.
func start(t *testing.T) commandtest.Session {
	session := commandtest.New(t)
	session.Must("sql select n as id, nullif(n % 11, 10) as k, n * 7 % 10 as x from range(60) t(n) into people", "save people.parquet",
		"sql select n as k, n as u from range(4, 15) t(n) into once", "sql select n // 2 as k, n as v from range(5, 28) t(n) into twice")
	return session
}

func inEachMode(t *testing.T, test func(t *testing.T, session commandtest.Session, use string)) {
	for _, mode := range commandtest.Modes() {
		if mode.Options == "" || !testing.Short() {
			t.Run(mode.Name, func(t *testing.T) { test(t, start(t), "use people.parquet"+mode.Options) })
		}
	}
}

// change is what one step did to the rows, and how many it left.
type change struct{ dropped, added, repeated, left int64 }

func changesIn(table [][]result.Value) (changes []change) {
	var next change
	for _, row := range table {
		rows := row[4].(int64)
		switch kind := row[2]; {
		case row[1] != "active":
		case kind == "dropped":
			next.dropped += rows
		case kind == "added":
			next.added += rows
		case kind == "repeated":
			next.repeated += rows
		default:
			next.left = rows
			changes, next = append(changes, next), change{}
		}
	}
	return changes
}

func TestTheFlowHasTheCountsAfterEachStep(t *testing.T) {
	filters := []string{"keep if x > 1", "drop if k == 3", "keep if k < 9", "keep if id >= 0", "drop in 2/4", "keep in 1/45", "by k: drop if x == max(x)", "duplicates drop k x", "sample 80"}
	// These are measured by numbering the rows beforehand.
	mixers := []string{
		"join twice on k", "join twice on k, how=left", "join twice on k, how=right", "join twice on k, how=outer", "join once on k, how=semi", "join once on k, how=anti",
		"merge m:1 k using once", "merge m:1 k using once, keep(match)", "merge m:1 k using once, keep(master using)", "merge m:1 k using once, keep(using match)",
		"merge 1:1 _n using once, keep(master match)",
		"combine active twice on k", "combine twice active on k, how=left", "combine active twice on k, how=inner", "combine once active on k, keep(active)",
		"combine active once twice on k", "combine once twice active on k, how=inner", "combine active once twice on k, keep(once)",
		"append people.parquet, fill", "expand 2 if x > 4", "set obs 500",
	}
	regroupers := []string{"collapse (min) id x, by(k)", "sql select * from active where x < 8 into q", "rename (x) (x_1)\ngenerate x_2 = 1\ngenerate n = _n\nreshape long x, i(n id k) j(j)"}
	// None of these may show.
	asides := []string{"replace x = x + 0", "generate y = x\ndrop y", "keep if x > 5\nundo", "preserve\nsample 50\nrestore", "capture keep if nothing", "label variable x \"X\"", "sort -id", "store kept\nuse kept"}
	inEachMode(t, func(t *testing.T, session commandtest.Session, use string) {
		random := rand.New(rand.NewPCG(1, uint64(len(use))))
		count := func(command string) int64 { return session.Rows(command)[0][0].(int64) }
		for _, sure := range slices.Concat(mixers, regroupers) {
			pick := func(steps []string) string { return steps[random.IntN(len(steps))] }
			session.Must(use)
			want, program := []change{{left: count("count")}}, []string{pick(filters), pick(filters), sure, pick(slices.Concat(mixers[:len(mixers)-1], regroupers)), pick(filters)}
			for _, step := range program {
				before, mixes := want[len(want)-1].left, slices.Contains(mixers, step)
				if mixes {
					session.Must("generate tag = _n")
				}
				session.Must(step)
				did := change{left: count("count")}
				if mixes {
					distinct := count("sql select count(distinct tag) from active")
					did.dropped, did.added = before-distinct, count("count if tag == null")
					did.repeated = did.left - did.added - distinct
				} else if slices.Contains(filters, step) {
					did.dropped = before - did.left
				}
				if did != (change{left: before}) || !slices.Contains(regroupers, step) && !strings.HasPrefix(step, "expand") {
					want = append(want, did)
				}
				session.Must("keep id k x", pick(asides))
			}
			if got := changesIn(session.Rows("flow table, separate")); !slices.Equal(got, want) {
				t.Errorf("%q\n got %v\nwant %v", program, got, want)
			}
		}
	})
}

func expect(t *testing.T, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestLazyDataAreCountedOnlyWhenAsked(t *testing.T) {
	session := start(t)
	session.Must("use people.parquet, lazy")
	// A filter that read the file would fail while it is away.
	expect(t, os.Rename("people.parquet", "away"), "<nil>")
	session.Must("keep if id < 50", "drop if id < 5")
	expect(t, session.Fails("flow table").Type, "FileError")
	expect(t, os.Rename("away", "people.parquet"), "<nil>")
	expect(t, changesIn(session.Rows("flow table, separate")), "[{0 0 0 60} {10 0 0 50} {5 0 0 45}]")
}

func TestCountsOfAChangedFileAreUnknown(t *testing.T) {
	session := start(t)
	session.Must("use people.parquet, lazy", "keep if id < 50", "drop if id < 5", "sort -id", "drop if id < 7")
	commandtest.Another(t).Must("use people.parquet", "keep in 1/20", "save people.parquet, replace")
	outcome := session.Must("flow")
	var counts [][]result.Value
	for _, row := range session.Rows("flow table") {
		counts = append(counts, row[4:])
	}
	expect(t, counts, "[[<nil> <nil>] [<nil> <nil>] [<nil> 45] [2 43] [43 43]]")
	if text := render.OutcomeText(outcome); !strings.Contains(text, "Some counts are unknown") || !strings.Contains(text, "has changed") {
		t.Errorf("no warning in %s", text)
	}
}

func TestSavingOverTheSourceKeepsTheCounts(t *testing.T) {
	inEachMode(t, func(t *testing.T, session commandtest.Session, use string) {
		session.Must(use, "keep if id < 50", "drop if id < 5", "save people.parquet, replace")
		expect(t, changesIn(session.Rows("flow table, separate")), "[{0 0 0 60} {10 0 0 50} {5 0 0 45}]")
	})
}

func TestTheFlowKeepsNothingAlive(t *testing.T) {
	inEachMode(t, func(t *testing.T, session commandtest.Session, use string) {
		session.Must(use, "keep if id < 50", "join once on k", "drop if x == 0", "sort id", "drop table people once twice",
			fmt.Sprintf("quietly forvalues i = 0/%d {\nlabel variable x \"$i\"\n}", state.MaxUndoSteps))
		expect(t, fmt.Sprintln(session.Holdings()), "1 0\n")
		expect(t, changesIn(session.Rows("flow table")), "[{0 0 0 60} {10 0 0 50} {24 0 0 26} {3 0 0 23}]")
	})
}

func TestACellThatRunsAgainCountsOnce(t *testing.T) {
	start(t)
	session := commandtest.InNotebook(t)
	for _, cell := range [][2]string{{"a", "use people.parquet"}, {"b", "drop in 1/5"}, {"b", "drop in 1/5"}, {"b", "drop in 1/8"}} {
		session.Cell(script.Cell{ID: cell[0], Text: cell[1]})
	}
	expect(t, changesIn(session.Rows("flow table")), "[{0 0 0 60} {8 0 0 52}]")
}

func TestALongFlowIsFoldedOnlyInThePicture(t *testing.T) {
	session := start(t)
	session.Must("use people.parquet", "quietly forvalues i = 1/30 {\ndrop if id == $i\n}")
	alt := func(command string) string { return session.Must(command).Blocks[0].(*result.Chart).Alt }
	for command, want := range map[string]string{
		"flow":           "Id is 11 (n = 1); 19 other steps (n = 19). Final sample (n = 30).",
		"flow, separate": "Remaining (n = 51). 12 more stages, not drawn. Excluded (n = 1): Id is 22. Remaining (n = 38).",
	} {
		if got := alt(command); !strings.Contains(got, want) {
			t.Errorf("%s lacks %q in %s", command, want, got)
		}
	}
	expect(t, len(session.Rows("flow table")), "32")
	expect(t, alt("use people.parquet\nflow if id < 2, by(k) reason(Late) last(Early)"),
		"Flow diagram of the sample. Rows from people.parquet (n = 60). Excluded (n = 58): Late. Early (n = 2). Split into: k: 0 (n = 1); k: 1 (n = 1).")
}
