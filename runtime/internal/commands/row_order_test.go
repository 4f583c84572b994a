package commands_test

import (
	"math"
	"slices"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/duckdb"
)

// The ids are scrambled, so that no sort by a column can stand in for the order of the rows.
const (
	manyRows  = 1_000_000
	manyFiles = `
		COPY (SELECT i * 7919 % 1000003 AS id, i % 1000 AS k, i AS x_a, -i AS x_b FROM range(1000000) t(i) ORDER BY i) TO 'many.parquet' (ROW_GROUP_SIZE 10000);
		COPY (SELECT i * 7 % 900 AS k, 1200 - i AS tag FROM range(1200) t(i) ORDER BY i) TO 'lookup.parquet'`
)

func TestRowOrderHoldsAcrossRowGroupsAndThreads(t *testing.T) {
	t.Chdir(t.TempDir())
	files, err := duckdb.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer files.Close()
	if err := files.Exec(t.Context(), manyFiles); err != nil {
		t.Fatal(err)
	}
	var all, filtered, lagged, joined, long []int64
	tags, previous := map[int64][]int64{}, map[int64]int64{}
	for i := range int64(1200) {
		tags[i*7%900] = append(tags[i*7%900], 1200-i)
	}
	for i := range int64(manyRows) {
		id := i * 7919 % 1000003
		if all, long = append(all, id), append(long, i, -i); id%3 == 0 {
			continue
		}
		filtered, lagged = append(filtered, id), append(lagged, previous[i%1000])
		previous[i%1000] = id
		for _, tag := range tags[i%1000] {
			joined = append(joined, id*10000+tag)
		}
		if tags[i%1000] == nil {
			joined = append(joined, id*10000)
		}
	}
	const filter = "keep if mod(id, 3) != 0\n"
	steps := []struct {
		name, script string
		want         []int64
	}{
		{"filter and generate", filter + "generate seen = id + 0", filtered},
		{"by generate", filter + "by k: generate seen = coalesce(lag(id), 0)", lagged},
		{"join", filter + "join \"lookup.parquet\" on k, how=left\ngenerate seen = id * 10000 + coalesce(tag, 0)", joined},
		{"append", filter + "append \"many.parquet\"\ngenerate seen = id", slices.Concat(filtered, all)},
		{"reshape long", "reshape long x, i(id) j(side)\ngenerate seen = x", long},
		{"reshape wide", "reshape long x, i(id) j(side)\nreshape wide x, i(id) j(side)\ngenerate seen = id", all},
	}
	for _, mode := range commandtest.Modes() {
		session := commandtest.Another(t)
		for _, step := range steps {
			session.Must("set threads 4", "use many.parquet"+mode.Options, step.script)
			last := session.Rows("select seen", "tail 1")[0][0]
			session.Must("save out.parquet, replace")
			var got []int64
			_, rows, err := files.Preview(t.Context(), engine.Query{SQL: "SELECT seen::BIGINT FROM read_parquet('out.parquet', file_row_number = true) ORDER BY file_row_number"}, math.MaxInt32)
			for _, row := range rows {
				got = append(got, row[0].(int64))
			}
			if err != nil || !slices.Equal(got, step.want) || last != step.want[len(step.want)-1] {
				t.Errorf("%s, %s: the %d rows are not the %d expected, in order (tail gave %v; error: %v)", mode.Name, step.name, len(got), len(step.want), last, err)
			}
		}
	}
}
