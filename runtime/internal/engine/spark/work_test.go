//go:build spark

package spark_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine"
)

func TestJobsOfEachCommand(t *testing.T) {
	s := commandtest.New(t)
	claims(s, "claims.parquet", 500)
	s.Must("use claims.parquet" + onSpark)
	for _, c := range []struct {
		command string
		jobs    int
	}{
		{"keep if year(seen) >= 2020", 0}, {"generate dear = cost > 900", 0}, {"replace cost = 0 if cost < 1", 0}, {"rename id claim", 0}, {"describe", 0}, {"status", 0},
		{"append claims.parquet, fill", 1}, {"undo", 0}, {"count", 1}, {"head", 1}, {"summarize cost", 1}, {"histogram cost", 2}, {"tabulate region dear", 1}, {"by region: summarize cost", 1},
		{"by patient (seen): generate gap = datediff(lag(seen), seen)", 1}, {"sort cost", 1}, {"tail", 1}, {"save out.parquet", 1}, {"collapse mean cost, by(region)", 1},
	} {
		if jobs := jobsOf(t, func() { s.Must(c.command) }); jobs != c.jobs {
			t.Errorf("%s takes %d jobs, not %d", c.command, jobs, c.jobs)
		}
	}
}

// With more rows than may come here, a command that works has left them on the cluster.
func TestRowsStayOnTheCluster(t *testing.T) {
	s := commandtest.New(t)
	claims(s, "claims.parquet", engine.MaxShippedRows+100_000)
	s.Must("keep id cost", "rename cost paid", "generate key = string(id + 7)", "save paid.parquet", "sql from (values ('r1', 'north'), ('r2 ', 'south')) t(region, name) into names")
	for _, script := range []string{
		"keep if year(seen) > 2019\ngenerate n = _n\ngenerate u = runiform()\nby patient (seen): generate gap = datediff(lag(seen), seen)\nsort -gap\nlist in 700000/700005",
		"join names on region, how=left\nmerge 1:1 id using paid.parquet\nappend claims.parquet, fill\nby name: count if paid == cost",
		"keep id cost\ngenerate cost2 = 2 * cost\nrename cost cost1\nreshape long cost, i(id) j(turn)\ntail",
		"generate half = mod(id, 2)\ngenerate odd = cond(id < 9, ., id / 7)\ntabstat cost id half odd, stats(sum p1 p25 median p99)", "scatter cost id", "collapse sum cost, by(id)\nsample 5, count\nlist",
	} {
		same(t, s, "claims.parquet", "claims.parquet"+onSpark, script)
	}
}

func TestALargeTableComesOnlyWhenItIsCollected(t *testing.T) {
	s := commandtest.New(t)
	claims(s, "claims.parquet", engine.MaxShippedRows+1)
	s.Must("sql select *, time '09:30' as clock from made into timed", "save timed.parquet", "use timed.parquet"+onSpark, "count")
	requireWords(t, s.Fails("head").Message, "Spark cannot read clock")
	s.Must("drop clock", "head", "keep id cost")
	for command, cause := range map[string]string{
		"generate p = normal(cost)": "function normal", "sql select max(id) from active": "SQL", "export all.csv": "export", "qreg cost id": "qreg",
	} {
		failure := s.Fails(command)
		requireWords(t, failure.Type+failure.Message+failure.Hint, "LimitExceeded", cause, "1,000,000 rows", "sample", "collapse", "collect")
	}
	requireWords(t, s.Fails("join made on id").Message, "local table")
	const step, look = "generate p = normal(cost / 1000)", "summarize p"
	for _, remedy := range []string{"sample 1", "collapse mean cost\nrename mean_cost cost", "keep if id < 100", "collect"} {
		requireWords(t, printed(s, "preserve", remedy, step, look), "Generated p.")
		if mode := commandtest.ModeOf(s.Session); mode != "eager" {
			t.Errorf("after %s the data are %s", remedy, mode)
		}
		if s.Must("restore"); commandtest.ModeOf(s.Session) != "spark" {
			t.Errorf("restore does not take back %s", remedy)
		}
	}
	requireWords(t, printed(s, "keep in 1/5", "count if normal(cost) > 0", "status"), "spark")
	requireWords(t, printed(s, step, "status"), "The data moved here", "function normal", "spark fallback")
}

// Spark's plans grow with all that went before, until its stack or its memory is full.
func TestLongScripts(t *testing.T) {
	s := commandtest.New(t)
	claims(s, "claims.parquet", 50)
	same(t, s, "claims.parquet", "claims.parquet"+onSpark,
		"forvalues i = 1/105 {\nquietly replace cost = cost / 2 + $i if cost > 3\n}", "keep if cost > 0",
		"forvalues i = 1/20 {\nquietly generate u$i = runiform()\nquietly sort u$i\nquietly drop in 1\n}", "list id cost u20")
}

func TestStoredTablesAreFreed(t *testing.T) {
	eventually(t, "earlier sessions have left nothing", func() bool { return cachedTables(t) == 0 })
	t.Run("in a session", func(t *testing.T) {
		s := commandtest.New(t)
		claims(s, "claims.parquet", 50)
		s.Must("use claims.parquet"+onSpark, "sort cost")
		first := fmt.Sprint(s.Rows("list"))
		s.Must("sort -patient")
		eventually(t, "both are kept", func() bool { return cachedTables(t) == 2 })
		s.Must("undo")
		eventually(t, "the second is freed", func() bool { return cachedTables(t) == 1 })
		if again := fmt.Sprint(s.Rows("list")); again != first {
			t.Errorf("after undo the data are %s", again)
		}
	})
	eventually(t, "the session's end frees the first", func() bool { return cachedTables(t) == 0 })
}

func TestTextsStayTexts(t *testing.T) {
	s := commandtest.New(t)
	s.Must("sql select 1 as \"a`b.c ${x}\", 'h1 '' \\ ${env:HOME} $1' as \"A, (b)\", [date '2024-01-02', null] as days, {'k': 1} as pair into t", `save "t [1] {a} 50%.parquet"`)
	const file = `"t [1] {a} 50%.parquet"`
	same(t, s, file, file+onSpark, "generate y = concat(`A, (b)`, \"'); -- \\ c1 $2\")", `save "u*é.parquet", replace`, "drop pair", "list")
	if got := fmt.Sprint(s.Rows(`use "u*é.parquet"`, "list pair")); got != "[[{'k': 1}]]" {
		t.Errorf("the struct came back as %s", got)
	}
	if got := fmt.Sprint(s.Rows(`use "u*é.parquet"`+onSpark, "sort y", "list pair")); !strings.Contains(got, `{"k":1}`) {
		t.Errorf("the struct shows as %s", got)
	}
}
