package script_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/past"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/script"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// nest puts a form that many times around its own @, and innermost in the middle.
func nest(form string, times int, innermost string) string {
	before, after, _ := strings.Cut(form, "@")
	return strings.Repeat(before, times) + innermost + strings.Repeat(after, times)
}

func TestLimitsOnScripts(t *testing.T) {
	runScripts := func(depth int) string {
		for i := 1; i < depth; i++ {
			write(t, fmt.Sprintf("%d.td", i), fmt.Sprintf("run %d.td", i+1))
		}
		write(t, fmt.Sprintf("%d.td", depth), "count")
		return "run 1.td"
	}
	for _, c := range []struct {
		says   string
		limit  int
		script func(size int) string
	}{
		{"8 MiB", 8 << 20, func(size int) string { return strings.Repeat("*", size) }},
		{"1 MiB", syntax.MaxStatementBytes, func(size int) string { return "let a = " + strings.Repeat("x", size-len("let a = ")) }},
		{"macros expanded", 19, func(size int) string { return "let a = x\n" + repeat(size, "let a = $a$a") }},
		{"2,000 macros", command.MaxMacros - 1, func(size int) string { return repeat(size, "let m$i = 1") }},
		{"64 MiB", 126, func(size int) string {
			return "let a = x\n" + repeat(19, "let a = $a$a") + "\n" + repeat(size, "let m$i = $a")
		}},
		{"blocks may nest", syntax.MaxBlockNesting, func(size int) string { return nest("if 1\n@\nend", size, "count") }},
		{"1,000,000 values", 1_000_000, func(size int) string { return repeat(size, "exit") }},
		{"one another", script.MaxRunNesting, runScripts},
		{"preserves", past.MaxPreserved, func(size int) string { return repeat(size, "preserve") }},
		{"recode", 5000, func(size int) string { return "recode id (" + strings.Repeat("1 ", size) + "= 2), replace" }},
		{"brackets", syntax.MaxQueryNesting, func(size int) string { return "sql select " + nest("(@)", size, "1") }},
	} {
		t.Run(c.says, func(t *testing.T) {
			within, beyond := start(t), commandtest.Another(t)
			within.Must("use six.parquet")
			within.Must(c.script(c.limit))
			beyond.Must("use six.parquet")
			expectFailure(t, beyond.Fails(c.script(c.limit+1)), "LimitExceeded", c.says)
		})
	}
}

func TestLimitsOnExpressions(t *testing.T) {
	inEachMode(t, func(t *testing.T, session commandtest.Session, _ commandtest.Mode) {
		for _, c := range []struct{ within, value, beyond, says string }{
			{nest("@+id", syntax.MaxExpressionDepth, "id"), "1002", nest("@+id", syntax.MaxExpressionDepth+1, "id"), "chain at most"},
			{nest("abs(@)", syntax.MaxExpressionNesting-1, "x"), "20", nest("abs(@)", syntax.MaxExpressionNesting, "x"), "nest at most"},
			{nest("cond(@ > 0, x, 0)", 8, "x"), "20", nest("cond(@ > 0, x, 0)", 40, "x"), "operations"},
			{nest("real(string(@))", 10, "x"), "20", nest("real(string(cond(g == 0, @, 0)))", 33, nest("@+x", 400, "x")), "operations"},
			{"strlen(concat(" + nest(`@,"a"`, 9_999, "string(g)") + "))", "10000", "concat(" + nest(`@,"a"`, 30_000, `"a"`) + ")", "operations"},
		} {
			expect(t, session.Rows("generate y = "+c.within, "list y in 2"), "[["+c.value+"]]")
			expectFailure(t, session.Fails("generate z = "+c.beyond), "LimitExceeded", c.says)
			session.Must("undo")
		}
	})
}

func TestLongFormulasAreStoredBeforeTheyPileUp(t *testing.T) {
	session := start(t)
	session.Must("use six.parquet, lazy", repeat(20, "replace x = x"+strings.Repeat(" + 1", 100)))
	expect(t, session.State().Data.Reason, "eager operation")
	expect(t, session.Rows("list x in 1"), "[[2010]]")
}

func TestAQueryTooDeepForTheStackIsRefused(t *testing.T) {
	expectFailure(t, start(t).Fails("sql select "+nest("@+1", 90_000, "1")), "LimitExceeded", "too deep")
}

func TestAVastNameGivesAShortError(t *testing.T) {
	if failure := start(t).Fails("use six.parquet", "list "+strings.Repeat("x", 100_000)); len(failure.Message) > 3000 {
		t.Errorf("the message has %d bytes", len(failure.Message))
	}
}

func TestRunningOutOfMemory(t *testing.T) {
	session := start(t)
	session.Must("use six.parquet", "set memory 32MB")
	expectFailure(t, session.Fails("sql select list(i) as everything from range(50000000) t(i) into t"), "LimitExceeded", "memory")
	expect(t, session.Rows("sort -x", "list x in 1"), "[[60]]")
}

func TestQuantilesOfMoreThanFitsInMemory(t *testing.T) {
	session := start(t)
	// The values are 0 to 5,999,999, shuffled; 48 MB as they are.
	session.Must("sql select (i * 7919 % 6000000)::double as x, i % 2 as g from range(6000000) t(i) into t", "save large.parquet")
	session = commandtest.Another(t)
	session.Must("set memory 40MB", "set threads 1", "use large.parquet, lazy")
	expectFailure(t, session.Fails("sql select median(x) from active"), "LimitExceeded", "memory")
	expect(t, session.Rows("tabstat x, stats(median p1)"), "[[x 2.9999995e+06 59999.5]]")
	expect(t, session.Rows("collapse (median) x, by(g)", "list"), "[[0 2.999999e+06] [1 3e+06]]")
}

// Without a fence, DuckDB would take longer than any test may to push these filters down.
func TestFiltersAfterManyReplacements(t *testing.T) {
	inEachMode(t, func(t *testing.T, session commandtest.Session, _ commandtest.Mode) {
		session.Must("store all", repeat(60, "replace x = x + 1 if x > $i"))
		expect(t, session.Rows("count if x > 60"), "[[6]]")
		expect(t, session.Rows("sql select count(*) from active where x > 100"), "[[2]]")
		expect(t, session.Rows("sql select count(*) from active join \"all\" using (x) where \"all\".x < 80"), "[[0]]")
	})
}

func TestRunningOutOfDisk(t *testing.T) {
	commandtest.WithSmallDisk(t, func(fill func(uint64)) {
		session := start(t)
		session.Must("sql select hash(i) as x from range(400000) t(i) into t", "save large.parquet", "use large.parquet, lazy")
		fill(1 << 20)
		for _, command := range []string{"use large.parquet", "save six.parquet, replace", "export large.csv"} {
			expectFailure(t, session.Fails(command), "FileError", "file too large")
			expect(t, session.Rows("count"), "[[400000]]")
		}
		expect(t, session.Rows("use six.parquet", "count"), "[[6]]")
	})
}
