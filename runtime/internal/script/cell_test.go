package script_test

import (
	"context"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/script"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

const tookBack = "Took back this cell's last run"

func TestFailureChangesNothing(t *testing.T) {
	inEachMode(t, func(t *testing.T, session commandtest.Session, _ commandtest.Mode) {
		session.Must("store t", "summarize x")
		everything := func() string {
			// Try keeps none of what looking would change, such as the last operation.
			var seen []result.Outcome
			for _, command := range []string{"status", "list", "tables", "history", "undo", `display r(mean) " " runiform()`} {
				seen = append(seen, session.Try(t.Context(), command))
			}
			return printed(seen...)
		}
		before := everything()
		for _, command := range []string{
			"generate x = 1", "generate y = runiform() + nope", `replace x = "a"`, "rename (id x) (y g)", "recode id x (1 = 2), generate(y g)",
			"across x id: generate y = @", "join t on g, validate(1:1)", "sql select error('no') from active into t", "use nowhere.parquet",
			"summarize id, saving(no/such/folder.md)", "by g: assert x > mean(x)", "drop table t nope", "drop _all",
		} {
			if failure := session.Fails(command); failure.Type == string(lang.InternalError) {
				t.Errorf("%s: %s", command, failure.Message)
			}
			if after := everything(); after != before {
				t.Fatalf("after %s:\n%s\nbefore:\n%s", command, after, before)
			}
		}
	})
}

func TestCellStopsAtItsFirstFailure(t *testing.T) {
	session := start(t)
	failure := session.Fails("use six.parquet", "generate a = 1", "", "generate b = ///", "  a + nope", "generate c = 1")
	expect(t, []int{failure.Line, failure.Column, failure.Width}, "[5 7 4]")
	expect(t, names(session), "id x g a")
	session.Cell(script.Cell{Text: "generate d = +\ngenerate e = 1", KeepGoing: true})
	expect(t, names(session), "id x g a e")
}

func TestSyntaxIsCheckedBeforeAnythingRuns(t *testing.T) {
	session := start(t)
	write(t, "sets.td", "let n = 2\n")
	for _, wrong := range []string{
		"count if", "generate y = sqr(x)", "count if round(x, 1, 2) > 0", "across x: replace @ = sqr(@)", "count if x > $none",
		"let n = two\nhead $n", "forvalues i = 1/2 {\ngenerate y$i = x +\n}", "foreach v in a {\n}\ncount if x > $v",
		"if 0\ncount,, nope\nend", "if 0\nend\ncount if regexm(\"a\", \"a$\") +", "run sets.td\nhed $n", "quietly {\nhead head\n}",
	} {
		if failure := session.Fails("use six.parquet", wrong); failure.Type != string(lang.SyntaxError) || session.State().Data != nil {
			t.Fatalf("%q was not found in time: %+v", wrong, failure)
		}
	}
	for _, right := range []string{
		"run sets.td\nhead $n", "let f =\nif \"$f\" != \"\"\nuse $f\nend", "if 0\nhead $none\nend", "forvalues i = 1/0 {\nhead $none\n}",
		"let a = no\nif 1\nlet a = 1\nend\nhead $a", "let b = no\nforvalues i = 1/2 {\nlet b = $i\n}\nhead $b",
		"foreach v of varlist x {\nlet c = $v\n}\nsummarize $c", "forvalues i = 1/2 {\nlet d$i = 1\n}\nhead $d2", "let e = head\n$e 1",
		"let i = 1\nforeach i in x {\nsummarize $i\n}\nhead $i",
	} {
		session.Must("use six.parquet", right)
	}
}

func TestRunningACellAgain(t *testing.T) {
	inEachMode(t, func(t *testing.T, session commandtest.Session, _ commandtest.Mode) {
		cell := []string{"replace x = x + 1", "generate u = runiform()", "sort u"}
		runCell(session, "a", cell...)
		first := shown(session, "list")
		runCell(session, "look", "summarize x", "let kept = 1", "preserve", "keep in 1", "restore")
		if text := runCell(session, "a", cell...); !strings.HasPrefix(text, tookBack) || shown(session, "list") != first {
			t.Errorf("the second run differs:\n%s", text)
		}
		expect(t, shown(session, `display $kept " " r(mean)`), "1 36")

		runCell(session, "b", "generate half = 1", "generate done = nope")
		runCell(session, "b", "generate half = 2", "generate done = half")
		expect(t, session.Rows("list half done in 1"), "[[2 2]]")
		runCell(session, "b", "count")
		expect(t, names(session), "id x g u")
	})
}

func TestOnlyTheLatestChangeIsTakenBack(t *testing.T) {
	for name, between := range map[string]script.Cell{
		"another cell": {ID: "b", Text: "drop g"}, "a console": {Text: "drop g"}, "the setting": {Text: "set rerun off"},
	} {
		t.Run(name, func(t *testing.T) {
			session := start(t)
			runCell(session, "load", "use six.parquet")
			runCell(session, "a", "generate y = 1")
			session.Cell(between)
			if text := runCell(session, "a", "generate y = 1"); !strings.Contains(text, "already exists") {
				t.Error(text)
			}
		})
	}
}

func TestAMistypedOrInterruptedRerunLosesNothing(t *testing.T) {
	session := start(t)
	runCell(session, "load", "use six.parquet")
	runCell(session, "a", "collapse (sum) x", "store total")
	intact := func() {
		t.Helper()
		expect(t, session.Rows("list"), "[[210]]")
		expect(t, session.Rows("sql from total"), "[[210]]")
	}
	runCell(session, "a", "collapse (sum) x,, nope")
	intact()
	runCell(session, "a", "keep in 1", "store total", "foreach v of varlist x {", "replace $v = *", "}")
	intact()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	status := session.Run(ctx, script.Cell{ID: "a", Text: "keep in 1\nstore total\ncount"}, script.Listener{Outcome: func(outcome result.Outcome) {
		if outcome.Command == "store" {
			cancel()
		}
	}})
	expect(t, status.Interrupted, "true")
	intact()
	runCell(session, "a", "collapse (max) x")
	expect(t, session.Rows("list"), "[[60]]")
}

func TestInterrupts(t *testing.T) {
	session := start(t)
	session.Must("use six.parquet")
	for _, endless := range []string{
		"sql select sum(hash(i)) from range(1000000000000000) t(i) into t",
		"display 1\nforvalues i = 1/1000000 {\nforvalues j = 1/1000000 {\n}\n}",
	} {
		ctx, cancel := context.WithCancel(t.Context())
		var last result.Outcome
		session.Run(ctx, script.Cell{Text: endless + "\ndrop x", KeepGoing: true}, script.Listener{
			Progress: func(script.Progress) { cancel() },
			Outcome: func(outcome result.Outcome) {
				last = outcome
				go cancel()
			},
		})
		cancel()
		expectFailure(t, last.Failure, "Interrupted", "as they were")
		expect(t, names(session), "id x g")
		expect(t, holdings(session), "0 tables, 1 files")
	}
}

func TestAPanicIsAnInternalError(t *testing.T) {
	faulty := command.Family{Commands: []command.Command{
		{Name: "declare", Declare: func(*syntax.Grammar) command.Run { panic("in the grammar") }},
		{Name: "perform", Declare: func(*syntax.Grammar) command.Run {
			return func(_ context.Context, c *command.Call) error {
				c.State.Data = nil
				panic("in the command")
			}
		}},
	}}
	session, err := script.NewSession(command.NewCatalog(append(commands.Catalog().Families(), faulty)...), command.Host{}, "")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = session.Close() }()
	var last result.Outcome
	run := func(text string) {
		session.Run(t.Context(), script.Cell{Text: text}, script.Listener{Outcome: func(outcome result.Outcome) { last = outcome }})
	}
	run("sql select 7 as x into t")
	for command, says := range map[string]string{"declare": "in the grammar, in cell_test.go", "perform": "in the command, in cell_test.go"} {
		run(command)
		expectFailure(t, last.Failure, "InternalError", says)
		run("display max(x)")
		expect(t, printed(last), "7")
	}
}
